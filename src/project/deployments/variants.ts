import { dirname, join } from "node:path";
import { distinctBy, groupBy, isLocalBackend, object, only, type Signal } from "../../model/index.ts";
import { type Environment, isWithin } from "../../sources/index.ts";
import { entryIn, stringIn, valuesAt } from "../static-values.ts";
import { backendOf, hostedName, isHosted, placeOfStates, placeSettings } from "./backend.ts";
import { atlantisProjects, declaredWorkspaces, listedEnvironments, type Variant } from "./declared.ts";
import { type ByEnvironment, type EnvironmentFiles, environmentFiles, wordsOf } from "./environment-files.ts";
import type { Folder, Folders } from "./folder.ts";
import { configuresProvider } from "./roots.ts";
import { scriptedWorkspaceNames, usesWorkspaces, workspaceNames } from "./workspace-names.ts";

/** The environments of a root module: each workspace or project that is named somewhere, and each set of files. */
export function variantsOf(folders: Folders, root: Folder, environment: Environment): Variant[] {
  const listed = listedEnvironments(root);
  if (listed.length > 0) return listed;
  const backend = backendOf(root);
  const { variables, backends } = withSiblingsBackends(folders, root, environmentFiles(folders, root));
  const filesFor = (name: string) => {
    const backendName = closest(name, backends) ?? "default";
    return {
      varFiles: [...(variables.get("") ?? []), ...((name && variables.get(name)) || [])],
      backendConfig: [...(backends.get("") ?? []), ...(backends.get(backendName) ?? [])],
    };
  };
  const served = new Set([...variables.keys()].map((name) => closest(name, backends)));
  const fileNames = [...variables.keys(), ...[...backends.keys()].filter((name) => !served.has(name))].filter(
    (name) => name !== "" && (name !== "default" || variables.has(name)),
  );

  const hosted = backend && hostedName(backend);
  if (hosted) {
    const workspace = backend.type === "cloud" ? hosted : "default";
    const name = closest(hosted, variables) ?? only(fileNames) ?? "";
    return [{ name: hosted, workspace, ...filesFor(name), signal: "hosted-workspace" }];
  }

  const taken = new Set<string>();
  const named = namedVariants(folders, root, environment).map((variant) => {
    const given = new Set([...variant.varFiles, ...variant.backendConfig]);
    const isGiven = (name: string) => (variables.get(name) ?? backends.get(name))?.some((file) => given.has(file));
    const names = given.size > 0 ? fileNames.filter(isGiven) : [closest(variant.name, new Set(fileNames)) ?? ""];
    for (const name of names) taken.add(name);
    return given.size > 0 ? variant : { ...variant, ...filesFor(names[0] ?? "") };
  });

  const left = named.some(({ signal }) => signal === "hosted-workspace")
    ? []
    : fileNames.filter((name) => !taken.has(name));
  // With no backend file, a pipeline may still complete a partial backend for each.
  const isCompleted = backend && !isLocalBackend(backend) && backends.size === 0 && !placeOfStates(backend);
  const sharing = groupBy(fileNames, (name) => closest(name, backends));
  const shareBackend = !isCompleted && [...sharing.values()].some((names) => names.length > 1);
  const ofFiles = left.map((name): Variant => {
    const hasOwnBackend = backends.has(name);
    const workspace = shareBackend || (!hasOwnBackend && usesWorkspaces(root)) ? name : "default";
    return { name, workspace, ...filesFor(name), signal: hasOwnBackend ? "backend-file" : "variable-file" };
  });

  const found = [...named, ...ofFiles];
  const hasDefaultState = root.has("terraform.tfstate");
  if (found.length > 0 && (!hasDefaultState || found.some(({ workspace }) => workspace === "default"))) return found;
  const signal = backend ? "backend" : hasDefaultState ? "state" : configuresProvider(root) ? "provider" : "folder";
  return [{ name: "default", workspace: "default", ...filesFor(""), signal }, ...found];
}

function namedVariants(folders: Folders, root: Folder, environment: Environment): Variant[] {
  const backend = backendOf(root);
  const prefix =
    backend && isHosted(backend) ? (stringIn(entryIn(backend.settings, "workspaces"), "prefix") ?? "") : undefined;
  const declared = [
    ...atlantisProjects(folders, root),
    ...(prefix === undefined ? [] : declaredWorkspaces(folders, root, prefix)),
  ];
  const variants = (signal: Signal, names: readonly string[]) =>
    names.map((name): Variant => ({ name, workspace: name, varFiles: [], backendConfig: [], signal }));
  const stored = folders.at(join(root.dir, "terraform.tfstate.d")).subfolders.map(({ name }) => name);
  const scripted = usesWorkspaces(root) ? scriptedWorkspaceNames(folders, root) : [];
  // A map may have been copied from another root module, so its keys count only where nothing better does.
  const expected = declared.length > 0 ? [] : scripted.length > 0 ? scripted : workspaceNames(root, environment);
  const implied = distinctBy(
    [...variants("workspace-name", expected), ...variants("state", stored)],
    ({ name }) => name,
  );
  return [...declared, ...implied.filter(({ name }) => !declared.some(({ workspace }) => workspace === name))];
}

/** The same name, or else the longest that is part of it: `prod` serves `app-prod`. */
function closest(name: string, among: ReadonlySet<string> | ByEnvironment): string | undefined {
  if (name === "") return undefined;
  if (among.has(name)) return name;
  const spaced = (text: string) => ` ${wordsOf(text).join(" ")} `;
  return [...among.keys()]
    .filter((other) => spaced(name).includes(spaced(other)))
    .sort((a, b) => b.length - a.length)[0];
}

/** Root modules that share variable files, and lack only a bucket, may take it from the files of the one that makes the bucket. */
function withSiblingsBackends(folders: Folders, root: Folder, own: EnvironmentFiles): EnvironmentFiles {
  const backend = backendOf(root);
  const names = [...own.variables.keys()].filter((name) => name !== "");
  const sharesFiles = names.some((name) => own.variables.get(name)?.some((file) => !isWithin(root.dir, file)));
  if (!backend || placeOfStates(backend) || own.backends.size > 0 || !sharesFiles) return own;
  const completes = (file: string) => {
    const values = valuesAt(root.files, file);
    const settings = placeSettings(backend).flatMap((name) => [
      [name, entryIn(backend.settings, name) ?? entryIn(values, name)] as const,
    ]);
    const overrides = ["key", "prefix", "path"].some((name) => entryIn(values, name) !== null);
    return !overrides && placeOfStates({ ...backend, settings: object(settings) }) !== undefined;
  };
  const parent = folders.at(dirname(root.dir));
  for (const sibling of parent.subfolders.map(({ name }) => folders.at(join(parent.dir, name)))) {
    if (backendOf(sibling)?.type !== backend.type) continue;
    const theirs = environmentFiles(folders, sibling);
    if (!names.every((name) => theirs.backends.get(name)?.every(completes))) continue;
    const filesOf = (name: string) => theirs.backends.get(name) ?? [];
    const setsVariables = (name: string) => filesOf(name).filter((file) => theirs.variables.get(name)?.includes(file));
    return {
      variables: new Map(Array.from(own.variables, ([name, files]) => [name, [...files, ...setsVariables(name)]])),
      backends: new Map(names.map((name) => [name, filesOf(name)])),
    };
  }
  return own;
}
