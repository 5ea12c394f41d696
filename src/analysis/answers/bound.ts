import {
  type Answer,
  entryOf,
  formatAddress,
  instancesById,
  isAnswered,
  memoize,
  parseAddress,
  stepsOf,
  wholeOf,
} from "../../model/index.ts";
import type { Analysis } from "../analysis.ts";
import type { PriorInstance } from "../prior-instances.ts";
import { type Claim, claimFinder } from "./claims.ts";
import { resolveAnswers } from "./resolve.ts";

// The answers beside what the matcher made of them.

/** A claim, with the analysis that should hold its destination. */
export interface Bound extends Claim<PriorInstance> {
  readonly source: Analysis;
  readonly destination: Analysis | undefined;
}

export const indexOf = memoize(({ pairing: { priorInstances, evaluation }, sure, answers, project }: Analysis) => ({
  claims: claimFinder(priorInstances),
  declared: instancesById(evaluation.instances),
  holders: new Map(sure.map(({ instance, object }) => [instance.id, object])),
  resolvedAnswers: resolveAnswers(
    { objects: priorInstances, instances: evaluation.instances, root: project.location.dir },
    answers,
  ),
}));

/** What the answers come to for each object of an analysis. */
export function resolvedAnswersIn(analysis: Analysis) {
  return analysis.answers.length > 0 ? indexOf(analysis).resolvedAnswers : undefined;
}

export function claimsIn(analysis: Analysis, answer: Answer): Claim<PriorInstance>[] {
  return indexOf(analysis).claims(answer);
}

export function boundClaims(analyses: readonly Analysis[]): Map<string, { answer: Answer; claims: Bound[] }> {
  const all = new Map<string, { answer: Answer; claims: Bound[] }>();
  for (const source of analyses) {
    for (const answer of source.answers) {
      const toRoot = answer.kind === "destroy" ? undefined : answer.toRoot;
      const destination =
        toRoot && toRoot !== source.project.location.dir ? analyses.find(({ label }) => label.root === toRoot) : source;
      const key = JSON.stringify(answer);
      const claims = claimsIn(source, answer);
      const bound = entryOf(all, key, () => ({ answer, claims: [] })).claims;
      for (const claim of claims) bound.push({ ...claim, source, destination });
    }
  }
  return all;
}

export function declaredEnd({ to, destination }: Bound) {
  return to.find((address) => destination && indexOf(destination).declared.has(formatAddress(address)));
}

export function isHeeded({ to, destination, entry }: Bound): boolean {
  return to.some((address) => destination && indexOf(destination).holders.get(formatAddress(address)) === entry.object);
}

/** With no state, what lies in a block that was unknown or switched off has no objects here, and is answered for whole. */
export function isAboutWholeBlock({ project, unseen }: Analysis, answer: Answer): boolean {
  const { unexpanded, expanded } = (project.stateless && project.baseConfig?.evaluation) || {};
  const from = parseAddress(answer.from, { wildcards: true });
  const isEmpty = (from ? stepsOf(from).flatMap((step) => [step, wholeOf(step)].map(formatAddress)) : []).some(
    (id) => unexpanded?.has(id) || expanded?.expansions.get(id)?.keys?.size === 0,
  );
  if (!isEmpty || answer.kind !== "move") return isEmpty && answer.kind === "destroy";
  return claimFinder(unseen?.pairs.filter(isAnswered) ?? [])(answer).length > 0;
}
