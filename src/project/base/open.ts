import { relative, resolve } from "node:path";
import { moduleFileNames, readAssignments, refusingOverflow, type VariableOption } from "../../config/index.ts";
import type { Evaluation } from "../../evaluate/index.ts";
import { type FileTree, InputError, missing, type Reference, realPathIn } from "../../model/index.ts";
import {
  type Base,
  type Environment,
  installedModules,
  isWithin,
  type ModuleDownloads,
  realPath,
} from "../../sources/index.ts";
import { type Fetched, loadFetched } from "../downloads.ts";
import { type Configuration, Evaluator } from "../evaluator.ts";
import { UNIT_FILES } from "../terragrunt/config.ts";
import { stackPartAt } from "../terragrunt/stack.ts";
import { readUnit, type StaticUnit } from "../terragrunt/unit.ts";
import { requireSource } from "../unit.ts";

/** A root module as it was at the base. */
export interface BaseConfig {
  readonly files: FileTree;
  readonly evaluator: Evaluator;
  readonly evaluation: Evaluation;
  /** The same, as if these variables had no default. */
  readonly withholding: (variables: readonly string[]) => BaseConfig;
}

/** Evaluates the root module at the base, with those of the variable files that it has. `undefined` if it is new. */
export async function evaluateBase(
  base: Base,
  project: Pick<Configuration, "files" | "root" | "engine" | "workspace"> & { readonly unit: StaticUnit | undefined },
  environment: Environment,
  variables: readonly VariableOption[],
  downloads: ModuleDownloads | undefined,
  fetched?: Fetched,
): Promise<BaseConfig | undefined> {
  const { files: now, root: current, engine, workspace } = project;
  const own = project.unit?.ownFiles ?? now;
  const folder = withLocalFiles(base.before(own.root), own, unversioned(base, own, variables));
  const written = project.unit && unitAtBase(base, folder, own, environment);
  const unit = written && (await requireSource(written, downloads));
  const installed = installedModules(now, environment);
  const installedDirs = installed.flatMap(({ key, source, dir }) => (key === "" || source.startsWith(".") ? [] : dir));
  const files = withLocalFiles(unit?.files ?? folder, now, installedDirs);
  if (moduleFileNames(files, ".", engine).length === 0) return undefined;

  return atBase(base, () => {
    const loaded = loadFetched(files, engine, installed, fetched);
    const declared = loaded.root.module.variables;
    const given = variables.flatMap((option): VariableOption[] => {
      if (!("file" in option)) return declared.has(option.name) ? [option] : [];
      const file = resolve(folder.root, relative(own.root, option.file));
      if (files.hides?.(file)) return [{ file, mayBeAbsent: true }];
      // A file that neither side has held the same unknown values for both.
      return files.read(file) || !now.read(option.file) ? [{ ...option, file }] : [];
    });
    const assignments = unit?.assignments(declared, given) ?? readAssignments(files, declared, environment, given);
    const isGone = (name: string) => !assignments.has(name) && !current.module.variables.has(name);
    const evaluated = (evaluator: Evaluator): BaseConfig => ({
      files,
      evaluator,
      evaluation: evaluateDoubting(evaluator, isGone),
      withholding: (withheld) => evaluated(evaluator.withholding(withheld)),
    });
    return evaluated(Evaluator.create({ ...loaded, assignments, workspace }));
  });
}

/**
 * A default is a guess at what was passed, which cancels out only while both sides read the variable. So the text of one
 * that is gone gives keys, but is kept out of the arguments, where it would pass for evidence.
 */
function evaluateDoubting(evaluator: Evaluator, isGone: (variable: string) => boolean): Evaluation {
  const lookup = (reference: Reference) => reference;
  const evaluation = evaluator.evaluate({ lookup });
  const guesses = [...evaluator.variables].flatMap(([name, value]) =>
    typeof value === "string" && isGone(name) ? name : [],
  );
  if (guesses.length === 0) return evaluation;
  const variables = new Map(evaluator.variables);
  for (const name of guesses) variables.set(name, missing("variable", name));
  const { instances } = evaluator.evaluate({ lookup, variables });
  const doubted = new Map(instances.map((instance) => [instance.id, instance]));
  return { ...evaluation, instances: evaluation.instances.map((instance) => doubted.get(instance.id) ?? instance) };
}

/** An error names a file, and has to say that it is not the one in the work tree. */
async function atBase<T>({ name }: Pick<Base, "name">, read: () => T): Promise<T> {
  try {
    return await refusingOverflow(read);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const { diagnostic } = error;
    const remedy = "Give --base a commit at which the configuration is valid.";
    throw new InputError({ ...diagnostic, summary: `At the base ${name}: ${diagnostic.summary}`, remedy });
  }
}

/** `undefined` where the folder was no unit. A file that git ignores held for the old code too. */
function unitAtBase(base: Base, before: FileTree, now: FileTree, environment: Environment): StaticUnit | undefined {
  if (!UNIT_FILES.some((name) => before.read(name)) && !stackPartAt(before, before.root, environment)) return undefined;
  const ignored = (path: string) => (isNew(base, realPathIn(now, path)) ? undefined : now.read(path));
  return readUnit({ ...before, read: (path) => before.read(path) ?? ignored(path) }, before.root, environment);
}

function isNew(base: Base, file: string): boolean {
  return base.changed()?.includes(file) ?? isWithin(base.top, file);
}

/** Variable files that git ignores or that lie outside the repository. They held for the old code too. */
function unversioned(base: Base, now: FileTree, variables: readonly VariableOption[]): string[] {
  const before = base.before(now.root);
  const paths = [
    ...(now.list(".") ?? []).flatMap(({ name }) => (/\.tfvars(?:\.json)?$/.test(name) ? name : [])),
    ...variables.flatMap((option) => ("file" in option ? relative(now.root, option.file) : [])),
  ];
  return paths.filter((path) => !before.read(path) && !isNew(base, realPath(resolve(now.root, path))));
}

/** The base's files, and from the work tree those that no commit holds. */
function withLocalFiles(before: FileTree, now: FileTree, local: readonly string[]): FileTree {
  const isLocal = (path: string) =>
    local.some((own) => isWithin(resolve(before.root, own), resolve(before.root, path)));
  const here = (path: string) => relative(before.root, resolve(before.root, path)) || ".";
  return {
    ...before,
    hides: (path) => !isLocal(path) && (before.hides?.(path) ?? false),
    read: (path) => (isLocal(path) ? now.read(here(path)) : before.read(path)),
    list(path) {
      if (isLocal(path)) return now.list(here(path));
      const listed = before.list(path);
      return listed && here(path) === "."
        ? [...listed, ...(now.list(".") ?? []).filter(({ name }) => isLocal(name))]
        : listed;
    },
  };
}
