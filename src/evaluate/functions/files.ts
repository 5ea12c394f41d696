import { homedir } from "node:os";
import { posix, resolve, sep } from "node:path";
import { checkLimit, type FileTree, missing, picomatch, set, type Value } from "../../model/index.ts";
import { fail, orFail } from "../errors.ts";
import { MAX_FOLDER_DEPTH, MAX_FOLDER_ENTRIES } from "../limits.ts";
import { fromUtf8 } from "./encoding.ts";
import { type Builtin, type Builtins, fixed, string, withContext } from "./signature.ts";

function expandHome(path: string): string {
  if (!path.startsWith("~")) return path;
  return /^~($|[/\\])/.test(path)
    ? clean(`${homedir()}/${path.slice(1)}`)
    : fail("only the current user's home directory can be expanded");
}

function clean(path: string): string {
  return posix.normalize(path).replace(/(?<=.)\/$/, "");
}

/** A file that is not there is unknown rather than an error: a step before Terraform may make it. */
export function readFile(files: FileTree, path: string, use: (bytes: Uint8Array) => Value): Value {
  const bytes = files.read(clean(expandHome(path)));
  return bytes ? use(bytes) : missing("file", path);
}

export function fileReader(use: (bytes: Uint8Array) => Value): Builtin {
  return withContext(({ scope }) => fixed([string], (path) => readFile(scope.host.files, path, use)));
}

function fileexists(files: FileTree, path: string): Value {
  const expanded = clean(expandHome(path));
  if (files.hides?.(expanded)) return missing("file", path);
  if (files.list(expanded)) fail("the path is a folder, not a file");
  return files.read(expanded) !== undefined;
}

function fileset(files: FileTree, folder: string, written: string): Value {
  const pattern = clean(`./${written}`);
  // The folders before the first wildcard need no search.
  const base = /^[^*?[{\\]*\//.exec(pattern)?.[0] ?? "";
  const glob = pattern
    .slice(base.length)
    .replaceAll("[!", "[^")
    .replace(/[()|]/g, "\\$&")
    // `**` crosses folders only as a whole segment.
    .replace(/(?<=[^/])\*\*|\*\*(?=[^/])/g, "*");
  const compile = picomatch();
  const options = { dot: true, noextglob: true, nonegate: true, strictBrackets: true, literalBrackets: false };
  const matches = orFail("the pattern is not valid", () => compile(glob, options));
  const depth = glob.includes("**") ? MAX_FOLDER_DEPTH : glob.split("/").length;

  const found: string[] = [];
  let visited = 0;
  let hidden = false;
  const visit = (prefix: string, level: number): void => {
    const dir = clean(posix.join(folder, base, prefix));
    hidden ||= files.hides?.(dir) ?? false;
    for (const { name, kind } of files.list(dir) ?? []) {
      checkLimit(++visited, MAX_FOLDER_ENTRIES, "files to search");
      if (kind === "directory" && level < depth) visit(`${prefix}${name}/`, level + 1);
      if (kind === "file" && matches(prefix + name)) found.push((base + prefix + name).normalize());
    }
  };
  visit("", 1);
  return hidden ? missing("file", folder) : set(found);
}

export const fileFunctions: Builtins = {
  abspath: withContext(({ scope }) =>
    fixed([string], (path) => resolve(scope.host.files.root, path).replaceAll(sep, "/")),
  ),
  basename: fixed([string], (path) => posix.basename(path) || (path === "" ? "." : "/")),
  dirname: fixed([string], (path) => clean(path.slice(0, path.lastIndexOf("/") + 1))),
  file: fileReader(fromUtf8),
  filebase64: fileReader((bytes) => Buffer.from(bytes).toString("base64")),
  fileexists: withContext(({ scope }) => fixed([string], (path) => fileexists(scope.host.files, path))),
  fileset: withContext(({ scope }) =>
    fixed([string, string], (folder, pattern) => fileset(scope.host.files, folder, pattern)),
  ),
  pathexpand: fixed([string], expandHome),
};
