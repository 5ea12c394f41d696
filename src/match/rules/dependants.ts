import { append, entryOf, groupBy, memoize, only } from "../../model/index.ts";
import type { Claim } from "../accept.ts";
import { isFree, type NewInstance, type OldObject } from "../entries.ts";
import { type Matching, untilNextDecision } from "../matching.ts";
import { blockOf } from "../patterns.ts";
import { isRelated } from "../related.ts";
import { blocksOn } from "../support.ts";
import { agreeing, type Rule } from "./rule.ts";

const recordedDependants = memoize((matching: Matching) => {
  const dependants = new Map<string, OldObject[]>();
  for (const old of matching.objects) for (const block of old.object.dependencies) append(dependants, block, old);
  return dependants;
});

const goneSoFar = untilNextDecision(() => new Map<string, boolean>());

/** Whether everything that depended on an object is going away, which is how it looks when the object does too. */
export function dependantsGone(matching: Matching, { object }: OldObject): boolean {
  const mayLast = (dependant: OldObject) => {
    const pool = matching.poolOf(dependant);
    return (
      !isFree(dependant) ||
      dependant.atAddress ||
      pool.claimants(dependant).some((group) => isRelated(pool, dependant, pool.assessGroup(group, dependant)))
    );
  };
  const block = blockOf(object.address);
  return entryOf(goneSoFar(matching), block, () => recordedDependants(matching).get(block)?.some(mayLast) === false);
}

/** The paired objects that depend on each block, by its address with no keys. */
function dependantsOn(matching: Matching): (target: NewInstance, old: OldObject) => NewInstance | undefined {
  const dependants = new Map<string, NewInstance[]>();
  for (const dependant of matching.patterns.samples()) {
    for (const block of dependant.instance.dependencies) append(dependants, block, dependant);
  }
  return (target, old) => {
    const [before, after] = [blockOf(old.object.address), blockOf(target.instance.address)];
    if (before === after) return undefined;
    return dependants.get(after)?.find(({ pairedWith }) => pairedWith?.object.dependencies.includes(before));
  };
}

/** As the state has them: a block that has since moved its other instances away still had them. */
const storedBlocks = memoize((matching: Matching) =>
  groupBy(matching.objects, ({ object }) => blockOf(object.address)),
);

/** A state records dependencies without keys, so they tell only of blocks that have one instance. */
export const byDependants: Rule = (matching, targets) => {
  if (recordedDependants(matching).size === 0) return [];
  const dependantOf = dependantsOn(matching);
  const newBlocks = blocksOn(matching).instances;
  return targets.flatMap((target): Claim[] => {
    if (newBlocks.get(blockOf(target.instance.address))?.length !== 1) return [];
    const pool = matching.poolOf(target);
    const group = pool.groupOf(target);
    const old = pool.shortlist(group).exhaustive
      ? only(pool.fits(group).filter((other) => dependantOf(target, other)))
      : undefined;
    const dependant = old && dependantOf(target, old);
    if (!old || !dependant || storedBlocks(matching).get(blockOf(old.object.address))?.length !== 1) return [];
    const assessment = pool.assessGroup(group, old);
    const rivals = pool.claimants(old).flatMap((rival) => (pool.assessGroup(rival, old).clean ? [...rival.free] : []));
    const proved =
      assessment.agreements.length > 0 &&
      !assessment.identity.unverified &&
      !rivals.some((rival) => rival !== target && dependantOf(rival, old));
    return proved
      ? [
          {
            target,
            old,
            level: "position",
            evidence: [{ kind: "dependant", address: dependant.instance.id }, ...agreeing(assessment)],
          },
        ]
      : [];
  });
};
