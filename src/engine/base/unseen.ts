import { configAddress, formatAddress } from "../../model/address.ts";
import type { Answer } from "../../model/answer.ts";
import { entryOf, memoize } from "../../model/collections.ts";
import type { Expansion, Layout } from "../../model/layout.ts";
import type { Pair } from "../../model/proposal.ts";
import type { ReportedMove } from "../../model/report.ts";
import { isDeclared } from "../../moves/declared.ts";
import { withBlocks } from "../../moves/express.ts";
import { simulate } from "../../moves/simulate.ts";
import type { PlacedBlock } from "../../moves/statement.ts";
import type { Analysis } from "../analysis.ts";
import { moduleAt } from "../declarations.ts";
import type { Evaluator } from "../evaluator.ts";
import type { Matcher } from "../pairing.ts";
import type { Project } from "../project.ts";
import { shipment } from "../versions/blocks.ts";
import { movesOf } from "../versions/changes.ts";
import { compareVersions, outlineVersions, type VersionComparison, type Versions } from "../versions/compare.ts";
import type { Earlier } from "./open.ts";

// A block that these inputs switch off or leave unknown has instances under others, and renaming it destroys them just
// the same. Such blocks are compared as a module's are, for every input at once.

const outlined = new WeakMap<Earlier, Promise<Versions>>();

/** `undefined` where no such block has changed its address, which spares most runs the work. */
export async function compareUnseen(
  { earlier }: Project,
  evaluator: Evaluator,
  { expansions }: Layout,
  match: Matcher,
  answers: readonly Answer[],
): Promise<VersionComparison | undefined> {
  if (!earlier) return undefined;
  const mayHaveMoved = ([id, { address, keys, repetition }]: [string, Expansion]) => {
    const isOpaque = !address.resource && !moduleAt(earlier.root, address);
    // Inside a module that is switched off, anything may have been renamed.
    const mayDiffer = expansions.get(id)?.repetition !== repetition || !(address.resource || isOpaque);
    return (isOpaque || !keys?.size) && mayDiffer;
  };
  if (![...earlier.evaluation.layout.expansions].some(mayHaveMoved)) return undefined;
  const versions = await entryOf(outlined, earlier, () => outlineVersions(earlier.evaluator, evaluator));
  return compareVersions(versions, match, answers);
}

export interface UnseenMoves {
  readonly blocks: readonly PlacedBlock[];
  readonly moves: readonly ReportedMove[];
}

/** The further blocks for them, beside those `placed` for the objects that the environments of one root do have. */
export function unseenMoves(
  environments: readonly Analysis[],
  placed: readonly PlacedBlock[],
  rootOnly: boolean,
): UnseenMoves {
  const comparison = environments.find(({ unseen }) => unseen)?.unseen;
  if (!comparison) return { blocks: [], moves: [] };
  const seen = new Set(environments.flatMap(judgedBlocks));
  const { blocks, shipped } = shipment(
    comparison.pairs.filter(
      (pair) => !seen.has(configAddress(pair.object.address)) && environments.every((each) => isUnseen(each, pair)),
    ),
    comparison.standings.map((standing) => ({ ...standing, fate: "hidden" })),
    [comparison.before, comparison.after],
    withBlocks(comparison.layout, placed),
    rootOnly,
  );
  if (blocks.length === 0) return { blocks, moves: [] };
  const evidence = new Map(shipped.map((pair) => [configAddress(pair.object.address), pair]));
  const ofObjects = environments.flatMap(({ project, pairing, label }) => {
    const addresses = project.state.objects.map(({ address }) => address);
    const { outcomes } = simulate(addresses, withBlocks(pairing.evaluation.layout, [...placed, ...blocks]));
    return addresses.flatMap((address, index) => {
      const [pair, to = address] = [evidence.get(configAddress(address)), outcomes[index]?.address];
      const ends = { from: formatAddress(address), to: formatAddress(to) };
      return pair
        ? { ...ends, ...label, via: "block" as const, evidence: pair.evidence, differing: pair.differing }
        : [];
    });
  });
  const isStored = ({ object }: Pair) =>
    environments.some(({ project }) => blocksIn(project.state).has(configAddress(object.address)));
  const wholes = movesOf({ ...comparison, blocks, shipped: shipped.filter((pair) => !isStored(pair)) });
  const { label } = environments[0] ?? {};
  return { blocks, moves: [...ofObjects, ...wholes.map((move) => ({ ...move, ...label, via: "block" as const }))] };
}

/** The blocks of the objects whose fate the state or the base has settled, or raised a question about. */
function judgedBlocks({ pairing: { proposal } }: Analysis): string[] {
  return [...proposal.pairs, ...proposal.questions].map(({ object }) => configAddress(object.address));
}

/** Whether an environment has no object of the pair's block, or cannot tell whether its destination exists. */
function isUnseen({ project, pairing }: Analysis, { object, instance }: Pair): boolean {
  return (
    !blocksIn(project.state).has(configAddress(object.address)) ||
    isDeclared(instance.address, pairing.evaluation.layout) === undefined
  );
}

const blocksIn = memoize(
  ({ objects }: Project["state"]) => new Set(objects.map(({ address }) => configAddress(address))),
);
