import { dirname, resolve } from "node:path";
import { isConfigurationFile, readSettings, refusingOverflow, sourcesOf } from "../config/index.ts";
import {
  type Deployment,
  type FileTree,
  groupBy,
  InputError,
  memoize,
  realPathIn,
  workingDirOf,
} from "../model/index.ts";
import { type Base, type ConfinedTree, isWithin, realPath } from "../sources/index.ts";
import type { Repository } from "./deployments/repository.ts";
import { evaluationOf } from "./evaluator.ts";
import { withoutOldSide } from "./old-side.ts";
import { openProject, settingsTree } from "./project.ts";
import type { Choice } from "./selection.ts";
import { readUnit } from "./terragrunt/unit.ts";

// Which deployments a change reaches. Each is evaluated with its reads recorded, since only that tells which files it takes.

/** The folders that a recursive run looks at, and which of their deployments it takes. */
export interface Reach {
  readonly dirs: readonly string[];
  includes(choice: Choice): Promise<boolean>;
}

/** `withUncalled` adds the modules that nothing calls. Without a commit for a base, every deployment is taken. */
export function reachOf(
  repository: Repository,
  given: readonly string[],
  base: Base | undefined,
  withUncalled: boolean,
): Reach {
  const changed = base?.changed();
  const found = given.flatMap((dir) => repository.deployments(dir));
  // A module that has changed in these folders may have its callers outside them, or only examples.
  const inner = given.filter((dir) => dir !== repository.top);
  const edited = changed?.filter((file) => inner.some((dir) => isWithin(dir, file))) ?? [];
  const callers = [...groupBy(edited, dirname)].flatMap(([dir, files]) => {
    const loading = repository.loading([dir]).map(workingDirOf);
    const isModule = files.some(isConfigurationFile) && repository.holdsCode(dir);
    return loading.length === 0 && isModule && withUncalled ? dir : loading;
  });
  const uncalled = withUncalled ? given.flatMap((dir) => repository.uncalled(dir)) : [];
  const dirs = new Set([...found.map(workingDirOf), ...callers, ...uncalled].sort());
  if (dirs.size === 0 && !base)
    throw new InputError({
      summary: "There is no root module in or below this folder.",
      remedy: "Name a folder that holds Terraform configurations.",
      place: { file: given[0] ?? "." },
    });
  if (!base || !changed) return { dirs: [...dirs], includes: async () => true };

  const code = changed.filter(isConfigurationFile);
  const namesOf = (deployments: readonly Deployment[]) => new Set(deployments.map(({ name }) => name));
  const [known, loaded] = [namesOf(found), namesOf(repository.loading([...code, ...code.map(dirname)], dirs))];
  const beyondCode = changed.filter((file) => !isConfigurationFile(file));
  const differenceIn = memoize((files: readonly string[]) => differenceOf(base, files));
  return {
    dirs: [...dirs],
    async includes(choice) {
      const { name } = choice.deployment;
      if (loaded.has(name)) return true;
      // Discovery knows what code each deployment loads, but not that of a folder which it takes for none.
      const difference = differenceIn(known.has(name) ? beyondCode : changed);
      return difference.files.size > 0 && readsAny(choice, repository, base, difference);
    },
  };
}

async function readsAny(
  { deployment: { terragrunt }, options }: Choice,
  repository: Repository,
  base: Base,
  difference: Difference,
): Promise<boolean> {
  const isAmong = (paths: ReadonlySet<string>, path: string) =>
    paths.has(path) || paths.has(realPathIn(repository.files, path));
  const named = (options.variables ?? []).flatMap((option) => ("file" in option ? resolve(option.file) : []));
  let reached = named.some((file) => isAmong(difference.files, file));
  let evaluating = false;
  const watched = (tree: ConfinedTree): ConfinedTree => ({
    ...tree,
    read(path) {
      reached ||= isAmong(difference.files, resolve(tree.root, path));
      return tree.read(path);
    },
    list(path) {
      const dir = resolve(tree.root, path);
      reached ||= isAmong(evaluating ? difference.listings : difference.modules, dir);
      return tree.list(path);
    },
  });
  try {
    await refusingOverflow(async () => {
      if (terragrunt && repository.unit(terragrunt).remote) {
        // The code that would be downloaded may read any of the unit's own files.
        reached ||= !!options.downloads && [...difference.files].some((file) => isWithin(terragrunt, file));
        readUnit(watched(base.after(terragrunt)), terragrunt, options.environment ?? process.env).assignments(
          new Map(),
          [],
        );
        return;
      }
      const project = await openProject({
        ...options,
        downloads: undefined,
        base: { ...withoutOldSide(base), after: (dir) => watched(base.after(dir)) },
      });
      readSettings(settingsTree(project));
      evaluating = true;
      if (!reached && sourcesOf(project.root).some((text) => text.includes("file"))) evaluationOf(project);
    });
  } catch (error) {
    // What it had read until then decides. Its error is for a change that reaches it to report.
    if (!(error instanceof InputError)) throw error;
  }
  return reached;
}

/** What differs from the base: files, the folders whose listings do, and those of them that load other files. */
type Difference = Readonly<Record<"files" | "listings" | "modules", ReadonlySet<string>>>;

const LOADED = /\.(?:tf|tofu)(?:\.json)?$|(?:[/\\]terraform|\.auto)\.tfvars(?:\.json)?$/;

function differenceOf(base: Base, files: readonly string[]): Difference {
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
