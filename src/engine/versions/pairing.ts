import { exclude } from "../../evaluate/symbolic/exclusion.ts";
import { isOpenKey } from "../../evaluate/symbolic/repeats.ts";
import type { MatchInput } from "../../match/match.ts";
import { type Address, configAddress, formatAddress, type ResourceAddress } from "../../model/address.ts";
import type { Answer } from "../../model/answer.ts";
import { groupBy, only } from "../../model/collections.ts";
import type { StoredObject } from "../../model/inventory.ts";
import type { Layout } from "../../model/layout.ts";
import { candidateOf, type Pair, type Proposal, type Question } from "../../model/proposal.ts";
import { EMPTY_STATE } from "../../sources/state.ts";
import { withRulings } from "../answers/rulings.ts";
import { applyExistingBlocks, type Standing } from "../existing.ts";
import type { Matcher } from "../pairing.ts";
import { CALL, lastKey, type Outline, stepsOf, withKey } from "./outline.ts";
import { answeredRemotely } from "./remote.ts";

/** Each takes a whole match. */
const MAX_WORLDS = 4;

export interface VersionPairing {
  readonly standings: readonly Standing[];
  /** The objects that an answer lets go. */
  readonly confirmed: ReadonlySet<StoredObject>;
  /** Two of them share an instance only if no consumer has both objects. */
  readonly pairs: readonly Pair[];
  readonly questions: readonly Question[];
}

/** Pairs what the older version may have made with what the newer one may declare. */
export function pairVersions(
  objects: readonly StoredObject[],
  [before, after]: readonly [Outline, Outline],
  layout: Layout,
  { match, answers }: { readonly match: Matcher; readonly answers: readonly Answer[] },
): VersionPairing {
  const ids = new Set(after.instances.map(({ id }) => id));
  const standings = applyExistingBlocks({ ...EMPTY_STATE, objects }, after.root, layout).map((standing): Standing => {
    if (standing.fate !== "open" && standing.fate !== "hidden") return standing;
    const address = presumedAddress(standing, before, layout);
    return { ...standing, address, fate: ids.has(formatAddress(address)) ? "open" : standing.fate };
  });
  const unruled = standings.filter(({ fate }) => fate === "open");
  const instances = [...after.instances, ...answeredRemotely(unruled, after, answers)];
  const open = withRulings({ objects: unruled, instances }, answers);
  const run = (among: MatchInput["objects"]): Proposal =>
    match({ ...after.evaluation, layout, instances, objects: among });

  const all = run(open);
  const pairs = new Map(all.pairs.map((pair) => [pair.object, pair]));
  const questions = new Map(all.questions.map((question) => [question.object, question]));
  const conditions = new Map(open.map(({ object }) => [object, before.conditionOf(object.address)]));
  const excludes = (a: StoredObject, b: StoredObject) => exclude(conditions.get(a) ?? [[]], conditions.get(b) ?? [[]]);
  const ofType = groupBy(open, ({ address }) => address.resource.type);
  let contested = open.flatMap(({ object, address }) => {
    const twins = pairs.has(object) || ids.has(formatAddress(address)) ? [] : (ofType.get(address.resource.type) ?? []);
    return twins.some((twin) => excludes(object, twin.object)) ? [object] : [];
  });

  // Either/or twins may have merged. Each is matched again among the objects that one consumer can have beside it.
  for (let world = 0; world < MAX_WORLDS && contested.length > 0; world++) {
    const together: StoredObject[] = [];
    for (const object of contested) if (!together.some((other) => excludes(object, other))) together.push(object);
    contested = contested.filter((object) => !together.includes(object));
    const absent = new Set(
      open.flatMap(({ object }) => (together.some((other) => excludes(object, other)) ? object : [])),
    );
    // What reads an absent twin would hold the wrong one's value against the other.
    const blocks = new Set(Array.from(absent, ({ address }) => configAddress(address)));
    const misleads = (object: StoredObject) =>
      pairs.has(object) && object.dependencies.some((block) => blocks.has(block));
    const found = run(open.filter(({ object }) => !absent.has(object) && !misleads(object)));
    const holders = groupBy(pairs.values(), ({ instance }) => instance.id);
    for (const pair of found.pairs) {
      const isFree = (holders.get(pair.instance.id) ?? []).every(({ object }) => excludes(object, pair.object));
      if (pairs.has(pair.object)) continue;
      if (isFree) pairs.set(pair.object, pair);
      else
        questions.set(pair.object, {
          object: pair.object,
          doubt: "occupied",
          candidates: [candidateOf(pair)],
          candidateCount: 1,
        });
    }
    for (const question of found.questions) {
      if (together.includes(question.object)) questions.set(question.object, question);
    }
  }
  // In its own block, under keys that the consumer chooses, it is rekeyed whatever the answer would be.
  const taken = new Set(Array.from(pairs.values(), ({ instance }) => instance));
  for (const {
    object,
    candidates: [best],
  } of questions.values()) {
    if (!best || pairs.has(object) || taken.has(best.instance) || !isOpenKey(best.instance.address.resource.key))
      continue;
    if (configAddress(best.instance.address) === configAddress(object.address))
      pairs.set(object, {
        object,
        instance: best.instance,
        evidence: [{ kind: "address" }],
        differing: best.differing,
      });
  }
  return {
    standings,
    confirmed: new Set(open.flatMap(({ object, ruling }) => (ruling?.destroy ? object : []))),
    pairs: [...pairs.values()],
    questions: [...questions.values()].filter(({ object }) => !pairs.has(object)),
  };
}

/**
 * A block that keeps its name, and has one instance on each side, is presumed to be the same object when only its way of
 * repeating has changed: a toggle that goes from `for_each` to `count`, a call that gains a `count`.
 */
function presumedAddress({ object, address }: Standing, before: Outline, layout: Layout): ResourceAddress {
  const keysOf = ({ expansions }: Layout, step: Address) => {
    const expansion = expansions.get(formatAddress(withKey(step, undefined)));
    const keys = [...(expansion?.keys ?? [])].filter((key) => typeof key !== "number" || !isOpenKey(key));
    return { keys, repetition: expansion?.repetition };
  };
  const unmoved = formatAddress(address) === formatAddress(object.address);
  const oldSteps = stepsOf(object.address);
  let presumed: Address = { module: [] };
  for (const [depth, step] of stepsOf(address).entries()) {
    presumed = step.resource
      ? { module: presumed.module, resource: step.resource }
      : { module: [...presumed.module, ...step.module.slice(-1)] };
    const now = keysOf(layout, presumed);
    const old = unmoved ? oldSteps[depth] : undefined;
    const was = old ? keysOf(before.evaluation.layout, old) : { keys: [lastKey(step)], repetition: undefined };
    if (now.keys.length !== 1 || !only(was.keys.map(String)) || now.keys.includes(lastKey(step))) continue;
    const rekeyed = typeof lastKey(step) !== typeof now.keys[0] || isOpenKey(lastKey(step)) || isOpenKey(now.keys[0]);
    if (rekeyed && step.resource?.type !== CALL) presumed = withKey(presumed, now.keys[0]);
  }
  return { module: presumed.module, resource: presumed.resource ?? address.resource };
}
