import { entryOf, extended, NONE } from "../model/index.ts";
import type { Declarations } from "./declared.ts";
import { isOccupied, unitOf } from "./execute.ts";
import type { History } from "./history.ts";
import { isWhole, type Path, samePath } from "./path.ts";
import { PathTree } from "./path-tree.ts";
import type { Candidate, Placement } from "./placement.ts";

/** One object, and what the new blocks owe it. */
export interface Goal {
  /** Where it is once the existing blocks have run. */
  start: Path;
  /** Without one it is doomed, and may be carried to any address that is surely not declared. */
  target: Path | undefined;
}

/** The blocks for the objects under one call, resource or instance. */
export interface Draft<G> {
  /** The block that moves all of them. */
  readonly block: Candidate | undefined;
  readonly parts: readonly Draft<G>[];
  readonly goal: G | undefined;
  /** How many objects it takes where they may not go, and how many it fails to take to their target. */
  readonly harmed: number;
  readonly stranded: number;
}

interface Following<G> {
  readonly target: Path;
  readonly parts: readonly Draft<G>[];
}

export interface Drafting {
  readonly declarations: Declarations;
  readonly history: History;
  readonly placement: Placement;
}

/**
 * The fewest blocks that meet the goals. Each call, resource and instance either stays where the moves around it leave
 * it, or follows most of its objects; so both ends of a block are spelled as they are after the enclosing moves, which
 * keeps Terraform's ordering free of cycles. What blocks do to each other is left for the simulator to find.
 */
export function draftBlocks<G extends Goal>(
  goals: readonly G[],
  { declarations, history, placement }: Drafting,
): Draft<G> {
  const root = new PathTree<G>();
  for (const goal of goals) root.add(goal.start, goal);
  const followed = new Map<PathTree<G>, Following<G> | null>();

  function draft(node: PathTree<G>, depth: number, position: Path, carried: boolean): Draft<G> {
    const goal = node.values[0];
    if (goal) return draftObject(goal, position, carried);
    const option = declarations.has(position) === false ? entryOf(followed, node, () => follow(node, depth)) : null;
    const block = option && !samePath(option.target, position) && placement.place(position, option.target);
    if (!block) return draftInside(node, depth, position, carried);

    const moving = above(option.parts, block);
    // One block that does it all cannot be bettered, unless the existing blocks carry the objects on by themselves.
    if (!carried && moving.parts.every(needsNothing)) return moving;
    const staying = draftInside(node, depth, position, carried);
    // Moving all the keys, only to move some of them again, reads worse than as many direct blocks.
    const isDetour = isWhole(position) && moving.parts.some((part) => part.block);
    const difference = compare(moving, staying);
    return difference < 0 || (difference === 0 && !isDetour) ? moving : staying;
  }

  function follow(node: PathTree<G>, depth: number): Following<G> | null {
    const members = node.all();
    const target = commonTarget(members, depth);
    if (!target) return null;
    const isBlocked = ({ start }: G): boolean => isOccupied(unitOf(target.concat(start.slice(depth)), target), root);
    return members.some(isBlocked) ? null : { target, parts: draftInside(node, depth, target, true).parts };
  }

  function draftInside(node: PathTree<G>, depth: number, position: Path, carried: boolean): Draft<G> {
    const parts = node.children.map((child) => {
      const path = extended(position, child.segment);
      return draft(child, depth + 1, carried ? history.end(path) : path, carried);
    });
    return above(parts);
  }

  function draftObject(goal: G, position: Path, carried: boolean): Draft<G> {
    if (!goal.target) return leaf(goal, undefined, Number(carried && declarations.has(position) !== false));
    if (samePath(position, goal.target)) return leaf(goal);
    if (samePath(goal.start, goal.target)) return leaf(goal, undefined, 1);
    const block = placement.place(position, goal.target);
    if (block) return leaf(goal, block);
    const [first, second] = detour(position, goal.target);
    return first && second ? above([leaf(goal, second)], first) : leaf(goal, undefined, 0, 1);
  }

  /** A block between two keyless instances would mean the whole resources, so go by way of a vacant index. */
  function detour(from: Path, to: Path): readonly (Candidate | undefined)[] {
    if (from.at(-1) !== undefined || to.at(-1) !== undefined) return [];
    let via = to.with(-1, 0);
    for (let index = 1; root.find(via); index++) via = to.with(-1, index);
    return [placement.place(from, via), placement.place(via, to)];
  }

  return draftInside(root, 0, [], false);
}

function leaf<G>(goal: G, block?: Candidate, harmed = 0, stranded = 0): Draft<G> {
  return { block, parts: NONE, goal, harmed, stranded };
}

function above<G>(parts: readonly Draft<G>[], block?: Candidate): Draft<G> {
  const harmed = parts.reduce((sum, part) => sum + part.harmed, 0);
  const stranded = parts.reduce((sum, part) => sum + part.stranded, 0);
  return { block, parts, goal: undefined, harmed, stranded };
}

function needsNothing<G>({ block, parts, harmed, stranded }: Draft<G>): boolean {
  return !block && harmed + stranded === 0 && parts.every(needsNothing);
}

/** Where most of the objects would have their common ancestor go, which is `depth` segments into their paths. */
function commonTarget(goals: readonly Goal[], depth: number): Path | undefined {
  const votes = new PathTree<Path>();
  let winner: Path | undefined;
  let most = 0;
  for (const { start, target } of goals) {
    if (!target) continue;
    const length = depth + target.length - start.length;
    // A whole move keeps keys, so it is of no use to an object whose key changes.
    if (length < 1 || (depth % 2 === 1 && start[depth] !== target[length])) continue;
    const path = target.slice(0, length);
    const count = votes.add(path, path).length;
    if (count <= most) continue;
    winner = path;
    most = count;
  }
  return winner;
}

function compare<G>(a: Draft<G>, b: Draft<G>): number {
  return a.harmed - b.harmed || a.stranded - b.stranded || blockIds(a).size - blockIds(b).size;
}

/** A block in a module counts once, however many instances it serves. */
function blockIds<G>({ block, parts }: Draft<G>, into = new Set<string>()): Set<string> {
  if (block) into.add(block.id);
  for (const part of parts) blockIds(part, into);
  return into;
}

export interface Route<G> {
  readonly goal: G;
  /** The new blocks that are meant to move the object, outermost first. */
  readonly blocks: readonly Candidate[];
  readonly stranded: boolean;
}

export function routesOf<G>(draft: Draft<G>, outer: readonly Candidate[] = NONE, into: Route<G>[] = []): Route<G>[] {
  const blocks = draft.block ? extended(outer, draft.block) : outer;
  if (draft.goal) into.push({ goal: draft.goal, blocks, stranded: draft.stranded > 0 });
  for (const part of draft.parts) routesOf(part, blocks, into);
  return into;
}
