import type { Declarations } from "./declared.ts";
import { isOccupied, unitOf } from "./execute.ts";
import type { History } from "./history.ts";
import { isWhole, type Path, pathId, samePath } from "./path.ts";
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
  readonly block?: Candidate | undefined;
  readonly parts: readonly Draft<G>[];
  readonly goal?: G;
  /** How many objects it takes where they may not go, and how many it fails to take to their target. */
  readonly harmed: number;
  readonly stranded: number;
}

interface Following<G> {
  readonly target: Path;
  readonly inside: Draft<G>;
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
  const followed = new Map<PathTree<G>, Following<G> | undefined>();

  function draft(node: PathTree<G>, depth: number, position: Path, carried: boolean): Draft<G> {
    const [goal] = node.values;
    if (goal) return draftObject(goal, position, carried);
    const staying = draftInside(node, depth, position, carried);
    if (declarations.has(position) !== false) return staying;

    if (!followed.has(node)) followed.set(node, follow(node, depth));
    const option = followed.get(node);
    const block = option && !samePath(option.target, position) && placement.place(position, option.target);
    if (!block) return staying;
    const moving = { ...option.inside, block };
    // Moving all the keys, only to move some of them again, reads worse than as many direct blocks.
    const isDetour = isWhole(position) && moving.parts.some((part) => part.block);
    const difference = compare(moving, staying);
    return difference < 0 || (difference === 0 && !isDetour) ? moving : staying;
  }

  function follow(node: PathTree<G>, depth: number): Following<G> | undefined {
    const members = node.all();
    const target = commonTarget(members, depth);
    if (!target) return undefined;
    const isBlocked = ({ start }: G): boolean => isOccupied(unitOf(target.concat(start.slice(depth)), target), root);
    return members.some(isBlocked) ? undefined : { target, inside: draftInside(node, depth, target, true) };
  }

  function draftInside(node: PathTree<G>, depth: number, position: Path, carried: boolean): Draft<G> {
    const parts = [...node.children].map(([segment, child]) => {
      const path: Path = [...position, segment];
      return draft(child, depth + 1, carried ? history.end(path) : path, carried);
    });
    const total = (count: "harmed" | "stranded"): number => parts.reduce((sum, part) => sum + part[count], 0);
    return { parts, harmed: total("harmed"), stranded: total("stranded") };
  }

  function draftObject(goal: G, position: Path, carried: boolean): Draft<G> {
    const met = { goal, parts: [], harmed: 0, stranded: 0 };
    if (!goal.target) return carried && declarations.has(position) !== false ? { ...met, harmed: 1 } : met;
    if (samePath(position, goal.target)) return met;
    if (samePath(goal.start, goal.target)) return { ...met, harmed: 1 };
    const block = placement.place(position, goal.target);
    if (block) return { ...met, block };
    const [first, second] = detour(position, goal.target);
    if (!first || !second) return { ...met, stranded: 1 };
    return { block: first, parts: [{ ...met, block: second }], harmed: 0, stranded: 0 };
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

/** Where most of the objects would have their common ancestor go, which is `depth` segments into their paths. */
function commonTarget(goals: readonly Goal[], depth: number): Path | undefined {
  const votes = new Map<string, number>();
  let winner: { readonly path: Path; readonly count: number } | undefined;
  for (const { start, target } of goals) {
    if (!target) continue;
    const length = depth + target.length - start.length;
    // A whole move keeps keys, so it is of no use to an object whose key changes.
    if (length < 1 || (depth % 2 === 1 && start[depth] !== target[length])) continue;
    const path = target.slice(0, length);
    const id = pathId(path);
    const count = (votes.get(id) ?? 0) + 1;
    votes.set(id, count);
    if (count > (winner?.count ?? 0)) winner = { path, count };
  }
  return winner?.path;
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

export interface Route {
  /** The new blocks that are meant to move the object, outermost first. */
  readonly blocks: readonly Candidate[];
  readonly stranded: boolean;
}

export function routesOf<G>(
  draft: Draft<G>,
  outer: readonly Candidate[] = [],
  into = new Map<G, Route>(),
): Map<G, Route> {
  const blocks = draft.block ? [...outer, draft.block] : outer;
  if (draft.goal) into.set(draft.goal, { blocks, stranded: draft.stranded > 0 });
  for (const part of draft.parts) routesOf(part, blocks, into);
  return into;
}
