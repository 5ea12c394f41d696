import { groupBy, type Instance, isKnown, memoize, type Pair, type StoredObject } from "../model/index.ts";
import { isPartOfIdentity } from "../schema/index.ts";
import { isFree, isRuledOut, type NewInstance, type OldObject } from "./entries.ts";
import { possibleObjects, test } from "./hypothesis.ts";
import type { Matching } from "./matching.ts";
import { blockOf, changeOf, keysOf } from "./patterns.ts";
import { isLightlyEdited } from "./weights.ts";

/** The instances and the objects of each block, by its address with no keys. */
export const blocksOn = memoize((matching: Matching) => ({
  instances: groupBy(matching.instances.values(), ({ instance }) => blockOf(instance.address)),
  objects: groupBy(matching.objects, ({ address }) => blockOf(address)),
}));

/** Whether two addresses are indices of one block whose length has changed, so that its instances may have shifted. */
export function mayHaveShifted(matching: Matching, target: NewInstance, old: OldObject): boolean {
  const block = blockOf(old.address);
  if (block !== blockOf(target.instance.address) || old === target.atAddress) return false;
  const words = (address: OldObject["address"]) => keysOf(address).replace(/\[\d+\]/g, "");
  const { instances, objects } = blocksOn(matching);
  return (
    words(old.address) === words(target.instance.address) && instances.get(block)?.length !== objects.get(block)?.length
  );
}

/** Whether an instance has no conflict with the object at its own address. */
function agreesAtAddress(matching: Matching, target: NewInstance | undefined): boolean {
  return (
    target?.atAddress !== undefined &&
    isFree(target) &&
    isFree(target.atAddress) &&
    matching.poolOf(target).assess(target, target.atAddress).clean
  );
}

/** Pairs that were found supported, which they stay until a decision goes against one. A long chain is walked once. */
const memoryOf = memoize((_: Matching) => ({
  objects: new Map<Instance, StoredObject>(),
  taken: new Set<StoredObject>(),
  seen: 0,
}));

function supportedOn(matching: Matching) {
  const memory = memoryOf(matching);
  const against = ({ instance, object }: Pair) =>
    memory.objects.get(instance) !== object && (memory.objects.has(instance) || memory.taken.has(object));
  if (matching.pairs.slice(memory.seen).some(against)) {
    memory.objects.clear();
    memory.taken.clear();
  }
  memory.seen = matching.pairs.length;
  return memory;
}

/**
 * Whether each instance that this one still waits for, and so on from there, has a free object that bears the pair out.
 * Until then a subnet is not its namesake, since its network may be a new one. For a pair with proof of its own,
 * `lenient` lets such an object be lightly edited.
 */
export function isSupported(matching: Matching, target: NewInstance, old: OldObject, lenient = false): boolean {
  if (isKnown(target.args)) return true;
  const assumed = new Map([[target, old]]);
  const known = supportedOn(matching);
  let strictly = true;
  for (const [consumer, held] of assumed) {
    if (known.objects.get(consumer.instance) === held.object) continue;
    const change = changeOf(held.address, consumer.instance.address);
    for (const pendingReference of matching.poolOf(consumer).assess(consumer, held).pendingReferences) {
      for (const referent of matching.referents(pendingReference.value) ?? []) {
        const pool = matching.poolOf(referent);
        const resembles = (other: OldObject) => {
          const assessment = pool.assess(referent, other);
          return (
            assessment.clean ||
            (lenient && !isPartOfIdentity(pendingReference.stored, held.object) && isLightlyEdited(pool, assessment))
          );
        };
        // Lookalikes keep their addresses, unless they shift, or change just as their consumer does.
        const admissible = (other: OldObject) =>
          other === referent.atAddress ||
          !(agreesAtAddress(matching, referent) || agreesAtAddress(matching, other.atAddress)) ||
          mayHaveShifted(matching, referent, other) ||
          changeOf(other.address, referent.instance.address) === change;
        const earlier = assumed.get(referent);
        const witness = (earlier ? [earlier] : possibleObjects(matching, pendingReference, referent))?.find(
          (other) =>
            !isRuledOut(referent, other) &&
            test(matching, pendingReference, referent, other) !== "contradicts" &&
            resembles(other) &&
            admissible(other),
        );
        if (!witness) return false;
        assumed.set(referent, witness);
        strictly &&= pool.assess(referent, witness).clean;
      }
    }
  }
  for (const [{ instance }, { object }] of strictly ? assumed : []) {
    known.objects.set(instance, object);
    known.taken.add(object);
  }
  return true;
}

/** Whether nothing speaks against an instance being the object at its own address. */
export function keepsAddress(matching: Matching, target: NewInstance | undefined): boolean {
  return (
    target?.atAddress !== undefined &&
    agreesAtAddress(matching, target) &&
    (target.awaits.length === 0 || isSupported(matching, target, target.atAddress))
  );
}
