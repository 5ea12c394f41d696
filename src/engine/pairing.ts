import type { Evaluation } from "../evaluate/inventory.ts";
import type { MatchInput } from "../match/match.ts";
import { readReference } from "../match/resolver.ts";
import type { StoredObject } from "../model/inventory.ts";
import type { Proposal } from "../model/proposal.ts";
import type { Reference } from "../model/unknown.ts";
import type { Value } from "../model/value.ts";
import type { Evaluator } from "./evaluator.ts";
import { applyExistingBlocks, type Standing } from "./existing.ts";
import type { Project } from "./project.ts";

export type Matcher = (input: Omit<MatchInput, "equivalences"> & Pick<Evaluation, "layout">) => Proposal;

export interface Pairing {
  readonly evaluation: Evaluation;
  readonly standings: readonly Standing[];
  readonly proposal: Proposal;
  /** What the evaluation was told of references. */
  readonly lookup: (reference: Reference) => Value;
}

/** Evaluates and matches, and does so again while a new pair lets a `count` or `for_each` read an existing object. */
export async function pairUp(
  project: Project,
  evaluator: Evaluator,
  match: Matcher,
  variables = evaluator.variables,
): Promise<Pairing> {
  const known = new Map<string, StoredObject>();
  const lookup = (reference: Reference) => {
    const object = known.get(reference.instance);
    return object ? readReference(reference, object) : reference;
  };
  for (;;) {
    const evaluation = await evaluator.evaluate({ lookup, variables });
    const standings = applyExistingBlocks(project.state, evaluator.root, evaluation.layout);
    const proposal = match({ ...evaluation, objects: standings.filter(({ fate }) => fate === "open") });

    const needs = [...evaluation.unexpanded.values()].flatMap((block) => block.needs);
    const awaited = new Set(needs.flatMap(({ kind, name }) => (kind === "resource" && !known.has(name) ? [name] : [])));
    const helps = proposal.pairs.some(({ instance }) => awaited.has(instance.id));
    if (helps) for (const { instance, object } of proposal.pairs) known.set(instance.id, object);
    if (!((await evaluator.loadTemplates()) || helps)) return { evaluation, standings, proposal, lookup };
  }
}
