import {
  type Agreement,
  type Assessment,
  type ComparedValue,
  type Conflict,
  outweighs,
  Strength,
} from "../compare/index.ts";
import type { AttributePath } from "../model/index.ts";
import { isConstant, isName, isPointer, isTag, mayBeChoice } from "../schema/index.ts";
import type { Pool } from "./pool.ts";

const SETTING = 0.3;

/** 1 for a value that one object holds, falling towards 0 as all of its type do. */
function rarity(pool: Pool, value: ComparedValue): number {
  const count = pool.objects.length;
  return Math.log((count + 1) / pool.holderCount(value)) / Math.log(count + 1);
}

/** Each attribute counts by its weightiest value, so that a long list does not drown the rest. */
function total<T extends ComparedValue>(values: readonly T[], weigh: (value: T) => number): number {
  const [first] = values;
  if (values.length < 2) return first ? Math.max(0, weigh(first)) : 0;
  const weights = new Map<string, number>();
  for (const value of values) {
    const path = value.path.join(".");
    weights.set(path, Math.max(weights.get(path) ?? 0, weigh(value)));
  }
  return [...weights.values()].reduce((sum, weight) => sum + weight, 0);
}

export function agreementWeight(pool: Pool, { agreements }: Assessment): number {
  return total(agreements, (found) => rarity(pool, found) * (found.strength === Strength.setting ? SETTING : 1));
}

export function conflictWeight(pool: Pool, { conflicts }: Assessment): number {
  return total(conflicts, (found) => {
    if (found.wraps) return 0;
    return found.kind === "text" || found.kind === "provider" ? rarity(pool, found) : SETTING;
  });
}

/** Whether the object agrees on a string that no other of its type holds. */
export function isDistinguished(pool: Pool, { agreements }: Assessment, above: number = Strength.setting): boolean {
  return agreements.some((found) => found.strength > above && pool.holderCount(found) === 1);
}

/** Whether the object agrees on a name that no other of its type holds. */
export function hasOwnName(pool: Pool, { agreements }: Assessment): boolean {
  return agreements.some(
    (found) => isName(found.path) && found.strength > Strength.partial && pool.holderCount(found) === 1,
  );
}

/** Whether this is another object: its identity differs, or most of what distinguishes it does. */
export function isUnrelated(pool: Pool, assessment: Assessment): boolean {
  if (assessment.identity.differs) return true;
  if (assessment.clean || assessment.identity.confirmed) return false;
  return !hasOwnName(pool, assessment) && conflictWeight(pool, assessment) > 2 * agreementWeight(pool, assessment);
}

/** Whether nothing was edited, or the name stands and little that tells objects apart was edited. It is still no proof by itself. */
export function isLightlyEdited(pool: Pool, { agreements, conflicts, identity, clean }: Assessment): boolean {
  if (clean) return true;
  const own = agreements.filter((found) => found.strength > Strength.partial && pool.holderCount(found) === 1);
  const grave = conflicts.filter(({ kind }) => kind === "text" || kind === "provider");
  const harmless = (conflict: Conflict) =>
    conflict.kind === "text" && !isName(conflict.path) && !isPointer(conflict.path);
  return (
    own.some(({ path }) => isName(path)) && !identity.differs && grave.every(harmless) && 2 * grave.length <= own.length
  );
}

/** More than a number, a provider's constant or one plain word, any of which many objects may have. */
export function isChosenValue({ path, stored, strength }: Agreement): boolean {
  return strength > Strength.setting && !isConstant(stored) && !mayBeChoice(path, stored);
}

/** Whether the name of the real thing agrees, and no conflict may put it in another place. */
export function namesSameThing({ identity, conflicts }: Assessment): boolean {
  // Beside a bare name, any other word may be the project, namespace or branch in which the name is unique.
  const level = (path: AttributePath = []) => path.slice(0, -1).join(".");
  const mayLocate = ({ kind, path, stored }: Conflict) =>
    isPointer(path) ||
    (kind !== "setting" && level(path) === level(identity.confirmed?.path) && !/\s|^v?\d+\.[\d.]+$/.test(stored));
  const relocated = conflicts.some(
    (conflict) => conflict.kind === "provider" || (!identity.complete && mayLocate(conflict)),
  );
  return identity.confirmed !== undefined && !relocated;
}

/** A tag that comes or goes, or a flag that is switched, never makes another object. */
function isCosmetic({ kind, path, stored, configured }: Conflict): boolean {
  const tag = kind === "presence" && isTag(path.slice(0, -1));
  return tag || (path.length === 1 && [stored, configured].every((text) => text === "true" || text === "false"));
}

/** Whether an object keeps its own name and all its strings, and only its tags or flags were edited. */
export function isCosmeticallyEdited(pool: Pool, assessment: Assessment): boolean {
  const { agreements, conflicts, incomplete } = assessment;
  const beyondName = agreements.some((found) => found.strength === Strength.exact && !isName(found.path));
  return !incomplete && beyondName && conflicts.every(isCosmetic) && isLightlyEdited(pool, assessment);
}

/** How near a pairing comes to proof by its values, from 0 for not at all. */
export function rankOf(pool: Pool, assessment: Assessment): number {
  if (namesSameThing(assessment)) return 3;
  if (assessment.clean) return 2;
  return assessment.conflicts.every(isCosmetic) && !isUnrelated(pool, assessment) ? 1 : 0;
}

/** Whether one pairing is clearly better than another of the same object or instance. */
export function leads(pool: Pool, ours: Assessment, theirs: Assessment): boolean {
  if (theirs.identity.confirmed && !ours.identity.confirmed) return false;
  const lead = rankOf(pool, ours) - rankOf(pool, theirs);
  return lead === 0 ? ours.clean && (!theirs.clean || outweighs(ours, theirs, Strength.partial)) : lead > 0;
}
