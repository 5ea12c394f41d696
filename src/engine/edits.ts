import { allowsMovedBlocks } from "../config/versions.ts";
import { formatAddress, inAddressOrder } from "../model/address.ts";
import { entryOf } from "../model/collections.ts";
import type { Move, MovedBlock } from "../model/layout.ts";
import type { Pair } from "../model/proposal.ts";
import type { FromTo, Report, ReportedMove } from "../model/report.ts";
import { orderCommands } from "../moves/commands.ts";
import { express } from "../moves/express.ts";
import { movedFile } from "./block-files.ts";
import { occupants } from "./existing.ts";
import type { Pairing } from "./pairing.ts";
import type { Project } from "./project.ts";

/** The blocks and commands that bring the sure pairs about. With `out`, all blocks go in that file of the root module. */
export function editsFor(
  project: Project,
  { evaluation: { layout }, standings }: Pairing,
  sure: readonly Pair[],
  out: string | undefined,
): Pick<Report, "moves" | "blocks" | "commands"> {
  const objects = occupants(project.state);
  const pairs = new Map(
    sure.map((pair): [Move, Pair] => [{ from: pair.object.address, to: pair.instance.address }, pair]),
  );
  const pinned = standings.flatMap(({ object, fate }) => (fate === "open" ? [] : [object.address]));
  const expressed = express({ objects, pairs: [...pairs.keys()], pinned, layout, rootOnly: out !== undefined });

  const blocksAllowed = allowsMovedBlocks(project.root.module.requiredVersions);
  const [byBlock, tooEarly] = blocksAllowed ? [expressed.moves, []] : [[], expressed.moves];
  const scripted = [...expressed.scripted.map(({ move }) => move), ...tooEarly];
  // These are Terraform's own moves, which the script only has to make in its stead.
  const bystanders = new Set(
    expressed.scripted.flatMap(({ move, reason }) => (reason === "blocked-by-script" ? move : [])),
  );

  const reported = (moves: readonly Move[], via: ReportedMove["via"]) =>
    moves.flatMap((move): ReportedMove[] => {
      const pair = pairs.get(move);
      return pair && !bystanders.has(move)
        ? [{ ...spell(move), via, evidence: pair.evidence, differing: pair.differing }]
        : [];
    });
  const files = new Map<string, string>();
  const fileOf = (dir: string) => out ?? entryOf(files, dir, () => movedFile(project, dir));
  return {
    moves: inAddressOrder([...reported(byBlock, "block"), ...reported(scripted, "script")], ({ from }) => from),
    blocks: blocksAllowed ? expressed.blocks.map(({ dir, block }) => ({ file: fileOf(dir), ...spell(block) })) : [],
    commands: scripted.length > 0 ? orderCommands({ objects, moves: scripted, layout }).map(spell) : [],
  };
}

function spell({ from, to }: MovedBlock): FromTo {
  return { from: formatAddress(from), to: formatAddress(to) };
}
