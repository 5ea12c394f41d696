import { entryOf } from "../../model/collections.ts";
import type { KeepReason } from "../../model/pruning.ts";
import { missedStatements, pendingStatements, reachesHiddenModule } from "../../moves/needed.ts";
import { orderStatements } from "../../moves/order.ts";
import { instancePath } from "../../moves/path.ts";
import type { Refusal } from "../../moves/simulate.ts";
import { isMismatched, placedBlocks, type Statement, statementsOf } from "../../moves/statement.ts";
import { occupants, RefusedBlocks, refusedBlocks } from "../existing.ts";
import { type OwnBlock, ownBlocks, unevaluatedLayout } from "./blocks.ts";
import type { KnownState } from "./states.ts";

export interface Verdict {
  readonly block: OwnBlock;
  /** `undefined` where it can go. */
  readonly kept: { readonly reason: KeepReason; readonly states: ReadonlySet<string> } | undefined;
}

function prepare({ name, project }: KnownState) {
  const layout = unevaluatedLayout(project);
  const statements = statementsOf(layout);
  // Such blocks move nothing, and so would look applied.
  const mismatched = layout.modules.flatMap(placedBlocks).filter(isMismatched);
  const cyclic = orderStatements(statements).cycles.flatMap((cycle) => cycle.flatMap(({ source }) => source ?? []));
  const refusals = [
    ...mismatched.map((source): Refusal => ({ ...source, rule: "mismatched" })),
    ...cyclic.map((source): Refusal => ({ ...source, rule: "cyclic" })),
  ];
  const [refused, ...others] = refusedBlocks(refusals, project.root);
  if (refused) throw new RefusedBlocks(refused, others);

  const blocks = ownBlocks(project);
  const blockOf = ({ source }: Statement) => source && blocks.get(source.block);
  return { name, layout, statements, blocks, blockOf, objects: occupants(project.state).map(instancePath) };
}

/** Decides of each block of the user's whether it can go. Without those that can, every state fares as it does now. */
export function verdictsOf(known: readonly KnownState[], pruneShared: boolean): Verdict[] {
  const states = known.map(prepare);
  const kept = new Map<string, { reason: KeepReason; states: Set<string> }>();
  const keep = (block: OwnBlock | undefined, reason: KeepReason, state?: string) => {
    const entry = block && entryOf(kept, block.id, () => ({ reason, states: new Set<string>() }));
    if (state !== undefined) entry?.states.add(state);
  };

  for (const { name, objects, statements, layout, blockOf } of states)
    for (const statement of pendingStatements(objects, statements, layout)) keep(blockOf(statement), "pending", name);
  for (const { statements, layout, blockOf } of states) {
    for (const statement of statements) {
      const block = blockOf(statement);
      if (block?.shared && !pruneShared) keep(block, "shared");
      if (reachesHiddenModule(statement, layout)) keep(block, "hidden");
    }
  }
  for (let count = -1; count < kept.size; ) {
    count = kept.size;
    const needs = states.map(({ name, objects, statements, layout, blockOf }) => {
      const dropped = statements.filter((statement) => {
        const block = blockOf(statement);
        return block && !kept.has(block.id);
      });
      return { name, blocks: missedStatements(objects, statements, new Set(dropped), layout).map(blockOf) };
    });
    for (const { name, blocks } of needs) for (const block of blocks) keep(block, "suppresses", name);
  }
  const blocks = new Map(
    states.flatMap((state) => Array.from(state.blocks.values(), (block) => [block.id, block] as const)),
  );
  return Array.from(blocks.values(), (block) => ({ block, kept: kept.get(block.id) }));
}
