import { relative, resolve } from "node:path";
import { type Assignment, optionalVariableFiles, readAssignments } from "../config/assignments.ts";
import { moduleFileNames } from "../config/blocks.ts";
import { decodeModule } from "../config/decode.ts";
import { checkReferences } from "../config/references.ts";
import { ModuleLoader, type ModuleNode } from "../config/tree.ts";
import { startParser } from "../hcl/parser.ts";
import type { Expression } from "../hcl/syntax.ts";
import { type Diagnostic, InputError } from "../model/diagnostic.ts";
import type { FileTree } from "../model/file-tree.ts";
import { isJsonObject, type Json } from "../model/json.ts";
import type { Engine } from "../model/layout.ts";
import type { StateLocation } from "../model/script.ts";
import { diskTree } from "../sources/disk.ts";
import type { Base } from "../sources/git-base.ts";
import type { Plan } from "../sources/plan.ts";
import { parseState, type State } from "../sources/state.ts";
import type { Unit } from "../sources/terragrunt.ts";
import { installedModules } from "../sources/working-directory.ts";
import { type Earlier, evaluateBase } from "./base/open.ts";
import { stateAt } from "./base/stand-in.ts";
import type { SuggestOptions } from "./options.ts";
import { ownState, stateFile, workspacesOf } from "./own-state.ts";
import { checkPlan, readPlan } from "./plan/read.ts";
import { openSite, type Site, withEngineOf } from "./site.ts";

/** A root module with its state and inputs, as read and not yet evaluated. */
export interface Project {
  /** Under Terragrunt, these are its copy. The user's folder is `location.dir`. */
  readonly files: FileTree;
  readonly engine: Engine;
  readonly loader: Pick<ModuleLoader, "loadTree">;
  readonly root: ModuleNode;
  /** Whether there is a configuration. Without one, `root` is empty and the plan stands in for it. */
  readonly configured: boolean;
  readonly state: State;
  readonly base: Base | undefined;
  /** `undefined` without a base, and for a root module that is new since. */
  readonly earlier: Earlier | undefined;
  /** Whether `state` is only what the configuration at the base declares. */
  readonly stateless: boolean;
  readonly location: StateLocation;
  readonly plan: Plan | undefined;
  readonly unit: Unit | undefined;
  readonly assignments: ReadonlyMap<string, Assignment>;
  readonly workspace: string;
  /** Whether nothing shows that the state is that workspace's. */
  readonly workspaceAssumed: boolean;
  /** None once the user has named one, and so chosen among them, or given a plan. */
  readonly unloadedVariableFiles: () => string[];
  readonly warnings: readonly Diagnostic[];
}

export async function openProject(options: SuggestOptions): Promise<Project> {
  if (options.state !== undefined && options.plan !== undefined)
    throw new InputError({ summary: "A plan brings its own state.", remedy: "Give --plan or --state, not both." });
  // It compiles in the background while the state is read. A failure shows when it is first used.
  startParser().catch(() => {});
  const statePath = typeof options.state === "string" ? resolve(options.state) : undefined;
  const named = options.workspace ?? /terraform\.tfstate\.d[/\\]([^/\\]+)[/\\][^/\\]+$/.exec(statePath ?? "")?.[1];
  const opened = await openSite({ ...options, workspace: named });
  const plan = options.plan === undefined ? undefined : await readPlan(options.plan, opened, options);

  let state = plan?.state ?? givenState(options);
  let site = withEngineOf(opened, state, options);
  let loaded = await load(site, plan);
  const { base } = site;
  if (!state && !base) {
    state = await ownState(site, loaded.root.module.backend, options);
    site = withEngineOf(site, state, options);
    if (site.engine !== loaded.engine) loaded = await load(site, plan);
  }

  checkReferences(loaded.root);

  const { files, unit, invocation } = site;
  const { dir, binary, workspace, environment } = invocation;
  const declared = loaded.root.module.variables;
  const variables = [
    ...(unit?.variables ?? []),
    ...(options.variables ?? []).map((option) => ("file" in option ? { file: resolve(option.file) } : option)),
  ];
  const assignments = await readAssignments(files, declared, unit?.environment ?? environment, variables);
  for (const [name, value] of plan?.variables ?? [])
    assignments.set(name, { value: literal(value), place: async () => ({ file: "--plan" }) });

  const now = { ...loaded, files, assignments, workspace: workspace ?? "default" };
  const earlier = base && (await evaluateBase(base, now, environment, variables));
  const foundHere =
    !plan && state && (options.state === undefined || relative(dir, statePath ?? "/") === "terraform.tfstate");
  const chosen = plan || unit || variables.some((option) => "file" in option);
  return {
    ...now,
    state: state ?? stateAt(earlier, now),
    base,
    earlier,
    stateless: !state,
    location: { dir, binary, workspace, file: undefined, lineage: state?.lineage },
    plan,
    unit,
    workspaceAssumed: workspace === undefined && !foundHere,
    unloadedVariableFiles: () => (chosen ? [] : optionalVariableFiles(files)),
    warnings: [...skippedFiles(site), ...(plan ? checkPlan(plan, loaded.configured) : [])],
  };
}

/** The workspaces of the root module's backend. */
export async function listWorkspaces(options: SuggestOptions): Promise<string[]> {
  const site = await openSite(options);
  return workspacesOf(site, (await load(site, undefined)).root.module.backend, options);
}

function givenState(options: SuggestOptions): State | undefined {
  const { state } = options;
  if (typeof state !== "string") return state && parseState(state, "standard input");
  return stateFile(diskTree("."), resolve(state), "Correct the path given to --state.", options);
}

async function load({ files, engine, invocation }: Site, plan: Plan | undefined) {
  const loader = new ModuleLoader(files, engine, installedModules(files, invocation.environment));
  const configured = !plan || !files.list(".") || moduleFileNames(files, ".", engine).length > 0;
  const root: ModuleNode = configured
    ? await loader.loadTree(new Map())
    : { path: [], dir: ".", own: true, module: await decodeModule([]), caller: undefined, children: new Map() };
  return { engine, loader, root, configured };
}

function literal(json: Json): Expression {
  if (Array.isArray(json)) return { kind: "tuple", items: json.map(literal) };
  if (!isJsonObject(json)) return { kind: "literal", value: json };
  const items = Object.entries(json).map(([key, value]) => ({ key: literal(key), value: literal(value) }));
  return { kind: "object", items };
}

function skippedFiles({ files, engine }: Site): Diagnostic[] {
  const names = engine === "terraform" ? moduleFileNames(files, ".", "tofu") : [];
  return names
    .filter((name) => /\.tofu(?:\.json)?$/.test(name))
    .map((name) => ({
      summary: "Terraform does not load this file, so it was skipped.",
      remedy: "If you run OpenTofu, pass --binary tofu.",
      place: { file: resolve(files.root, name) },
    }));
}
