import { type Analysis, isOffByDefault, movesOf, publishableBlocks, storedBlocks } from "../analysis/index.ts";
import { configAddress, formatAddress, type Pair, type ReportedMove, withoutUnknownKeys } from "../model/index.ts";
import { isDeclared, type PlacedBlock, simulate, withBlocks } from "../moves/index.ts";
import type { Request } from "../project/index.ts";
import { moveOf } from "./move-plan.ts";
import { goesByMovedBlock } from "./type-changes.ts";

export interface UnseenMoves {
  readonly blocks: readonly PlacedBlock[];
  readonly moves: readonly ReportedMove[];
}

/** The further blocks for them, beside those `placed` for the objects that the environments of one root do have. */
export function unseenMoves(
  environments: readonly Analysis[],
  placed: readonly PlacedBlock[],
  rootOnly: boolean,
  acrossTypes: Request["acrossTypes"],
): UnseenMoves {
  const comparison = environments.find(({ unseen }) => unseen)?.unseen;
  if (!comparison) return { blocks: [], moves: [] };
  const seen = new Set(environments.flatMap(judgedBlocks));
  const { blocks, shipped } = publishableBlocks(
    comparison.pairs.filter(
      (pair) =>
        !seen.has(configAddress(pair.object.address)) &&
        environments.every((each) => isUnseen(each, pair) && goesByMovedBlock(each.project, moveOf(pair), acrossTypes)),
    ),
    comparison.priorInstances.map((prior) => ({ ...prior, fate: "hidden" })),
    comparison,
    withBlocks(comparison.expanded, placed),
    rootOnly,
  );
  if (blocks.length === 0) return { blocks, moves: [] };
  const evidence = new Map(shipped.map((pair) => [configAddress(pair.object.address), pair]));
  const ofObjects = environments.flatMap(({ project, pairing, label }) => {
    const addresses = project.state.objects.map(({ address }) => address);
    const { outcomes } = simulate(addresses, withBlocks(pairing.evaluation.expanded, [...placed, ...blocks]));
    return addresses.flatMap((address, index) => {
      const [pair, to = address] = [evidence.get(configAddress(address)), outcomes[index]?.address];
      const ends = { from: formatAddress(address), to: formatAddress(to) };
      return pair
        ? { ...ends, ...label, via: "block" as const, evidence: pair.evidence, differing: pair.differing }
        : [];
    });
  });
  const isStored = ({ object }: Pair) =>
    environments.some(({ project }) => storedBlocks(project.state).has(configAddress(object.address)));
  const wholes = movesOf(
    { ...comparison, blocks, shipped: shipped.filter((pair) => !isStored(pair)) },
    withoutUnknownKeys,
  );
  const { label } = environments[0] ?? {};
  return { blocks, moves: [...ofObjects, ...wholes.map((move) => ({ ...move, ...label, via: "block" as const }))] };
}

/** The blocks of the objects whose fate the state or the base has settled, or raised a question about. */
function judgedBlocks({ pairing: { proposal } }: Analysis): string[] {
  return [...proposal.pairs, ...proposal.questions].map(({ object }) => configAddress(object.address));
}

/** Whether an environment has no object of the pair's block, or cannot tell whether its destination exists. */
function isUnseen({ project, evaluator, pairing }: Analysis, { object, instance }: Pair): boolean {
  return (
    !storedBlocks(project.state).has(configAddress(object.address)) ||
    isDeclared(instance.address, pairing.evaluation.expanded) === undefined ||
    isOffByDefault(project, evaluator.root, pairing.evaluation, instance.address)
  );
}
