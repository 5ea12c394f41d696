import type { Assessment } from "../compare/index.ts";
import {
  entryOf,
  groupBy,
  MAX_CANDIDATES,
  mapDefined,
  memoize,
  NONE,
  type ResourceAddress,
  take,
  trimmed,
} from "../model/index.ts";
import { type Group, isFree, type NewInstance, type OldObject } from "./entries.ts";
import { closeness, likeness } from "./likeness.ts";
import { byPosition, type Matching } from "./matching.ts";
import { agreedName } from "./name-and-place.ts";
import { blockOf, keysOf, moduleOf } from "./patterns.ts";
import { isPlausible } from "./plausible.ts";
import type { Pool } from "./pool.ts";
import { heldByConsumers } from "./rules/consumers.ts";
import { agreementWeight, conflictWeight, isUnrelated } from "./weights.ts";

export interface Option {
  readonly old: OldObject;
  readonly target: NewInstance;
  readonly assessment: Assessment;
  /** What values and consumers say for it. */
  readonly weight: number;
  /** The same with what the addresses suggest, which only orders candidates. */
  readonly score: number;
}

/** The objects of large ties share this many candidates, as any twin is as good as another. Each gets a few at least. */
const TWINS_LISTED = 10_000;
const FEWEST_TWINS = 3;

/** For an object that is left, the instances that it might be, and the twins of those that go unlisted. */
interface Listing {
  readonly old: OldObject;
  readonly options: readonly Option[];
  readonly unlisted: readonly (readonly [Group, number])[];
}

/** By the positions of the objects. */
export type Listings = readonly (Listing | undefined)[];

export function listOptions(matching: Matching): Listings {
  const objects = matching.objects.filter((old) => isFree(old) && old.resolvedAnswer?.is === undefined);
  if (objects.length === 0) return [];
  const share = Math.floor(TWINS_LISTED / objects.length);
  const listed = Math.max(FEWEST_TWINS, Math.min(MAX_CANDIDATES, share));
  const members = new Map<Group, NewInstance[]>();
  const byKeys = memoize((pool: Pool) =>
    groupBy(pool.instances.filter(isFree), ({ instance }) => keysOrName(instance.address)),
  );
  const held = new Map<OldObject, Set<NewInstance>>();
  for (const target of matching.freeInstances())
    for (const old of heldByConsumers(matching, target).keys())
      entryOf(held, old, () => new Set<NewInstance>()).add(target);
  const origins = groupBy(matching.patterns.samples(), ({ instance }) => blockOf(instance.address));

  /** From 0 to 1, how far the instance depends on what the object did. */
  const sharedDependencies = ({ instance }: NewInstance, { object }: OldObject) => {
    if (object.dependencies.length + instance.dependencies.length === 0) return 0;
    const recorded = (block: string) =>
      origins
        .get(block)
        ?.some(({ pairedWith }) => pairedWith && object.dependencies.includes(blockOf(pairedWith.object.address)));
    const shared = instance.dependencies.filter(recorded).length;
    // Recorded dependencies are transitive, so a surplus of them weighs little.
    return (
      shared / Math.max(1, instance.dependencies.length) -
      (object.dependencies.length - shared) / (10 * object.dependencies.length + 1)
    );
  };

  const list = (old: OldObject, turn: number): Listing => {
    const pool = matching.poolOf(old);
    const seen = held.get(old);
    const targets = new Set(old.atAddress && isFree(old.atAddress) ? [old.atAddress, ...(seen ?? [])] : seen);
    if (old.inPlace && isFree(old.inPlace)) targets.add(old.inPlace);
    for (const target of take(byKeys(pool).get(keysOrName(old.address)) ?? NONE, MAX_CANDIDATES)) targets.add(target);
    const unlisted: [Group, number][] = [];
    for (const group of pool.claimants(old)) {
      // Of a large tie, each object lists a different part.
      const twins = entryOf(members, group, () => [...group.free]);
      const start = Math.min(turn % twins.length, twins.length - listed);
      const shown = twins.length > 2 * MAX_CANDIDATES ? twins.slice(start, start + listed) : twins;
      for (const target of shown) targets.add(target);
      if (shown.length < twins.length && !isUnrelated(pool, pool.assessGroup(group, old))) {
        unlisted.push([group, twins.length - [...targets].filter((target) => target.group === group).length]);
      }
    }
    // Twins follow each other, and share their assessment.
    let weighed: { readonly assessment: Assessment; readonly weight: number } | undefined;
    const options = mapDefined(targets, (target) => {
      const isHeld = seen?.has(target) === true;
      if (!isPlausible(matching, target, old, isHeld)) return undefined;
      const assessment = pool.assessGroup(pool.groupOf(target), old);
      if (weighed?.assessment !== assessment)
        weighed = { assessment, weight: agreementWeight(pool, assessment) - conflictWeight(pool, assessment) };
      const weight = weighed.weight + (isHeld ? 3 : 0);
      const alike = likeness(old.address, target.instance.address);
      const score =
        weight +
        (target === old.atAddress ? 0.4 : matching.patterns.hasChange(old, target) ? 0.3 : 0) +
        (target === old.inPlace ? 0.75 : 0) +
        (old.object.declared && agreedName(old, assessment) ? 1.5 : 0) +
        (old.object.declared && moduleOf(old.address) === moduleOf(target.instance.address) ? 0.5 : 0) +
        0.5 * sharedDependencies(target, old) +
        (old.object.declared && !assessment.clean ? nearness(assessment) + alike : 0.25 * alike);
      return { old, target, assessment, weight, score };
    });
    return { old, options: trimmed(options), unlisted: trimmed(unlisted) };
  };
  const listings = byPosition<Listing>(matching);
  objects.forEach((old, turn) => {
    listings[old.position] = list(old, turn);
  });
  return listings;
}

function keysOrName(address: ResourceAddress): string {
  return keysOf(address) || address.resource.name;
}

/** Longer strings are compared by their start. */
const COMPARED_LENGTH = 120;

/** From 0 to 1, how small the edits to strings are. With no ID, it tells which of several edited instances is meant. */
const nearness = memoize(({ conflicts }: Assessment) => {
  const start = (text = "") => text.slice(0, COMPARED_LENGTH);
  const edits = take(conflicts, 4, ({ kind }) => kind === "text");
  return edits.reduce(
    (sum, { stored, configured }) => sum + closeness(start(stored), start(configured)) / edits.length,
    0,
  );
});

/** The best pairs first, each object and instance once. */
export function assign(matching: Matching, listings: Listings): Option[] {
  const objects = byPosition<boolean>(matching);
  const instances = byPosition<boolean>(matching);
  const options: Option[] = [];
  for (const listing of listings) for (const option of listing?.options ?? NONE) options.push(option);
  return options.sort(byScore).filter(({ target, old }) => {
    if (objects[old.position] || instances[target.position]) return false;
    objects[old.position] = instances[target.position] = true;
    return true;
  });
}

export function byScore(a: Option, b: Option): number {
  return b.score - a.score;
}
