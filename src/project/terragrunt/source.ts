import { isAbsolute, join, resolve } from "node:path";
import { moduleFileNames } from "../../config/index.ts";
import { type FileTree, isUnknown, type ModuleSource, realPathIn, type Value } from "../../model/index.ts";
import { branchesOf, knownStart } from "../static-values.ts";
import { repositoryTop } from "./functions.ts";

const DOWNLOAD =
  /::|:\/\/|^[\w.-]+@|^(?:github\.com|gitlab\.com|bitbucket\.org|[\w.-]+\.amazonaws\.com|www\.googleapis\.com)\//;

const ARCHIVE = /\.(?:zip|tar|tgz|tbz2|txz|gz|bz2|xz|zst)(?:$|\/\/)/;

export interface SourceFolder {
  readonly dir: string;
  /** Whether what runs is that folder at another commit. */
  readonly pinned: boolean;
}

/** The folder of this repository that a `source` names. Of the branches of an unknown condition, a local one counts. */
export function sourceFolder(files: FileTree, dir: string, source: Value): SourceFolder | undefined {
  const found = branchesOf(source).flatMap((branch) => folderOf(files, dir, branch) ?? []);
  return found.find(({ pinned }) => !pinned) ?? found[0];
}

function folderOf(files: FileTree, dir: string, source: Value): SourceFolder | undefined {
  const start = knownStart(source);
  // Only the version may be unknown.
  if (start === "" || (isUnknown(source) && !start.includes("?"))) return undefined;
  const [address = ""] = start.split("?");
  const path = address.replace(/^(?:git::|file::)?(?:file:\/\/)?/, "");
  if (ARCHIVE.test(path)) return undefined;
  if (!DOWNLOAD.test(path) || isAbsolute(path))
    return { dir: realPathIn(files, resolve(dir, path)), pinned: address.startsWith("git::") };

  // The repository's own address is not in its files. A source is taken for it if its folder is here, and is no unit.
  const inner = /[^:]\/\/+(.+)$/.exec(path)?.[1];
  const top = inner && !path.startsWith("tfr:") ? repositoryTop(files, dir) : undefined;
  const folder = inner && top && resolve(top, inner);
  if (!folder || moduleFileNames(files, folder, "tofu").length === 0 || files.read(join(folder, "terragrunt.hcl")))
    return undefined;
  return { dir: realPathIn(files, folder), pinned: true };
}

/** A unit's source as a module call would have it. Only the address of a registry's module is spelled otherwise. */
export function asModuleSource(source: string): ModuleSource {
  const [, host, path, query] = /^tfr:\/\/([^/]*)\/([^?]*)\??(.*)$/.exec(source) ?? [];
  if (path === undefined) return { source, version: undefined };
  return { source: host ? `${host}/${path}` : path, version: new URLSearchParams(query).get("version") ?? undefined };
}

/** Whether Terragrunt makes a path anew, so that what is written there is lost. */
export function isGenerated(path: string): boolean {
  return /(?:^|[/\\])\.terragrunt-(?:cache|stack)(?:[/\\]|$)/.test(path);
}
