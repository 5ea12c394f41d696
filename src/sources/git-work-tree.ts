import { createHash } from "node:crypto";
import { existsSync, lstatSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { type FileTree, unlessInvalid } from "../model/index.ts";
import { type Boundary, isFile } from "./disk.ts";
import { type GitRepository, git, splitOutput, tryGit } from "./git.ts";
import type { GitFilters } from "./git-filters.ts";
import type { GitEntry, Snapshot } from "./git-objects.ts";
import type { Checkout } from "./git-tree.ts";

/** A submodule that is not checked out is an empty folder, which would pass for an empty module. */
export function boundaryOf(repository: GitRepository): Boundary {
  const { root, commonDir } = repository;
  const staged = existsSync(join(root, ".gitmodules")) ? splitOutput(git(repository, ["ls-files", "-sz"]), "\0") : [];
  const absent = staged
    .filter((line) => line.startsWith("160000 "))
    .map((line) => join(root, line.slice(line.indexOf("\t") + 1)))
    .filter((dir) => !existsSync(join(dir, ".git")));
  return { top: root, except: [commonDir, ...absent] };
}

/** Gives a blob the line ends of the work tree, or its filtered form, so that `file()` of an untouched file agrees on both sides. */
export function checkoutIn(
  repository: GitRepository,
  snapshot: Snapshot,
  work: FileTree,
  filters: GitFilters,
): Checkout {
  let autocrlf: boolean | undefined;
  const wantsCrlf = (path: string) => {
    const current = work.read(path);
    if (current) return current.includes(13);
    autocrlf ??= String(tryGit(repository, ["config", "--bool", "core.autocrlf"]).stdout).trim() === "true";
    return autocrlf;
  };
  return (entry) => {
    const current = unlessInvalid(() => work.read(entry.path));
    // Most files are untouched, and git need not be asked for those.
    if (current && isBlobOf(entry, current)) return current;
    const blob = snapshot.read(entry);
    if (filters.covers(entry.path)) {
      if (current && (filters.isUntouched(entry) || isStoredAs(current, blob))) return current;
      if (blob.includes(0) || LFS_POINTER.test(blob.toString("latin1", 0, 200))) return undefined;
    }
    return blob.includes(0) || blob.includes(13) || !wantsCrlf(entry.path) ? blob : swap(blob, "\n", "\r\n");
  };
}

const LFS_POINTER = /^version https:\/\/git-lfs\S*\noid sha256:(\w+)/;

/** A file that is still encrypted is its own blob, and a pointer of LFS has its digest. */
function isStoredAs(bytes: Uint8Array, blob: Buffer): boolean {
  const digest = LFS_POINTER.exec(blob.toString("latin1", 0, 200))?.[1];
  return blob.equals(bytes) || (digest !== undefined && createHash("sha256").update(bytes).digest("hex") === digest);
}

function swap(bytes: Buffer, from: string, to: string): Buffer {
  return Buffer.from(bytes.toString("latin1").replaceAll(from, to), "latin1");
}

/** The absolute paths of the files that were edited, added or deleted since a commit, untracked ones too. */
export function changedFiles(
  repository: GitRepository,
  commit: string | undefined,
  snapshot: Snapshot,
  filters: GitFilters,
): string[] {
  // `git diff` would rewrite the index. This lists files that were only touched too, so their contents decide.
  // It reads a file that is as new as the index, and would pass it through its `clean` filter.
  const tracked = commit
    ? [...filters.disabling, "diff-index", "-z", "--name-only", "--ignore-submodules=dirty", commit, "--"]
    : ["ls-files", "-z"];
  const suspects = [tracked, ["ls-files", "-z", "--others", "--exclude-standard"]].flatMap((args) =>
    splitOutput(git(repository, args), "\0"),
  );
  const isUnchanged = (path: string) => {
    const [file, entry] = [join(repository.root, path), snapshot.entry(path)];
    if (!entry) return false;
    if (holds(file, entry) || filters.isUntouched(entry)) return true;
    return filters.covers(path) && isFile(file) && isStoredAs(readFileSync(file), snapshot.read(entry));
  };
  return [...new Set(suspects)]
    .filter((path) => !isUnchanged(path))
    .sort()
    .map((path) => join(repository.root, path));
}

function isBlobOf({ id }: GitEntry, bytes: Uint8Array): boolean {
  const hash = createHash(id.length === 40 ? "sha1" : "sha256");
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest("hex") === id;
}

function holds(file: string, entry: GitEntry): boolean {
  try {
    if (entry.kind === "link") return isBlobOf(entry, readlinkSync(file, "buffer"));
    if (!lstatSync(file).isFile()) return false;
    const bytes = readFileSync(file);
    return isBlobOf(entry, bytes) || isBlobOf(entry, swap(bytes, "\r\n", "\n"));
  } catch {
    // It is gone, or no longer of its kind.
    return false;
  }
}
