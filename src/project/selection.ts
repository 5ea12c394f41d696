import { basename, dirname, resolve } from "node:path";
import {
  type Answer,
  type Deployment,
  InputError,
  ignoringRefusal,
  type Located,
  only,
  workingDirOf,
} from "../model/index.ts";
import type { Repository } from "./deployments/repository.ts";
import type { ProjectOptions, SuggestOptions } from "./options.ts";
import { listWorkspaces, workspaceOfFile } from "./project.ts";
import {
  isGuessedDeployment,
  isListedDeployment,
  isPicked,
  locateStates,
  plainDeployment,
  type Whereabouts,
} from "./states.ts";

// From a request's folders and flags to the deployments that it is about, and the options that open each.

export type StateSource = NonNullable<SuggestOptions["state"]>;

/** The options of one root and state, widened to several of either. */
export interface Request extends Omit<SuggestOptions, "dir" | "state"> {
  /** Several root modules are several states, between which objects may have moved. */
  readonly dir?: string | readonly string[];
  /** Several states are the environments of one root, or one for each root. */
  readonly state?: StateSource | readonly StateSource[];
  /** Take each deployment in and below the folders. With a base, those that the change reaches. */
  readonly recursive?: boolean;
  /** Give `variables` to every workspace. Without it they are the selected one's, and the run is about that one. */
  readonly allWorkspaces?: boolean;
  /** Equivalences, beside those of `.tfmoved.json`. */
  readonly ignore?: readonly string[];
  /** They go before those of `.tfmoved.json`. One that names nothing is an error. */
  readonly answers?: readonly Answer[];
  /** Say yes to each question that has one candidate, both ways, with every known argument equal. */
  readonly acceptExact?: boolean;
  /** Patterns of old addresses. Each question that fits takes its first candidate, where that clearly leads. */
  readonly accept?: readonly string[];
  /** Make every move by `state mv`, and write no blocks. */
  readonly scriptOnly?: boolean;
  readonly acrossStates?: "script" | "import";
  /** How an object gets another type. By default it is imported, unless its provider is known to take a `moved` block. */
  readonly acrossTypes?: "import" | "moved";
}

export interface Choice extends Whereabouts {
  readonly options: ProjectOptions & { readonly dir: string };
  readonly label: Located;
}

/** The deployments of one folder. Blocks act in the `others` too, but the flags leave those out of the report. */
export interface Selection {
  readonly chosen: readonly Choice[];
  readonly others: readonly Choice[];
}

/** One root module or unit of a request, with its own state if one was given. */
export type FolderRequest = Omit<Request, "dir" | "state"> &
  Pick<ProjectOptions, "state" | "results" | "downloads" | "tolerant"> & { readonly dir: string };

export function refuseConflicts(request: Request, dirs: readonly string[], states: readonly StateSource[]): void {
  const refuse = (summary: string, remedy: string) => new InputError({ summary, remedy });
  const flags = { plan: request.plan, "all-workspaces": request.allWorkspaces, out: request.out };
  const [unfit] = Object.entries(flags).find(([, value]) => value) ?? [];
  if (request.recursive) {
    const single = states.length > 0 ? "state" : request.plan ? "plan" : request.out && "out";
    if (single) throw refuse(`--${single} is for one root module.`, "Leave it out, or --recursive.");
  } else if (dirs.length > 1 && unfit)
    throw refuse(`--${unfit} is for one root module.`, "Leave it out, or name one folder.");
  if (dirs.length > 1 && states.length > 0 && states.length !== dirs.length)
    throw refuse(
      `There are ${dirs.length} root modules and ${states.length} --state.`,
      "Give one for each, in order, or none.",
    );
  if (request.base && request.allWorkspaces && states.length === 0)
    throw refuse(
      "--all-workspaces reads states, and --base is used instead of them.",
      "Leave it out. With --base, each workspace that the code shows is checked.",
    );
}

/** State files that the flags name are all the deployments of their root. */
export function selectStates(
  repository: Repository,
  request: FolderRequest,
  states: readonly StateSource[],
): Selection {
  const names = namesOf(states);
  const chosen = states.map((state, index): Choice => {
    const environment = names[index];
    const name = repository.nameOf(request.dir, environment);
    const deployment = { ...plainDeployment(repository, request.dir), name, environment };
    return { deployment, state: "here", current: false, options: { ...request, state }, label: { environment } };
  });
  return { chosen, others: [] };
}

/** Short names for state files that also suit a file name: their own, their folders', or their positions. */
function namesOf(states: readonly StateSource[]): string[] {
  const paths = states.map((state) => (typeof state === "string" ? resolve(state) : "stdin"));
  const options = [
    paths.map((path) => basename(path).replace(/\..*/, "")),
    paths.map((path) => basename(dirname(path))),
  ];
  const distinct = options.find(
    (names) => new Set(names).size === paths.length && names.every((name) => /^[\w.-]+$/.test(name)),
  );
  return distinct ?? paths.map((_, index) => `state${index + 1}`);
}

/** With `alone`, only the deployment that Terraform would run in the folder is chosen. */
export async function selectIn(repository: Repository, request: FolderRequest, alone = false): Promise<Selection> {
  const { dir, state, plan, base, workspace, variables = [], allWorkspaces, recursive } = request;
  const isGiven = state !== undefined || plan !== undefined;
  if (base && !isGiven) return selectAtBase(repository, request, alone);

  const named = workspace ?? workspaceOfFile(state);
  const listing = () => listWorkspaces({ ...request, state: undefined });
  const all = await locateStates(repository, dir, {
    ...request,
    workspace: named,
    // A backend that will not list its workspaces may still give the selected one.
    listWorkspaces: isGiven ? undefined : allWorkspaces ? listing : () => listing().catch(ignoringRefusal),
  });
  const isListed = all.some(({ deployment }) => isListedDeployment(deployment));
  const current = all.find((each) => each.current);
  const other = (each: Whereabouts) =>
    choiceOf(each, { ...request, state: undefined, plan: undefined, variables: [] }, true);
  // Blocks act in every environment that the settings list, so none may be left out of their making. A script acts in one.
  const isNarrow = isListed
    ? workspace !== undefined && (request.scriptOnly || !current || current.unlisted)
    : workspace !== undefined || (variables.length > 0 && !allWorkspaces && !recursive);
  if (!(isGiven || alone || isNarrow) && (all.length > 1 || !current || isListed)) {
    const isChosen = ({ unlisted }: Whereabouts) => !(isListed && unlisted) || allWorkspaces;
    return {
      chosen: all.filter(isChosen).map((each) => choiceOf(each, request, all.length > 1 || isListed)),
      others: all.filter((each) => !isChosen(each)).map(other),
    };
  }

  const own = current ?? { deployment: plainDeployment(repository, dir, named), state: "here", current: true };
  // Variable files alone do not show that there is another state, where the user says which there is.
  const others = all.filter(
    (each) => each !== own && !(isGiven && each.state !== "here" && isGuessedDeployment(each.deployment)),
  );
  const inputs =
    plan || own.deployment.terragrunt || isPicked(own.deployment, variables) ? [] : own.deployment.varFiles;
  const options = { ...request, variables: [...inputs.map((file) => ({ file, mayBeAbsent: true })), ...variables] };
  return { chosen: [{ ...own, options, label: {} }], others: others.map(other) };
}

/** No state is looked for. The flags pick among the deployments, or else hold for all. */
function selectAtBase(repository: Repository, request: FolderRequest, alone: boolean): Selection {
  const { dir, workspace, variables = [] } = request;
  const found = repository.deploymentsOf(dir);
  // The settings are code under review, so no file that they name is read outside that code.
  for (const { environment, varFiles } of found.filter(isListedDeployment)) {
    const hidden = varFiles.find((file) => repository.files.hides?.(file));
    if (hidden)
      throw new InputError({
        summary: `The environment "${environment}" names ${hidden}, which is outside the code that --base compares.`,
        remedy: "Take it out of .tfmoved.json, and give it with --var-file.",
      });
  }
  const isListed = found.some(isListedDeployment);
  const picked = found.filter((each) => isPicked(each, variables));
  const named = (picked.length > 0 && !isListed ? picked : found).filter(
    (each) => (workspace ?? each.workspace) === each.workspace,
  );
  const all = isListed && named.length > 0 && !request.scriptOnly ? found : named;
  const plain = { ...plainDeployment(repository, dir, workspace), terragrunt: only(found)?.terragrunt };
  const chosen = all.length === 0 || (alone && all.length > 1) ? [plain] : all;

  const choice = (deployment: Deployment, given: FolderRequest, labelled: boolean) =>
    choiceOf({ deployment, state: "elsewhere", current: false }, given, labelled);
  return {
    chosen: chosen.map((each) => choice(each, request, chosen.length > 1 || isListedDeployment(each))),
    others: found.flatMap((each) => (chosen.includes(each) ? [] : choice(each, { ...request, variables: [] }, true))),
  };
}

/** `labelled`: it is one of several of its folder. */
export function choiceOf(whereabouts: Whereabouts, request: FolderRequest, labelled: boolean): Choice {
  const { deployment, file } = whereabouts;
  const { terragrunt, varFiles, workspace, environment = workspace } = deployment;
  const given = request.variables ?? [];
  // A unit has its inputs from Terragrunt.
  const own =
    terragrunt && !isListedDeployment(deployment)
      ? []
      : varFiles.filter((path) => !isPicked({ ...deployment, varFiles: [path] }, given));
  const isNamed =
    (!terragrunt || isListedDeployment(deployment)) && !deployment.state && (labelled || workspace !== "default");
  const options = {
    ...request,
    dir: workingDirOf(deployment),
    state: file,
    workspace: isNamed ? workspace : request.workspace,
    variables: [...own.map((file) => ({ file, mayBeAbsent: true })), ...given],
    // A workspace that the backend lists may never have been applied.
    allowMissingState: request.allowMissingState || (labelled && !isListedDeployment(deployment)),
  };
  return { ...whereabouts, options, label: labelled && (!terragrunt || deployment.environment) ? { environment } : {} };
}
