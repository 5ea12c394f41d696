import pMap from "p-map";
import { declarationOf, refusingOverflow } from "../config/index.ts";
import {
  configAddress,
  type Diagnostic,
  InputError,
  isLocalBackend,
  type StoredObject,
  stepsOf,
} from "../model/index.ts";
import { EMPTY_STATE } from "../sources/index.ts";
import { type Opened, openChoice } from "./opened.ts";
import { openProject, type Project } from "./project.ts";
import type { Choice, FolderRequest } from "./selection.ts";
import { isListedDeployment } from "./states.ts";

/** Each of these may be a program that waits for a backend. */
export const READ_AT_ONCE = 8;

/** Each deployment of one folder that counts, opened if its state could be read. It adds to `warnings` why one could not. */
export async function readStates(
  request: FolderRequest,
  choices: readonly Choice[],
  needsState: boolean,
  warnings: Diagnostic[],
): Promise<[Choice, Opened | undefined][]> {
  const read = async (choice: Choice): Promise<[Choice, Opened | undefined]> => {
    if (choice.state !== "here") return [choice, undefined];
    try {
      return [choice, await refusingOverflow(() => openChoice(choice, choice.options, "state"))];
    } catch (error) {
      const isAskedFor = choice.current || isListedDeployment(choice.deployment) || request.allWorkspaces;
      if (!(error instanceof InputError) || (needsState && (isAskedFor || choices.length === 1))) throw error;
      // A folder that is not initialized is no news, and the report says what was compared.
      if (!choice.init) warnings.push({ ...error.diagnostic, summary: `${choice.deployment.name}: ${error.message}` });
      return [choice, undefined];
    }
  };
  const all = await pMap(
    choices.filter(({ state }) => state !== "none"),
    read,
    { concurrency: READ_AT_ONCE },
  );
  const projects = all.flatMap(([, target]) => target?.project ?? []);
  const isLabelled = choices.some(({ label }) => label.environment);
  // Opened as Terraform would open it, the folder says what is missing.
  if (needsState && isLabelled && !request.base && projects.every(({ state }) => state === EMPTY_STATE))
    await openProject(request);

  const [own] = all.flatMap(([choice, target]) => (choice.current && target ? target.project : []));
  const counted = all.filter(
    ([{ unlisted }, target]) => !(unlisted && target && projects.length > 1 && isStray(target.project, own, projects)),
  );
  const isSole =
    counted.length === 1 &&
    all.length + choices.length > 2 &&
    !counted.some(([{ deployment }]) => isListedDeployment(deployment));
  return counted.map(([choice, target]) => [
    choice,
    isSole && target ? { ...target, label: { root: target.label.root } } : target,
  ]);
}

/** A workspace that only the backend knows may be empty, or that of another root module with the same backend settings. */
export function isStray({ state, root }: Project, selected: Project | undefined, all: readonly Project[]): boolean {
  if (state.objects.length === 0) return all.length === 0 || all.some((other) => other.state.objects.length > 0);
  const known = new Set(selected?.state.objects.map(({ address }) => configAddress(address)));
  const isLocal = isLocalBackend(root.module.backend);
  const isOurs = ({ address }: StoredObject) =>
    known.has(configAddress(address)) || stepsOf(address).some((step) => declarationOf(root, step));
  return !isLocal && known.size > 0 && !state.objects.some(isOurs);
}
