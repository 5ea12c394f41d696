import { exclude } from "../../evaluate/index.ts";
import {
  type Address,
  type Answer,
  type Candidate,
  contentsOf,
  type ExpandedConfig,
  expansionAt,
  formatAddress,
  groupBy,
  type Instance,
  type InstanceKey,
  isAnswered,
  isContents,
  lastKey,
  object,
  type Pair,
  type Question,
  questionOf,
  type ResourceAddress,
  type StoredObject,
  stays,
  stepsOf,
  UNKNOWN_KEY,
  withKey,
} from "../../model/index.ts";
import { EMPTY_STATE } from "../../sources/index.ts";
import { claimFinder } from "../answers/claims.ts";
import { withResolvedAnswers } from "../answers/resolve.ts";
import type { Matcher } from "../pairing.ts";
import { applyExistingBlocks, type PriorInstance } from "../prior-instances.ts";
import { instanceMoves } from "./blocks.ts";
import { changesOffset, chosenKeysChange, lacking } from "./key-change.ts";
import { changesOrder } from "./list-order.ts";
import { matchWithMerges } from "./merges.ts";
import { keySourcesOf, releaseOf, type SymbolicConfig, type SymbolicConfigs } from "./symbolic-config.ts";

export interface VersionPairing {
  readonly priorInstances: readonly PriorInstance[];
  /** The objects that an answer lets go. */
  readonly confirmed: ReadonlySet<StoredObject>;
  /** Two of them share an instance only if no consumer has both objects. */
  readonly pairs: readonly Pair[];
  readonly questions: readonly Question[];
}

/** Pairs what the older version may have made with what the newer one may declare. */
export function pairVersions(
  objects: readonly StoredObject[],
  configs: SymbolicConfigs,
  expanded: ExpandedConfig,
  { match, answers }: { readonly match: Matcher; readonly answers: readonly Answer[] },
): VersionPairing {
  const { before, after } = configs;
  const ids = new Set(after.instances.map(({ id }) => id));
  const priorInstances = applyExistingBlocks({ ...EMPTY_STATE, objects }, after.root, expanded).map(
    (prior): PriorInstance => {
      if (prior.fate !== "open" && prior.fate !== "hidden") return prior;
      const address = presumedAddress(prior, before.evaluation.expanded, expanded);
      return { ...prior, address, fate: ids.has(formatAddress(address)) ? "open" : prior.fate };
    },
  );
  const open = priorInstances.filter(({ fate }) => fate === "open");
  const instances = [...after.instances, ...answeredRemotely(open, after, answers)];
  const ruled = withResolvedAnswers({ objects: open, instances }, answers);
  const homeless = new Set(open.flatMap(({ object, address }) => (ids.has(formatAddress(address)) ? [] : object)));
  const { pairs, questions } = matchWithMerges(
    open.map(({ object }) => object),
    before,
    (object) => homeless.has(object),
    (included) =>
      match({ ...after.evaluation, expanded, instances, objects: ruled.filter(({ object }) => included(object)) }),
  );

  const rekeyed = [...questions.values()].flatMap((question) => asRekeyed(question, configs));
  // Whoever has the object will not have the instance.
  const isFutile = (pair: Pair) =>
    !stays(pair) &&
    !isAnswered(pair) &&
    exclude(before.conditionOf(pair.object.address), after.conditionOf(pair.instance.address));
  const settled = new Set(rekeyed.map(({ object }) => object));
  const found = [...pairs.values()].filter((pair) => !isFutile(pair));
  const doubts = doubtsAbout(found, configs);
  const confirmed = new Set(ruled.flatMap(({ object, resolvedAnswer }) => (resolvedAnswer?.destroy ? object : [])));
  return {
    priorInstances,
    confirmed,
    pairs: [...found.filter((pair) => !doubts.has(pair)), ...rekeyed.filter((pair) => !isFutile(pair))],
    questions: [
      ...[...questions.values()].filter(({ object }) => !settled.has(object)),
      ...Array.from(doubts, ([pair, argument]) =>
        questionOf({ ...pair, differing: [argument, ...pair.differing] }, "edited"),
      ),
    ].filter(({ object }) => !confirmed.has(object)),
  };
}

/** The pairs that are right for an instance, but whose block would carry others astray. Each has the argument that says so. */
function doubtsAbout(found: readonly Pair[], configs: SymbolicConfigs): Map<Pair, string> {
  const { before, after } = configs;
  const sharers = groupBy(found, ({ instance }) => instance.id);
  // Two calls of one module were kept apart for a reason if their versions differ, and so may what they hold.
  const joinsOtherVersion = ({ object, instance }: Pair) =>
    isContents(object.address) &&
    sharers.get(instance.id)?.length !== 1 &&
    releaseOf(before, object.address.module) !== releaseOf(after, instance.address.module);
  const taken = new Set(found.map(({ instance }) => instance));
  const free = groupBy(
    after.instances.filter((instance) => !taken.has(instance)),
    ({ address }) => address.resource.type,
  );
  // A block for the whole resource would take along the keys that have gone to another.
  const isSplit = ({ object, instance }: Pair) => {
    const lost = lacking(keySourcesOf(before, object.address), keySourcesOf(after, instance.address));
    const hasLost = ({ address }: Instance) => lacking(lost, keySourcesOf(after, address)).length < lost.length;
    return lost.length > 0 && free.get(instance.address.resource.type)?.some(hasLost);
  };
  return new Map(
    found.flatMap((pair): [Pair, string][] => {
      if (stays(pair) || isAnswered(pair)) return [];
      if (mayShift(configs, pair)) return [[pair, "count"]];
      return isSplit(pair) ? [[pair, "for_each"]] : joinsOtherVersion(pair) ? [[pair, "version"]] : [];
    }),
  );
}

/** A block carries each index to the same one, where some consumer may now have another element of the list. */
export function mayShift(configs: SymbolicConfigs, pair: Pair): boolean {
  const { object, instance } = pair;
  const { before, after } = configs;
  return (
    chosenKeysChange(configs, pair, "count").kind === "shifted" ||
    (stepsOf(object.address).some(before.isMany) && changesOffset(object.attributes, instance.arguments)) ||
    stepsOf(object.address).some(
      (step, at) =>
        before.isMany(step) && changesOrder(before.root, step, after.root, stepsOf(instance.address)[at] ?? step),
    )
  );
}

/** Where no answer would give a block, since a consumer chooses the keys, it is the consumer who is asked. */
function asRekeyed({ object, candidates }: Question, configs: SymbolicConfigs): Pair[] {
  const isShippable = ({ instance }: Candidate) => instanceMoves(object.address, instance.address, configs).length > 0;
  const [best] = candidates;
  if (!best || candidates.some(isShippable)) return [];
  return [{ object, instance: best.instance, evidence: [], differing: best.differing }];
}

/**
 * A block that keeps its name, and has one instance on each side, is presumed to be the same object when only its way of
 * repeating has changed: a toggle that goes from `for_each` to `count`, a call that gains a `count`.
 */
function presumedAddress(
  { object, address }: PriorInstance,
  before: ExpandedConfig,
  after: ExpandedConfig,
): ResourceAddress {
  const unmoved = formatAddress(address) === formatAddress(object.address);
  const keyAt = (was: Address, is: Address): InstanceKey => {
    const key = lastKey(was);
    const now = keysAt(after, is);
    if (now.length !== 1 || (unmoved && keysAt(before, was).length !== 1)) return key;
    return typeof key !== typeof now[0] ? now[0] : key;
  };
  let module: ResourceAddress["module"] = [];
  for (const step of stepsOf({ module: address.module })) {
    const call = { module: [...module, ...step.module.slice(-1)] };
    module = withKey(call, keyAt(step, call)).module;
  }
  if (isContents(address)) return contentsOf(module);
  return { module, resource: { ...address.resource, key: keyAt(address, { ...address, module }) } };
}

function keysAt(expanded: ExpandedConfig, step: Address): InstanceKey[] {
  const { keys = [], repetition } = expansionAt(expanded, step) ?? {};
  return [...keys].filter((key) => key !== UNKNOWN_KEY || repetition !== "count");
}

/** The instances that answers say such modules have. Nothing else is known of them. */
function answeredRemotely(
  priorInstances: readonly PriorInstance[],
  after: SymbolicConfig,
  answers: readonly Answer[],
): Instance[] {
  const ids = new Set(after.instances.map(({ id }) => id));
  const isRemote = (address: ResourceAddress) =>
    !isContents(address) && stepsOf({ module: address.module }).some((step) => ids.has(formatAddress(step)));
  const claims = answers.filter(({ kind }) => kind === "move").flatMap(claimFinder(priorInstances));
  return claims.flatMap(({ entry, to }) => {
    const address = to.find(isRemote);
    const { provider = "" } = entry.object;
    return address
      ? { address, id: formatAddress(address), provider, arguments: object(), ignoreChanges: "all", dependencies: [] }
      : [];
  });
}
