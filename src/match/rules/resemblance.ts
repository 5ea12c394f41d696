import { memoize } from "../../model/collections.ts";
import { hasSymbol, SELF } from "../../model/symbol.ts";
import { type Assessment, pathsOf } from "../assess.ts";
import type { Board, Decision } from "../board.ts";
import { type Conflict, Strength } from "../comparison.ts";
import { isContradicted } from "../hypothesis.ts";
import { isNamesake, isRewording } from "../likeness.ts";
import type { Pool } from "../pool.ts";
import { isFree, type New, type Old } from "../sides.ts";
import { isSupported } from "../support.ts";
import { agreementWeight, conflictWeight, isName, isPointer } from "../weights.ts";
import { dissentCheck } from "./dissent.ts";
import { isConstant } from "./own-evidence.ts";
import { agreeing, isAvailable, type Rule } from "./rule.ts";

/** How far ahead of any other pairing the best must be, as a share of its own weight. */
const LEAD = 0.15;

/**
 * Between two configurations there is no ID to go by, and expressions are rewritten where values are not. An instance
 * is the object that it resembles far more than any other, if nothing that names or places it is in conflict.
 */
export const byResemblance: Rule = (board, sides) => {
  if (!board.olds[0]?.object.declared) return [];
  const dissents = dissentCheck(board);
  return sides.flatMap((side): Decision[] => {
    const pool = board.poolOf(side);
    const group = pool.groupOf(side);
    const { candidates, exhaustive } = pool.survey(group);
    if (group.free.size > 1 || !exhaustive) return [];
    const scored = candidates.filter(isFree).map((old) => ({ old, assessment: pool.assessGroup(group, old) }));
    const [best, ...others] = scored.sort((a, b) => weigh(pool, b.assessment) - weigh(pool, a.assessment));
    if (!best || !resembles(board, side, best.old, best.assessment)) return [];

    const { old, assessment } = best;
    const rivals = pool.claimants(old).flatMap((rival) => (rival === group ? [] : pool.assessGroup(rival, old)));
    const proved =
      [...others.map((other) => other.assessment), ...rivals].every((theirs) => leads(pool, assessment, theirs)) &&
      isAvailable(board, side, old) &&
      !(old.home && isFree(old.home) && !assessment.clean) &&
      !dissents(side, old) &&
      !isContradicted(board, side, old) &&
      isSupported(board, side, old, true);
    return proved ? [{ side, old, evidence: agreeing(assessment) }] : [];
  });
};

function weigh(pool: Pool, assessment: Assessment): number {
  return agreementWeight(pool, assessment) - conflictWeight(pool, assessment);
}

function leads(pool: Pool, ours: Assessment, theirs: Assessment): boolean {
  if (theirs.conflicts.some(tellsApart)) return true;
  return weigh(pool, ours) - weigh(pool, theirs) > LEAD * agreementWeight(pool, ours);
}

/** Two known values, or anything that names the object or says what it is attached to. */
function tellsApart(conflict: Conflict): boolean {
  const { kind, path, stored, configured = "" } = conflict;
  if (kind === "presence" || kind === "expression") return false;
  return kind === "provider" || isName(conflict) || isPointer(path) || !hasSymbol(stored + configured);
}

function resembles(board: Board, side: New, old: Old, assessment: Assessment): boolean {
  const { agreements, conflicts, blind } = assessment;
  if (conflicts.some(tellsApart)) return false;
  const telling = agreements.filter((found) => found.strength > Strength.setting && !isConstant(found));
  const own = pathsOf(telling.filter(({ stored }) => !ambientOn(board).has(stored)));
  const named = telling.some((found) => isName(found) && !isPointer(found.path) && found.strength === Strength.exact);
  const edited = pathsOf(conflicts).length;
  const [from, to] = [old.address, side.instance.address];
  // A name proves nothing, but it does say that what agrees is no coincidence.
  if (isNamesake(from, to) || isRewording(from, to))
    return conflicts.length + blind.length === 0
      ? agreements.length > 0
      : pathsOf(telling).length >= Math.max(1, edited);
  return own.length >= Math.max(named ? 1 : 2, 2 * edited + (named ? 0 : pathsOf(blind).length));
}

/** Values that objects of several types hold, such as tags, a location or a parent. They are no object's own. */
const ambientOn = memoize((board: Board) => {
  const types = new Map<string, string>();
  const ambient = new Set<string>();
  for (const { object, address } of board.olds) {
    for (const [name, value] of object.attributes.entries) {
      if (typeof value !== "string" || name === "name") continue;
      if (name === SELF || (types.get(value) ?? address.resource.type) !== address.resource.type) ambient.add(value);
      types.set(value, address.resource.type);
    }
  }
  return ambient;
});
