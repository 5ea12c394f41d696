import { relative, resolve } from "node:path";
import {
  decodeModule,
  describeStale,
  type ModuleNode,
  moduleFileNames,
  optionalVariableFiles,
  readAssignments,
  type StaleReference,
  staleReferences,
} from "../config/index.ts";
import type { Evaluation } from "../evaluate/index.ts";
import { constantExpression } from "../hcl/index.ts";
import { type Diagnostic, type FileTree, InputError, type StateLocation } from "../model/index.ts";
import {
  type Base,
  diskTree,
  type Environment,
  installedModules,
  type Plan,
  parseState,
  type State,
} from "../sources/index.ts";
import { type BaseConfig, evaluateBase } from "./base/open.ts";
import { comparableTo, stateAt, withBaseArguments } from "./base/stand-in.ts";
import { type Fetched, fetchChangedModules, loadFetched } from "./downloads.ts";
import { type Configuration, Evaluator } from "./evaluator.ts";
import { during, type ProjectOptions, type SuggestOptions } from "./options.ts";
import { ownState, stateFile, workspacesOf } from "./own-state.ts";
import { withPlan } from "./plan/complete.ts";
import { checkPlan, readPlan } from "./plan/read.ts";
import { stateLocation } from "./state-location.ts";
import type { StaticUnit } from "./terragrunt/unit.ts";
import { withOwnership } from "./unit.ts";
import { openWorkingDir, type WorkingDir, withEngineOf } from "./working-dir.ts";

/** A root module with its state and inputs, as read and not yet evaluated. Under Terragrunt, `files` are its copy. */
export interface Project extends Configuration {
  /** Whether there is a configuration. Without one, `root` is empty and the plan stands in for it. */
  readonly configured: boolean;
  readonly state: State;
  readonly base: Base | undefined;
  /** `undefined` without a base, and for a root module that is new since. */
  readonly baseConfig: BaseConfig | undefined;
  /** Why the base could not be read, where that is tolerated. */
  readonly baseFault: Diagnostic | undefined;
  /** To what is not declared. An `unresolved` one may be declared in a file that is not at hand. */
  readonly references: Readonly<Record<"stale" | "unresolved", readonly StaleReference[]>>;
  /** Whether `state` is only what the configuration at the base declares. */
  readonly stateless: boolean;
  readonly location: StateLocation;
  readonly plan: Plan | undefined;
  readonly environment: Environment;
  readonly unit: StaticUnit | undefined;
  /** Whether nothing shows that the state is that workspace's. */
  readonly workspaceAssumed: boolean;
  /** None once the user has named one, and so chosen among them, or given a plan. */
  readonly unloadedVariableFiles: () => string[];
  readonly warnings: readonly Diagnostic[];
}

export async function openProject(options: ProjectOptions): Promise<Project> {
  if (options.state !== undefined && options.plan !== undefined)
    throw new InputError({ summary: "A plan already contains a state.", remedy: "Give --plan or --state, not both." });
  const statePath = typeof options.state === "string" ? resolve(options.state) : undefined;
  const named = options.workspace ?? workspaceOfFile(statePath);
  const opened = await openWorkingDir({ ...options, workspace: named });
  const plan = options.plan === undefined ? undefined : await readPlan(options.plan, opened, options);

  let state = plan?.state ?? givenState(options);
  let workdir = withEngineOf(opened, state, options);
  let loaded = await load(workdir, plan);
  const { base } = workdir;
  if (!state && !base) {
    state = await ownState(workdir, loaded.root.module.backend, options);
    workdir = withEngineOf(workdir, state, options);
    if (workdir.engine !== loaded.engine) loaded = await load(workdir, plan);
  }

  const { files, unit, invocation } = workdir;
  const { dir, workspace, environment } = invocation;
  const declared = loaded.root.module.variables;
  const variables = (options.variables ?? []).map((option) =>
    "file" in option ? { ...option, file: resolve(option.file) } : option,
  );
  const assignments =
    unit?.assignments(declared, variables) ?? readAssignments(files, declared, environment, variables);
  for (const [name, value] of plan?.variables ?? [])
    assignments.set(name, { value: constantExpression(value), place: { file: "--plan" } });

  const own = { ...loaded, unit, assignments, workspace: workspace ?? "default" };
  const { downloads } = options;
  const openBaseConfig = (fetched?: Fetched) =>
    base && evaluateBase(base, own, environment, options.baseVariables ?? variables, downloads, fetched);
  let baseFault: Diagnostic | undefined;
  const unfetched = await openBaseConfig()?.catch((error: unknown) => {
    if (!options.tolerant || !(error instanceof InputError)) throw error;
    baseFault = error.diagnostic;
    return undefined;
  });
  const references = sortedReferences(loaded.root, unfetched, unit);
  const misleading = references.stale.find(({ misleads }) => misleads);
  if (misleading && !options.tolerant) throw new InputError(describeStale(misleading));
  const fetched =
    downloads && loaded.configured
      ? await during(options, "Downloading modules", () =>
          fetchChangedModules(downloads, unfetched?.evaluator, Evaluator.create(own)),
        )
      : undefined;
  const baseConfig = fetched?.before.size ? await openBaseConfig(fetched.before) : unfetched;
  const now = fetched?.after.size ? { ...own, ...(await load(workdir, plan, fetched.after)) } : own;
  const foundHere =
    !plan && state && (options.state === undefined || relative(dir, statePath ?? "/") === "terraform.tfstate");
  const chosen = plan || unit || variables.some((option) => "file" in option);
  return {
    ...now,
    state: state ? withBaseArguments(state, baseConfig) : stateAt(baseConfig, now),
    base,
    baseConfig,
    baseFault,
    references,
    stateless: !state,
    dataSources: plan?.dataSources ?? state?.dataSources,
    complete(evaluation) {
      const owned = withOwnership(evaluation, unit);
      if (!state && baseConfig) return comparableTo(baseConfig, now, owned);
      return plan ? withPlan(owned, plan, loaded.configured) : owned;
    },
    location: stateLocation(workdir, {
      root: loaded.root,
      state,
      isOwn: !plan && !base && options.state === undefined,
      variables: options.variables ?? [],
      assignments,
    }),
    plan,
    environment,
    workspaceAssumed: workspace === undefined && !foundHere,
    unloadedVariableFiles: () => (chosen ? [] : optionalVariableFiles(files)),
    warnings: [
      ...skippedFiles(workdir),
      ...(fetched?.warnings ?? []),
      ...(plan ? checkPlan(plan, loaded.configured) : []),
    ],
  };
}

/** The same comparison with a base, as if these variables had no default on either side. */
export function withoutDefaults(project: Project, base: BaseConfig, withheld: readonly string[]): Project {
  const baseConfig = base.withholding(withheld);
  const now = { ...project, withheld };
  const complete = (evaluation: Evaluation) => comparableTo(baseConfig, now, withOwnership(evaluation, now.unit));
  return { ...now, baseConfig, state: stateAt(baseConfig, now), complete };
}

/** The workspaces of the root module's backend. */
export async function listWorkspaces(options: ProjectOptions): Promise<string[]> {
  const workdir = await openWorkingDir(options);
  return workspacesOf(workdir, (await load(workdir, undefined)).root.module.backend, options);
}

/** What the base did not declare either is not of this change, and likely comes from a file that is generated. */
function sortedReferences(
  root: ModuleNode,
  baseConfig: BaseConfig | undefined,
  unit: StaticUnit | undefined,
): Project["references"] {
  const all = staleReferences(root);
  const idOf = ({ node, name }: StaleReference) => `${node.dir} ${name}`;
  const old = new Set(all.length > 0 && baseConfig ? staleReferences(baseConfig.evaluator.root).map(idOf) : []);
  // A root that lacks some of its variables may lack any.
  const lacksVariables = [...old].some((id) => id.startsWith(". var."));
  const isUnresolved = (reference: StaleReference) =>
    old.has(idOf(reference)) ||
    (!reference.node.caller &&
      reference.name.startsWith("var.") &&
      (lacksVariables || Boolean(unit?.unknownFiles.length)));
  return { stale: all.filter((each) => !isUnresolved(each)), unresolved: all.filter(isUnresolved) };
}

function givenState(options: SuggestOptions): State | undefined {
  const { state } = options;
  if (typeof state !== "string") return state && parseState(state, "standard input");
  return stateFile(diskTree("."), resolve(state), "Correct the path given to --state.", options);
}

async function load({ files, engine, invocation }: WorkingDir, plan: Plan | undefined, fetched?: Fetched) {
  const configured = !plan || !files.list(".") || moduleFileNames(files, ".", engine).length > 0;
  if (configured)
    return { ...loadFetched(files, engine, installedModules(files, invocation.environment), fetched), configured };
  const root: ModuleNode = {
    path: [],
    dir: ".",
    own: true,
    module: decodeModule([]),
    caller: undefined,
    children: new Map(),
  };
  return { files, engine, root, loader: { loadTree: () => root }, configured };
}

function skippedFiles({ files, engine }: WorkingDir): Diagnostic[] {
  const names = engine === "terraform" ? moduleFileNames(files, ".", "tofu") : [];
  return names
    .filter((name) => /\.tofu(?:\.json)?$/.test(name))
    .map((name) => ({
      summary: "Terraform does not load this file, so it was skipped.",
      remedy: "If you run OpenTofu, pass --binary tofu.",
      place: { file: resolve(files.root, name) },
    }));
}

/** Under Terragrunt the settings are in the user's folder, not in its copy. */
export function settingsTree({ unit, files }: Project): FileTree {
  return unit?.ownFiles ?? files;
}

/** The workspace of a local state, where its path shows it. */
export function workspaceOfFile(state: SuggestOptions["state"]): string | undefined {
  return typeof state === "string"
    ? /terraform\.tfstate\.d[/\\]([^/\\]+)[/\\][^/\\]+$/.exec(resolve(state))?.[1]
    : undefined;
}

/** A state of no bytes has no objects. */
export const NO_STATE = new Uint8Array();
