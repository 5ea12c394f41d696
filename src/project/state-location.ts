import { resolve } from "node:path";
import { type Assignment, allNodes, type ModuleNode, mentionsIn, reach, type VariableOption } from "../config/index.ts";
import { type Block, blocksIn, type Expression, expressionsIn } from "../hcl/index.ts";
import { type EarlyVariable, isLocalBackend, type StateLocation } from "../model/index.ts";
import { isSecretName } from "../schema/index.ts";
import { initializedBackend, type State } from "../sources/index.ts";
import type { WorkingDir } from "./working-dir.ts";

/** The settings by which the backends tell one state from another. None is a credential. */
const SELECTORS =
  /^(?:bucket|key|prefix|path|address|workspace_dir|workspace_key_prefix|storage_account_name|container_name|schema_name|secret_suffix|namespace|organization)$/;
/** Not a path of this machine, nor a URL with a user or a query. */
const PORTABLE = /^(?!\/|[A-Za-z]:\/(?!\/))[\w./:=-]+$/;

export interface StateOrigin {
  readonly root: ModuleNode;
  readonly state: State | undefined;
  /** Whether the state is the one that the binary finds in this folder. */
  readonly isOwn: boolean;
  /** Those that the user gave. */
  readonly variables: readonly VariableOption[];
  readonly assignments: ReadonlyMap<string, Assignment>;
}

/** How a script reaches this state from the same folder of any clone. */
export function stateLocation({ files, unit, engine, invocation }: WorkingDir, origin: StateOrigin): StateLocation {
  const { dir, binary, workspace, environment } = invocation;
  const { root, state, isOwn } = origin;
  const { backend } = root.module;
  const isLocal = isLocalBackend(unit?.remoteState ?? backend);
  // These two name their workspace themselves, and refuse `default`.
  const hasDefault = backend?.type !== "cloud" && backend?.type !== "remote";
  const initialized = isOwn && backend && !unit ? initializedBackend(files, environment) : undefined;
  const selectors = Object.entries(initialized?.settings ?? {}).flatMap(([name, value]) =>
    SELECTORS.test(name) && typeof value === "string" && PORTABLE.test(value) && value !== backend?.settings[name]
      ? [[name, value]]
      : [],
  );
  return {
    dir,
    workspace,
    file: undefined,
    lineage: state?.lineage,
    backend: selectors.length > 0 ? Object.fromEntries(selectors) : undefined,
    binary,
    wrapped: unit && (unit.program ?? engine),
    variables: earlyVariables(origin),
    encrypted:
      !isLocal || unit?.encrypts || Boolean(environment.TF_ENCRYPTION) || settingsBlocks(root, "encryption").length > 0,
    ...(isOwn && hasDefault && { workspace: workspace ?? "default" }),
  };
}

function settingsBlocks({ module }: ModuleNode, ...types: string[]): Block[] {
  const settings = module.files.flatMap(({ body }) => blocksIn(body, "terraform"));
  return settings.flatMap(({ body }) => types.flatMap((type) => blocksIn(body, type)));
}

/** The root variables that some expressions of a module read, by whatever way. */
function rootVariables(node: ModuleNode, expressions: readonly (Expression | undefined)[]): string[] {
  return [...reach(node, mentionsIn(...expressions), () => false)].flatMap(([{ caller }, { kind, name }]) =>
    kind === "var" && !caller ? name : [],
  );
}

/** Even `state pull` evaluates module sources, the backend and the encryption. */
function earlyVariables({ root, variables, assignments }: StateOrigin): EarlyVariable[] {
  if (variables.length === 0) return [];
  const declared = root.module.variables;
  const ofModules = allNodes(root).flatMap((node) =>
    rootVariables(
      node,
      [...node.module.calls.values()].flatMap(({ source, origin }) => [
        source,
        origin.block.body.arguments.get("version")?.value,
      ]),
    ),
  );
  const constants = [...declared].flatMap(([name, { origin }]) =>
    origin.block.body.arguments.has("const") ? name : [],
  );
  const ofSettings = rootVariables(
    root,
    settingsBlocks(root, "backend", "cloud", "encryption").flatMap(({ body }) => expressionsIn(body)),
  );
  const early = new Set([...ofModules, ...constants, ...ofSettings]);
  const givenIn = new Set(Array.from(early, (name) => assignments.get(name)?.place.file));
  // Only what picks a module is surely no secret.
  const isPlain = (name: string) =>
    ofModules.includes(name) && !ofSettings.includes(name) && !declared.get(name)?.sensitive && !isSecretName(name);
  return variables.flatMap((option): EarlyVariable[] => {
    if ("file" in option) return givenIn.has(resolve(option.file)) ? [{ file: resolve(option.file) }] : [];
    if (!early.has(option.name)) return [];
    return [isPlain(option.name) && /^[\w./-]*$/.test(option.value) ? option : { name: option.name }];
  });
}
