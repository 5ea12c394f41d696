import type { Layout } from "../model/layout.ts";
import { isData, type Path, pathId, samePath } from "./path.ts";
import { applyMoves } from "./simulate.ts";
import { spareKeys } from "./spare-keys.ts";
import { statementsOf } from "./statement.ts";

/**
 * Where each object is after a script that takes some to their `targets` (by `pathId`). It also parks an object that
 * sits on a target, and itself makes any pending move that it would block by filling part of the destination.
 */
export function relocate(
  objects: readonly Path[],
  targets: ReadonlyMap<string, Path>,
  layout: Layout,
): readonly Path[] {
  if (targets.size === 0) return objects;
  const statements = statementsOf(layout);
  const claimed = new Set([...targets.values()].map(pathId));
  const spare = spareKeys([...objects, ...targets.values()], layout);
  const after = objects.map((path) => targets.get(pathId(path)) ?? (claimed.has(pathId(path)) ? spare(path) : path));

  const pending = new Map<number, Path>();
  for (const [index, { path, movedBy }] of applyMoves(objects, statements, layout).journeys.entries()) {
    const isBystander = after[index] === objects[index] && !isData(path);
    if (isBystander && movedBy.length > 0 && !claimed.has(pathId(path))) pending.set(index, path);
  }
  // A move that is made by hand can block another in its turn.
  for (let unsettled = pending.size > 0; unsettled; ) {
    unsettled = false;
    const occupied = new Set(after.map(pathId));
    for (const [index, { path }] of applyMoves(after, statements, layout).journeys.entries()) {
      const expected = pending.get(index);
      if (!expected || samePath(expected, path) || occupied.has(pathId(expected))) continue;
      after[index] = expected;
      pending.delete(index);
      unsettled = true;
    }
  }
  return after;
}
