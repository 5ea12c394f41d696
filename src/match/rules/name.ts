import { type Assessment, pathsOf } from "../../compare/index.ts";
import { only } from "../../model/index.ts";
import { isOwnName, isTag } from "../../schema/index.ts";
import { isFree } from "../entries.ts";
import { isRewording, keepsLastLabel, marksSuccessor } from "../likeness.ts";
import { agreedName, keepsNameAndPlace } from "../name-and-place.ts";
import { isChosenValue } from "../weights.ts";
import { heldByConsumers } from "./consumers.ts";
import { agreeing, eachAlone } from "./rule.ts";

/** An object that keeps its name and its place is the same through other edits, if its address or a consumer says so too. */
export const byName = eachAlone((matching, target) => {
  if (!matching.objects[0]?.object.declared) return undefined;
  const pool = matching.poolOf(target);
  const group = pool.groupOf(target);
  if (group.size > 1) return undefined;
  const { candidates } = pool.shortlist(group);
  const old = only(
    candidates.filter((other) => isFree(other) && keepsNameAndPlace(other, pool.assessGroup(group, other))),
  );
  if (!old || old === target.atAddress) return undefined;

  const assessment = pool.assessGroup(group, old);
  const [from, to] = [old.address, target.instance.address];
  const { path = [] } = agreedName(old, assessment) ?? {};
  const isReworded = isRewording(from, to);
  const isHeld = heldByConsumers(matching, target).has(old);
  const wentAlong = matching.patterns.hasOthersAlong(old, target);
  // Nothing keeps two objects from having one tag, or one owner.
  const proved = isOwnName(path, from.resource.type)
    ? isReworded ||
      keepsLastLabel(from, to) ||
      isHeld ||
      wentAlong ||
      mostlyStands(assessment) ||
      matching.patterns.hasChange(old, target)
    : (isReworded || wentAlong) && (isHeld || !isTag(path));
  return proved && !marksSuccessor(from, to)
    ? { target, old, level: "name", evidence: agreeing(assessment) }
    : undefined;
});

/** Whether, for each edit, three values that someone chose stand as they were. The name is one. */
function mostlyStands({ agreements, conflicts }: Assessment): boolean {
  return pathsOf(agreements.filter(isChosenValue)).length >= 3 * pathsOf(conflicts).length;
}
