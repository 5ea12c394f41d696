import { resolve } from "node:path";
import type { VariableOption } from "../config/index.ts";
import type { Engine, FileTree } from "../model/index.ts";
import {
  type Base,
  detectBinary,
  diskTree,
  type Invocation,
  isOnPath,
  openBase,
  resolveUnit,
  type State,
  selectedWorkspace,
} from "../sources/index.ts";
import { during, type ProjectOptions, type SuggestOptions } from "./options.ts";
import { stackPartAt } from "./terragrunt/stack.ts";
import { readUnit, StaticUnit } from "./terragrunt/unit.ts";
import { requireSource } from "./unit.ts";

/** Where a root module's files are, and what runs it. */
export interface WorkingDir {
  readonly files: FileTree;
  readonly engine: Engine;
  readonly unit: StaticUnit | undefined;
  readonly base: Base | undefined;
  readonly invocation: Invocation;
}

export async function openWorkingDir(options: ProjectOptions): Promise<WorkingDir> {
  const { environment = process.env } = options;
  const { dir = ".", variables = [] } = options;
  const base = typeof options.base === "string" ? openBase(dir, options.base, { environment }) : options.base;
  const own = base ? withNamedFiles(base.after(dir), variables) : diskTree(dir);
  const isOfStack = () => !own.list(".") && stackPartAt(own, own.root, environment) !== undefined;
  const binary = options.binary ?? (isOfStack() ? "terragrunt" : detectBinary(own, environment));
  const invocation = { binary, dir: own.root, workspace: options.workspace, environment, results: options.results };
  const unit = binary === "terragrunt" ? await openUnit(own, invocation, options) : undefined;
  const files = unit?.files ?? own;
  return {
    files,
    base,
    engine: unit?.engine ?? (binary === "tofu" ? "tofu" : "terraform"),
    unit,
    invocation: { ...invocation, workspace: options.workspace ?? selectedWorkspace(files, environment) },
  };
}

/** Terragrunt is asked only where it has to fetch the state anyway, or knows more than the files say. */
async function openUnit(files: FileTree, invocation: Invocation, options: ProjectOptions): Promise<StaticUnit> {
  const { dir, environment } = invocation;
  const unit = readUnit(files, dir, environment);
  unit.checkSyntax();
  if (options.base) return requireSource(unit, options.downloads);
  const canAsk = isOnPath("terragrunt", environment) && files.list(".") !== undefined;
  const suffices = () => unit.isComplete || (!unit.remote && !canAsk);
  if (options.state instanceof Uint8Array && suffices()) return unit;
  const resolved = await during(options, "Reading the unit with terragrunt", () => resolveUnit(invocation));
  return new StaticUnit(files, dir, environment, resolved);
}

/** A state can tell which engine is in use where the files could not. */
export function withEngineOf(workdir: WorkingDir, state: State | undefined, options: SuggestOptions): WorkingDir {
  const binary = options.binary ?? detectBinary(workdir.files, workdir.invocation.environment, state);
  if (workdir.unit || binary === "terragrunt") return workdir;
  return { ...workdir, engine: binary, invocation: { ...workdir.invocation, binary } };
}

/** A confined tree that still reads the variable files that the user named, wherever they lie. */
function withNamedFiles(files: FileTree, variables: readonly VariableOption[]): FileTree {
  const named = new Set(variables.flatMap((option) => ("file" in option ? resolve(option.file) : [])));
  const disk = diskTree(files.root);
  return { ...files, read: (path) => (named.has(resolve(files.root, path)) ? disk : files).read(path) };
}
