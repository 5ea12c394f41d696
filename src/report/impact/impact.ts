import type { Analysis, PriorInstance } from "../../analysis/index.ts";
import type { ModuleNode } from "../../config/index.ts";
import { evaluatedBlockAt } from "../../evaluate/index.ts";
import {
  type Forecast,
  formatAddress,
  type Impact,
  type Instance,
  type Located,
  memoize,
  type Report,
  type StoredObject,
  type WithImpact,
} from "../../model/index.ts";
import type { Project } from "../../project/index.ts";
import type { Environment } from "../../sources/index.ts";
import { analysisAt, priorInstanceAt, surelyPaired } from "../locate.ts";
import { committedRoot } from "./committed.ts";
import { attributesOf, dependantsFinder, holdersOf } from "./dependants.ts";
import { type Estimate, estimate } from "./estimate.ts";
import { forecastOf } from "./forecast.ts";
import { lifecycleImpact } from "./lifecycle.ts";
import type { EstimatedChange } from "./spread.ts";

type Mutable<T> = { -readonly [Key in keyof T]: T[Key] };

type Fates = Pick<Report, "moves" | "questions" | "destroyed" | "undetermined">;

/** One object of a report, and the instance that it is or may be. */
interface Subject {
  readonly home: Analysis;
  readonly prior: PriorInstance;
  readonly host: Analysis;
  readonly instance: Instance | undefined;
}

/** Read once for all the rounds of an interview. */
const committed = new WeakMap<Project, ModuleNode | undefined>();

/** Adds to a report's entries what is at stake for each, and forecasts the plan. */
export function withImpact<T extends Fates>(
  analyses: readonly Analysis[],
  fates: T,
  environment: Environment = process.env,
): T & { readonly forecast: Forecast } {
  const mayLose = fates.questions.length + fates.destroyed.length > 0;
  for (const { project } of mayLose ? analyses : [])
    if (!project.base && !committed.has(project)) committed.set(project, committedRoot(project, environment));
  const paired = surelyPaired(analyses);
  const undetermined = new Set(
    fates.undetermined.flatMap((entry) => priorInstanceAt(analyses, entry, entry.address)?.object ?? []),
  );
  const estimateOf = memoize((analysis: Analysis) => estimate(analysis, paired, undetermined));

  const subjectOf = (entry: Located, from: string, { to = "", toRoot }: { to?: string; toRoot?: string } = {}) => {
    const [home, prior] = [analysisAt(analyses, entry), priorInstanceAt(analyses, entry, from)];
    const host = toRoot ? analysisAt(analyses, { root: toRoot }) : home;
    return home && host && prior && { home, prior, host, instance: estimateOf(host).instances.get(to) };
  };
  const asked = fates.questions.map((entry) => subjectOf(entry, entry.from, entry.candidates[0]));
  const count = fates.moves.length + fates.questions.length + fates.destroyed.length;
  const judge = new Judge(
    estimateOf,
    asked.filter((subject) => subject !== undefined),
    count,
  );
  const withImpactOf = <E extends WithImpact>(entry: E, subject: Subject | undefined, isMove = false): E => {
    const stakes = subject ? judge.impactOf(subject, isMove) : {};
    return Object.keys(stakes).length > 0 ? Object.assign({}, entry, { stakes }) : entry;
  };
  return {
    forecast: forecastOf(analyses.map((analysis) => ({ estimate: estimateOf(analysis), plan: analysis.project.plan }))),
    ...fates,
    moves: fates.moves.map((entry) => withImpactOf(entry, subjectOf(entry, entry.from, entry), true)),
    questions: fates.questions.map((entry, index) => withImpactOf(entry, asked[index])),
    destroyed: fates.destroyed.map((entry) => withImpactOf(entry, subjectOf(entry, entry.address))),
  };
}

class Judge {
  readonly #estimateOf: (analysis: Analysis) => Estimate;
  readonly #finderOf: (analysis: Analysis) => ReturnType<typeof dependantsFinder>;
  readonly #holdersOf = memoize(({ withMoves, wiring }: Estimate) => holdersOf(withMoves, wiring));

  constructor(estimateOf: (analysis: Analysis) => Estimate, asked: readonly Subject[], count: number) {
    this.#estimateOf = estimateOf;
    // What hangs on a question is usually in question too, and counts as if it went to its first candidate.
    this.#finderOf = memoize((analysis: Analysis) => {
      const { wiring, withMoves } = estimateOf(analysis);
      const hoped = asked.flatMap(({ host, instance, prior }): [string, StoredObject][] =>
        host === analysis && instance ? [[instance.id, prior.object]] : [],
      );
      return dependantsFinder(
        wiring,
        hoped.length > 0 ? new Map([...withMoves.placement, ...hoped]) : withMoves.placement,
        count,
      );
    });
  }

  impactOf(subject: Subject, isMove: boolean): Impact {
    const { host, instance, prior } = subject;
    const { withMoves } = this.#estimateOf(host);
    const rest = instance && (isMove ? withMoves.changes.get(instance.id) : withMoves.edit(instance, prior.object));
    const impact = this.#ofLoss(subject, isMove ? "withoutMoves" : "withMoves");
    if (rest)
      impact.afterMove = { action: rest.action === "replace" ? "replace" : "update", attributes: attributesOf(rest) };
    return impact;
  }

  /** Nothing, where Terraform would keep the object and only update it. */
  #ofLoss({ home, prior, host, instance }: Subject, plan: "withMoves" | "withoutMoves"): Mutable<Impact> {
    const { object, address, fate } = prior;
    const { destroyed, changes, placement } = this.#estimateOf(home)[plan];
    const isReplaced = (id: string) => placement.get(id) === object && changes.get(id)?.action === "replace";
    if (!destroyed.has(object) && !isReplaced(formatAddress(address))) return {};

    const action = instance && this.#estimateOf(host)[plan].changes.get(instance.id)?.action;
    const first: EstimatedChange[] | undefined = instance
      ? action && [{ instance, action, paths: [] }]
      : this.#holdersOf(this.#estimateOf(home)).get(object);
    const dependants = first && this.#finderOf(host)(first, instance);
    const baseConfig = evaluatedBlockAt(
      home.project.baseConfig?.evaluator.root ?? committed.get(home.project),
      home.project.baseConfig?.evaluation,
      object.address,
    );
    const impact: Mutable<Impact> = lifecycleImpact(object, action && action !== "update" ? instance : undefined, {
      remaining: evaluatedBlockAt(home.evaluator.root, home.pairing.evaluation, address),
      isRemoved: fate !== "open",
      baseConfig,
      next: instance && evaluatedBlockAt(host.evaluator.root, host.pairing.evaluation, instance.address),
    });
    if (dependants) impact.dependants = dependants;
    return impact;
  }
}
