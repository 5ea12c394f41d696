import { hasSegment, identifiersOf } from "../schema/index.ts";
import { isFree, isRuledOut, type NewInstance, type OldObject } from "./entries.ts";
import type { Matching } from "./matching.ts";
import { followsParent } from "./parents.ts";
import { mayBeSame } from "./related.ts";
import { heldByConsumers } from "./rules/consumers.ts";
import { belongsToAnother } from "./verdict.ts";
import { isDistinguished } from "./weights.ts";

/** Whether a pair is worth a question. Much may conflict if the names, a consumer or the place in the file suggest it. */
export function isPlausible(matching: Matching, target: NewInstance, old: OldObject, isHeld: boolean): boolean {
  if (isRuledOut(target, old)) return false;
  if (old === target.atAddress) return true;
  if (old.resolvedAnswer?.destroy) return false;
  const pool = matching.poolOf(target);
  const assessment = pool.assessGroup(pool.groupOf(target), old);
  const { identity } = assessment;
  if (identity.differs || pool.standards.providers.isSentElsewhere(target.instance, old.object)) return false;
  // An import's ID is not always the object's `id`, but is usually built around it.
  if (target.importId !== undefined && !old.object.declared)
    return identity.confirmed !== undefined || hasSegment(String(target.importId), identifiersOf(old.object)[0]);
  if (isHeld || old.inPlace === target || followsParent(matching, old, assessment)) return true;
  const standsOut = identity.confirmed || (pool.objects.length > 1 && isDistinguished(pool, assessment));
  return mayBeSame(pool, target, old, assessment) && (Boolean(standsOut) || !belongsToAnother(matching, target, old));
}

/** An instance that no free object could be is new, and so is any value that refers to it. */
export function isNew(matching: Matching, target: NewInstance): boolean {
  const pool = matching.poolOf(target);
  const { candidates, exhaustive } = pool.shortlist(pool.groupOf(target));
  const held = heldByConsumers(matching, target);
  const possible = [...candidates, ...held.keys(), target.atAddress, target.inPlace];
  return exhaustive && !possible.some((old) => old && isFree(old) && isPlausible(matching, target, old, held.has(old)));
}
