import { relative, resolve } from "node:path";
import { type Assignment, optionalVariableFiles, readAssignments } from "../config/assignments.ts";
import { moduleFileNames } from "../config/blocks.ts";
import { ModuleLoader, type ModuleNode } from "../config/tree.ts";
import { startParser } from "../hcl/parser.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import type { FileTree } from "../model/file-tree.ts";
import type { Engine } from "../model/layout.ts";
import type { StateLocation } from "../model/script.ts";
import { detectBinary } from "../sources/binary.ts";
import { diskTree } from "../sources/disk.ts";
import { parseState, type State } from "../sources/state.ts";
import { installedModules, selectedWorkspace } from "../sources/working-directory.ts";
import type { SuggestOptions } from "./options.ts";
import { ownState, stateFile, workspacesOf } from "./own-state.ts";

/** A root module with its state and inputs, as read and not yet evaluated. */
export interface Project {
  readonly files: FileTree;
  readonly engine: Engine;
  readonly loader: ModuleLoader;
  readonly root: ModuleNode;
  readonly state: State;
  readonly location: StateLocation;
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
  const statePath = typeof options.state === "string" ? resolve(options.state) : undefined;
  const named = options.workspace ?? /terraform\.tfstate\.d[/\\]([^/\\]+)[/\\][^/\\]+$/.exec(statePath ?? "")?.[1];
  const selected = named ?? selectedWorkspace(files, environment);
  const given = statePath
    ? stateFile(files, statePath, "Correct the path given to --state.", options)
    : options.state instanceof Uint8Array
      ? parseState(options.state, "standard input")
      : undefined;

  let site = await load(options, selected, given);
  const state = given ?? (await ownState(site, options));
  if (!options.binary && detectBinary(files, environment, state) !== site.invocation.binary)
    site = await load(options, selected, state);

  const variables = (options.variables ?? []).map((option) =>
    "file" in option ? { file: resolve(option.file) } : option,
  );
  const foundHere = options.state === undefined || relative(files.root, statePath ?? "/") === "terraform.tfstate";
  const { engine, loader, root, invocation } = site;
  return {
    files,
    engine,
    loader,
    root,
    state,
    location: {
      dir: files.root,
      binary: invocation.binary,
      workspace: selected,
      file: undefined,
      lineage: state.lineage,
    },
    assignments: await readAssignments(files, root.module.variables, environment, variables),
    workspace: selected ?? "default",
    workspaceAssumed: selected === undefined && !foundHere,
    unloadedVariableFiles: () => (variables.some((option) => "file" in option) ? [] : optionalVariableFiles(files)),
    warnings: skippedFiles(files, engine),
  };
}

/** The workspaces of the root module's backend. */
export async function listWorkspaces(options: SuggestOptions): Promise<string[]> {
  return workspacesOf(await load(options, undefined, undefined), options);
}

async function load(options: SuggestOptions, workspace: string | undefined, state: State | undefined) {
  const { environment = process.env } = options;
  const files = diskTree(options.dir ?? ".");
  const binary = options.binary ?? detectBinary(files, environment, state);
  const engine: Engine = binary === "tofu" ? "tofu" : "terraform";
  const loader = new ModuleLoader(files, engine, installedModules(files, environment));
  const root = await loader.loadTree(new Map());
  const invocation = { binary, dir: files.root, workspace, environment };
  return { files, engine, loader, root, backend: root.module.backend, invocation };
}

function tofuFiles(files: FileTree): string[] {
  return moduleFileNames(files, ".", "tofu").filter((name) => /\.tofu(?:\.json)?$/.test(name));
}

function skippedFiles(files: FileTree, engine: Engine): Diagnostic[] {
  return (engine === "terraform" ? tofuFiles(files) : []).map((name) => ({
    summary: "Terraform does not load this file, so it was skipped.",
    remedy: "If you run OpenTofu, pass --binary tofu.",
    place: { file: resolve(files.root, name) },
  }));
}
