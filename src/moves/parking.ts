import type { Layout } from "../model/layout.ts";
import { type Path, pathId } from "./path.ts";
import { spareKeys } from "./spare-keys.ts";

/** Where each object is after a script that takes some to their `targets` (by `pathId`) and parks any in the way. */
export function afterScript(
  objects: readonly Path[],
  targets: ReadonlyMap<string, Path>,
  layout: Layout,
): readonly Path[] {
  const claimed = new Set([...targets.values()].map(pathId));
  const spare = spareKeys([...objects, ...targets.values()], layout);
  return objects.map((path) => {
    const id = pathId(path);
    return targets.get(id) ?? (claimed.has(id) ? spare(path) : path);
  });
}
