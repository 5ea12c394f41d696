import { type Conflict, Strength } from "../compare/index.ts";
import {
  entryOf,
  formatAddress,
  formatKey,
  formatModule,
  groupBy,
  keyedBy,
  mapDefined,
  memoize,
  NONE,
  only,
  perAddress,
  type ResourceAddress,
  stringKeys,
  take,
} from "../model/index.ts";
import { isName, isPlainName } from "../schema/index.ts";
import { isFree, type NewInstance, type OldObject } from "./entries.ts";
import { isRespelled } from "./likeness.ts";
import { type Matching, untilNextDecision } from "./matching.ts";
import { mayKeepNameAndPlace } from "./name-and-place.ts";
import { isNamedWithinOpenParent } from "./parents.ts";
import { isNested, moduleOf } from "./patterns.ts";
import { mayBeSame } from "./related.ts";
import { hasOwnName, isUnrelated } from "./weights.ts";

// When one module instance or key goes and another comes, their generic members look alike. The named ones tell.

/** A module with more members than this is no one tenant's, and only so many are looked at. */
const MAX_SIBLINGS = 64;

/** The module instance and key that an object shares with its siblings. A plain resource of the root has none. */
export function scopeOf(address: ResourceAddress): string {
  return address.resource.key === undefined ? moduleOf(address) : keyedScopeOf(address);
}

const keyedScopeOf = perAddress((address: ResourceAddress) => moduleOf(address) + formatKey(address.resource.key));

function membersBy(placeOf: (address: ResourceAddress) => string) {
  return {
    objects: memoize(({ objects }: Matching) => groupBy(objects, ({ address }) => placeOf(address))),
    instances: memoize(({ instances }: Matching) =>
      groupBy(instances.values(), ({ instance }) => placeOf(instance.address)),
    ),
  };
}

const byScope = membersBy(scopeOf);
const byModule = membersBy(moduleOf);

const declaredModules = memoize((matching: Matching) => {
  const modules = Array.from(byModule.instances(matching).values(), ([first]) => first?.instance.address.module ?? []);
  return new Set(modules.flatMap((module) => module.map((_, depth) => formatModule(module.slice(0, depth + 1)))));
});

/** What a member says of two scopes. `renamed` may yet be one object with another name, and `replaced` may not. */
type Vote = "same" | "renamed" | "replaced";

/** Among no more members than this, a search is quicker than an index, and a count than a record of it. */
const FEW_MEMBERS = 8;

const votesSoFar = untilNextDecision(() => new Map<string, Vote[]>());

const byType = memoize((members: readonly NewInstance[]) => groupBy(members, ({ type }) => type));
const byAddress = memoize(({ objects }: Matching) => keyedBy(objects, ({ address }) => formatAddress(address)));

/** The votes of the members of the instance's scope, each compared with its counterpart in the object's. */
function votesOn(matching: Matching, target: NewInstance, old: OldObject): readonly Vote[] {
  const from = old.address;
  const to = target.instance.address;
  // Two plain resources are judged by their whole modules. A key is judged by those that share it.
  const whole = from.resource.key === undefined && to.resource.key === undefined;
  const placeOf = whole ? moduleOf : scopeOf;
  const members = whole ? byModule : byScope;
  if (placeOf(from) === "" || placeOf(to) === "") return NONE;
  const instances = members.instances(matching).get(placeOf(to)) ?? NONE;
  if (instances.length < 2) return NONE;
  const objects = members.objects(matching).get(placeOf(from)) ?? NONE;
  const areFew = Math.max(instances.length, objects.length) <= FEW_MEMBERS;

  const counterpartOf = ({ type, instance }: NewInstance) => {
    const isOfType = (member: NewInstance | OldObject) => member.type === type;
    const isAlone = (areFew ? instances.filter(isOfType) : byType(instances).get(type))?.length === 1;
    const { resource } = instance.address;
    const key = whole ? resource.key : from.resource.key;
    const isNamesake = (other: OldObject) =>
      isOfType(other) && other.address.resource.name === resource.name && other.address.resource.key === key;
    return (
      (isAlone ? only(objects.filter(isOfType)) : undefined) ??
      (areFew
        ? objects.findLast(isNamesake)
        : byAddress(matching).get(formatAddress({ module: from.module, resource: { ...resource, key } })))
    );
  };
  const count = () =>
    mapDefined(instances, (member) => {
      if (member.pairedWith) return placeOf(member.pairedWith.address) === placeOf(from) ? "same" : undefined;
      const counterpart = member.atAddress ? undefined : counterpartOf(member);
      return counterpart && voteOf(matching, member, counterpart);
    });
  return areFew ? count() : entryOf(votesSoFar(matching), `${whole} ${placeOf(from)} ${placeOf(to)}`, count);
}

/** Only names speak: that generic members agree is the very thing in doubt. */
function voteOf(matching: Matching, target: NewInstance, old: OldObject): Vote | undefined {
  if (target.atAddress || !isFree(old) || old.atAddress) return undefined;
  const pool = matching.poolOf(target);
  const assessment = pool.assessGroup(pool.groupOf(target), old);
  const hasKey = (text: string) => stringKeys(old.address).some((key) => text.includes(key));
  const keepsKeyInName = assessment.agreements.some(
    ({ path, stored, strength }) => strength === Strength.exact && isPlainName(path) && hasKey(stored),
  );
  if (assessment.identity.confirmed || ((assessment.clean || keepsKeyInName) && hasOwnName(pool, assessment)))
    return isNamedWithinOpenParent(matching, target, old) ? undefined : "same";
  const [from, to] = [old.address, target.instance.address];
  if (old.object.declared && (isNested(from, to) || isRespelled(from, to)) && mayKeepNameAndPlace(old, assessment))
    return undefined;
  const naming = ({ kind, path, stored }: Conflict) => kind === "text" && (isName(path) || hasKey(stored));
  if (!(isUnrelated(pool, assessment) || assessment.conflicts.some(naming)) || pool.hasFit(target)) return undefined;
  return mayBeSame(pool, target, old, assessment) ? "renamed" : "replaced";
}

/** Whether the object's module instance and key are the instance's, going by their other members. */
export function verdictOn(
  matching: Matching,
  target: NewInstance,
  old: OldObject,
  votes = votesOn(matching, target, old),
): "same" | "different" | "unknown" {
  const same = votes.filter((vote) => vote === "same").length;
  const against = votes.length - same;
  const support = same - Number(same > 0 && voteOf(matching, target, old) === "same");
  if (against === 0) return support > 0 && !isRekeyedAround(matching, target, old) ? "same" : "unknown";
  return support <= against && scopeOf(old.address) !== scopeOf(target.instance.address) ? "different" : "unknown";
}

/** Whether the object belongs to something that goes, and the instance to something else that comes. */
export function belongsToAnother(matching: Matching, target: NewInstance, old: OldObject): boolean {
  // A module that stays is no leaver, whatever goes from it.
  if (old.address.resource.key === undefined && declaredModules(matching).has(moduleOf(old.address))) return false;
  if (!hasNewSibling(matching, target)) return false;
  const votes = votesOn(matching, target, old);
  return votes.every((vote) => vote === "replaced") && verdictOn(matching, target, old, votes) === "different";
}

/** Whether the object's module instance is gone, and the instance's is new. */
export function isCallReplaced(matching: Matching, { instance }: NewInstance, old: OldObject): boolean {
  return (
    !declaredModules(matching).has(moduleOf(old.address)) && !byModule.objects(matching).has(moduleOf(instance.address))
  );
}

function siblingsOf<T>(scopes: ReadonlyMap<string, readonly T[]>, address: ResourceAddress): readonly T[] {
  const scope = scopeOf(address);
  const siblings = (scope !== "" && scopes.get(scope)) || NONE;
  return siblings.length > MAX_SIBLINGS ? siblings.slice(0, MAX_SIBLINGS) : siblings;
}

/** Whether something that shared the object's key went along to the instance's module, but under another key. */
export function isRekeyedAround(matching: Matching, target: NewInstance, old: OldObject): boolean {
  const { address } = target.instance;
  return (
    address.resource.key !== undefined &&
    moduleOf(address) !== moduleOf(old.address) &&
    siblingsOf(byScope.objects(matching), old.address).some(({ pairedWith }) => {
      const to = pairedWith?.instance.address;
      return to !== undefined && to.resource.key !== address.resource.key && moduleOf(to) === moduleOf(address);
    })
  );
}

/** Whether an instance is like no stored object, as a newcomer's belongings are. */
function comes(matching: Matching, target: NewInstance): boolean {
  return target.created || (isFree(target) && !matching.poolOf(target).hasFit(target));
}

function goes(matching: Matching, old: OldObject): boolean {
  if (!isFree(old)) return false;
  const pool = matching.poolOf(old);
  return (
    Boolean(old.resolvedAnswer?.destroy) || !pool.claimants(old).some((group) => pool.assessGroup(group, old).clean)
  );
}

const newcomersSoFar = untilNextDecision(() => new Map<string, boolean>());

function hasNewSibling(matching: Matching, { instance: { address } }: NewInstance): boolean {
  const siblings = siblingsOf(byScope.instances(matching), address);
  const search = () => siblings.some((other) => comes(matching, other));
  return siblings.length <= FEW_MEMBERS ? search() : entryOf(newcomersSoFar(matching), scopeOf(address), search);
}

export function hasNewConsumer(matching: Matching, target: NewInstance): boolean {
  return take(matching.waitingFor(target), 1, (user) => comes(matching, user)).length > 0;
}

/** Plain resources of the root may belong together without showing it, so there it counts if any goes and any comes. */
const rootLosesAndGains = untilNextDecision((matching) => {
  return (
    (byScope.objects(matching).get("") ?? []).some((old) => goes(matching, old)) &&
    (byScope.instances(matching).get("") ?? []).some((target) => comes(matching, target))
  );
});

/**
 * Whether two twins look like one that goes and another that comes: the object's siblings go, or the
 * instance's siblings or consumers are new.
 */
export function looksReplaced(matching: Matching, target: NewInstance, old: OldObject): boolean {
  return (
    (scopeOf(old.address) + scopeOf(target.instance.address) === "" && rootLosesAndGains(matching)) ||
    siblingsOf(byScope.objects(matching), old.address).some((other) => goes(matching, other)) ||
    hasNewSibling(matching, target) ||
    hasNewConsumer(matching, target)
  );
}
