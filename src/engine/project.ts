import { relative, resolve } from "node:path";
import { type Assignment, optionalVariableFiles, readAssignments } from "../config/assignments.ts";
import { moduleFileNames } from "../config/blocks.ts";
import { ModuleLoader, type ModuleNode } from "../config/tree.ts";
import { startParser } from "../hcl/parser.ts";
import { type Diagnostic, InputError } from "../model/diagnostic.ts";
import type { FileTree } from "../model/file-tree.ts";
import type { Engine } from "../model/layout.ts";
import { diskTree } from "../sources/disk.ts";
import { parseState, type State } from "../sources/state.ts";
import { installedModules, localStatePath, selectedWorkspace } from "../sources/working-directory.ts";
import type { SuggestOptions } from "./options.ts";

/** A root module with its state and inputs, as read and not yet evaluated. */
export interface Project {
  readonly files: FileTree;
  readonly engine: Engine;
  readonly loader: ModuleLoader;
  readonly root: ModuleNode;
  readonly state: State;
  readonly assignments: ReadonlyMap<string, Assignment>;
  readonly workspace: string;
  /** Whether nothing shows that the state is that workspace's. */
  readonly workspaceAssumed: boolean;
  /** None once the user has named one, and so chosen among them. */
  readonly unloadedVariableFiles: () => string[];
  readonly warnings: readonly Diagnostic[];
}

export async function openProject(options: SuggestOptions): Promise<Project> {
  // It compiles in the background while the state is read. A failure shows when it is first used.
  startParser().catch(() => {});
  const { environment = process.env } = options;
  const files = diskTree(options.dir ?? ".");
  const installed = installedModules(files, environment);
  const load = async (engine: Engine) => {
    const loader = new ModuleLoader(files, engine, installed);
    return { engine, loader, root: await loader.loadTree(new Map()) };
  };
  const engineFor = (state?: State) => options.engine ?? detectEngine(files, state);

  const statePath = typeof options.state === "string" ? resolve(options.state) : undefined;
  const named = options.workspace ?? /terraform\.tfstate\.d[/\\]([^/\\]+)[/\\][^/\\]+$/.exec(statePath ?? "")?.[1];
  const selected = named ?? selectedWorkspace(files, environment);
  const workspace = selected ?? "default";
  const given = statePath ? readState(files, statePath, "Correct the path given to --state.") : options.state;
  let state =
    given instanceof Uint8Array ? parseState(given, "standard input") : typeof given === "object" ? given : undefined;

  let loaded = await load(engineFor(state));
  if (!state) {
    const path = resolve(files.root, localStatePath(files, environment, loaded.root.module.backend, workspace));
    state = readState(
      files,
      path,
      `Name the state with --state FILE${selected ? `, or check the workspace "${workspace}"` : ""}.`,
    );
    if (engineFor(state) !== loaded.engine) loaded = await load(engineFor(state));
  }

  const variables = (options.variables ?? []).map((option) =>
    "file" in option ? { file: resolve(option.file) } : option,
  );
  const foundHere = options.state === undefined || relative(files.root, statePath ?? "/") === "terraform.tfstate";
  return {
    ...loaded,
    files,
    state,
    assignments: await readAssignments(files, loaded.root.module.variables, environment, variables),
    workspace,
    workspaceAssumed: selected === undefined && !foundHere,
    unloadedVariableFiles: () => (variables.some((option) => "file" in option) ? [] : optionalVariableFiles(files)),
    warnings: skippedFiles(files, loaded.engine),
  };
}

function readState(files: FileTree, path: string, remedy: string): State {
  const bytes = files.read(path);
  if (!bytes) throw new InputError({ summary: "There is no such state file.", remedy, place: { file: path } });
  return parseState(bytes, path);
}

function tofuFiles(files: FileTree): string[] {
  return moduleFileNames(files, ".", "tofu").filter((name) => /\.tofu(?:\.json)?$/.test(name));
}

function detectEngine(files: FileTree, state: State | undefined): Engine {
  const hasTofuFiles = tofuFiles(files).length > 0;
  if (hasTofuFiles && moduleFileNames(files, ".", "terraform").length === 0) return "tofu";
  return state?.engine ?? (hasTofuFiles ? "tofu" : "terraform");
}

function skippedFiles(files: FileTree, engine: Engine): Diagnostic[] {
  return (engine === "terraform" ? tofuFiles(files) : []).map((name) => ({
    summary: "Terraform does not load this file, so it was skipped.",
    remedy: "If you run OpenTofu, pass --binary tofu.",
    place: { file: resolve(files.root, name) },
  }));
}
