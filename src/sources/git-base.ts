import { existsSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { commonFolder, InputError, realPathIn } from "../model/index.ts";
import {
  type Boundary,
  type ConfinedTree,
  confinedTree,
  isFolder,
  isWithin,
  realPath,
  remembered,
  requireFolder,
} from "./disk.ts";
import { commitsOf, findRepository, type GitRepository, hasGit, mergeBase } from "./git.ts";
import { GitFilters } from "./git-filters.ts";
import { Snapshot } from "./git-objects.ts";
import { commitTree } from "./git-tree.ts";
import { boundaryOf, changedFiles, checkoutIn } from "./git-work-tree.ts";
import { renamedFiles } from "./renames.ts";
import type { Environment } from "./working-directory.ts";

/** The old side of a comparison, and the work tree as it was first read. One serves every folder of a repository. */
export interface Base {
  /** As the user gave it. */
  readonly name: string;
  /** `undefined` for a folder, and before a repository's first commit. */
  readonly commit: string | undefined;
  /** The repository's root, or without one the folder outside which nothing is read. */
  readonly top: string;
  /** A folder as it was. Where there was none, `list(".")` is `undefined`. */
  before(dir: string): ConfinedTree;
  /** A folder as it is. */
  after(dir: string): ConfinedTree;
  /** The real paths of the files that differ. `undefined` for a folder, where any may. */
  changed(): readonly string[] | undefined;
  /** The old path of each configuration file that went to another folder, by its new path. None for a folder. */
  renames(): ReadonlyMap<string, string>;
}

export interface BaseOptions {
  readonly environment?: Environment | undefined;
  /** The commit itself, rather than its merge base with `HEAD`. */
  readonly exact?: boolean;
}

const FETCH_ALL = 'git fetch --unshallow --tags origin "+refs/heads/*:refs/remotes/origin/*"';

export const DEEPEN = `Run \`${FETCH_ALL}\`, or check out with \`fetch-depth: 0\` (GitHub) or \`GIT_DEPTH: 0\` (GitLab).`;

/** A name that is both a ref and a folder means the ref. `./NAME` means the folder, which stands for `dir`. */
export function openBase(dir: string, name: string, options: BaseOptions = {}): Base {
  const { environment = process.env } = options;
  const repository = repositoryOf(dir, environment);
  const isPath = isAbsolute(name) || /^\.\.?(?:[/\\]|$)/.test(name);
  const [named, ...heads] = repository && !isPath ? commitsOf(repository, [name, "HEAD", "MERGE_HEAD"]) : [];
  if (!named && name !== "" && isFolder(name)) return folderBase(realPath(dir), name, repository, environment);
  if (isPath) throw new InputError({ summary: `The base ${name} is not a folder.`, remedy: "Correct the path." });
  if (!repository) throw noRepository(dir, environment);
  if (!named && heads[0]) throw unknownRef(repository, name);
  if (!named || options.exact) return commitBase(repository, name, named);

  // While a merge is being committed, the work tree already holds both parents.
  const fork = mergeBase(repository, [named, ...heads.filter((head) => head !== undefined)]);
  if (fork) return commitBase(repository, name, fork);
  throw new InputError(
    repository.shallow
      ? { summary: `This shallow clone lacks the commit where HEAD branched from ${name}.`, remedy: DEEPEN }
      : { summary: `HEAD and ${name} share no commit.`, remedy: "Give --base the branch that this one started from." },
  );
}

export function repositoryOf(dir: string, environment: Environment): GitRepository | undefined {
  requireFolder(dir);
  return findRepository(realPath(dir), environment);
}

export function noRepository(dir: string, environment: Environment): InputError {
  const folder = "give --base a folder that contains the old code.";
  return new InputError(
    hasGit(environment)
      ? {
          summary: "This folder is not in a git repository.",
          remedy: `Run in a clone, or ${folder}`,
          place: { file: resolve(dir) },
        }
      : { summary: "git is needed here, and is not on PATH.", remedy: `Install it, or ${folder}` },
  );
}

function unknownRef(repository: GitRepository, name: string): InputError {
  const summary = `The base "${name}" is not a branch, tag, commit or folder`;
  if (commitsOf(repository, [`origin/${name}`])[0])
    return new InputError({ summary: `${summary}.`, remedy: `Use --base origin/${name}.` });
  if (repository.shallow) return new InputError({ summary: `${summary} in this shallow clone.`, remedy: DEEPEN });
  return new InputError({ summary: `${summary}.`, remedy: "Correct the name, or fetch it." });
}

export function commitBase(repository: GitRepository, name: string, commit: string | undefined): Base {
  const snapshot = new Snapshot(repository, commit);
  const filters = new GitFilters(repository);
  const { root: top } = repository;
  const after = remembered(confinedTree(top, boundaryOf(repository)));
  const work = after(top);
  const before = remembered(commitTree(snapshot, top, checkoutIn(repository, snapshot, work, filters)));
  let changed: string[] | undefined;
  let renames: Map<string, string> | undefined;
  const base: Base = {
    name,
    commit,
    top,
    before: (dir) => before(realPathIn(work, resolve(dir))),
    after: (dir) => after(realPathIn(work, resolve(dir))),
    changed: () => (changed ??= changedFiles(repository, commit, snapshot, filters)),
    renames: () => (renames ??= renamedFiles(base.before(base.top), base.after(base.top), base.changed() ?? [])),
  };
  return base;
}

function folderBase(dir: string, name: string, repository: GitRepository | undefined, environment: Environment): Base {
  const old = realPath(name);
  const [oldTop, top] = copiesOf(old, dir);
  const confine = (found: GitRepository | undefined, top: string): Boundary =>
    found ? boundaryOf(found) : { top, except: [] };
  const [before, after] = [confine(findRepository(old, environment), oldTop), confine(repository, top)];
  return {
    name,
    commit: undefined,
    top: after.top,
    before: (other) => confinedTree(resolve(old, relative(dir, realPath(other))), before),
    after: (other) => confinedTree(other, after),
    changed: () => undefined,
    renames: () => new Map(),
  };
}

/** `v1/modules/a` and `v2/modules/a` lie in the copies `v1` and `v2`. The home and temporary folders are no copies. */
function copiesOf(one: string, other: string): [string, string] {
  const shared = [homedir(), tmpdir()].map(realPath);
  const climbs = (dir: string) => !shared.some((folder) => isWithin(dirname(dir), folder)) && dirname(dir) !== dir;
  return basename(one) === basename(other) && climbs(one) && climbs(other)
    ? copiesOf(dirname(one), dirname(other))
    : [one, other];
}

/** The root of the repository that holds the folders, or without one the nearest folder that does. */
export function topOf(dirs: readonly string[]): string {
  const common = commonFolder(dirs);
  for (let dir = common; dirname(dir) !== dir; dir = dirname(dir)) if (existsSync(join(dir, ".git"))) return dir;
  return common;
}
