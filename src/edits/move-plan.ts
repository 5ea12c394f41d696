import { type Analysis, occupants } from "../analysis/index.ts";
import { formatAddress, type Move, type Pair, type StoredObject, stays } from "../model/index.ts";
import {
  type Deployed,
  expressAcrossTypes,
  type FileBlock,
  type PlacedBlock,
  reconcile,
  type Subjects,
} from "../moves/index.ts";
import { beforeScripts, blockFilesOf, doubtsOf } from "./deployed.ts";

export interface PairedMove extends Move {
  readonly pair: Pair;
}

/** An object that leaves one root's state for another's. The roots go by their position. */
export interface Crossing extends PairedMove {
  readonly source: number;
  readonly destination: number;
  /** Whether a `removed` and an `import` block already say it. */
  readonly handedOver: boolean;
}

/** How the moves within one state are shared between blocks and its script. */
export interface MovePlan {
  readonly blocks: readonly PlacedBlock[];
  readonly byBlock: readonly Move[];
  readonly byScript: readonly Move[];
  /** Moves that need no script, but that it makes too, lest it stand in their way. */
  readonly along: readonly Move[];
  /** Scripted moves that a block could say, were it not for another deployment. */
  readonly conflicting?: ReadonlySet<Move>;
}

export function isPaired(move: Move): move is PairedMove {
  return "pair" in move;
}

export function moveOf(pair: Pair): PairedMove {
  return { from: pair.object.address, to: pair.instance.address, pair };
}

export function crossingsOf(analyses: readonly Analysis[]): Crossing[] {
  if (analyses.length === 1) return [];
  const homes = new Map(
    analyses.flatMap(({ pairing }, source) =>
      pairing.priorInstances.map(({ object, fate }) => [object, { source, fate }]),
    ),
  );
  return analyses.flatMap(({ sure, pairing }, destination) =>
    sure.flatMap((pair) => {
      const { source = destination, fate } = homes.get(pair.object) ?? {};
      const handedOver = fate === "forgotten" && pairing.evaluation.imports.has(pair.instance.id);
      return source === destination ? [] : { ...moveOf(pair), source, destination, handedOver };
    }),
  );
}

function subjectsOf({ project, pairing, sure }: Analysis, crossing: ReadonlySet<StoredObject>): Subjects {
  const objects = occupants(project.state);
  const own = sure.filter(({ object }) => !crossing.has(object)).map(moveOf);
  // What arrives from another state may be there before the blocks run, and would stop a whole move.
  const arriving = sure.filter(({ object }) => crossing.has(object)).map(({ instance }) => instance.address);
  const taken = new Set(arriving.length > 0 ? objects.map(formatAddress) : []);
  const arrived = arriving.filter((address) => !taken.has(formatAddress(address)));
  return {
    objects: [...objects, ...arrived],
    pairs: [...own, ...arrived.map((address) => ({ from: address, to: address }))],
    pinned: pairing.priorInstances
      .filter(({ object, fate }) => fate !== "open" || crossing.has(object))
      .map(({ object }) => object.address),
    expanded: pairing.evaluation.expanded,
  };
}

/** Once a script does most of the work, it is safest for it to put every object at its last address. */
function allOthers({ pairs }: Subjects, scripted: readonly Move[]): Move[] {
  const done = new Set(scripted);
  return pairs.filter((pair) => !done.has(pair) && formatAddress(pair.from) !== formatAddress(pair.to));
}

export interface MovePlanOptions {
  /** One file of the root module, for all blocks. */
  readonly out: string | undefined;
  readonly blocksAllowed: boolean;
}

export interface MovePlans {
  /** Parallel to the analyses. */
  readonly plans: readonly MovePlan[];
  readonly blocks: readonly FileBlock[];
  /** Those of the other deployments that the blocks leave with something to move. */
  readonly unfinished: readonly Analysis[];
}

/**
 * The blocks that are right in every deployment, the `others` too, and for each of the run what is left to its script.
 * No block moves an object that goes to another state, or that is `imported` as another type.
 */
export function planMoves(
  analyses: readonly Analysis[],
  others: readonly Analysis[],
  crossings: readonly Crossing[],
  imported: readonly Pair[],
  options: MovePlanOptions,
): MovePlans {
  const crossing = new Set([...crossings.map(({ pair }) => pair), ...imported].map(({ object }) => object));
  const all = [...analyses, ...others];
  if (all.length === 1 && options.blocksAllowed && crossing.size === 0 && !all.some(hasMoves))
    return { plans: [{ blocks: [], byBlock: [], byScript: [], along: [] }], blocks: [], unfinished: [] };
  const deployed = all.map((analysis, index): Deployed => {
    const { fileFor, dirsLoading } = blockFilesOf(analysis, options.out);
    const proposes = index < analyses.length;
    return { ...subjectsOf(analysis, crossing), dirsLoading, doubts: doubtsOf(analysis), ...(proposes && { fileFor }) };
  });
  const own = deployed.slice(0, analyses.length);
  const alone = (subjects: Subjects) => planAlone(subjects, options);
  if (!options.blocksAllowed) return { plans: own.map(alone), blocks: [], unfinished: others.filter(hasMoves) };

  const constraints = [
    ...deployed,
    ...deployed.flatMap((each, index) => (all[index] && all.length > 1 ? beforeScripts(all[index], each) : [])),
  ];
  const [first] = deployed;
  if (first && constraints.length === 1 && !first.doubts) {
    const plan = alone(first);
    const blocks = plan.blocks.map((placed) => ({ file: first.fileFor?.(placed, false) ?? "", block: placed.block }));
    return { plans: [plan], blocks, unfinished: [] };
  }

  const { blocks, outcomes } = reconcile(constraints, options.out !== undefined);
  const plans = own.map((subjects, index): MovePlan => {
    const { blocks = [], moves = [], unreached = [], conflicting } = outcomes[index] ?? {};
    return { blocks, byBlock: moves, byScript: unreached, along: allOthers(subjects, unreached), conflicting };
  });
  const isUnfinished = (other: Analysis, index: number) => {
    const { unreached = [], blocks: acting = [] } = outcomes[analyses.length + index] ?? {};
    // What leaves a root in one environment leaves it in the others too.
    if (
      crossings.length > 0 &&
      other.scope.dirs.includes(other.project.location.dir) &&
      other.project.state.objects.length > 0
    )
      return true;
    if (unreached.length + other.pairing.proposal.questions.length > 0) return true;
    const isPartial = acting.length < blocks.length || plans.some(({ byScript }) => byScript.length > 0);
    return isPartial && deployed[analyses.length + index]?.doubts !== undefined;
  };
  return { plans, blocks, unfinished: others.filter(isUnfinished) };
}

function hasMoves({ sure, oldSide }: Analysis): boolean {
  return oldSide === "unknown" || !sure.every(stays);
}

function planAlone(subjects: Subjects, { out, blocksAllowed }: MovePlanOptions): MovePlan {
  const { blocks, moves, scripted } = expressAcrossTypes({ ...subjects, rootOnly: out !== undefined });
  const byScript = scripted.flatMap(({ move, reason }) => (reason === "blocked-by-script" ? [] : move));
  const along = scripted.flatMap(({ move, reason }) => (reason === "blocked-by-script" ? move : []));
  if (blocksAllowed) return { blocks, byBlock: moves, byScript, along };
  const all = [...byScript, ...moves];
  return { blocks: [], byBlock: [], byScript: all, along: allOthers(subjects, all) };
}
