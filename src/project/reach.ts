import { dirname, resolve } from "node:path";
import { isConfigurationFile, readSettings, refusingOverflow, sourcesOf } from "../config/index.ts";
import { entryOf, type FileTree, groupBy, InputError, workingDirOf } from "../model/index.ts";
import { type Base, type ConfinedTree, isWithin, realPath } from "../sources/index.ts";
import type { Repository } from "./deployments/repository.ts";
import { Evaluator } from "./evaluator.ts";
import { withoutOldSide } from "./old-side.ts";
import { openProject, settingsTree } from "./project.ts";
import type { Choice } from "./selection.ts";

// Which deployments a change reaches. Each is evaluated with its reads recorded, since only that tells which files it takes.

/** Tells of a deployment whether any of the files that differ from the base is part of it. */
export function reachOf(
  repository: Repository,
  base: Base,
  changed: readonly string[],
): (choice: Choice) => Promise<boolean> {
  const code = changed.filter(isConfigurationFile);
  const paths = new Set([...code, ...code.map(dirname)]);
  const loaded = new Set([...paths].flatMap((path) => repository.loading(path).map(({ name }) => name)));
  const known = new Set(repository.deployments().map(({ name }) => name));
  const [all, beyondCode] = [changed, changed.filter((file) => !isConfigurationFile(file))].map((files) =>
    differenceOf(base, files),
  );
  const real = new Map<string, string>();
  const isAmong = (paths: ReadonlySet<string>, path: string) =>
    paths.has(path) || paths.has(entryOf(real, path, () => realPath(path)));

  return async ({ deployment, options }) => {
    if (loaded.has(deployment.name)) return true;
    // Discovery knows what code each deployment loads, but not that of a folder which it takes for none.
    const differing = known.has(deployment.name) ? beyondCode : all;
    if (!differing?.files.size) return false;
    const named = (options.variables ?? []).flatMap((option) => ("file" in option ? resolve(option.file) : []));
    let reached = named.some((file) => isAmong(differing.files, file));
    let evaluating = false;
    const watched = (tree: ConfinedTree): ConfinedTree => ({
      ...tree,
      read(path) {
        reached ||= isAmong(differing.files, resolve(tree.root, path));
        return tree.read(path);
      },
      list(path) {
        const dir = resolve(tree.root, path);
        reached ||= isAmong(evaluating ? differing.listings : differing.modules, dir);
        return tree.list(path);
      },
    });
    try {
      await refusingOverflow(async () => {
        const project = await openProject({
          ...options,
          downloads: undefined,
          base: { ...withoutOldSide(base), after: (dir) => watched(base.after(dir)) },
        });
        readSettings(settingsTree(project));
        evaluating = true;
        if (!reached && sourcesOf(project.root).some((text) => text.includes("file")))
          Evaluator.create(project).evaluate({ lookup: (reference) => reference });
      });
    } catch (error) {
      // What it had read until then decides. Its error is for a change that reaches it to report.
      if (!(error instanceof InputError)) throw error;
    }
    return reached;
  };
}

const LOADED = /\.(?:tf|tofu)(?:\.json)?$|(?:[/\\]terraform|\.auto)\.tfvars(?:\.json)?$/;

function differenceOf(base: Base, files: readonly string[]) {
  const [before, now] = [base.before(base.top), base.after(base.top)];
  // A file that comes or goes also changes the listing of the nearest folder that is on both sides.
  const listings = files.flatMap((file) => {
    if (now.read(file) && before.read(file)) return [];
    let dir = dirname(file);
    while (dir !== base.top && !(before.list(dir) && now.list(dir))) dir = dirname(dir);
    return dir;
  });
  // Loading lists a folder only for the files that Terraform loads by itself. A submodule changes as one file.
  const modules = files.flatMap((file) =>
    LOADED.test(file) ? dirname(file) : now.list(file) ? foldersIn(now, file) : [],
  );
  return { files: new Set(files), listings: new Set(listings), modules: new Set(modules) };
}

function foldersIn(files: FileTree, dir: string): string[] {
  const inner = (files.list(dir) ?? []).filter(({ name, kind }) => kind === "directory" && !name.startsWith("."));
  return [
    dir,
    ...inner.flatMap(({ name }) =>
      realPath(resolve(dir, name)) === resolve(dir, name) ? foldersIn(files, resolve(dir, name)) : [],
    ),
  ];
}

/** The folders that a recursive run looks at. `withUncalled` adds the modules that nothing calls. */
export function foldersUnder(
  repository: Repository,
  given: readonly string[],
  base: Base | undefined,
  withUncalled: boolean,
): string[] {
  // A module that has changed in these folders may have its callers outside them, or only examples.
  const inner = given.filter((dir) => dir !== repository.top);
  const edited = base?.changed()?.filter((file) => inner.some((dir) => isWithin(dir, file))) ?? [];
  const callers = [...groupBy(edited, dirname)].flatMap(([dir, files]) => {
    const loading = repository.loading(dir).map(workingDirOf);
    const isModule = files.some(isConfigurationFile) && repository.holdsCode(dir);
    return loading.length === 0 && isModule && withUncalled ? dir : loading;
  });
  const found = given.flatMap((dir) => repository.deployments(dir).map(workingDirOf));
  const uncalled = withUncalled ? given.flatMap((dir) => repository.uncalled(dir)) : [];
  const dirs = [...new Set([...found, ...callers, ...uncalled])].sort();
  if (dirs.length === 0 && !base)
    throw new InputError({
      summary: "There is no root module in or below this folder.",
      remedy: "Name a folder that contains Terraform configurations.",
      place: { file: given[0] ?? "." },
    });
  return dirs;
}
