import { append, entryOf, groupBy, take } from "../model/collections.ts";
import type { Instance } from "../model/inventory.ts";
import { type Doubt, MAX_CANDIDATES, type Proposal, type Question } from "../model/proposal.ts";
import { type Reference, substitute } from "../model/unknown.ts";
import { isMapping } from "../model/value.ts";
import { type Assessment, pathsOf } from "./assess.ts";
import type { Board } from "./board.ts";
import type { Opening } from "./compare.ts";
import { blockOf, keysOf } from "./flows.ts";
import { test } from "./hypothesis.ts";
import { hasSegment, identifiersOf } from "./identity.ts";
import { isNamesake, likeness } from "./likeness.ts";
import type { Group } from "./pool.ts";
import { readReference } from "./resolver.ts";
import { sighted } from "./rules/consumers.ts";
import { dependantsOn } from "./rules/dependants.ts";
import { eachAlone } from "./rules/rule.ts";
import { isFree, type New, type Old } from "./sides.ts";
import { agreementWeight, conflictWeight, isDistinguished, isUnrelated } from "./weights.ts";

/** Whether a person might say that these are one object. Much may conflict if the names or a consumer suggest it. */
function isPlausible(board: Board, side: New, old: Old, isSighted: boolean): boolean {
  const pool = board.poolOf(side);
  const assessment = pool.assessGroup(pool.groupOf(side), old);
  if (old === side.home) return true;
  if (assessment.identity.differs) return false;
  // An import's ID is not always the object's `id`, but is usually built around it.
  if (side.importId !== undefined)
    return (
      assessment.identity.confirmed !== undefined || hasSegment(String(side.importId), identifiersOf(old.object)[0])
    );
  return !isUnrelated(pool, assessment) || isSighted || isNamesake(old.address, side.instance.address);
}

/** An instance that no free object could be is new, and so is any value that refers to it. */
export const asNew = eachAlone((board, side) => {
  const pool = board.poolOf(side);
  const { candidates, exhaustive } = pool.survey(pool.groupOf(side));
  const seen = sighted(board, side);
  const possible = [...candidates, ...seen.keys(), ...(side.home ? [side.home] : [])];
  const open = !exhaustive || possible.some((old) => isFree(old) && isPlausible(board, side, old, seen.has(old)));
  return open ? undefined : { side, old: undefined, evidence: [] };
});

interface Option {
  readonly old: Old;
  readonly side: New;
  readonly assessment: Assessment;
  readonly score: number;
}

/** How many references away a first candidate is carried. */
const MAX_CARRIES = 8;

/** For each object that is left, the instances that it might be, best first. */
export function askQuestions(board: Board): Omit<Proposal, "pairs"> {
  const olds = board.olds.filter(isFree);
  const involved = new Set<Instance>();
  if (olds.length === 0) return { questions: [], candidates: involved };
  const list = optionLister(board);
  const listed = new Map(olds.map((old, index) => [old, list(old, index)]));
  const all = [...listed.values()].flatMap(({ options }) => options);

  let scored = all;
  let chosen = assign(all);
  for (let round = 0; round < MAX_CARRIES && all.some(({ side }) => side.awaits.length > 0); round++) {
    const earlier = chosen;
    scored = carry(board, all, earlier);
    chosen = assign(scored);
    if ([...chosen].every(([side, { old }]) => earlier.get(side)?.old === old)) break;
  }

  const ties = new Set<Group>();
  const questions = [...groupBy(scored, ({ old }) => old)].flatMap(([old, options]): Question[] => {
    const isChosen = ({ side }: Option) => chosen.get(side)?.old === old;
    // An instance that agrees throughout with another object is no candidate for one that it conflicts with.
    const kept = options.filter(
      (option) => option.assessment.clean || isChosen(option) || !chosen.get(option.side)?.assessment.clean,
    );
    kept.sort((a, b) => Number(isChosen(b)) - Number(isChosen(a)) || b.score - a.score);
    const [best] = kept;
    if (!best || best.side === old.home) return [];
    const others = kept.filter(({ side }) => side !== old.home);
    const candidates = others.slice(0, MAX_CANDIDATES).map(({ side, assessment }) => ({
      instance: side.instance,
      agreeing: pathsOf(assessment.agreements),
      differing: pathsOf(assessment.conflicts),
    }));
    let candidateCount = others.length;
    for (const { side } of others) involved.add(side.instance);
    for (const [group, unlisted] of listed.get(old)?.unlisted ?? []) {
      candidateCount += unlisted;
      ties.add(group);
    }
    return [{ object: old.object, doubt: doubtOf(board, best, others), candidates, candidateCount }];
  });
  for (const { free } of ties) for (const side of free) involved.add(side.instance);
  return { questions, candidates: involved };
}

function optionLister(
  board: Board,
): (old: Old, position: number) => { options: Option[]; unlisted: [Group, number][] } {
  const free = board.freeNews();
  const members = new Map<Group, New[]>();
  const byKeys = groupBy(
    free,
    ({ instance: { address } }) => `${address.resource.type} ${keysOf(address) || address.resource.name}`,
  );
  const sightings = groupBy(
    free.flatMap((side) => Array.from(sighted(board, side).keys(), (old) => ({ side, old }))),
    ({ old }) => old,
  );
  const dependantOf = dependantsOn(board);
  const origins = groupBy(board.flows.samples(), ({ instance }) => blockOf(instance.address));

  /** From 0 to 1, how far the instance depends on what the object did. */
  const sharedDependencies = ({ instance }: New, { object }: Old) => {
    const recorded = (block: string) =>
      origins
        .get(block)
        ?.some(({ partner }) => partner && object.dependencies.includes(blockOf(partner.object.address)));
    const shared = instance.dependencies.filter(recorded).length;
    if (object.dependencies.length + instance.dependencies.length === 0) return 0;
    // Recorded dependencies are transitive, so a surplus of them weighs little.
    return (
      shared / Math.max(1, instance.dependencies.length) -
      (object.dependencies.length - shared) / (10 * object.dependencies.length + 1)
    );
  };

  return (old, position) => {
    const pool = board.poolOf(old);
    const seen = new Set(sightings.get(old)?.map(({ side }) => side));
    const sameKeys =
      byKeys.get(`${old.address.resource.type} ${keysOf(old.address) || old.address.resource.name}`) ?? [];
    const sides = new Set([
      ...(old.home && isFree(old.home) ? [old.home] : []),
      ...seen,
      ...take(sameKeys, MAX_CANDIDATES),
    ]);
    const unlisted: [Group, number][] = [];
    for (const group of pool.claimants(old)) {
      // Of a large tie, each object lists a different part.
      const twins = entryOf(members, group, () => [...group.free]);
      const start = Math.min(position % twins.length, twins.length - MAX_CANDIDATES);
      const shown = twins.length > 2 * MAX_CANDIDATES ? twins.slice(start, start + MAX_CANDIDATES) : twins;
      for (const side of shown) sides.add(side);
      if (shown.length < twins.length && !isUnrelated(pool, pool.assessGroup(group, old))) {
        unlisted.push([group, twins.length - [...sides].filter((side) => side.group === group).length]);
      }
    }
    const weights = new Map<Assessment, number>();
    const options = [...sides].flatMap((side) => {
      if (!isPlausible(board, side, old, seen.has(side))) return [];
      const assessment = pool.assessGroup(pool.groupOf(side), old);
      const score =
        entryOf(weights, assessment, () => agreementWeight(pool, assessment) - conflictWeight(pool, assessment)) +
        (seen.has(side) ? 3 : 0) +
        (dependantOf(side, old) ? 0.5 : 0) +
        (side === old.home ? 0.4 : board.flows.hasChange(old, side) ? 0.3 : 0) +
        0.5 * sharedDependencies(side, old) +
        0.25 * likeness(old.address, side.instance.address);
      return [{ old, side, assessment, score }];
    });
    return { options, unlisted };
  };
}

/** The best pairs first, each object and instance once. */
function assign(options: readonly Option[]): Map<New, Option> {
  const chosen = new Map<New, Option>();
  const taken = new Set<Old>();
  for (const option of options.toSorted((a, b) => b.score - a.score)) {
    if (chosen.has(option.side) || taken.has(option.old)) continue;
    chosen.set(option.side, option);
    taken.add(option.old);
  }
  return chosen;
}

/** Scores the options again as if the chosen pairs were made, so that one answer can settle what depends on it. */
function carry(board: Board, options: readonly Option[], chosen: ReadonlyMap<New, Option>): Option[] {
  const lookup = (reference: Reference) => {
    const side = board.news.get(reference.instance);
    const old = side && chosen.get(side)?.old;
    return old ? readReference(reference, old.object) : reference;
  };
  // And the other way: a chosen consumer tells which object it holds, if it has a reason of its own to be chosen.
  const held = new Map<New, Opening[]>();
  for (const { side, old, assessment } of chosen.values()) {
    const pool = board.poolOf(side);
    const { openings = [], hints = [] } =
      side.awaits.length > 0 && isDistinguished(pool, assessment) ? pool.assess(side, old) : {};
    for (const opening of [...openings, ...hints])
      for (const referent of board.referents(opening.value) ?? []) append(held, referent, opening);
  }
  const supposed = new Map<New, New>();
  return options.map((option) => {
    const { side, old, assessment } = option;
    const score =
      option.score +
      (held
        .get(side)
        ?.slice(0, 4)
        .some((opening) => test(board, opening, side, old) === "confirms")
        ? 2
        : 0);
    if (side.awaits.length === 0) return score === option.score ? option : { ...option, score };
    const resolved = entryOf(supposed, side, () => {
      const args = substitute(side.args, lookup);
      return { ...side, args: isMapping(args) ? args : side.args };
    });
    const { agreements, conflicts } = board.poolOf(side).assess(resolved, old);
    const gained = agreements.length - assessment.agreements.length - (conflicts.length - assessment.conflicts.length);
    return { ...option, score: score + gained };
  });
}

function doubtOf(board: Board, best: Option, options: readonly Option[]): Doubt {
  const { assessment, side, old } = best;
  if (assessment.conflicts.some(({ kind }) => kind === "provider")) return "provider";
  if (!assessment.clean) return "edited";
  if (assessment.openings.length > 0) return "reference";
  const pool = board.poolOf(side);
  if (options.filter((option) => option.assessment.clean).length > 1 || pool.fits(pool.groupOf(side)).length > 1)
    return "tie";
  return old.home || side.home ? "occupied" : "thin";
}
