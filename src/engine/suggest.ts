import { resolve } from "node:path";
import { BlockError } from "../config/blocks.ts";
import { formatAddress, inAddressOrder } from "../model/address.ts";
import { entryOf } from "../model/collections.ts";
import type { Move, MovedBlock } from "../model/layout.ts";
import type { Pair } from "../model/proposal.ts";
import type { FromTo, Report, ReportedMove } from "../model/report.ts";
import { orderCommands } from "../moves/commands.ts";
import { express } from "../moves/express.ts";
import { unconfirmedPairs } from "./assumptions.ts";
import { checkOutFile, movedFile } from "./block-files.ts";
import { Evaluator } from "./evaluator.ts";
import { occupants } from "./existing.ts";
import { leftovers } from "./leftovers.ts";
import type { SuggestOptions } from "./options.ts";
import { pairUp } from "./pairing.ts";
import { openProject } from "./project.ts";
import { warningsOf } from "./warnings.ts";

/** Works out which stored object is which new address, and the blocks that say so. It writes nothing. */
export async function suggest(options: SuggestOptions = {}): Promise<Report> {
  try {
    return await run(options);
  } catch (error) {
    throw error instanceof BlockError ? await error.located() : error;
  }
}

async function run(options: SuggestOptions): Promise<Report> {
  const project = await openProject(options);
  const out = options.out && resolve(options.out);
  const outWarnings = out ? checkOutFile(project, out) : [];
  const evaluator = await Evaluator.create(project);
  const pairing = await pairUp(project, evaluator);
  const unconfirmed = await unconfirmedPairs(project, evaluator, pairing);

  const { layout } = pairing.evaluation;
  const objects = occupants(project.state);
  const sure = new Map<Move, Pair>();
  for (const pair of pairing.proposal.pairs) {
    if (!unconfirmed.has(pair)) sure.set({ from: pair.object.address, to: pair.instance.address }, pair);
  }
  const pinned = pairing.standings.flatMap(({ object, fate }) => (fate === "open" ? [] : [object.address]));
  const { blocks, moves, scripted } = express({
    objects,
    pairs: [...sure.keys()],
    pinned,
    layout,
    rootOnly: Boolean(out),
  });
  const commands =
    scripted.length > 0 ? orderCommands({ objects, moves: scripted.map(({ move }) => move), layout }) : [];

  const reported =
    (via: ReportedMove["via"]) =>
    (move: Move): ReportedMove[] => {
      const pair = sure.get(move);
      return pair ? [{ ...spell(move), via, evidence: pair.evidence, differing: pair.differing }] : [];
    };
  const needed = scripted.flatMap(({ move, reason }) => (reason === "blocked-by-script" ? [] : [move]));
  const rest = await leftovers(evaluator.root, pairing, unconfirmed);
  const unsettled = rest.questions.length + rest.destroyed.length + rest.unknown.length > 0;
  const files = new Map<string, string>();
  return {
    formatVersion: 1,
    engine: project.engine,
    moves: inAddressOrder(
      [...moves.flatMap(reported("block")), ...needed.flatMap(reported("script"))],
      ({ from }) => from,
    ),
    ...rest,
    blocks: blocks.map(({ dir, block }) => ({
      file: out || entryOf(files, dir, () => movedFile(project, dir)),
      ...spell(block),
    })),
    commands: commands.map(spell),
    warnings: [...outWarnings, ...(await warningsOf(project, pairing, unsettled))],
  };
}

function spell({ from, to }: MovedBlock): FromTo {
  return { from: formatAddress(from), to: formatAddress(to) };
}
