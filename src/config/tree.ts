import { posix, resolve } from "node:path";
import {
  type Engine,
  entryOf,
  type FileTree,
  InputError,
  type InstalledModule,
  MAX_CALL_DEPTH,
  MAX_CALLS,
  type ModuleSource,
  moreThan,
  SharedResults,
} from "../model/index.ts";
import { decodeModule } from "./decode.ts";
import { moduleFileNames, parseModuleFile, readSourceFile } from "./files.ts";
import { findInstalled } from "./installed.ts";
import type { Module, ModuleCall } from "./module.ts";
import { BlockError } from "./origin.ts";

/** A module as one path of calls reaches it. */
export interface ModuleNode {
  readonly path: readonly string[];
  /** Relative to the root module. */
  readonly dir: string;
  /** The user's own code, rather than a download. */
  readonly own: boolean;
  readonly module: Module;
  readonly caller: { readonly node: ModuleNode; readonly call: ModuleCall } | undefined;
  /** By the call's name. A module that is not installed has no entry. */
  readonly children: ReadonlyMap<string, ModuleNode>;
}

const modules = new SharedResults<Module>();

/** The module in one folder, without those that it calls. The same files give the same object. */
export function readModule(files: FileTree, dir: string, engine: Engine): Module {
  const trees = moduleFileNames(files, dir, engine).map((name) => parseModuleFile(readSourceFile(files, dir, name)));
  return modules.get(
    resolve(files.root, dir),
    (module) => module.files.length === trees.length && module.files.every((tree, index) => tree === trees[index]),
    () => decodeModule(trees),
  );
}

/** A module with all that it calls. */
export interface LoadedConfig {
  readonly files: FileTree;
  readonly engine: Engine;
  readonly root: ModuleNode;
  /** Loads the tree again, once an evaluation has told the sources that are expressions. */
  readonly loader: Pick<ModuleLoader, "loadTree">;
}

/** The one way from a folder to a module tree. `installed` are the downloads that its calls may use. */
export function loadConfig(files: FileTree, engine: Engine, installed: readonly InstalledModule[] = []): LoadedConfig {
  const loader = new ModuleLoader(files, engine, installed);
  return { files, engine, loader, root: loader.loadTree(new Map()) };
}

/** The same, where a folder that holds no module is no error. */
export function loadConfigIfAny(
  ...[files, engine, installed]: Parameters<typeof loadConfig>
): LoadedConfig | undefined {
  return moduleFileNames(files, ".", engine).length > 0 ? loadConfig(files, engine, installed) : undefined;
}

/** Reads each folder once, however often it is called. */
class ModuleLoader {
  readonly #modules = new Map<string, Module>();
  #callCount = 0;
  readonly #files: FileTree;
  readonly #engine: Engine;
  readonly #installed: readonly InstalledModule[];

  constructor(files: FileTree, engine: Engine, installed: readonly InstalledModule[]) {
    this.#files = files;
    this.#engine = engine;
    this.#installed = installed;
  }

  /** `sources` has, by dotted path, those that are expressions: only an evaluation of the caller can tell them. */
  loadTree(sources: ReadonlyMap<string, ModuleSource>): ModuleNode {
    if (!this.#holdsModule(".")) {
      throw new InputError({
        summary: this.#files.list(".") ? "This folder has no Terraform configuration." : "There is no such folder.",
        remedy:
          "Name the folder of the root module, or add --recursive to `suggest` or `check` to cover those in subfolders.",
        place: { file: this.#files.root },
      });
    }
    this.#callCount = 0;
    return this.#loadNode(".", true, undefined, sources);
  }

  #holdsModule(dir: string): boolean {
    return this.#modules.has(dir) || moduleFileNames(this.#files, dir, this.#engine).length > 0;
  }

  #loadNode(
    dir: string,
    own: boolean,
    caller: ModuleNode["caller"],
    sources: ReadonlyMap<string, ModuleSource>,
  ): ModuleNode {
    const module = entryOf(this.#modules, dir, () => readModule(this.#files, dir, this.#engine));
    const children = new Map<string, ModuleNode>();
    const path = caller ? [...caller.node.path, caller.call.name] : [];
    const node = { path, dir, own, module, caller, children };
    for (const call of node.module.calls.values()) {
      const key = [...path, call.name].join(".");
      const { source, version } = sources.get(key) ?? writtenSource(call);
      if (source === undefined) continue;
      const local = isLocalSource(source);
      const found = local
        ? this.#localDir(node, call, source)
        : findInstalled(this.#installed, key, source, version)?.dir;
      if (found === undefined || !(local || this.#holdsModule(found))) continue;
      if (++this.#callCount > MAX_CALLS) {
        const summary = `With this block the configuration has ${moreThan(MAX_CALLS, "module calls")}.`;
        throw new BlockError(call.origin, summary, "Check for modules that each call the next several times.");
      }
      children.set(call.name, this.#loadNode(found, own && local && !isDownloaded(found), { node, call }, sources));
    }
    return node;
  }

  #localDir(node: ModuleNode, call: ModuleCall, source: string): string | undefined {
    const dir = posix.join(node.dir, source.replaceAll("\\", "/")).replace(/\/$/, "");
    if (!this.#modules.has(dir) && (this.#files.hides?.(dir) || (isDownloaded(dir) && !this.#files.list(dir))))
      return undefined;
    const refuse = (summary: string, remedy: string) =>
      new BlockError({ ...call.origin, argument: "source" }, `module.${call.name} ${summary}`, remedy);
    if (!this.#modules.has(dir) && !this.#files.list(dir))
      throw refuse(
        `has ${call.source.kind === "literal" ? `the source "${source}"` : "a computed source"}, and there is no such folder.`,
        "Correct the path, which is relative to this file.",
      );
    for (let outer: ModuleNode | undefined = node; outer; outer = outer.caller?.node) {
      // A path that leaves the root module and comes back is spelled otherwise, and ends at the limit.
      if (outer.dir === dir || node.path.length >= MAX_CALL_DEPTH)
        throw refuse(`calls itself, or is nested more than ${MAX_CALL_DEPTH} calls deep.`, "Correct its source.");
    }
    return dir;
  }
}

/** A call may download a repository of modules for others to name by their paths. They are there only after `init`. */
function isDownloaded(dir: string): boolean {
  return /(?:^|\/)\.terraform\/modules\//.test(dir);
}

/** As much of a call's source and version as needs no evaluation. */
export function writtenSource({ source, version }: ModuleCall): Partial<ModuleSource> {
  return { source: source.kind === "literal" ? String(source.value) : undefined, version };
}

export function isLocalSource(source: string): boolean {
  return /^\.\.?(?:[/\\]|$)/.test(source);
}

export function allNodes(node: ModuleNode): ModuleNode[] {
  return [node, ...[...node.children.values()].flatMap(allNodes)];
}

/** The strings of the files in which a tree has its expressions. */
export function sourcesOf(root: ModuleNode): string[] {
  const declarations = [...new Set(allNodes(root).map(({ module }) => module))].flatMap(
    ({ resources, calls, locals, outputs }) =>
      [resources, calls, locals, outputs].flatMap((kind) => [...kind.values()]),
  );
  return Array.from(new Set(declarations.map(({ origin }) => origin.file)), ({ text }) => text);
}
