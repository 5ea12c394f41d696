import {
  configAddress,
  distinctBy,
  type ExpandedConfig,
  entryOf,
  formatAddress,
  groupBy,
  type Move,
  type MovedBlock,
  memoize,
  type ResourceAddress,
} from "../model/index.ts";
import { declarationsOf } from "./declared.ts";
import { withBlocks } from "./express.ts";
import { instancePath, type Path, pathId, samePath } from "./path.ts";
import { restsOnInputs } from "./placement.ts";
import { changesType, expressAcrossTypes } from "./retype.ts";
import { applyMoves, simulate } from "./simulate.ts";
import { type PlacedBlock, statementsOf } from "./statement.ts";
import type { Subjects } from "./subject.ts";

/** A block in a file, which several deployments may load as different modules. */
export interface FileBlock {
  readonly file: string;
  readonly block: MovedBlock;
}

/** One deployment's objects, and the files through which a block reaches them. */
export interface Deployed extends Subjects {
  /** The file for a block of its own moves: with `own`, the one that the fewest others load. Without this it proposes none. */
  readonly fileFor?: (placed: PlacedBlock, own: boolean) => string;
  /** The folders of its modules that load a file. */
  readonly dirsLoading: (file: string) => readonly string[];
  /** Whether a block might be wrong for objects of this deployment that are not known. */
  readonly doubts?: (placed: PlacedBlock) => boolean;
}

export interface Reconciled {
  readonly blocks: readonly FileBlock[];
  /** Parallel to the deployments. */
  readonly outcomes: readonly DeployedOutcome[];
}

export interface DeployedOutcome {
  /** The blocks that act in it. */
  readonly blocks: readonly PlacedBlock[];
  /** The pairs that they bring about. */
  readonly moves: readonly Move[];
  /** The pairs that they do not, and among them those that blocks could say for this deployment alone. */
  readonly unreached: readonly Move[];
  readonly conflicting: ReadonlySet<Move>;
}

/** One set of blocks for several deployments. A block is kept only if it is right in each one that loads its file. */
export function reconcile(given: readonly Deployed[], rootOnly: boolean): Reconciled {
  // Deployments of the same code often have the same addresses and moves too. The first of them stands for all.
  const firsts = new Map<string, Subjects>();
  const deployments = given.map((each) => ({ ...each, subjects: entryOf(firsts, spell(each), () => each) }));
  const expressed = memoize((subjects: Subjects) => expressAcrossTypes({ ...subjects, rootOnly }));
  const alone = deployments.map(({ fileFor, subjects }) => fileFor && expressed(subjects));
  let blocks: FileBlock[] = [];
  let reached = withEach(deployments, [], reachedIn);
  const before = reached;
  const wanting = (index: number) => alone[index]?.moves.filter((move) => !reached[index]?.has(move)) ?? [];
  const propose = (own: boolean, blocksFor: (deployment: Deployed, index: number) => readonly PlacedBlock[]) => {
    const proposed = deployments.flatMap((deployment, index) => {
      const { fileFor } = deployment;
      return fileFor
        ? blocksFor(deployment, index).map((each) => ({ file: fileFor(each, own), block: each.block }))
        : [];
    });
    const added = harmless(deployments, blocks, proposed);
    if (added.length === 0) return;
    blocks = [...blocks, ...added];
    reached = withEach(deployments, blocks, reachedIn);
  };

  propose(false, (_, index) => alone[index]?.blocks ?? []);
  // What a shared file cannot take may suit the caller's.
  propose(true, (deployment, index) =>
    wanting(index).length > 0
      ? expressAcrossTypes({
          ...deployment,
          expanded: withBlocks(deployment.expanded, actingIn(deployment, blocks)),
          rootOnly: true,
        }).blocks
      : [],
  );
  // A block for a whole resource or module may clash where those for its instances do not.
  propose(true, (_, index) => wanting(index).flatMap((block) => (changesType(block) ? [] : { dir: ".", block })));

  const outcomes = deployments.map((deployment, index) => {
    const pairsWhere = (holds: (pair: Move) => boolean | undefined) =>
      deployment.subjects.pairs.flatMap((pair, at) => (holds(pair) ? (deployment.pairs[at] ?? []) : []));
    const isUnreached = (pair: Move) => !reached[index]?.has(pair);
    const inexpressible = new Set(alone[index]?.scripted.map(({ move }) => move));
    return {
      blocks: actingIn(deployment, blocks),
      moves: pairsWhere((pair) => !isUnreached(pair) && !before[index]?.has(pair)),
      unreached: pairsWhere(isUnreached),
      conflicting: new Set(pairsWhere((pair) => isUnreached(pair) && !inexpressible.has(pair))),
    };
  });
  return { blocks, outcomes };
}

/** A deployment, with the one that stands for it. */
type Represented = Deployed & { readonly subjects: Subjects };

/** A string that is equal where the move rules see no difference. */
function spell({ objects, pairs, pinned = [], expanded }: Subjects): string {
  const ends = ({ from, to }: MovedBlock) => `${formatAddress(from)} ${formatAddress(to)}`;
  return JSON.stringify([
    objects.map(formatAddress),
    pairs.map(ends),
    pinned.map(formatAddress),
    {
      ...expanded,
      modules: expanded.modules.map((module) => ({ ...module, moved: module.moved.map(ends) })),
      expansions: Array.from(expanded.expansions, ([id, { repetition, keys, keyedByInputs }]) => [
        id,
        repetition,
        keys && [...keys],
        keyedByInputs,
      ]),
    },
  ]);
}

/** Tries the blocks in each deployment, and once for those that are alike and load the same of them. */
function withEach<T>(
  deployments: readonly Represented[],
  blocks: readonly FileBlock[],
  attempt: (subjects: Subjects, acting: readonly ActingBlock[]) => T,
): T[] {
  const resultsOf = memoize((_: Subjects) => new Map<string, T>());
  const files = [...byFile(blocks).keys()];
  return deployments.map((deployment) =>
    entryOf(resultsOf(deployment.subjects), JSON.stringify(files.map(deployment.dirsLoading)), () =>
      attempt(deployment.subjects, actingIn(deployment, blocks)),
    ),
  );
}

type ActingBlock = PlacedBlock & FileBlock;

const byFile = memoize((blocks: readonly FileBlock[]) => groupBy(blocks, ({ file }) => file));

function actingIn({ dirsLoading }: Deployed, blocks: readonly FileBlock[]): ActingBlock[] {
  return [...byFile(blocks)].flatMap(([file, own]) =>
    dirsLoading(file).flatMap((dir) => own.map((each) => ({ ...each, dir }))),
  );
}

function journeysIn({ objects }: Subjects, expanded: ExpandedConfig) {
  return applyMoves(objects.map(instancePath), statementsOf(expanded), expanded).journeys;
}

/** The pairs whose objects end at their addresses, with these blocks. */
function reachedIn(subjects: Subjects, acting: readonly ActingBlock[]): Set<Move> {
  const { objects, pairs, expanded } = subjects;
  const journeys = journeysIn(subjects, withBlocks(expanded, acting));
  const ends = new Map(objects.map((address, index) => [formatAddress(address), journeys[index]?.path ?? []]));
  return new Set(pairs.filter(({ from, to }) => samePath(ends.get(formatAddress(from)) ?? [], instancePath(to))));
}

/** The proposed blocks that, beside the accepted ones, are refused nowhere and take no object astray. */
function harmless(
  deployments: readonly Represented[],
  accepted: readonly FileBlock[],
  proposed: readonly FileBlock[],
): FileBlock[] {
  const endsOf = ({ file, block }: FileBlock) => [
    `${file} from ${formatAddress(block.from)}`,
    `${file} to ${formatAddress(block.to)}`,
  ];
  let kept = distinctBy(proposed, (each) => endsOf(each).join());
  while (kept.length > 0) {
    const all = [...accepted, ...kept];
    const simulated = withEach(deployments, all, harmIn);
    const harms = deployments.map((deployment, index) => {
      const doubted = deployment.doubts ? actingIn(deployment, all).filter(deployment.doubts) : [];
      return doubted.length > 0 ? doubted : (simulated[index] ?? []);
    });
    const harmful = harms.flat();
    if (harmful.length === 0) break;
    // Of two blocks that clash, Terraform names one. Neither deployment has the better claim.
    const ends = new Set(harmful.flatMap(endsOf));
    let rest = kept.filter((each) => !endsOf(each).some((end) => ends.has(end)));
    if (rest.length === kept.length) {
      // An accepted block is blamed, for a clash with some new block that acts beside it.
      const spoiled = deployments.filter((_, index) => harms[index]?.length);
      rest = kept.filter(({ file }) => spoiled.every(({ dirsLoading }) => dirsLoading(file).length === 0));
    }
    kept = rest.length < kept.length ? rest : [];
  }
  return kept;
}

function harmIn(subjects: Subjects, acting: readonly ActingBlock[]): FileBlock[] {
  const { objects, pairs, pinned = [], expanded } = subjects;
  if (acting.length === 0) return [];

  const added = new Map(acting.map((each) => [each.block, each]));
  const extended = withBlocks(expanded, acting);
  const { refusals } = simulate(objects, extended);
  if (refusals.length > 0) {
    const named = refusals.flatMap(({ block }) => added.get(block) ?? []);
    return named.length > 0 ? named : [...acting];
  }

  const targets = new Map(pairs.map(({ from, to }) => [pathId(instancePath(from)), instancePath(to)]));
  const fixed = new Set(pinned.map((address) => pathId(instancePath(address))));
  const baseline = journeysIn(subjects, expanded);
  const isDoomed = (path: Path) => declarationsOf(expanded).has(path) === false;
  return journeysIn(subjects, extended).flatMap(({ path, movedBy }, index) => {
    const [origin, usual] = [objects[index], baseline[index]?.path ?? []];
    const id = origin ? pathId(instancePath(origin)) : "";
    const target = targets.get(id);
    const movers = movedBy.flatMap(({ source }) => (source && added.get(source.block)) ?? []);
    // Where its keys are not known, an object is no worse off for a rename.
    const isNoWorse = () =>
      isDoomed(path) ||
      (declarationsOf(expanded).has(path) === undefined && !movers.some((each) => restsOnInputs(each, expanded)));
    const fine =
      samePath(path, usual) || (target ? samePath(path, target) : !fixed.has(id) && isDoomed(usual) && isNoWorse());
    if (fine || origin?.resource.mode === "data") return [];
    // With none, a block has suppressed an implied move by naming its resource.
    return movers.length > 0 ? movers : acting.filter(({ block }) => names(block, origin));
  });
}

function names({ from, to }: MovedBlock, object: ResourceAddress | undefined): boolean {
  return [from, to].some((end) => object && `${configAddress(object)}.`.includes(`${configAddress(end)}.`));
}
