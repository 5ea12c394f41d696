import { type Assessment, type ComparedValue, type Conflict, pathsOf, Strength } from "../../compare/index.ts";
import {
  containingResource,
  formatKey,
  groupBy,
  isStringKey,
  memoize,
  only,
  type ResourceAddress,
  repeatAlike,
  scalarString,
  take,
} from "../../model/index.ts";
import { isConstant, isDescriptive, isJoin, isName, isPointer, isTag } from "../../schema/index.ts";
import type { Claim } from "../accept.ts";
import { isFree, type NewInstance, type OldObject } from "../entries.ts";
import { isNamesake, isRewording } from "../likeness.ts";
import type { Matching } from "../matching.ts";
import type { Pool } from "../pool.ts";
import { agreementWeight, conflictWeight } from "../weights.ts";
import { agreeing, type Rule } from "./rule.ts";

/** How far ahead of any other pairing the best must be, as a share of its own weight. */
const LEAD = 0.15;
/** Among more twins than this, none is weighed by itself. */
const MAX_TWINS = 8;

interface Option {
  readonly target: NewInstance;
  readonly old: OldObject;
  readonly assessment: Assessment;
}

/**
 * Between two configurations there is no ID to go by, and expressions are rewritten where values are not. An instance
 * is the object that it resembles far more than any other, if nothing that names or places it is in conflict.
 */
export const byResemblance: Rule = (matching, targets) => {
  if (!matching.objects[0]?.object.declared) return [];
  return targets.flatMap((target): Claim[] => {
    const pool = matching.poolOf(target);
    const group = pool.groupOf(target);
    const { candidates, exhaustive } = pool.shortlist(group);
    if (group.free.size > MAX_TWINS || !exhaustive) return [];
    const options = candidates.filter(isFree).map((old) => ({ target, old, assessment: pool.assessGroup(group, old) }));
    const best = options.find(
      (option) =>
        resembles(matching, option) && options.every((other) => other === option || weighsMore(pool, option, other)),
    );
    if (!best || best.old === target.atAddress) return [];

    const { old, assessment } = best;
    const rivals = pool.claimants(old).flatMap((rival) =>
      take(rival.free, MAX_TWINS, (other) => other !== target).map((other) => ({
        target: other,
        old,
        assessment: pool.assessGroup(rival, old),
      })),
    );
    const proved =
      rivals.every((rival) => weighsMore(pool, best, rival)) &&
      // With a twin that is already paired, it would only be the last one left.
      ((group.size === 1 && pool.singlesOut(assessment.agreements)) || keepsName(pool, best));
    const edited = new Set(pathsOf(assessment.conflicts));
    const kept = assessment.agreements.filter(({ path }) => !edited.has(path.join(".")));
    return proved
      ? [
          {
            target,
            old,
            level: "resemblance",
            evidence: agreeing(kept.length > 0 ? { ...assessment, agreements: kept } : assessment),
          },
        ]
      : [];
  });
};

/** How many objects, and how many instances, of a type have each name and key. */
const namesIn = memoize((pool: Pool) => ({
  objects: groupBy(pool.objects, ({ address }) => ownName(address)),
  instances: groupBy(pool.instances, ({ instance }) => ownName(instance.address)),
}));

function ownName({ resource }: ResourceAddress): string {
  return resource.name + (isStringKey(resource.key) ? formatKey(resource.key) : "");
}

/** Whether the block only went to another module, under a name that no other has. */
function keepsName(pool: Pool, { target, old }: Option): boolean {
  const { objects, instances } = namesIn(pool);
  const name = ownName(old.address);
  return name !== "" && objects.get(name)?.length === 1 && only(instances.get(name) ?? []) === target;
}

function weighsMore(pool: Pool, ours: Option, theirs: Option): boolean {
  const edited = pathsOf(ours.assessment.conflicts.filter(({ path }) => isDescriptive(path)));
  const setsApart = (conflict: Conflict) => tellsApart(conflict, ours.old) && !edited.includes(conflict.path.join("."));
  if (theirs.assessment.conflicts.some(setsApart) && !isNamed(theirs.assessment)) return true;
  const weigh = ({ assessment }: Option) => agreementWeight(pool, assessment) - conflictWeight(pool, assessment);
  const lead = weigh(ours) - weigh(theirs);
  const namesTell = keepsName(pool, ours);
  return namesTell ? lead >= 0 : lead > LEAD * agreementWeight(pool, ours.assessment);
}

/** Two values that no input makes equal, or anything that names the object or says what it is attached to or joins. */
function tellsApart(conflict: Conflict, { type }: OldObject): boolean {
  const { kind, path, byInputs } = conflict;
  if (kind === "presence" || kind === "expression") return false;
  return !byInputs || isName(path) || isPointer(path) || (isJoin(type) && !isDescriptive(path) && !isTag(path));
}

function isNamed({ agreements, conflicts }: Assessment): boolean {
  const names = (found: ComparedValue) => isName(found.path) && !isPointer(found.path) && found.path.length === 1;
  return agreements.some((found) => names(found) && found.strength === Strength.exact) && !conflicts.some(names);
}

function resembles(matching: Matching, option: Option): boolean {
  const { agreements, conflicts, blind, ignored } = option.assessment;
  const telling = agreements.filter((found) => found.strength > Strength.setting && !isConstant(found.stored));
  const named = isNamed(option.assessment);
  const own = pathsOf(
    telling.filter((found) => !ambientOn(matching).has(found.stored) && (named || !isTag(found.path))),
  ).length;
  const edited = (pathsOf(conflicts).length + pathsOf(conflicts.filter(({ kind }) => kind === "text")).length) / 2;
  // A name proves nothing, but it does say that what agrees is no coincidence.
  const reworded = isReworded(option);

  // A rule or an attachment is what it is attached to, whatever is said of it.
  const isRedescribed =
    reworded && telling.some(({ path }) => isPointer(path)) && conflicts.every(({ path }) => isDescriptive(path));
  const isExcused = ({ path }: Conflict) => (named && isTag(path)) || (isRedescribed && isDescriptive(path));
  // Both versions are configuration, so what is ignored was edited all the same.
  if ([...conflicts, ...ignored].some((conflict) => tellsApart(conflict, option.old) && !isExcused(conflict)))
    return false;
  const agreesThroughout = conflicts.length + blind.length === 0 && agreements.length > 0;
  if (agreesThroughout && keepsName(matching.poolOf(option.target), option)) return true;
  if (reworded) return pathsOf(telling).length >= Math.max(1, edited);
  return own >= Math.max(named ? 1 : 2, 3 * edited + (named ? 0 : 2 * pathsOf(blind).length));
}

function isReworded({ old: { address: before }, target }: Option): boolean {
  const after = target.instance.address;
  // A toggle's key says nothing once it is spelled in another way.
  const rekeyed = before.resource.key !== undefined && !repeatAlike(before, after);
  const [from, to] = rekeyed ? [containingResource(before), containingResource(after)] : [before, after];
  return isNamesake(from, to) || isRewording(from, to);
}

/** Values that objects of several types hold, such as a location or a parent. They are no object's own. */
const ambientOn = memoize((matching: Matching) => {
  const types = new Map<string, string>();
  const ambient = new Set<string>();
  for (const { object, address } of matching.objects) {
    for (const [name, attribute] of object.attributes.entries) {
      const value = scalarString(attribute);
      if (value === undefined || name === "name") continue;
      if (isPointer([name]) || (types.get(value) ?? address.resource.type) !== address.resource.type)
        ambient.add(value);
      types.set(value, address.resource.type);
    }
  }
  return ambient;
});
