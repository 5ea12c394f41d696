import {
  awaitsPairing,
  type Evidence,
  entryOf,
  groupBy,
  only,
  partsOf,
  replaceUnknowns,
  stringKeys,
  type Template,
  take,
  type Value,
} from "../../model/index.ts";
import type { Claim } from "../accept.ts";
import { type BackReference, isFree, type NewInstance, type OldObject } from "../entries.ts";
import { isContradicted, possibleObjects, readsOwnValue, test } from "../hypothesis.ts";
import type { Matching } from "../matching.ts";
import { blockOf, changeOf, keysOf } from "../patterns.ts";
import { consumerMayVouch } from "../related.ts";
import { referencesIn } from "../resolver.ts";
import { blocksOn, mayHaveShifted } from "../support.ts";
import { looksReplaced } from "../verdict.ts";
import type { Rule } from "./rule.ts";

const MAX_BACK_REFERENCES = 8;
const NOT_HELD = new Map<OldObject, BackReference>();

/** The free objects whose own value a paired object holds where it now refers to this instance. */
export function heldByConsumers(
  matching: Matching,
  target: NewInstance,
  counts = (_: BackReference, __: OldObject) => true,
): ReadonlyMap<OldObject, BackReference> {
  if (target.backReferences.length === 0) return NOT_HELD;
  const found = new Map<OldObject, BackReference>();
  for (const backReference of take(target.backReferences, MAX_BACK_REFERENCES)) {
    for (const old of possibleObjects(matching, backReference, target) ?? []) {
      if (found.has(old) || test(matching, backReference, target, old) !== "confirms") continue;
      if (readsOwnValue(matching, backReference, target, old) && counts(backReference, old))
        found.set(old, backReference);
    }
  }
  return found;
}

/** Claims outlast a round, since an object that was split in two is found for each half at a different time. */
const claimsOn = new WeakMap<OldObject, Map<NewInstance, readonly OldObject[]>>();

export function claimantsByConsumer(old: OldObject): NewInstance[] {
  return [...(claimsOn.get(old)?.keys() ?? [])];
}

/** Twins are told apart by the objects that hold their values. */
export const byConsumers: Rule = (matching, targets) => {
  const referred = targets.filter(({ backReferences }) => backReferences.length > 0);
  const options = referred.flatMap((target) => {
    const seen = heldByConsumers(
      matching,
      target,
      (backReference, old) => !takesPlaceInList(matching, backReference, target, old),
    );
    const pool = matching.poolOf(target);
    const fitting = [...seen].filter(
      ([old]) =>
        consumerMayVouch(pool, target, old, pool.assess(target, old)) && !isContradicted(matching, target, old),
    );
    const objects = fitting.map(([old]) => old);
    for (const old of objects)
      entryOf(claimsOn, old, () => new Map<NewInstance, readonly OldObject[]>()).set(target, objects);
    const [old, backReference] = only(fitting) ?? [];
    return old && backReference ? [{ target, old, backReference }] : [];
  });
  const shifts = groupBy(
    options.filter(({ target, old }) => mayHaveShifted(matching, target, old)),
    ({ old }) => blockOf(old.address),
  );

  return options.flatMap(({ target, old, backReference }): Claim[] => {
    // A rival that was found in a set has the rest of that set to go to.
    const needsIt = ([rival, objects]: [NewInstance, readonly OldObject[]]) =>
      rival !== target && isFree(rival) && objects.filter(isFree).length === 1;
    if ([...(claimsOn.get(old) ?? [])].some(needsIt)) return [];

    // A consumer may have been pointed at another twin on purpose. Not so if it changes address in the same way,
    // or if a whole list has shifted.
    const { instance, pairedWith } = backReference.consumer;
    const follows =
      pairedWith && changeOf(pairedWith.address, instance.address) === changeOf(old.address, target.instance.address);
    const shifted = mayHaveShifted(matching, target, old) && (shifts.get(blockOf(old.address))?.length ?? 0) > 1;
    const evidence: Evidence[] = [{ kind: "consumer", address: instance.id, attribute: backReference.path.join(".") }];
    return [{ target, old, level: "consumer", evidence, shifted: follows || shifted }];
  });
};

/** A consumer that lists the members of a block has a joiner's value where a leaver's was. That does not make them one. */
function takesPlaceInList(
  matching: Matching,
  { consumer, path: [attribute = ""] }: BackReference,
  target: NewInstance,
  old: OldObject,
): boolean {
  const [before, after] = [keysOf(old.address), keysOf(target.instance.address)];
  const listing = consumer.instance.arguments.entries.get(attribute) ?? null;
  const block = blockOf(target.instance.address);
  const fellows = referencesIn(listing).flatMap(({ instance }) => {
    const other = matching.instances.get(instance);
    return other && other !== target && matching.poolOf(other) === matching.poolOf(target) ? other : [];
  });
  if (fellows.length > 0 && looksReplaced(matching, target, old)) return true;
  if (before === after || !fellows.some(({ instance }) => blockOf(instance.address) === block)) return false;

  const members = blocksOn(matching).instances.get(block) ?? [];
  return stringKeys(old.address).length > 0 || templatesIn(listing).some((text) => joinsAll(text, members));
}

function templatesIn(value: Value): Template[] {
  const found: Template[] = [];
  replaceUnknowns(value, (unknown) => {
    if (unknown.form === "template") found.push(unknown);
    else if (awaitsPairing(unknown)) found.push(...partsOf(unknown).flatMap(templatesIn));
    return unknown;
  });
  return found;
}

/** Whether a string is just all the members, one after another. Their order is then that of their keys, and nobody's choice. */
function joinsAll({ parts }: Template, members: readonly NewInstance[]): boolean {
  const holes = parts.filter((part) => typeof part !== "string");
  const separators = new Set(parts.slice(1, -1).filter((part) => typeof part === "string"));
  const inOrder =
    members.length === holes.length &&
    holes.every((hole, index) => referencesIn(hole)[0]?.instance === members[index]?.instance.id);
  const [first] = parts;
  // `a=1,b=2` labels each member. A lead that the separator repeats, or none, does not.
  return (
    inOrder &&
    separators.size <= 1 &&
    (typeof first !== "string" ||
      [...separators].every((separator) => separator.endsWith(first) || !/[\p{L}\d]/u.test(separator)))
  );
}
