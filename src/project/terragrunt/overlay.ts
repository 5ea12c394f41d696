import { dirname, join, relative, resolve, sep } from "node:path";
import { distinctBy, type FileEntry, type FileTree, realPathIn } from "../../model/index.ts";
import { isWithin } from "../../sources/index.ts";

/** A tree in which the folder `from` is copied over the folder `to`. Links lead from a copy to its original. */
export function withCopy(files: FileTree, from: string, to: string): FileTree {
  const originalOf = (path: string) => {
    const copy = resolve(files.root, path);
    return isWithin(to, copy) ? join(from, relative(to, copy)) : undefined;
  };
  return {
    ...files,
    read(path) {
      const original = originalOf(path);
      return (original ? files.read(original) : undefined) ?? files.read(path);
    },
    list(path) {
      const original = originalOf(path);
      return joined(
        files.list(path),
        original ? files.list(original) : wayTo(resolve(files.root, path), to, "directory"),
      );
    },
    realPath(path) {
      const original = originalOf(path);
      return realPathIn(files, original && files.read(original) ? original : path);
    },
  };
}

/** A tree that has another one in place of the folder `at`. */
export function withMounted(files: FileTree, at: string, mounted: FileTree): FileTree {
  const routed =
    <T>(use: (tree: FileTree, path: string) => T) =>
    (path: string) => {
      const absolute = resolve(files.root, path);
      return isWithin(at, absolute) ? use(mounted, relative(at, absolute)) : use(files, path);
    };
  return {
    ...files,
    read: routed((tree, path) => tree.read(path)),
    list: routed((tree, path) => tree.list(path)),
    hides: routed((tree, path) => tree.hides?.(path) ?? false),
  };
}

/** A tree with more files, by absolute path, in place of any that are there. They are made when first needed. */
export function withFiles(files: FileTree, texts: () => ReadonlyMap<string, string>): FileTree {
  return {
    ...files,
    read(path) {
      const text = texts().get(resolve(files.root, path));
      return text === undefined ? files.read(path) : Buffer.from(text);
    },
    list(path) {
      const added = [...texts().keys()].flatMap((file) => wayTo(resolve(files.root, path), file, "file") ?? []);
      return joined(files.list(path), added.length > 0 ? added : undefined);
    },
    realPath: (path) => (texts().has(resolve(files.root, path)) ? resolve(files.root, path) : realPathIn(files, path)),
  };
}

/** The entry of a folder that leads to something below it. */
function wayTo(folder: string, path: string, kind: FileEntry["kind"]): FileEntry[] | undefined {
  if (folder === path || !isWithin(folder, path)) return undefined;
  const [name = ""] = relative(folder, path).split(sep);
  return [{ name, kind: dirname(path) === folder ? kind : "directory" }];
}

function joined(below: readonly FileEntry[] | undefined, above: readonly FileEntry[] | undefined) {
  return below && above ? distinctBy([...below, ...above], ({ name }) => name) : (below ?? above);
}
