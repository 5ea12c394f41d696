import { dirname, resolve } from "node:path";
import { type Answer, entryOf, formatAddress } from "../model/index.ts";
import {
  diskTree,
  isWithin,
  readScripts,
  realPath,
  scriptedMoves,
  scriptProgress,
  stateInScript,
  type WrittenScript,
} from "../sources/index.ts";
import type { Opened } from "./opened.ts";
import type { Project } from "./project.ts";

// The scripts that earlier runs have left in the repository.

/** Gives the scripts that may be about a folder. They are saved where tfmoved was run: in it, beside it, or above it. */
export function scriptFinder(top: string): (dir: string) => WrittenScript[] {
  const disk = diskTree(top);
  const [scripts, subfolders] = [new Map<string, WrittenScript[]>(), new Map<string, string[]>()];
  const foldersIn = (dir: string) =>
    (disk.list(dir) ?? []).flatMap(({ name, kind }) => (kind === "directory" ? resolve(dir, name) : []));
  return (dir) => {
    const above = dirname(dir);
    const folders = [dir, above, process.cwd()];
    for (let folder = above; isWithin(top, folder) && folder !== dirname(folder); folder = dirname(folder))
      folders.push(folder);
    const beside = isWithin(top, above) ? entryOf(subfolders, above, () => foldersIn(above)) : [];
    return [...new Set([...folders, ...beside])].flatMap((folder) =>
      entryOf(scripts, folder, () => readScripts(disk, folder)),
    );
  };
}

/** Those that have yet to run on a deployment's state, each with the index that it has for that state. */
export function pendingScripts(
  { project, label, deployment }: Opened,
  scripts: readonly WrittenScript[],
): { script: WrittenScript; index: number }[] {
  return scripts.flatMap((script) => {
    const index = [label.environment, deployment.name]
      .map((name) => stateInScript(script, project.location, name))
      .find((found) => found !== undefined);
    return index !== undefined && isPending(project, script, index) ? { script, index } : [];
  });
}

/** A script that an earlier change left behind may make the very same moves, of other objects. */
function isPending({ base, state, stateless }: Project, script: WrittenScript, index: number): boolean {
  if (!stateless) return scriptProgress(script, index, state) === "pending";
  const [before, now] = [base?.before(base.top), base?.after(base.top)].map((files) => files?.read(script.file));
  return now !== undefined && !(before && Buffer.compare(before, now) === 0);
}

/** A deployment's answers, with each saved move marked that one of the scripts has yet to make. */
export function withPendingMarked(opened: Opened, scripts: readonly WrittenScript[]): Answer[] {
  const { state, location } = opened.project;
  const stored = state.objects.map(({ address }) => address);
  const idOf = (from: string, to: string, toRoot = location.dir) => `${from} ${to} ${realPath(toRoot)}`;
  const pending = new Set(
    pendingScripts(opened, scripts).flatMap(({ script, index }) =>
      scriptedMoves(script, index, stored).map(({ from, to }) =>
        idOf(formatAddress(from), formatAddress(to.address), script.states[to.state]?.location.dir),
      ),
    ),
  );
  return opened.answers.map((answer) =>
    answer.kind === "move" && pending.has(idOf(answer.from, answer.to, answer.toRoot))
      ? { ...answer, pending: true }
      : answer,
  );
}
