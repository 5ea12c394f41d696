import {
  type Address,
  type Candidate,
  configAddress,
  expansionAt,
  formatAddress,
  groupBy,
  isContents,
  lastKey,
  leavesOf,
  MAX_CANDIDATES,
  memoize,
  type ReportedQuestion,
  type ResourceAddress,
  repeatAlike,
  type StoredObject,
  spellSymbolic,
  stepsOf,
  UNKNOWN_KEY,
  type Value,
  wholeOf,
  withoutUnknownKeys,
} from "../../model/index.ts";
import { instanceMoves } from "./blocks.ts";
import type { VersionComparison } from "./compare.ts";
import { releaseOf } from "./symbolic-config.ts";

/** The question about each object that has one. The objects of a block may have the same. */
export function questionsOf(comparison: VersionComparison): Map<StoredObject, ReportedQuestion> {
  return new Map([...matchersQuestions(comparison), ...remoteQuestions(comparison)]);
}

function* matchersQuestions({
  before,
  after,
  questions,
  pairs,
}: VersionComparison): Generator<[StoredObject, ReportedQuestion]> {
  const filledBy = new Map(
    pairs.map(({ object, instance }) => [configAddress(instance.address), configAddress(object.address)]),
  );
  for (const { object, doubt, candidates, candidateCount } of questions) {
    const misfit = ({ instance }: Candidate) =>
      Number(instanceMoves(object.address, instance.address, { before, after }).length === 0);
    const own = configAddress(object.address);
    const isFilled = ({ instance }: Candidate) =>
      Number((filledBy.get(configAddress(instance.address)) ?? own) !== own);
    const byName = (a: Candidate, b: Candidate) =>
      a.agreeing.length === b.agreeing.length && a.differing.length === b.differing.length
        ? sharedWords(object.address, b.instance.address) - sharedWords(object.address, a.instance.address)
        : 0;
    const moves = candidates
      .toSorted((a, b) => misfit(a) - misfit(b) || isFilled(a) - isFilled(b) || byName(a, b))
      .map(({ instance, agreeing, differing }) => {
        // Where either end stands for any number of instances and both repeat alike, the move is of the whole block.
        const ends = [object.address, instance.address] as const;
        const whole = (before.isMany(ends[0]) || after.isMany(ends[1])) && repeatAlike(...ends);
        const [from = ends[0], to = ends[1]] = ends.map((end) => (whole ? wholeOf(end) : end));
        return { from: formatAddress(from), candidate: { to: formatAddress(asAnswer(from, to)), agreeing, differing } };
      });
    const [best] = moves;
    if (!best || best.from === best.candidate.to) continue;
    const { from } = best;
    const distinct = [...groupBy(moves, ({ candidate }) => candidate.to).values()];
    const others = distinct.flatMap(([move]) => (move && move.candidate.to !== from ? move.candidate : []));
    const count = candidateCount - moves.length + others.length;
    yield [object, { from, reason: doubt, needs: [], candidates: others, candidateCount: count }];
  }
}

/** In an answer, each `[*]` of the destination has to repeat one of the source. */
function asAnswer(from: Address, to: Address): Address {
  const unknownKeysIn = (address: Address) => stepsOf(address).filter((step) => lastKey(step) === UNKNOWN_KEY).length;
  return unknownKeysIn(to) > unknownKeysIn(from) ? withoutUnknownKeys(to) : to;
}

/** The blocks that are gone without a trace, each with the calls of modules that are not installed which may hold it. */
export const remoteHomesOf = memoize((comparison: VersionComparison) => {
  const { priorInstances, pairs, questions, confirmed, expanded } = comparison;
  const settled = new Set([...[...pairs, ...questions].map(({ object }) => object), ...confirmed]);
  const homesOf = remoteHomes(comparison);
  return priorInstances.flatMap(({ object, address, fate }) => {
    const homes = fate !== "open" || settled.has(object) || expansionAt(expanded, address) ? [] : homesOf(object);
    const [best] = homes;
    return best ? { object, homes, call: { module: best.module } } : [];
  });
});

function* remoteQuestions(comparison: VersionComparison): Generator<[StoredObject, ReportedQuestion]> {
  const { before } = comparison;
  for (const { object, homes, call } of remoteHomesOf(comparison)) {
    // A call that has a toggle may have taken over the resource's, so that the one inside has none.
    const isToggle =
      object.address.resource.key !== undefined && before.isUnknown(object.address) && !before.isMany(object.address);
    const mayLoseKey = isToggle && call.module.at(-1)?.key !== undefined;
    const from = mayLoseKey ? object.address : wholeOf(object.address);
    const ends = homes.flatMap((to) => (mayLoseKey ? [wholeOf(to), to] : wholeOf(to)));
    const candidates = ends
      .slice(0, MAX_CANDIDATES)
      .map((to) => ({ to: formatAddress(to), agreeing: [], differing: [] }));
    const needs = [{ kind: "module", name: configAddress(call) }] as const;
    yield [
      object,
      {
        from: formatAddress(from),
        reason: "unknown",
        needs,
        candidates,
        candidateCount: ends.length,
      },
    ];
  }
}

/**
 * Where an object would be, under its own type and name, in each module that is not installed and that is new or has
 * changed its version. Those that are given the most of its values come first.
 */
function remoteHomes({ before, after, pairs }: VersionComparison): (object: StoredObject) => ResourceAddress[] {
  const earlier = new Map(pairs.map(({ object, instance }) => [instance.id, object.address.module]));
  const calls = after.instances.flatMap((call) => {
    const was = earlier.get(call.id);
    const unchanged = was && releaseOf(before, was) === releaseOf(after, call.address.module);
    return isContents(call.address) && !unchanged ? { call, isNew: !was, words: wordsOf(call.arguments) } : [];
  });
  return ({ address, attributes }) => {
    if (isContents(address)) return [];
    const own = [...wordsOf(attributes)];
    // A module that was only upgraded has to be given something of the object's to be suspected.
    return calls
      .map(({ call, isNew, words }) => ({ call, isNew, shared: own.filter((word) => words.has(word)).length }))
      .filter(({ isNew, shared }) => isNew || shared * 2 > own.length)
      .sort(
        (a, b) =>
          Number(b.isNew) - Number(a.isNew) ||
          a.call.address.module.length - b.call.address.module.length ||
          b.shared - a.shared,
      )
      .map(({ call }) => ({ module: call.address.module, resource: address.resource }));
  };
}

function wordsOf(args: Value): Set<string> {
  const words = leavesOf(args).flatMap((leaf) => {
    if (typeof leaf === "string") return leaf.match(/[\w.-]{4,}/g) ?? [];
    return leaf.operands.length === 0 && leaf.source !== "operation" ? spellSymbolic(leaf) : [];
  });
  return new Set(words);
}

/** The share of the words in two resources' names and keys that both have. */
export function sharedWords(from: ResourceAddress, to: ResourceAddress): number {
  const wordsIn = ({ resource: { name, key } }: ResourceAddress) =>
    new Set(`${name} ${typeof key === "string" ? key : ""}`.toLowerCase().match(/[a-z\d]+/g));
  const [was, is] = [wordsIn(from), wordsIn(to)];
  return [...was].filter((word) => is.has(word)).length / Math.max(1, new Set([...was, ...is]).size);
}
