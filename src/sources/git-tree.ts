import { basename, dirname, isAbsolute, join, posix, relative, resolve, sep } from "node:path";
import type { FileEntry } from "../model/index.ts";
import type { ConfinedTree } from "./disk.ts";
import type { GitEntry, Snapshot } from "./git-objects.ts";

/** As many as Linux follows. */
const MAX_LINKS = 40;

/** What a checkout of a file would hold. `undefined` where only a filter could tell. */
export type Checkout = (entry: GitEntry) => Uint8Array | undefined;

/** The work tree at `root`, as a commit has it. */
export function commitTree(snapshot: Snapshot, root: string, checkout: Checkout): ConfinedTree {
  const segments = (path: string) => relative(root, resolve(root, path)).split(sep);
  const entryAt = (steps: string[], kind: GitEntry["kind"]) => {
    const found = follow(snapshot, steps);
    return found !== "hidden" && found?.kind === kind ? found : undefined;
  };
  const listed = ({ path, kind }: GitEntry): FileEntry[] => {
    const name = posix.basename(path);
    if (kind !== "link") return [{ name, kind: kind === "file" ? kind : "directory" }];
    return (["file", "directory"] as const).flatMap((kind) =>
      entryAt(path.split("/"), kind) ? { name, kind, link: true } : [],
    );
  };
  return {
    root,
    read(path) {
      const file = entryAt(segments(path), "file");
      return file && checkout(file);
    },
    list(path) {
      const folder = entryAt(segments(path), "directory");
      return folder && snapshot.children(folder).flatMap(listed);
    },
    realPath: function real(path: string): string {
      const [found, absolute] = [follow(snapshot, segments(path)), resolve(root, path)];
      if (found === "hidden") return absolute;
      return found ? resolve(root, found.path) : join(real(dirname(absolute)), basename(absolute));
    },
    hides(path) {
      const found = follow(snapshot, segments(path));
      return found === "hidden" || (found?.kind === "file" && !checkout(found));
    },
  };
}

/** Walks a path as the system would, through the links that stay in the repository. */
function follow(snapshot: Snapshot, steps: readonly string[]): GitEntry | "hidden" | undefined {
  const ahead = steps.toReversed();
  let here = snapshot.entry(".");
  let links = 0;
  for (let step = ahead.pop(); step !== undefined; step = ahead.pop()) {
    if (here?.kind !== "directory") return undefined;
    const path = posix.join(here.path, step);
    if (path === ".." || step.toLowerCase() === ".git") return "hidden";
    const entry = snapshot.entry(path);
    if (entry?.kind === "submodule") return "hidden";
    if (entry?.kind !== "link") {
      here = entry;
      continue;
    }
    const target = snapshot.read(entry).toString();
    if (isAbsolute(target)) return "hidden";
    if (++links > MAX_LINKS) return undefined;
    ahead.push(...target.split("/").reverse());
  }
  return here;
}
