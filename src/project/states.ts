import { isAbsolute, relative, resolve } from "node:path";
import { type Backend, type Deployment, type FileTree, groupBy, isLocalBackend, only } from "../model/index.ts";
import {
  type Base,
  backendAsInitialized,
  detectBinary,
  diskTree,
  type Environment,
  initializedBackend,
  isFile,
  localStatePath,
  localWorkspaces,
  realPath,
  selectedWorkspace,
  topOf,
} from "../sources/index.ts";
import { Repository } from "./deployments/repository.ts";
import type { SuggestOptions } from "./options.ts";

// Discovery tells which deployments a root module has. This tells where their states are, from what is on this machine.

export interface Whereabouts {
  readonly deployment: Deployment;
  /** `none`: its backend is at hand and has no such state. `elsewhere`: its backend is not at hand. */
  readonly state: "here" | "none" | "elsewhere";
  /** The state file, where Terraform would not find it in the folder as that is initialized. */
  readonly file?: string;
  /** Whether it is the one that Terraform would run in the folder, with these flags. */
  readonly current: boolean;
  /** Whether only the backend's list of workspaces shows it. */
  readonly unlisted?: true;
  /** What would initialize the folder for it. */
  readonly init?: readonly string[];
}

export interface Surroundings extends Pick<SuggestOptions, "workspace" | "variables" | "binary" | "environment"> {
  /** Lists the workspaces of an initialized backend. Without it, only the selected one is at hand. */
  readonly listWorkspaces?: () => Promise<readonly string[] | undefined>;
}

/** A deployment that nothing in the repository shows, such as a folder with flags or a workspace of its backend. */
export function plainDeployment(repository: Repository, root: string, workspace = "default"): Deployment {
  const name = repository.nameOf(root, workspace === "default" ? undefined : workspace);
  return { name, environment: workspace, root, workspace, varFiles: [], backendConfig: [], signal: "folder" };
}

/** Whether one of the variable files that the flags name is this deployment's. */
export function isPicked({ varFiles }: Deployment, variables: SuggestOptions["variables"] = []): boolean {
  return variables.some((option) => "file" in option && varFiles.map(realPath).includes(realPath(option.file)));
}

export async function locateStates(repository: Repository, dir: string, given: Surroundings): Promise<Whereabouts[]> {
  const { environment = process.env } = given;
  const found = repository.deploymentsOf(dir);
  // Terragrunt initializes a unit by itself.
  const fixed = found.flatMap((deployment): Whereabouts[] =>
    deployment.terragrunt || deployment.state
      ? [{ deployment, state: "here", file: deployment.state, current: deployment.terragrunt === dir }]
      : [],
  );
  const plain = found.filter(({ terragrunt, state }) => !terragrunt && !state);
  if (found.length > 0 && found.every(({ terragrunt }) => terragrunt)) return fixed;

  const files = diskTree(dir);
  const initialized = initializedBackend(files, environment);
  const selected = given.workspace ?? selectedWorkspace(files, environment) ?? "default";
  const backends = [...groupBy(plain, (each) => JSON.stringify(repository.backendOf(each) ?? null)).values()];
  const inUse = backends.length === 1 ? backends[0] : backendInUse(repository, backends, initialized);
  const isListed = found.some(isListedDeployment);
  if (!inUse) backends.push([]);

  const located: Whereabouts[] = [...fixed];
  for (const deployments of backends) {
    const isInUse = deployments === inUse || deployments.length === 0;
    const [sample = plainDeployment(repository, dir)] = deployments;
    const configured = repository.backendOf(sample);
    const backend = isInUse ? backendAsInitialized(files, environment, configured) : configured;
    const isLocal = isLocalBackend(backend);
    const init = isInUse && (isLocal || initialized) ? undefined : initCommand(sample, files, given, initialized);
    const stateFile = (workspace: string) => resolve(dir, localStatePath(backend, workspace));
    const stored = isLocal
      ? localWorkspaces(files, backend).filter((workspace) => isFile(stateFile(workspace)))
      : isInUse && initialized
        ? await given.listWorkspaces?.()
        : undefined;
    const workspaces = new Set([...(stored ?? []), ...(isInUse && !isListed ? [selected] : [])]);
    // A local backend with no state in it may just as well have its states on another machine.
    const isComplete = stored !== undefined && (!isLocal || stored.length > 0);

    const left = new Set(deployments);
    for (const workspace of workspaces) {
      const current = isInUse && workspace === selected;
      const owners = ownersOf(workspace, deployments, workspaces);
      const owner = ownerAmong(owners, workspace, current ? given.variables : []);
      // Where one set of variable files may be the state's, it is no second deployment.
      for (const each of owner ? [owner] : owners.length === 1 ? owners : []) left.delete(each);
      const deployment = {
        ...(owner ?? { ...plainDeployment(repository, dir, workspace), backendConfig: sample.backendConfig }),
        workspace,
      };
      const file = isLocal && !isInUse ? stateFile(workspace) : undefined;
      located.push({ deployment, state: "here", file, current, init, ...(!owner && { unlisted: true }) });
    }
    for (const deployment of left) {
      const isNew = isComplete && !stored.includes(deployment.workspace);
      const mustBeHere = isListedDeployment(deployment) && isInUse && !init;
      const current = isInUse && isListed && deployment.workspace === selected;
      located.push({ deployment, state: mustBeHere ? "here" : isNew ? "none" : "elsewhere", current, init });
    }
  }
  return located;
}

/** A workspace goes by its name, or else by that of a variable file. */
function ownersOf(workspace: string, deployments: readonly Deployment[], all: ReadonlySet<string>): Deployment[] {
  const workspaceOf = (deployment: Deployment) => {
    const { workspace: own, environment = own } = deployment;
    return own === "default" && !isListedDeployment(deployment) && all.has(environment) ? environment : own;
  };
  return deployments.filter((deployment) => workspaceOf(deployment) === workspace);
}

/** A state's variable files are known if the flags name them, or if its workspace or backend settings are named like them. */
function ownerAmong(owners: readonly Deployment[], workspace: string, variables: SuggestOptions["variables"]) {
  const isTied = (deployment: Deployment) =>
    workspace !== "default" || deployment.varFiles.length === 0 || !isGuessedDeployment(deployment);
  const sole = only(owners);
  return sole && isTied(sole) ? sole : only(owners.filter((deployment) => isPicked(deployment, variables)));
}

/** The deployments whose backend settings are those that `init` recorded. */
function backendInUse(repository: Repository, backends: readonly Deployment[][], initialized: Backend | undefined) {
  const agreements = ([deployment]: readonly Deployment[]) => {
    const backend = deployment && repository.backendOf(deployment);
    if (!backend || !initialized) return deployment?.backendConfig.length === 0 ? 0 : -1;
    const settings = Object.entries(backend.settings).filter(([, value]) => typeof value === "string");
    const agree = settings.every(([name, value]) => String(initialized.settings[name]) === value);
    return backend.type === initialized.type && agree ? settings.length : -1;
  };
  const [best] = backends.toSorted((a, b) => agreements(b) - agreements(a));
  return best && agreements(best) >= 0 ? best : undefined;
}

function initCommand(
  { root, backendConfig }: Deployment,
  files: FileTree,
  { binary, environment = process.env }: Surroundings,
  initialized: Backend | undefined,
): string[] {
  const settings = backendConfig.map((each) => `-backend-config=${isAbsolute(each) ? relative(root, each) : each}`);
  return [binary ?? detectBinary(files, environment), "init", ...(initialized ? ["-reconfigure"] : []), ...settings];
}

/** Whether `.tfmoved.json` lists it. */
export function isListedDeployment({ signal }: Deployment): boolean {
  return signal === "settings";
}

/** Whether all that shows it is a variable file, which may as well belong to another deployment's state. */
export function isGuessedDeployment({ signal }: Deployment): boolean {
  return signal === "variable-file";
}

/** The repository that holds the folders, as the disk has it, or as much of it as a base lets be read. */
export function repositoryAround(
  dirs: readonly string[],
  environment: Environment = process.env,
  base?: Base,
): Repository {
  const top = base?.top ?? topOf(dirs);
  return new Repository(base?.after(top) ?? diskTree(top), top, environment);
}
