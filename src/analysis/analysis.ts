import { supports } from "../config/index.ts";
import type { MatchInput } from "../match/index.ts";
import { isNamedByUser, type Pair, type StoredObject } from "../model/index.ts";
import type { Evaluator, Target } from "../project/index.ts";
import { withResolvedAnswers } from "./answers/resolve.ts";
import { type Assumed, restingOnDefaults } from "./assumptions.ts";
import { withPlaces } from "./in-place.ts";
import { type Matcher, outsetOf, type Pairing, pairUp } from "./pairing.ts";
import { withoutSecrets } from "./sensitive-keys.ts";
import { matchAcrossTypes } from "./successors.ts";
import { allStaying } from "./unchanged.ts";
import { rivalledByUnknown } from "./unknown-rivals.ts";
import { divertedByVariableFiles } from "./variable-files.ts";
import type { VersionComparison } from "./versions/compare.ts";
import { compareUnseen } from "./versions/unseen.ts";

/** What is known of one target's objects, before it is put into blocks and scripts. */
export interface Analysis extends Target {
  readonly evaluator: Evaluator;
  readonly pairing: Pairing;
  readonly assumed: ReadonlyMap<StoredObject, Assumed>;
  /** Pairs that rest on no assumption, those that stay too. */
  readonly sure: readonly Pair[];
  /** With a base: the comparison for every input, where blocks that have no instances here may have moved. */
  readonly unseen?: VersionComparison;
}

/** `guests` are objects of other states that may have come here. */
export async function analyse(target: Target, guests: MatchInput["objects"] = []): Promise<Analysis> {
  const { project, equivalences, answers } = target;
  const foreign = new Set(guests.map(({ object }) => object));
  // Only a block changes a type, and no block crosses states.
  const isSure = (object: StoredObject) =>
    object.address.resource.type === "null_resource" &&
    !foreign.has(object) &&
    supports(project, "movedFromNullResource");
  const rules = { isSure, imports: true };
  const matcher: Matcher = (input) => {
    const answered = (objects: MatchInput["objects"]) =>
      withResolvedAnswers({ ...input, objects, root: project.location.dir }, answers);
    const objects = [...answered(input.objects), ...guests];
    return matchAcrossTypes(
      { ...input, equivalences, objects, forgotten: input.forgotten && answered(input.forgotten) },
      rules,
    );
  };

  const outset = outsetOf(project);
  const { evaluator } = outset;
  const isPlain = project.stateless && answers.length + guests.length === 0;
  const before = project.stateless ? project.baseConfig?.evaluator.root : undefined;
  const placed = (match: Matcher) => (before ? withPlaces(before, evaluator.root, match) : match);
  const found = pairUp(project, outset, (input) => (isPlain && allStaying(input, matcher)) || placed(matcher)(input));
  const pairing = { ...found, evaluation: withoutSecrets(evaluator, found.evaluation) };
  const onDefaults = restingOnDefaults(project, evaluator, pairing);
  const assumed = divertedByVariableFiles(project, evaluator, matcher, pairing, onDefaults);
  const plain: Matcher = (input) => matchAcrossTypes({ ...input, equivalences }, { isSure, imports: false });
  const unseen = await compareUnseen(project, evaluator, pairing.evaluation.expanded, placed(plain), answers);
  for (const [object, doubt] of rivalledByUnknown(project, evaluator, pairing, unseen))
    if (!assumed.has(object)) assumed.set(object, doubt);
  for (const pair of pairing.proposal.pairs) if (isNamedByUser(pair)) assumed.delete(pair.object);
  const sure = pairing.proposal.pairs.filter(({ object }) => !assumed.has(object));
  return { ...target, evaluator, pairing, assumed, sure, unseen };
}
