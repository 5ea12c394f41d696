import { occupants } from "../../analysis/index.ts";
import { moduleAt } from "../../config/index.ts";
import { renderMoved } from "../../edits/index.ts";
import {
  addressOf,
  append,
  type Finding,
  type Fix,
  formatAddress,
  groupBy,
  type MovedBlock,
  patternOf,
  type ReportedMove,
} from "../../model/index.ts";
import { applyMoves, instancePath, statementsOf } from "../../moves/index.ts";
import { describeManual, type Fault } from "../../report/index.ts";
import { andOthers, type CheckContext, type Suggested } from "./context.ts";
import { placeOfAddress, placeOfBlock } from "./places.ts";

/** A suggested block, and the objects that need it. */
interface Needed extends Suggested {
  readonly addresses: readonly string[];
}

export interface Faults {
  readonly destructive: readonly Fault[];
  readonly contradicted: readonly Fault[];
}

/** The findings on moves that are missing or wrong. A block that mends a faulty one is that one's fix, and no finding of its own. */
export function moveFindings(context: CheckContext, { destructive, contradicted }: Faults): Finding[] {
  const faults = [...destructive, ...contradicted];
  const faultOf = new Map(faults.flatMap((fault) => addressesOf(fault).map((address) => [address, fault] as const)));
  const needed = groupBy(neededBlocks(context), ({ addresses }) =>
    addresses.every((address) => faultOf.has(address)) ? faultOf.get(addresses[0] ?? "") : undefined,
  );
  const alike = groupBy(needed.get(undefined) ?? [], ({ reported: { file, to } }) => `${patternOf(to)} ${file}`);
  const scripted = groupBy(
    context.moves.filter(({ via }) => via !== "block"),
    ({ to, toRoot, conflicting, via, manual }) => [patternOf(to), toRoot, conflicting, via, manual].join(" "),
  );

  const ofFault = (rule: "destructive-block" | "contradicted-block", fault: Fault) => {
    const mending = needed.get(fault);
    return context.finding(rule, {
      place: placeOfBlock(context.analysis.project, fault.origin),
      message: fault.summary,
      addresses: addressesOf(fault),
      fix: mending ? pasting(fault.remedyByBlocks, mending) : { summary: fault.remedy },
    });
  };
  return [
    ...destructive.map((fault) => ofFault("destructive-block", fault)),
    ...contradicted.map((fault) => ofFault("contradicted-block", fault)),
    ...Array.from(alike.values(), (blocks) => missingBlocks(context, blocks)),
    ...Array.from(scripted.values(), (moves) => missingOtherwise(context, moves)),
  ].flat();
}

function addressesOf({ objects }: Fault): string[] {
  return objects.map(({ address }) => formatAddress(address));
}

function neededBlocks({ analysis, moves, suggested, mended }: CheckContext): Needed[] {
  // With no moves of its own, the blocks that act here are for other deployments.
  if (suggested.size === 0 || moves.length === 0) return [];
  const objects = occupants(analysis.project.state);
  const { journeys } = applyMoves(objects.map(instancePath), statementsOf(mended), mended);
  const moving = new Set(moves.map(({ from }) => from));
  const served = new Map<MovedBlock | undefined, string[]>();
  for (const [index, address] of objects.map(formatAddress).entries()) {
    const journey = moving.has(address) ? journeys[index] : undefined;
    for (const { source } of journey ? [...journey.movedBy, ...journey.blockedIn] : [])
      append(served, source?.block, address);
  }
  // With no state, a move may be of a whole block whose instances are unknown.
  const byDestination = groupBy(moves, ({ to }) => to);
  const wholes = ({ destination }: Suggested) => byDestination.get(formatAddress(destination))?.map(({ from }) => from);
  return Array.from(suggested, ([block, entry]) => ({ ...entry, addresses: served.get(block) ?? wholes(entry) ?? [] }));
}

/** A fix has one file. Blocks for any other come up once these are in. */
function pasting(summary: string, needed: readonly Needed[]): Fix {
  const [[file, blocks] = ["", []]] = groupBy(needed, ({ reported }) => reported.file);
  return { summary, blocks: { file, text: blocks.map(({ reported }) => renderMoved(reported)).join("\n") } };
}

function missingBlocks(context: CheckContext, needed: readonly Needed[]): Finding[] {
  const [first] = needed;
  if (!first) return [];
  const { from, to } = first.reported;
  const mistyped = needed.length === 1 ? mistypedBlock(context, first) : undefined;
  if (mistyped) return [mistyped];
  const summary = needed.length === 1 ? "Add this block:" : `Add these ${needed.length.toLocaleString("en")} blocks:`;
  return [
    context.finding("missing-move", {
      place: placeOfAddress(context.analysis, first.destination),
      message: `${andOthers(`${from} is now ${to}`, needed.length)}, and no moved block says so.`,
      addresses: [...new Set(needed.flatMap(({ addresses }) => addresses))],
      fix: { ...pasting(summary, needed), command: context.command("--write") },
    }),
  ];
}

/** A suggested block that only bridges to or from an address which no version declares makes up for a typing error. */
function mistypedBlock(context: CheckContext, needed: Needed): Finding | undefined {
  const { project, evaluator } = context.analysis;
  const { from, to } = needed.reported;
  const module = needed.destination.module.slice(0, needed.destination.module.length - addressOf(to).module.length);
  const blocks = moduleAt(evaluator.root, { module })?.module.moved ?? [];
  const former = moduleAt(project.baseConfig?.evaluator.root, { module })?.module.moved ?? [];
  const block = blocks.find((each) => formatAddress(each.from) === to || formatAddress(each.to) === from);
  if (!block || !project.baseConfig || former.some((each) => formatAddress(each.from) === formatAddress(block.from)))
    return undefined;

  const place = placeOfBlock(project, block.origin);
  const [source, destination] = [formatAddress(block.from), formatAddress(block.to)];
  const [rule, end, message] =
    source === to
      ? (["missing-move", "source", `${from} is now ${destination}, but this block starts from ${source}.`] as const)
      : ([
          "destructive-block",
          "destination",
          `This block takes ${source} to ${destination}, which is not declared, so Terraform would destroy it. The closest valid address is ${to}.`,
        ] as const);
  const fix = pasting(`Correct its ${end} or, if any state has applied the block, add:`, [needed]);
  return context.finding(rule, { place, message, addresses: needed.addresses, fix });
}

function missingOtherwise(context: CheckContext, moves: readonly ReportedMove[]): Finding[] {
  const [first] = moves;
  if (!first) return [];
  const { from, to, toRoot } = first;
  const [obstacle, summary] = lackOf(first);
  return [
    context.finding("missing-move", {
      place: placeOfAddress(context.analysis, addressOf(toRoot ? from : to)),
      message: `${andOthers(`${from} is now ${to}${toRoot ? " in another root module" : ""}`, moves.length)}, and ${obstacle}.`,
      addresses: moves.map((move) => move.from),
      fix: {
        summary,
        command: context.command("--write"),
      },
    }),
  ];
}

/** What a move lacks that no `moved` block makes, and what to do about it. */
function lackOf({ via, manual, toRoot, conflicting }: ReportedMove): [obstacle: string, remedy: string] {
  if (manual) return [describeManual(manual), "Fix that, or write the removed and import blocks yourself."];
  if (via === "import") return ["it lacks a removed or an import block", "Write the two blocks."];
  const across = toRoot ? " For removed and import blocks in its place, add --across-states import." : "";
  return [
    conflicting ? "a moved block would be wrong for another environment" : "a moved block cannot express that move",
    `Write a state mv script, commit it, and run it before any apply.${across}`,
  ];
}
