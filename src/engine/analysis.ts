import type { MatchInput } from "../match/match.ts";
import type { Answer } from "../model/answer.ts";
import type { Equivalence } from "../model/equivalence.ts";
import type { StoredObject } from "../model/inventory.ts";
import { isAnswered, type Pair } from "../model/proposal.ts";
import type { Located } from "../model/report.ts";
import { withRulings } from "./answers/rulings.ts";
import { type Assumed, restingOnDefaults } from "./assumptions.ts";
import { compareUnseen } from "./base/unseen.ts";
import { Evaluator } from "./evaluator.ts";
import { supports } from "./features.ts";
import { type Matcher, type Pairing, pairUp } from "./pairing.ts";
import type { Project } from "./project.ts";
import { withoutSecrets } from "./secrets/keys.ts";
import { matchAcrossTypes } from "./successors.ts";
import { divertedByVariableFiles } from "./variable-files.ts";
import type { VersionComparison } from "./versions/compare.ts";

/** One state, and the root module that is to hold it. */
export interface Target {
  readonly project: Project;
  readonly label: Located;
  readonly equivalences: readonly Equivalence[];
  readonly answers: readonly Answer[];
}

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
  const matcher: Matcher = (input) =>
    matchAcrossTypes(
      {
        ...input,
        equivalences,
        objects: [...withRulings({ ...input, root: project.location.dir }, answers), ...guests],
      },
      isSure,
    );

  const evaluator = await Evaluator.create(project);
  const found = await pairUp(project, evaluator, matcher);
  const pairing = { ...found, evaluation: withoutSecrets(evaluator, found.evaluation) };
  const onDefaults = await restingOnDefaults(project, evaluator, pairing);
  const assumed = await divertedByVariableFiles(project, evaluator, matcher, pairing, onDefaults);
  for (const pair of pairing.proposal.pairs) if (isAnswered(pair)) assumed.delete(pair.object);
  const sure = pairing.proposal.pairs.filter(({ object }) => !assumed.has(object));
  const plain: Matcher = (input) => matchAcrossTypes({ ...input, equivalences }, isSure);
  const unseen = await compareUnseen(project, evaluator, pairing.evaluation.layout, plain, answers);
  return { ...target, evaluator, pairing, assumed, sure, unseen };
}
