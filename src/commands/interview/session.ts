import { type Analysis, mayBeRetyped } from "../../analysis/index.ts";
import { refusingOverflow } from "../../config/index.ts";
import { likeness } from "../../match/index.ts";
import {
  type Destination,
  formatAddress,
  instancesById,
  type Located,
  memoize,
  type Round,
  type Source,
  type Suggestion,
} from "../../model/index.ts";
import { type Request, RunScope, withAnswers } from "../../project/index.ts";
import {
  analysisAt,
  freeInstancesOf,
  priorInstanceAt,
  priorInstancesOf,
  sideBySide,
  type ValueOptions,
} from "../../report/index.ts";
import { isOnPath } from "../../sources/index.ts";
import { checkOptions, INTERVIEW_OPTIONS } from "../options.ts";
import { analyseAccepting } from "../suggest/accept.ts";
import { analyseAll, suggestionOf } from "../suggest/suggest.ts";
import { isShowable, type MissingInputs, missingInputs } from "./inputs.ts";
import { Interview } from "./interview.ts";

export interface SuggestRound extends Round {
  readonly suggestion: Suggestion;
  /** How many there are in the run. */
  readonly deployments: number;
  /** Whether there is a state for a script to work on. */
  readonly hasState: boolean;
  /** Whether `verify` could plan here as things are: in one folder, which is initialized, with its binary installed. */
  readonly canVerify: boolean;
  /** The same moves, all made by `state mv`. */
  asScript(): Promise<Suggestion>;
  /** The same moves, with each change of type made in this way where it can be. */
  acrossTypes(way: Request["acrossTypes"]): Promise<Suggestion>;
  missingInputs(): MissingInputs;
  /** Whether the value given for a variable may be printed. */
  isShowable(name: string, value: string): boolean;
}

/** The `suggest` job as an interview. The files and states are read once. */
export async function suggestInterview(request: Request & ValueOptions): Promise<Interview<SuggestRound>> {
  checkOptions(request, INTERVIEW_OPTIONS);
  const scope = await refusingOverflow(() => RunScope.open(request));
  const bare = scope.targets.map((target) => ({ ...target, answers: target.answers.filter(({ saved }) => saved) }));
  const { accepted = [] } =
    request.acceptExact || request.accept?.length
      ? await refusingOverflow(() => analyseAccepting(scope.targets, request, analyseAll))
      : {};
  return Interview.open(
    (answers) =>
      refusingOverflow(async () => {
        const analyses = await analyseAll(bare.map((target) => withAnswers(target, answers)));
        return roundOf(scope, analyses, await suggestionOf(scope, analyses, request), request);
      }),
    [...(request.answers ?? []), ...accepted],
  );
}

const freeIn = memoize(freeInstancesOf);

function roundOf(
  scope: RunScope,
  analyses: readonly Analysis[],
  suggestion: Suggestion,
  request: Request & ValueOptions,
): SuggestRound {
  const analysisOf = (where: Located) => analysisAt(analyses, where);
  const priorOf = (source: Source) => priorInstanceAt(analyses, source, source.from);
  const instanceOf = (source: Source, { to, toRoot }: Destination) => {
    const host = analysisOf({ ...source, root: toRoot ?? source.root });
    return host && instancesById(host.pairing.evaluation.instances).get(to);
  };
  const rows = sideBySide(analyses, request);
  return {
    suggestion,
    deployments: analyses.length,
    hasState: analyses.some(({ project }) => !project.stateless),
    canVerify:
      scope.dirs.length === 1 &&
      !request.recursive &&
      suggestion.deployments.some(({ oldSide, init }) => oldSide === "state" && !init) &&
      analyses.every(({ project }) => isOnPath(project.location.binary, project.environment)),
    asScript: () => refusingOverflow(() => suggestionOf(scope, analyses, { ...request, scriptOnly: true })),
    acrossTypes: (acrossTypes) => refusingOverflow(() => suggestionOf(scope, analyses, { ...request, acrossTypes })),
    missingInputs: () => missingInputs(analyses, suggestion),
    isShowable: (name, value) => isShowable(analyses, name, value),
    forecast: suggestion.forecast,
    moves: suggestion.moves,
    // What only another variable file would declare cannot be chosen.
    questions: suggestion.questions.flatMap((question) => {
      if (question.reason !== "assumed") return question;
      const candidates = question.candidates.filter((candidate) => instanceOf(question, candidate));
      return { ...question, candidates, reason: candidates.length > 0 ? "assumed" : "unknown" };
    }),
    // A `removed` block is an answer already.
    destroyed: suggestion.destroyed.map((item) =>
      priorOf({ ...item, from: item.address })?.fate === "open" ? item : { ...item, confirmed: true },
    ),
    created: suggestion.created,
    stored: analyses.flatMap((analysis) =>
      Array.from(priorInstancesOf(analysis).keys(), (address) => ({ address, ...analysis.label })),
    ),
    isDeclared(source) {
      const [home, prior] = [analysisOf(source), priorOf(source)];
      return home !== undefined && prior !== undefined && freeIn(home).has(formatAddress(prior.address));
    },
    destinations(source) {
      const [home, object] = [analysisOf(source), priorOf(source)?.object];
      if (!home || !object) return [];
      const older = object.address.resource.type;
      const options = (scope.acrossRoots ? analyses : [home]).flatMap((host) => {
        const toRoot = host === home ? undefined : host.label.root;
        return [...freeIn(host).values()].flatMap((instance) => {
          const { id, address } = instance;
          const suits = address.resource.type === older || (!toRoot && mayBeRetyped(object, instance));
          return suits ? { to: id, toRoot, score: likeness(object.address, address) } : [];
        });
      });
      return options.sort((a, b) => b.score - a.score);
    },
    compare(source, destination) {
      const host = analysisOf({ ...source, root: destination.toRoot ?? source.root });
      const [object, instance] = [priorOf(source)?.object, instanceOf(source, destination)];
      return host && object && instance ? rows(host, object, instance) : [];
    },
  };
}
