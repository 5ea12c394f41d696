import type { Assessment } from "../../compare/index.ts";
import {
  type Evidence,
  formatAddress,
  formatKey,
  formatModule,
  groupBy,
  isStringKey,
  keyedBy,
  mapDefined,
  onDemand,
  only,
  type ResourceAddress,
} from "../../model/index.ts";
import { type Claim, refusal } from "../accept.ts";
import { type Group, isFree, type NewInstance, type OldObject } from "../entries.ts";
import { isRewording, keepsOwnLabel, spellingOf } from "../likeness.ts";
import type { Matching } from "../matching.ts";
import { blockOf, blocksOf, isNested, keysOf } from "../patterns.ts";
import type { Pool } from "../pool.ts";
import { positionMayVouch } from "../related.ts";
import { blocksOn } from "../support.ts";
import { hasNewConsumer, isCallReplaced } from "../verdict.ts";
import { dependantsGone } from "./dependants.ts";
import { agreeing, type Rule } from "./rule.ts";

/** Among more lookalikes or modules than this, none is the only one. */
const MAX_NEIGHBOURS = 32;

/** The free objects and instances that share a label, such as their module and type. */
function neighbourhoods(
  matching: Matching,
  labelOf: (address: ResourceAddress) => string,
  passes: (pool: Pool, old: OldObject, assessment: Assessment) => boolean = (_, __, { clean }) => clean,
) {
  const objects = onDemand(() => groupBy(matching.objects.filter(isFree), ({ address }) => labelOf(address)));
  const instances = onDemand(() => groupBy(matching.freeInstances(), ({ instance }) => labelOf(instance.address)));
  const fits = (target: NewInstance, old: OldObject) => {
    const pool = matching.poolOf(target);
    return passes(pool, old, pool.assessGroup(pool.groupOf(target), old));
  };
  const among = <T>(groups: Map<string, T[]>, places: readonly ResourceAddress[], accepts: (item: T) => boolean) => {
    const lists = places.map((place) => groups.get(labelOf(place)) ?? []);
    return lists.some(({ length }) => length > MAX_NEIGHBOURS) ? [] : (only(lists) ?? lists.flat()).filter(accepts);
  };
  /** The one object in some places that fits an instance, if that is also the one instance to fit it where it may have gone. */
  return (
    target: NewInstance,
    origins: readonly ResourceAddress[],
    destinations: (old: OldObject) => readonly ResourceAddress[],
  ) => {
    const old = only(among(objects(), origins, (other) => fits(target, other)));
    return old && only(among(instances(), destinations(old), (other) => fits(other, old))) === target ? old : undefined;
  };
}

/** What is left of a module goes where its other members went. */
export const byModule: Rule = (matching, targets) => {
  const { patterns } = matching;
  const ofType = ({ module, resource }: ResourceAddress) => `${formatModule(module)} ${resource.type}`;
  const byType = neighbourhoods(matching, ofType);
  const ofBlock = (address: ResourceAddress) => `${ofType(address)} ${address.resource.name}`;
  const byBlock = neighbourhoods(matching, ofBlock, positionMayVouch);
  const byName = neighbourhoods(
    matching,
    (address) => ofBlock(address) + formatKey(address.resource.key),
    positionMayVouch,
  );
  return targets.flatMap((target): Claim[] => {
    const to = target.instance.address;
    const sources = patterns.sources(to);
    if (sources.size === 0 || sources.size > MAX_NEIGHBOURS) return [];
    // That the root stayed tells nothing.
    if (to.module.length === 0 && sources.size === 1 && sources.has("")) return [];
    const origins = Array.from(sources.values(), (module) => ({ ...to, module }));
    const destinations = ({ address }: OldObject) => {
      const targets = patterns.targets(address);
      return targets.size > MAX_NEIGHBOURS ? [] : Array.from(targets.values(), (module) => ({ ...address, module }));
    };
    const named = byName(target, origins, destinations);
    // An implied move between no key and `[0]` does not single the first of several twins out.
    const implied = named && named.address.resource.key !== named.object.address.resource.key;
    const namesake = implied && byBlock(target, origins, destinations) !== named ? undefined : named;
    const old = namesake ?? byType(target, origins, destinations);
    if (!old || old === target.atAddress) return [];

    const assessment = matching.poolOf(target).assess(target, old);
    const [allCame, allWent] = [sources.size === 1, patterns.targets(old.address).size === 1];
    // A module that stayed is no evidence of a rename inside it. It only rules out the twins in other modules.
    const stayed = formatModule(old.address.module) === formatModule(to.module);
    const positive = stayed
      ? to.module.length > 0 && assessment.telling && old.address.resource.name !== to.resource.name
      : (allCame || allWent) &&
        (namesake !== undefined || (assessment.agreements.length > 0 && !hasNewConsumer(matching, target)));
    // Its address within a module that moved as a whole is unchanged, and that carries it through an edit.
    const wholly = !stayed && allCame && allWent && namesake !== undefined;
    // With no state, so is its address among blocks that were extracted or inlined together.
    const together =
      namesake?.object.declared && isNested(old.address, to) && !fitsAnother(matching.poolOf(target), target, old);
    if (!positive || !(assessment.clean || wholly || together)) return [];
    const evidence: Evidence[] = [{ kind: "siblings" }, ...agreeing(assessment)];
    return [{ target, old, level: "position", evidence, shifted: wholly && assessment.clean }];
  });
};

/** With no state, a block stays where it is within a call that has moved as a whole, as it would in one that stays. */
export const byCall: Rule = (matching, targets) => {
  if (!matching.objects[0]?.object.declared) return [];
  const { patterns } = matching;
  const objects = onDemand(() => keyedBy(matching.objects.filter(isFree), ({ address }) => formatAddress(address)));
  return targets.flatMap((target): Claim[] => {
    const to = target.instance.address;
    const module = to.module.length > 0 ? only([...patterns.sources(to).values()]) : undefined;
    const old = module?.length ? objects().get(formatAddress({ ...to, module })) : undefined;
    if (!old || patterns.targets(old.address).size > 1 || !isCallReplaced(matching, target, old)) return [];
    const pool = matching.poolOf(target);
    // The indices of a list may have shifted on the way.
    if (isListed(matching, target, old) || fitsAnother(pool, target, old)) return [];
    return [{ target, old, level: "call", evidence: [{ kind: "siblings" }, ...agreeing(pool.assess(target, old))] }];
  });
};

/** Whether either is one of several instances that only their indices tell apart. */
function isListed(
  matching: Matching,
  { instance: { address: to } }: NewInstance,
  { address: from }: OldObject,
): boolean {
  const { objects, instances } = blocksOn(matching);
  const hasIndex = [from, to].some((address) => !isWorded(address) && keysOf(address) !== "");
  return hasIndex && !(only(objects.get(blockOf(from)) ?? []) && only(instances.get(blockOf(to)) ?? []));
}

/** With no state, an address that is as good as unchanged carries its object through edits, as an unchanged one does. */
export const byLabel: Rule = (matching, targets) => {
  if (!matching.objects[0]?.object.declared) return [];
  const labelOf = (address: ResourceAddress) => `${address.resource.type} ${spellingOf(address.resource)}`;
  const objects = groupBy(matching.objects.filter(isFree), ({ address }) => labelOf(address));
  const instances = groupBy(matching.freeInstances(), ({ instance }) => labelOf(instance.address));
  return targets.flatMap((target): Claim[] => {
    const to = target.instance.address;
    const [olds = [], news = []] = [objects.get(labelOf(to)), instances.get(labelOf(to))];
    if (target.atAddress || Math.max(olds.length, news.length) > MAX_NEIGHBOURS) return [];
    const old = only(olds.filter(({ address }) => keepsOwnLabel(address, to)));
    if (!old || old.atAddress || !only(news.filter(({ instance }) => keepsOwnLabel(old.address, instance.address))))
      return [];
    // Any two lists share their indices.
    if (isListed(matching, target, old)) return [];
    const pool = matching.poolOf(target);
    const assessment = pool.assess(target, old);
    if (!assessment.clean && fitsAnother(pool, target, old)) return [];
    return [{ target, old, level: "label", evidence: [{ kind: "label" }, ...agreeing(assessment)] }];
  });
};

/** Whether either agrees throughout with something else. */
function fitsAnother(pool: Pool, target: NewInstance, old: OldObject): boolean {
  return pool.fitsOf(target).length > 0 || pool.claimants(old).some((group) => pool.assessGroup(group, old).clean);
}

function isWorded({ module, resource }: ResourceAddress): boolean {
  const keys = mapDefined([...module, resource], ({ key }) => key);
  return keys.length > 0 && keys.every(isStringKey);
}

/** An instance of a renamed block keeps its key, if that is a word. Any two lists share their indices. */
export const byKey: Rule = (matching, targets) => {
  if (!matching.objects.some((old) => isFree(old) && isWorded(old.address))) return [];
  const byKeys = neighbourhoods(matching, (address) => `${address.resource.type} ${keysOf(address)}`);
  const options = targets.flatMap((target) => {
    const to = target.instance.address;
    const old = isWorded(to) ? byKeys(target, [to], () => [to]) : undefined;
    const claim: Claim | undefined = old && { target, old, level: "position", evidence: [] };
    return claim && old !== target.atAddress && !refusal(matching, claim) ? claim : [];
  });
  const byBlocks = groupBy(options, ({ target, old }) => blocksOf(old, target));
  return options.flatMap(({ target, old }): Claim[] => {
    const assessment = matching.poolOf(target).assess(target, old);
    const others = matching.patterns.keepsKeys(old, target);
    // Toggles share their one key. Several are no coincidence.
    const several = (byBlocks.get(blocksOf(old, target))?.length ?? 0) > 1 && !assessment.identity.unverified;
    // But unrelated blocks share keys such as `dev` and `prod`, so something else has to point the same way.
    const borne =
      assessment.telling ||
      matching.patterns.hasChange(old, target) ||
      isRewording(old.address, target.instance.address);
    const proved = others ?? (several && borne && !dependantsGone(matching, old));
    return proved
      ? [{ target, old, level: "position", evidence: [{ kind: others ? "siblings" : "key" }, ...agreeing(assessment)] }]
      : [];
  });
};

/** Being the last one left is no evidence, unless an answer has just shared out the rest of as many equal twins. */
export const byElimination: Rule = (matching, targets) => {
  const answered = new Set(Array.from(matching.answered, (target) => matching.poolOf(target).groupOf(target)));
  if (answered.size === 0) return [];
  const members = groupBy(matching.instances.values(), (target) => matching.poolOf(target).groupOf(target));
  return targets.flatMap((target): Claim[] => {
    const pool = matching.poolOf(target);
    const group = pool.groupOf(target);
    if (!answered.has(group) || group.free.size > 1 || !pool.shortlist(group).exhaustive) return [];
    const old = only(pool.fits(group));
    if (!old || old.resolvedAnswer?.destroy) return [];
    const isTwin = (other: OldObject | undefined) => other !== undefined && pool.assessGroup(group, other).clean;
    const proved =
      members.get(group)?.every((member) => member === target || isTwin(member.pairedWith)) &&
      !wentElsewhere(matching, pool, group, old) &&
      pool.claimants(old).every((rival) => rival === group || !pool.assessGroup(rival, old).clean);
    return proved ? [{ target, old, level: "position", evidence: [{ kind: "elimination" }] }] : [];
  });
};

/** Whether an answer took a twin out of the tie, which then had more objects than instances. */
function wentElsewhere(matching: Matching, pool: Pool, group: Group, old: OldObject): boolean {
  const left = (other: OldObject) =>
    other.pairedWith !== undefined &&
    other.pairedWith.group !== group &&
    matching.answered.has(other.pairedWith) &&
    pool.assessGroup(group, other).clean;
  const [rarest] = pool
    .assessGroup(group, old)
    .agreements.toSorted((a, b) => pool.holderCount(a) - pool.holderCount(b));
  return rarest ? pool.someHolder(rarest, left) : pool.objects.some(left);
}
