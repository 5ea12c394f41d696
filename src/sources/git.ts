import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { InputError } from "../model/index.ts";
import { isWithin } from "./disk.ts";
import type { Environment } from "./working-directory.ts";

export interface GitRepository {
  /** The work tree's real path. */
  readonly root: string;
  /** Where git keeps its own files, which is not always `.git`. */
  readonly commonDir: string;
  readonly shallow: boolean;
  readonly environment: Environment;
}

export interface Tag {
  readonly name: string;
  readonly commit: string;
}

/** A hook inherits these, and they hold only for the folder in which it started. */
const LOCATING = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX)$/;

const PASSIVE = { GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "", LC_ALL: "C" };

/** Only for plumbing commands, which run no hook, pager or external diff. */
export function tryGit({ root, environment }: Pick<GitRepository, "root" | "environment">, args: string[], input = "") {
  return spawnSync("git", ["-C", root, "-c", "core.fsmonitor=", ...args], {
    env: { ...environment, ...PASSIVE },
    input,
    maxBuffer: Number.POSITIVE_INFINITY,
    windowsHide: true,
  });
}

export function git(repository: GitRepository, args: string[], input?: string): Buffer {
  const { status, stdout, stderr } = tryGit(repository, args, input);
  if (status !== 0) throw gitFailure(repository.root, stderr);
  return stdout;
}

function gitFailure(dir: string, stderr: Buffer | null): InputError {
  const said = String(stderr ?? "").trim();
  return new InputError({
    summary: `git cannot read this repository: ${said.replace(/\s+/g, " ")}`,
    remedy: said.includes("promisor")
      ? "This is a partial clone. Complete it with `git fetch --refetch --no-filter`."
      : "Fix that, or give --base a folder that contains the old code.",
    place: { file: dir },
  });
}

export function splitOutput(output: Buffer, separator: "\0" | "\n"): string[] {
  return output.toString().split(separator).slice(0, -1);
}

/** The repository whose work tree holds a folder, given by its real path. Without git there is none. */
export function findRepository(dir: string, inherited: Environment): GitRepository | undefined {
  const plain = Object.fromEntries(Object.entries(inherited).filter(([name]) => !LOCATING.test(name)));
  const found = discover(dir, plain);
  if (found || !inherited.GIT_DIR) return found;
  const root = resolve(inherited.GIT_WORK_TREE ?? ".");
  const named = discover(root, { ...plain, GIT_DIR: resolve(inherited.GIT_DIR), GIT_WORK_TREE: root });
  return named && isWithin(named.root, dir) ? named : undefined;
}

function discover(dir: string, environment: Environment): GitRepository | undefined {
  const asked = ["rev-parse", "--is-shallow-repository", "--git-common-dir", "--show-toplevel"];
  const { status, stdout, stderr } = tryGit({ root: dir, environment }, asked);
  if (status === null || /not a git repository/.test(String(stderr))) return undefined;
  if (status !== 0) throw gitFailure(dir, stderr);
  const [shallow, commonDir = "", ...root] = splitOutput(stdout, "\n");
  return {
    root: realpathSync.native(root.join("\n")),
    commonDir: resolve(dir, commonDir),
    shallow: shallow === "true",
    environment,
  };
}

export function hasGit(environment: Environment): boolean {
  return tryGit({ root: ".", environment }, ["version"]).status === 0;
}

/** The commit that each name stands for. They go through standard input, where none can pass for an option. */
export function commitsOf(repository: GitRepository, names: readonly string[]): (string | undefined)[] {
  const lines = names.map((name) => `${name.replace(/[\r\n\0]/g, " ")}^{commit}\n`);
  const output = git(repository, ["cat-file", "--batch-check=%(objectname)"], lines.join(""));
  return splitOutput(output, "\n").map((line) => (/^[0-9a-f]+$/.test(line) ? line : undefined));
}

export function mergeBase(repository: GitRepository, commits: readonly string[]): string | undefined {
  return splitOutput(tryGit(repository, ["merge-base", ...commits]).stdout, "\n")[0];
}

/** The tags of a commit and of its ancestors. */
export function reachableTags(repository: GitRepository, commit: string): Tag[] {
  const format = "--format=%(refname:strip=2) %(objectname) %(*objectname)";
  return splitOutput(git(repository, ["for-each-ref", `--merged=${commit}`, format, "refs/tags"]), "\n").map((line) => {
    const [name = "", own = "", annotated] = line.split(" ");
    return { name, commit: annotated || own };
  });
}

/** `HEAD`, and then the commits before each of the last changes to any configuration, the newest first. */
export function lastCommits(repository: GitRepository, count: number): string[] {
  const kinds = ["*.tf", "*.tofu", "*.tf.json", "*.tfvars", "*.hcl"];
  const { stdout } = tryGit(repository, ["log", "--first-parent", "--format=%P", `-${count}`, "HEAD", "--", ...kinds]);
  const parents = splitOutput(stdout, "\n").flatMap((line) => line.split(" ")[0] || []);
  return [...commitsOf(repository, ["HEAD"]).flatMap((head) => head ?? []), ...parents];
}
