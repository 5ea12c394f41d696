import { type Dirent, existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { type FileEntry, type FileTree, InputError, realPathIn } from "../model/index.ts";

const ABSENT = new Set(["ENOENT", "ENOTDIR", "EISDIR", "ELOOP", "ENAMETOOLONG", "ERR_INVALID_ARG_VALUE"]);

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
  const path = join(dir, entry.name);
  const target = entry.isSymbolicLink() ? unlessAbsent(path, () => statSync(path)) : entry;
  const kind = target?.isDirectory() ? "directory" : target?.isFile() ? "file" : undefined;
  return kind ? [{ name: entry.name, kind, ...(entry.isSymbolicLink() && { link: true }) }] : [];
}

export function diskTree(dir: string): FileTree {
  const root = resolve(dir);
  return {
    root,
    read(path) {
      const file = resolve(root, path);
      // Many files are looked for that are not there, and an exception costs more than asking first.
      return unlessAbsent(file, () => statSync(file, { throwIfNoEntry: false }) && readFileSync(file));
    },
    list(path) {
      const folder = resolve(root, path);
      return unlessAbsent(folder, () =>
        readdirSync(folder, { withFileTypes: true }).flatMap((entry) => entryOf(folder, entry)),
      );
    },
    realPath: (path) => realPath(resolve(root, path)),
  };
}

export function isFolder(path: string): boolean {
  return unlessAbsent(path, () => statSync(path))?.isDirectory() ?? false;
}

export function requireFolder(path: string): void {
  if (isFolder(path)) return;
  throw new InputError({
    summary: "There is no such folder.",
    remedy: "Correct the path.",
    place: { file: resolve(path) },
  });
}

/** Absolute, with links resolved as far as the path exists. */
export function realPath(path: string): string {
  const absolute = resolve(path);
  const missing: string[] = [];
  for (let known = absolute; known !== dirname(known); known = dirname(known)) {
    const real = existsSync(known) && unlessAbsent(known, () => realpathSync.native(known));
    if (real) return join(real, missing.reverse().join(sep));
    missing.push(basename(known));
  }
  return absolute;
}

/** Both are absolute and normalized. A folder is within itself. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** What code under review may read, in real paths. */
export interface Boundary {
  readonly top: string;
  readonly except: readonly string[];
}

export interface ConfinedTree extends FileTree {
  /** Whether the tree cannot see there. What such a path holds is unknown, rather than absent. */
  hides(path: string): boolean;
}

/** The disk, with nothing outside the boundary or in a `.git`, by whatever path or link. */
export function confinedTree(dir: string, { top, except }: Boundary): ConfinedTree {
  const disk = diskTree(realPath(dir));
  const isOpen = (path: string) =>
    isWithin(top, path) &&
    !/(?:^|[/\\])\.git(?:[/\\]|$)/i.test(path.slice(top.length)) &&
    !except.some((folder) => isWithin(folder, path));
  const hides = (path: string) => {
    const written = resolve(disk.root, path);
    return !isOpen(written) || !isOpen(realPath(written));
  };
  return {
    ...disk,
    read: (path) => (hides(path) ? undefined : disk.read(path)),
    list(path) {
      const written = resolve(disk.root, path);
      const folders = [written, realPath(written)];
      // Only a link can lead elsewhere than its folder does.
      const isShown = ({ name, link }: FileEntry) =>
        link ? !hides(join(path, name)) : folders.every((folder) => isOpen(join(folder, name)));
      return folders.every(isOpen) ? disk.list(path)?.filter(isShown) : undefined;
    },
    hides,
  };
}

/** A larger file is not kept in memory. */
const REMEMBERED_BYTES = 1024 * 1024;

/** Gives a tree as it is seen from any of its folders. Each path is looked up once, however many deployments ask. */
export function remembered(tree: ConfinedTree): (root: string) => ConfinedTree {
  const once = <T>(lookUp: (path: string) => T, isKept = (_: T) => true) => {
    const results = new Map<string, { readonly result: T }>();
    return (root: string) => (path: string) => {
      const absolute = resolve(root, path);
      const found = results.get(absolute) ?? { result: lookUp(absolute) };
      if (isKept(found.result)) results.set(absolute, found);
      return found.result;
    };
  };
  const read = once(tree.read, (bytes) => (bytes?.length ?? 0) <= REMEMBERED_BYTES);
  const [list, hides, real] = [once(tree.list), once(tree.hides), once((path) => realPathIn(tree, path))];
  return (root) => ({ root, read: read(root), list: list(root), hides: hides(root), realPath: real(root) });
}

export function isFile(path: string): boolean {
  return unlessAbsent(path, () => statSync(path))?.isFile() ?? false;
}
