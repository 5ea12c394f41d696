import { basename, dirname, resolve } from "node:path";
import { allNodes, readSettings } from "../config/index.ts";
import {
  type Answer,
  type Deployment,
  type Diagnostic,
  type Equivalence,
  isLocalBackend,
  type Located,
  type ReportedDeployment,
  workingDirOf,
} from "../model/index.ts";
import { hasInstalledProviders, installedModules } from "../sources/index.ts";
import type { ProjectOptions, SuggestOptions } from "./options.ts";
import { openProject, type Project, settingsTree } from "./project.ts";
import type { Choice } from "./selection.ts";

/** A deployment that a run is about, and what its code is compared with. */
export interface Covered extends Pick<ReportedDeployment, "oldSide" | "init"> {
  readonly deployment: Deployment;
  readonly label: Located;
  /** Why its code cannot be read, where the change is not at fault. */
  readonly obstacle?: Diagnostic;
}

/** One deployment, opened: its root module with its inputs, and its old side. */
export interface Opened extends Covered {
  readonly project: Project;
  readonly equivalences: readonly Equivalence[];
  readonly answers: readonly Answer[];
}

export function reportedDeployment(covered: Covered & Partial<Opened>): ReportedDeployment {
  const { deployment, label, oldSide, project } = covered;
  const init =
    covered.init ??
    (project && oldSide === "state" && lacksInit(project) ? [project.location.binary, "init"] : undefined);
  const root = workingDirOf(deployment);
  return {
    name: deployment.name,
    root,
    environment: label.environment,
    workspace: deployment.workspace,
    oldSide,
    init,
  };
}

/** `given` are the choice's own options, or those that put another old side in place of its state. */
export async function openChoice(
  { deployment, label, init }: Choice,
  given: ProjectOptions,
  oldSide: Opened["oldSide"],
): Promise<Opened> {
  const project = await openProject(given);
  const location = { ...project.location, file: scriptedFile(project, given, label) };
  const { equivalences, answers } = readSettings(settingsTree(project));
  const opened = { project: { ...project, location }, deployment, label, oldSide, init, equivalences, answers: [] };
  return withAnswers(opened, answers);
}

/** The same with more answers, of those that are about its root and environment. */
export function withAnswers<T extends Opened>(target: T, answers: readonly Answer[]): T {
  const { location, workspace } = target.project;
  const name = target.label.environment ?? workspace;
  const own = answers.filter(
    ({ root = location.dir, environment = name }) => root === location.dir && environment === name,
  );
  return { ...target, answers: [...target.answers, ...own] };
}

/** Terraform plans nothing until it has installed each call of a module, a local one too. Terragrunt does that by itself. */
function lacksInit({ root, unit, files, environment }: Project): boolean {
  if (unit) return false;
  const installed = new Set(installedModules(files, environment).map(({ key }) => key));
  const hasProviders = hasInstalledProviders(files, environment);
  return allNodes(root).some(
    ({ path, module }) =>
      [...module.calls.keys()].some((name) => !installed.has([...path, name].join("."))) ||
      (!hasProviders && [...module.resources.values()].some(({ type }) => !type.startsWith("terraform_"))),
  );
}

/** The state file that a script should work on, in place of the root module's own state. */
function scriptedFile(
  { root, location }: Project,
  { state }: SuggestOptions,
  { environment }: Located,
): string | undefined {
  // With a backend, or from outside the root module, a lone file is more likely a copy of that state.
  if (typeof state !== "string" || !isLocalBackend(root.module.backend)) return undefined;
  const beside = dirname(resolve(state)) === location.dir && basename(state) !== "terraform.tfstate";
  return environment || (beside && location.lineage !== undefined) ? resolve(state) : undefined;
}
