import type { ResourceAddress } from "../model/address.ts";
import type { Layout, MovedBlock } from "../model/layout.ts";
import { declarationsOf } from "./declared.ts";
import { execute, type Journey } from "./execute.ts";
import { impliedStatements } from "./implied.ts";
import { type Order, orderStatements } from "./order.ts";
import { instancePath, type Path, resourceAt } from "./path.ts";
import { isMismatched, type PlacedBlock, placedBlocks, type Statement, statementsOf } from "./statement.ts";
import { validate } from "./validate.ts";

export interface Simulation {
  readonly refusals: readonly Refusal[];
  /** Parallel to the objects. */
  readonly outcomes: readonly Outcome[];
}

export interface Refusal extends PlacedBlock {
  readonly rule: "still-exists" | "ambiguous" | "redundant" | "cyclic" | "mismatched";
}

export interface Outcome {
  readonly address: ResourceAddress;
  /** `"block"` if any explicit block moved it. */
  readonly by: "nothing" | "block" | "implied";
  /** Whether an occupied destination stopped a move. */
  readonly blocked: boolean;
}

/** What a plan does with the layout's `moved` blocks and implied moves, for a state that holds these instances. */
export function simulate(objects: readonly ResourceAddress[], layout: Layout): Simulation {
  const statements = statementsOf(layout);
  const { journeys, cycles } = applyMoves(objects.map(instancePath), statements, layout);
  return { refusals: refusalsOf(statements, cycles, layout), outcomes: journeys.map(outcomeOf) };
}

/** Runs the given statements, and the implied moves that they leave standing. */
export function applyMoves(
  objects: readonly Path[],
  explicit: readonly Statement[],
  layout: Layout,
): { readonly journeys: readonly Journey[]; readonly cycles: Order["cycles"] } {
  const { sequence, cycles } = orderStatements([...explicit, ...impliedStatements(objects, explicit, layout)]);
  return { journeys: execute(objects, sequence), cycles };
}

function outcomeOf({ path, movedBy, blockedIn }: Journey): Outcome {
  const mover = movedBy.some(({ source }) => source) ? "block" : "implied";
  return { address: resourceAt(path), by: movedBy.length > 0 ? mover : "nothing", blocked: blockedIn.length > 0 };
}

function refusalsOf(statements: readonly Statement[], cycles: Order["cycles"], layout: Layout): readonly Refusal[] {
  const refusals: Refusal[] = [];
  const reported = new Map<MovedBlock, Set<Refusal["rule"]>>();
  const refuse = (rule: Refusal["rule"], source: PlacedBlock | undefined): void => {
    if (!source) return;
    const rules = reported.get(source.block) ?? new Set();
    if (!rules.has(rule)) refusals.push({ rule, ...source });
    reported.set(source.block, rules.add(rule));
  };

  for (const source of layout.modules.flatMap(placedBlocks).filter(isMismatched)) refuse("mismatched", source);
  for (const { rule, statement } of validate(statements, declarationsOf(layout))) refuse(rule, statement.source);
  // A cycle is often a mere symptom (a swap is one), so Terraform names it only when nothing else is wrong.
  if (refusals.length === 0) for (const { source } of cycles.flat()) refuse("cyclic", source);
  return refusals;
}
