import type { Evaluation } from "../evaluate/index.ts";
import { readReference } from "../match/index.ts";
import { groupBy, type Proposal, type Reference, type StoredObject, type Value } from "../model/index.ts";
import { Evaluator, type Project } from "../project/index.ts";
import { matchWithCalls } from "./calls.ts";
import { isOffByDefault } from "./key-inputs.ts";
import { applyExistingBlocks, type PriorInstance } from "./prior-instances.ts";
import type { TypeMatchInput } from "./successors.ts";

export type Matcher = (input: Omit<TypeMatchInput, "equivalences">) => Proposal;

export interface Pairing {
  readonly evaluation: Evaluation;
  readonly priorInstances: readonly PriorInstance[];
  readonly proposal: Proposal;
  /** What the evaluation was told of references. */
  readonly lookup: (reference: Reference) => Value;
}

/** The two sides that are to be matched. */
type Sides = Pick<Pairing, "evaluation" | "priorInstances">;

function sidesOf(
  project: Project,
  evaluator: Evaluator,
  variables: Evaluator["variables"],
  lookup: Pairing["lookup"],
): Sides {
  const evaluation = evaluator.evaluate({ lookup, variables });
  return { evaluation, priorInstances: applyExistingBlocks(project.state, evaluator.root, evaluation.expanded) };
}

/** What is known before any pair is made. No answer bears on it. */
export interface Outset {
  readonly evaluator: Evaluator;
  readonly variables: Evaluator["variables"];
  readonly sides: Sides;
}

export function outsetWith(project: Project, evaluator: Evaluator, variables = evaluator.variables): Outset {
  return { evaluator, variables, sides: sidesOf(project, evaluator, variables, (reference) => reference) };
}

const outsets = new WeakMap<Project, { readonly outset: Outset; readonly isUntouched: () => boolean }>();

/** All analyses of a project share one, unless a pairing has left a trace in it: a module loaded, or an error met. */
export function outsetOf(project: Project): Outset {
  const earlier = outsets.get(project);
  if (earlier?.isUntouched()) return earlier.outset;
  const outset = outsetWith(project, Evaluator.create(project));
  const { evaluator, sides } = outset;
  const [root, errors] = [evaluator.root, sides.evaluation.errors.size];
  outsets.set(project, {
    outset,
    isUntouched: () => evaluator.root === root && sides.evaluation.errors.size === errors,
  });
  return outset;
}

/** Matches, and evaluates and matches again while a new pair lets a `count` or `for_each` read an existing object. */
export function pairUp(project: Project, { evaluator, variables, sides: first }: Outset, match: Matcher): Pairing {
  const known = new Map<string, StoredObject>();
  const lookup = (reference: Reference) => {
    const object = known.get(reference.instance);
    return object ? readReference(reference, object) : reference;
  };
  for (let sides = first; ; sides = sidesOf(project, evaluator, variables, lookup)) {
    const { priorInstances } = sides;
    // With no ID to speak against it, the user's block holds, though a default switches its destination off here.
    const isSettled = ({ decided, address }: PriorInstance) =>
      decided && project.stateless && isOffByDefault(project, evaluator.root, sides.evaluation, address);
    const fates = groupBy(
      priorInstances.filter((prior) => !isSettled(prior)),
      ({ fate }) => fate,
    );
    const { evaluation, proposal } = matchWithCalls(sides.evaluation, evaluator.root, (input) =>
      match({ ...input, objects: [...(fates.get("open") ?? []), ...input.objects], forgotten: fates.get("forgotten") }),
    );

    const needs = [...evaluation.unexpanded.values()].flatMap((block) => block.needs);
    const awaited = new Set(needs.flatMap(({ kind, name }) => (kind === "resource" && !known.has(name) ? [name] : [])));
    const helps = proposal.pairs.some(({ instance }) => awaited.has(instance.id));
    if (helps) for (const { instance, object } of proposal.pairs) known.set(instance.id, object);
    if (!helps) return { evaluation, priorInstances, proposal, lookup };
  }
}
