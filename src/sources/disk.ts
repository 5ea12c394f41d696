import { type Dirent, readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError } from "../model/diagnostic.ts";
import type { FileEntry, FileTree } from "../model/file-tree.ts";

const ABSENT = new Set(["ENOENT", "ENOTDIR", "EISDIR", "ENAMETOOLONG", "ERR_INVALID_ARG_VALUE"]);

function unlessAbsent<T>(path: string, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    const { code = "" } = error as NodeJS.ErrnoException;
    if (ABSENT.has(code)) return undefined;
    throw new InputError({
      summary: `It cannot be read (${code}).`,
      remedy: "Check its permissions, and that it is an ordinary file or folder.",
      place: { file: path },
    });
  }
}

function entryOf(dir: string, entry: Dirent): FileEntry[] {
  const target = entry.isSymbolicLink() ? statSync(join(dir, entry.name), { throwIfNoEntry: false }) : entry;
  if (target?.isDirectory()) return [{ name: entry.name, kind: "directory" }];
  return target?.isFile() ? [{ name: entry.name, kind: "file" }] : [];
}

export function diskTree(dir: string): FileTree {
  const root = resolve(dir);
  return {
    root,
    read(path) {
      const file = resolve(root, path);
      return unlessAbsent(file, () => readFileSync(file));
    },
    list(path) {
      const folder = resolve(root, path);
      return unlessAbsent(folder, () =>
        readdirSync(folder, { withFileTypes: true }).flatMap((entry) => entryOf(folder, entry)),
      );
    },
  };
}
