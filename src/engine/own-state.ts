import { resolve } from "node:path";
import { InputError } from "../model/diagnostic.ts";
import type { FileTree } from "../model/file-tree.ts";
import type { Backend } from "../model/working-directory.ts";
import { backendWorkspaces, pullState } from "../sources/backend.ts";
import { commandLine } from "../sources/binary.ts";
import { EMPTY_STATE, EncryptedState, parseState, type State } from "../sources/state.ts";
import { initializedBackend, localStatePath, localWorkspaces } from "../sources/working-directory.ts";
import type { SuggestOptions } from "./options.ts";
import { during } from "./progress.ts";
import type { Site } from "./site.ts";

/** The state that Terraform itself would use. */
export async function ownState(site: Site, backend: Backend | undefined, options: SuggestOptions): Promise<State> {
  if (needsBinary(site, backend)) {
    requireInit(site, backend);
    return pulled(site, options);
  }
  const { files, invocation } = site;
  const { environment, workspace } = invocation;
  const path = resolve(files.root, localStatePath(files, environment, backend, workspace ?? "default"));
  const remedy = `Name the state with --state FILE${workspace ? `, or check the workspace "${workspace}"` : ""}.`;
  try {
    return stateFile(files, path, remedy, options);
  } catch (error) {
    if (!(error instanceof EncryptedState)) throw error;
    const state = await pulled({ ...site, engine: "tofu", invocation: { ...invocation, binary: "tofu" } }, options);
    return { ...state, engine: "tofu" };
  }
}

export function stateFile(files: FileTree, path: string, remedy: string, options: SuggestOptions): State {
  const bytes = files.read(path);
  if (bytes) return parseState(bytes, path);
  if (options.allowMissingState) return EMPTY_STATE;
  throw new InputError({ summary: "There is no such state file.", remedy, place: { file: path } });
}

export async function workspacesOf(
  site: Site,
  backend: Backend | undefined,
  options: SuggestOptions,
): Promise<string[]> {
  if (!needsBinary(site, backend)) return localWorkspaces(site.files, site.invocation.environment, backend);
  requireInit(site, backend);
  return during(options, "Listing the workspaces", () => backendWorkspaces(site.invocation, earlyFlags(site, options)));
}

/** Terragrunt passes its `remote_state` to `init`, so only it knows where even a local state lies. */
function needsBinary({ unit }: Site, backend: Backend | undefined): boolean {
  return unit !== undefined || (backend !== undefined && backend.type !== "local");
}

/** Terragrunt runs `init` by itself. */
function requireInit({ files, unit, invocation: { binary, environment } }: Site, backend: Backend | undefined): void {
  if (unit || !backend || initializedBackend(files, environment)) return;
  throw new InputError({
    summary: `The state is in the ${backend.type} backend, and this folder is not initialized.`,
    remedy: `Run \`${binary} init\` there, or name a saved state with --state FILE.`,
    place: { file: files.root },
  });
}

/** OpenTofu lets the backend and the encryption key read variables. */
export function earlyFlags({ engine }: Pick<Site, "engine">, { variables = [] }: SuggestOptions): string[] {
  return engine === "tofu" ? variableFlags(variables) : [];
}

export function variableFlags(variables: NonNullable<SuggestOptions["variables"]>): string[] {
  return variables.map((option) =>
    "file" in option ? `-var-file=${resolve(option.file)}` : `-var=${option.name}=${option.value}`,
  );
}

async function pulled(site: Site, options: SuggestOptions): Promise<State> {
  const { binary, dir, workspace = "default" } = site.invocation;
  const state = await during(options, `Reading the state with ${binary}`, () =>
    pullState(site.invocation, earlyFlags(site, options)),
  );
  if (state || options.allowMissingState) return state ?? EMPTY_STATE;
  throw new InputError({
    summary: `The backend has no state for the workspace "${workspace}".`,
    remedy: `See which there are with \`${commandLine(binary, "workspace list")}\`, and name one with --workspace.`,
    place: { file: dir },
  });
}
