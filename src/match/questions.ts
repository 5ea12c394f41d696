import { type Assessment, pathsOf } from "../compare/index.ts";
import {
  type Candidate,
  type Doubt,
  extended,
  type Instance,
  MAX_CANDIDATES,
  mapDefined,
  NONE,
  type Proposal,
  type Question,
} from "../model/index.ts";
import { isNamelessSecret, refusal } from "./accept.ts";
import { decideAll } from "./decide.ts";
import type { Group, NewInstance } from "./entries.ts";
import { byPosition, type Matching } from "./matching.ts";
import { assign, byScore, type Listings, listOptions, type Option } from "./ranking.ts";
import { isDistinguished } from "./weights.ts";

/** How many times first candidates are supposed in turn, as each may show those of its dependants. */
const MAX_ROUNDS = 8;
/** By how much a first candidate must outweigh every other to lead clearly. */
const CLEAR_LEAD = 0.5;

/** For each object that is left, the instances that it might be, best first. It leaves supposed pairs in `matching`. */
export function askQuestions(matching: Matching): Omit<Proposal, "pairs"> {
  const listings = listOptions(matching);
  const likeliest = assign(matching, listings);
  if (likeliest.length === 0) return { questions: [], candidates: new Set() };
  const doubts = byPosition<{ option: Option; doubt: Doubt }>(matching);
  for (const option of likeliest) doubts[option.old.position] = { option, doubt: doubtOf(matching, option) };
  const free = matching.freeInstances();
  const before = byPosition<{ awaits: readonly NewInstance[]; group: Group }>(matching);
  for (const target of free)
    before[target.position] = { awaits: target.awaits, group: matching.poolOf(target).groupOf(target) };

  const supposed = (target: NewInstance): Option | undefined => {
    const old = target.pairedWith;
    const group = before[target.position]?.group;
    if (!old || !group) return undefined;
    const listed = listings[old.position]?.options.find((other) => other.target === target);
    return listed ?? { old, target, assessment: matching.poolOf(target).assessGroup(group, old), weight: 0, score: 0 };
  };
  const waits = likeliest.some(({ target }) => target.awaits.length > 0);
  if (waits) suppose(matching, listings, likeliest);
  const { ranked, byTarget, chosen } = rank(matching, listings, waits ? mapDefined(free, supposed) : likeliest);

  const involved = new Set<Instance>();
  const ties = new Set<Group>();
  const questions = mapDefined(ranked, (own): Question | undefined => {
    const best = own[0];
    if (!best || best.target === best.old.atAddress) return undefined;
    const { target, old, assessment } = best;
    const others = own.filter((other) => other.target !== old.atAddress);
    let candidateCount = others.length;
    for (const other of others) involved.add(other.target.instance);
    for (const [group, unlisted] of listings[old.position]?.unlisted ?? NONE) {
      candidateCount += unlisted;
      ties.add(group);
    }

    const { awaits = NONE, group } = before[target.position] ?? {};
    const parent = mapDefined(awaits, ({ position }) => chosen[position]).find(
      (other) => other.old.atAddress !== other.target,
    );
    const found = doubts[old.position];
    const doubt =
      found?.option === best ? found.doubt : !assessment.clean ? "edited" : awaits.length > 0 ? "reference" : "tie";
    const isFirst = chosen[target.position] === best;
    const follows = doubt === "reference" && isFirst ? parent?.old.object : undefined;
    const rivals = byTarget[target.position] ?? NONE;
    const isBeaten = (other: Option) => other === best || best.weight - other.weight >= CLEAR_LEAD;
    const isClear =
      isFirst &&
      doubt !== "reference" &&
      doubt !== "tie" &&
      candidateCount === others.length &&
      own.every(isBeaten) &&
      rivals.every(isBeaten);
    const isAlone = own.length === 1 && rivals.length === 1;
    const isExact = doubt === "thin" && isAlone && group?.size === 1 && !isNamelessSecret(target, old, assessment);
    const lead = !isClear ? undefined : isExact ? "exact" : "clear";
    return { object: old.object, doubt, candidates: candidatesOf(others), candidateCount, lead, follows };
  });
  for (const { instance, position } of ties.size > 0 ? free : NONE) {
    const group = before[position]?.group;
    if (group && ties.has(group)) involved.add(instance);
  }
  return { questions, candidates: involved };
}

/** Each object's options, with its first candidate in front. By instance: the first few options, and the one chosen. */
function rank(matching: Matching, listings: Listings, firstOptions: readonly Option[]) {
  const firsts = byPosition<Option>(matching);
  const chosen = byPosition<Option>(matching);
  for (const option of firstOptions) {
    firsts[option.old.position] = option;
    chosen[option.target.position] = option;
  }
  const byTarget = byPosition<Option[]>(matching);
  const ranked = mapDefined(listings, (listing) => {
    if (!listing) return undefined;
    const first = firsts[listing.old.position];
    // An instance that agrees throughout with another object is no candidate for one that it conflicts with.
    const rest = listing.options.filter(
      (other) => other !== first && (other.assessment.clean || !chosen[other.target.position]?.assessment.clean),
    );
    if (rest.length > 1) rest.sort(byScore);
    const own = first ? rest.toSpliced(0, 0, first) : rest;
    for (const option of own) {
      const others = byTarget[option.target.position] ?? NONE;
      if (others.length < 2 * MAX_CANDIDATES) byTarget[option.target.position] = extended(others, option);
    }
    return own;
  });
  return { ranked, byTarget, chosen };
}

/** Why the pair was refused. If no rule claimed it, why it would be, or else that nothing proves it. */
function doubtOf(matching: Matching, { target, old, assessment }: Option): Doubt {
  const level = assessment.identity.confirmed ? "identity" : "values";
  const doubt =
    (target.refused?.old === old ? target.refused.doubt : refusal(matching, { target, old, level, evidence: [] })) ??
    (!assessment.clean ? "edited" : old.atAddress || target.atAddress ? "occupied" : "thin");
  // These may all go away once what it refers to is known.
  const isProvisional = doubt === "thin" || doubt === "tie" || doubt === "secret" || doubt === "siblings";
  return isProvisional && assessment.pendingReferences.length > 0 ? "reference" : doubt;
}

/** Pairs objects with their first candidates, and lets the rules draw the consequences, as they would after a yes. */
function suppose(matching: Matching, listings: Listings, options: readonly Option[], round = 1): void {
  // What its own values single out goes first, since it may tell which of some twins it holds.
  const distinct = options.filter(
    (option) =>
      isDistinguished(matching.poolOf(option.target), option.assessment) &&
      listings[option.old.position]?.options.every((other) => other === option || other.weight < option.weight),
  );
  const independent = options.filter(({ target }) => target.awaits.length === 0);
  const ready = round < MAX_ROUNDS ? [distinct, independent].find(({ length }) => length > 0) : undefined;
  matching.commit((ready ?? options).map(({ target, old }) => ({ target, old, evidence: NONE })));
  if (!ready) return;
  decideAll(matching);
  const next = listOptions(matching);
  suppose(matching, next, assign(matching, next), round + 1);
}

function candidatesOf(options: readonly Option[]): Candidate[] {
  let last: (Omit<Candidate, "instance"> & { readonly assessment: Assessment }) | undefined;
  return options.slice(0, MAX_CANDIDATES).map(({ target, assessment }) => {
    // Twins share their assessment.
    if (last?.assessment !== assessment)
      last = { assessment, agreeing: pathsOf(assessment.agreements), differing: pathsOf(assessment.conflicts) };
    return { instance: target.instance, agreeing: last.agreeing, differing: last.differing };
  });
}
