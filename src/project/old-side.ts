import { dirname, relative, resolve } from "node:path";
import { refusingOverflow } from "../config/index.ts";
import type { Evaluation } from "../evaluate/index.ts";
import { InputError, ignoringRefusal, memoize, type StoredObject, workingDirOf } from "../model/index.ts";
import { isDeclared } from "../moves/index.ts";
import {
  type Base,
  commitBase,
  type Environment,
  lastCommits,
  realPath,
  repositoryOf,
  type State,
} from "../sources/index.ts";
import { formerRoot } from "./deployments/renamed.ts";
import type { Repository } from "./deployments/repository.ts";
import { evaluationOf } from "./evaluator.ts";
import { type Opened, openChoice } from "./opened.ts";
import type { ProjectOptions, SuggestOptions } from "./options.ts";
import { openProject, type Project } from "./project.ts";
import type { Choice } from "./selection.ts";
import { isListedDeployment, isPicked } from "./states.ts";

// Where a deployment's state is not at hand, its code at a commit stands in for it.

/** Opens the deployments of one run against a commit: its base, or else the last that was applied. */
export class StandIns {
  /** The deployments whose states were read, which tell what was applied. */
  readonly read: { readonly project: Project; readonly options: SuggestOptions }[] = [];
  readonly #repository: Repository;
  readonly #base: Base | undefined;
  readonly #environment: Environment;
  readonly #optionsAt = memoize((base: Base) => baseOptionsIn(base, this.#repository));
  readonly #recent = memoize(({ top }: Repository) => recentBase(top, this.#environment));
  #applied: Promise<Base | undefined> | undefined;

  constructor(repository: Repository, base: Base | undefined, environment: Environment) {
    this.#repository = repository;
    this.#base = base;
    this.#environment = environment;
  }

  /** The files of the change that is being made. `undefined` where any may be. */
  edited(): readonly string[] | undefined {
    return (this.#base ?? this.#recent(this.#repository))?.changed();
  }

  /** `undefined` where no commit will do. `isOther`: the run is not about it, but its blocks would act there. */
  async open(choice: Choice, isOther: boolean): Promise<Opened | undefined> {
    if (this.#base) return openChoice(choice, this.#optionsAt(this.#base)(choice), "base");
    this.#applied ??= appliedBase(this.#repository.top, this.read, this.#environment);
    const applied = await this.#applied;
    // The last change may have needed nothing of the states that were read, and still be ahead of the others.
    const isCommitted = isOther && applied?.changed()?.length === 0;
    const base = isCommitted ? this.#recent(this.#repository) : applied;
    const options = base && { ...this.#optionsAt(base)(choice), state: undefined };
    // Nobody asked for this commit, so what is wrong with it only leaves the old side unknown.
    return options && refusingOverflow(() => openChoice(choice, options, "base")).catch(ignoringRefusal);
  }
}

/** Whether what keeps a deployment from being opened or evaluated was as wrong at the base. */
export async function wasAsWrong(
  base: Base,
  { options }: Choice,
  { message, diagnostic }: InputError,
): Promise<boolean> {
  const { file } = diagnostic.place ?? {};
  // A mistyped flag is as wrong at the base, but lies in none of its files.
  if (!file || !base.before(base.top).read(file)) return false;
  const old = { ...options, downloads: undefined, base: { ...withoutOldSide(base), after: base.before } };
  return refusingOverflow(() => openProject(old).then(evaluationOf)).then(
    () => false,
    (other) => other instanceof InputError && other.message === message && other.diagnostic.place?.file === file,
  );
}

/** The same base, for a deployment that it does not have yet. */
export function withoutOldSide(base: Base): Base {
  return {
    ...base,
    before: (dir) => ({ root: dir, read: () => undefined, list: () => undefined, hides: () => false }),
  };
}

/** Gives the options that compare a deployment with itself at the base, where it may have had another folder or other inputs. */
function baseOptionsIn(base: Base, now: Repository): (choice: Choice) => ProjectOptions {
  const before = now.at(base.before(base.top));
  const isNewFile = (file: string) =>
    !base.before(base.top).read(file) && base.changed()?.includes(realPath(file)) === true;

  return ({ deployment, options }) => {
    const { dir } = options;
    const existed = before.holdsCode(dir);
    const formerDir = existed ? dir : formerRoot(before, now, dir, base.renames());
    const folder = formerDir ?? dir;
    const moved =
      folder === dir ? base : { ...base, before: (at: string) => base.before(resolve(folder, relative(dir, at))) };
    const isPlain = deployment.varFiles.length === 0 && deployment.signal !== "workspace-name";
    const mayDiffer = deployment.signal === "workspace-name" || folder !== dir || deployment.varFiles.some(isNewFile);
    if (!formerDir || isPlain || !mayDiffer || deployment.terragrunt) return { ...options, base: moved };

    const olds = before.deploymentsOf(folder);
    const kept = new Set(now.deploymentsOf(dir).map(({ environment }) => environment));
    const old =
      olds.find(({ environment }) => environment === deployment.environment) ??
      olds.find(
        ({ environment, workspace }) => !kept.has(environment) && [deployment.workspace, "default"].includes(workspace),
      );
    if (!old) return { ...options, base: isListedDeployment(deployment) ? moved : withoutOldSide(base) };
    const flags = (options.variables ?? []).filter((option) => !isPicked(deployment, [option]));
    const files = old.varFiles.map((file) => ({ file: resolve(dir, relative(folder, file)) }));
    return { ...options, base: moved, baseVariables: [...files, ...flags] };
  };
}

/** The root modules and units of the base that no folder has succeeded. */
export function rootsGoneSince(base: Base, now: Repository): string[] {
  const before = now.at(base.before(base.top));
  const edited = [...new Set(base.changed()?.map(dirname))];
  const emptied = new Set(edited.filter((dir) => !now.holdsCode(dir) && before.holdsCode(dir)));
  if (emptied.size === 0) return [];
  for (const dir of edited)
    if (now.holdsCode(dir) && !before.holdsCode(dir))
      emptied.delete(formerRoot(before, now, dir, base.renames()) ?? "");
  const deployed = before.deployments().map(workingDirOf);
  const possible = before.uncalled().filter((dir) => before.mayBeRoot(dir));
  return [...new Set([...deployed, ...possible])].filter((dir) => emptied.has(dir));
}

/** The commit before the last change to any configuration, which may be the one that is being made. */
function recentBase(dir: string, environment: Environment): Base | undefined {
  const git = repositoryOf(dir, environment);
  const commit = git && lastCommits(git, 1).at(-1);
  return git && commit ? commitBase(git, commit, commit) : undefined;
}

/** How far back the code that was applied is looked for. */
const MAX_COMMITS = 10;

/**
 * The last commit that declares every unmoved object of the states that were read, which is the last that they can have applied.
 * A later one already holds the refactoring, and would show nothing of the old addresses.
 */
async function appliedBase(dir: string, read: StandIns["read"], environment: Environment): Promise<Base | undefined> {
  const git = repositoryOf(dir, environment);
  const commits = git ? lastCommits(git, MAX_COMMITS) : [];
  let wanting = read.filter(({ project }) => project.state.objects.length > 0);
  for (const commit of commits) {
    const base = git && commitBase(git, commit.slice(0, 8), commit);
    const unfit = [];
    for (const each of wanting)
      if (!(await declaresAll({ ...each.options, base }, each.project.state))) unfit.push(each);
    wanting = unfit;
    if (wanting.length === 0) return base;
  }
  return undefined;
}

async function declaresAll(options: SuggestOptions, { objects }: State): Promise<boolean> {
  try {
    const project = await refusingOverflow(() => openProject({ ...options, state: undefined, plan: undefined }));
    const undeclared = (all: readonly StoredObject[], { expanded }: Evaluation) =>
      all.filter(({ address }) => isDeclared(address, expanded) === false);
    const unknown = project.baseConfig ? undeclared(objects, project.baseConfig.evaluation) : objects;
    // What a script or an apply has already moved is where the work tree has it.
    return unknown.length === 0 || undeclared(unknown, evaluationOf(project)).length === 0;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}
