import { dirname } from "node:path";
import pMap from "p-map";
import { refusingOverflow } from "../config/index.ts";
import {
  type Answer,
  type Diagnostic,
  distinctBy,
  entryOf,
  InputError,
  ignoringRefusal,
  isLocalBackend,
  parseEquivalence,
  workingDirOf,
} from "../model/index.ts";
import {
  type Base,
  EMPTY_STATE,
  isFile,
  ModuleDownloads,
  openBase,
  realPath,
  requireFolder,
  type WrittenScript,
} from "../sources/index.ts";
import type { Repository } from "./deployments/repository.ts";
import { evaluationOf } from "./evaluator.ts";
import { StandIns, wasAsWrong } from "./old-side.ts";
import { type Covered, type Opened, openChoice, withAnswers } from "./opened.ts";
import { NO_STATE } from "./project.ts";
import { reachOf } from "./reach.ts";
import { isStray, READ_AT_ONCE, readStates } from "./read-states.ts";
import { scriptFinder, withPendingMarked } from "./scripts.ts";
import {
  type Choice,
  type FolderRequest,
  type Request,
  refuseConflicts,
  type Selection,
  type StateSource,
  selectIn,
  selectStates,
} from "./selection.ts";
import { repositoryAround } from "./states.ts";
import { withSource } from "./unit.ts";

/** One deployment of a run, with what the flags add to its settings. */
export interface Target extends Opened {
  readonly scope: RunScope;
}

function lacksLocalState({ oldSide, project: { state, root, unit } }: Target): boolean {
  return oldSide === "state" && state === EMPTY_STATE && !unit && isLocalBackend(root.module.backend);
}

const NOTHING_TO_COMPARE: Diagnostic = {
  summary: "There is no state to compare the code with, here or in any other root module.",
  remedy: "Compare it with an earlier commit: add --base REF.",
};

/** Reads each deployment that a request is about. */
export async function openTargets(request: Request): Promise<readonly Target[]> {
  return (await RunScope.open(request)).targets;
}

/** The deployments of one run. */
export class RunScope {
  /** Those that were asked about, and that have a state or a base to compare with. */
  readonly targets: Target[] = [];
  /** Those that were asked about, and that have neither. */
  readonly unread: Covered[] = [];
  /** In a recursive run, the folders that could not be read. The others go on. */
  readonly failures: (Diagnostic & { readonly root: string })[] = [];
  readonly warnings: Diagnostic[] = [];
  /** Whether objects may have gone from one of its roots to another. */
  readonly acrossRoots: boolean;
  readonly fetchesModules: boolean;
  readonly dirs: readonly string[];
  readonly base: Base | undefined;
  readonly repository: Repository;
  /** Those that may be about a folder. */
  readonly scripts: (dir: string) => readonly WrittenScript[];
  readonly #request: Omit<FolderRequest, "dir">;
  readonly #selections = new Map<string, Promise<Selection>>();
  readonly #standIns: StandIns;
  readonly #others = new Map<Choice, Promise<Target | undefined>>();
  readonly #isCheck: boolean;
  readonly #hasGivenStates: boolean;

  private constructor(request: Request, isCheck: boolean) {
    this.#isCheck = isCheck;
    this.#hasGivenStates = [request.state ?? []].flat().length > 0;
    const { environment = process.env } = request;
    this.dirs = [...new Set([request.dir ?? "."].flat().map(realPath))];
    const [dir = realPath(".")] = this.dirs;
    this.base = typeof request.base === "string" ? openBase(dir, request.base, { environment }) : request.base;
    this.repository = repositoryAround(this.dirs, environment, this.base);
    for (const each of request.plan ? [] : this.dirs) if (!this.repository.holdsCode(each)) requireFolder(each);
    this.acrossRoots = this.dirs.length > 1 && !request.recursive;
    this.#standIns = new StandIns(this.repository, this.base, environment);
    this.scripts = scriptFinder(this.repository.top);
    this.fetchesModules = request.fetchModules === true;
    const downloads = request.fetchModules ? new ModuleDownloads(environment) : undefined;
    this.#request = { ...request, base: this.base, state: undefined, results: new Map(), downloads, tolerant: isCheck };
  }

  /**
   * A check also takes the modules that nothing calls. And where none of a folder's states is at hand it fails, since the
   * last commit may already hold the change.
   */
  static async open(request: Request, purpose?: "check"): Promise<RunScope> {
    const needsState = purpose === "check" || !request.recursive;
    const scope = new RunScope(request, purpose === "check");
    const states = [request.state ?? []].flat();
    refuseConflicts(request, scope.dirs, states);
    const selections = await scope.#select(request, states, purpose === "check" || request.base !== undefined);

    const readIn = ([dir, chosen]: [string, readonly Choice[]]) =>
      scope.guarded(dir, () => readStates({ ...scope.#request, dir }, chosen, needsState, scope.warnings));
    const opened = await pMap(selections, readIn, { concurrency: READ_AT_ONCE });
    for (const [{ options }, read] of opened.flatMap((each) => each ?? []))
      if (read) scope.#standIns.read.push({ project: read.project, options });
    for (const [index, [dir]] of selections.entries()) {
      await scope.guarded(dir, async () => {
        const targets: Target[] = [];
        for (const [choice, read] of opened[index] ?? []) {
          const target = read ?? (await scope.#standIn(choice).catch((error) => scope.#unlessNew(error, choice)));
          if (target && "project" in target) targets.push(scope.#targetOf(target));
          else scope.unread.push({ ...choice, oldSide: "unknown", obstacle: target });
        }
        for (const target of targets) scope.targets.push(withAnswers(target, request.answers ?? []));
      });
    }
    // A root with no state has never been applied, but where none has one this is a fresh clone.
    if (purpose === "check" && request.recursive && scope.targets.every(lacksLocalState))
      for (const root of new Set(scope.targets.map(({ project }) => project.location.dir)))
        scope.failures.push({ ...NOTHING_TO_COMPARE, place: { file: root }, root });
    for (const answer of request.answers ?? []) checkScope(answer, scope.targets);
    return scope;
  }

  /** The deployments beyond the targets that load any of these files. One whose old side is unknown has no objects. */
  async others(files: readonly string[]): Promise<Target[]> {
    const paths = new Set(files.map((file) => (isFile(file) ? file : dirname(file))));
    const dirs = new Set([
      ...this.targets.flatMap(({ project: { location } }) => (paths.has(location.dir) ? location.dir : [])),
      ...this.repository.loading([...paths]).map(workingDirOf),
    ]);
    const covered = new Set(this.targets.map(({ deployment }) => deployment.name));
    const choices = await pMap(dirs, (dir) => this.#choicesIn(dir), { concurrency: READ_AT_ONCE });
    const uncovered = distinctBy(choices.flat(), ({ deployment }) => deployment.name).filter(
      ({ deployment }) => !covered.has(deployment.name),
    );
    // A state that was given as a file is one of these, and a workspace may be a listed state once more.
    const lineages = new Set(this.targets.flatMap(({ project }) => project.state.lineage ?? []));
    const open = async (choice: Choice) => {
      const target = await entryOf(this.#others, choice, () =>
        this.#openOther(choice).then((opened) => opened && this.#targetOf(opened)),
      );
      const isTarget = (this.#hasGivenStates || choice.unlisted) && lineages.has(target?.project.state.lineage ?? "");
      return target && !isTarget ? [target] : [];
    };
    return (await pMap(uncovered, open, { concurrency: READ_AT_ONCE })).flat();
  }

  /** Whether a file may be part of the change. A check judges only the deployments that it was given. */
  wasEdited(file: string): boolean {
    return !this.#isCheck && (this.#standIns.edited()?.includes(realPath(file)) ?? true);
  }

  async #select(
    request: Request,
    states: readonly StateSource[],
    withUncalled: boolean,
  ): Promise<[string, readonly Choice[]][]> {
    const { repository, acrossRoots, base } = this;
    if (!request.recursive) {
      return pMap(this.dirs, async (dir, index): Promise<[string, readonly Choice[]]> => {
        const own = { ...this.#request, dir, state: states[index], ...(acrossRoots && { allowMissingState: true }) };
        const selection =
          states.length > this.dirs.length
            ? selectStates(repository, own, states)
            : await selectIn(repository, own, acrossRoots);
        this.#selections.set(dir, Promise.resolve(selection));
        // The units of a source are folders of their own.
        const isRooted = acrossRoots || selection.chosen.some(({ options }) => options.dir !== dir);
        return [dir, isRooted ? selection.chosen.map(rooted) : selection.chosen];
      });
    }

    const { dirs, includes } = reachOf(repository, this.dirs, base, withUncalled);
    const select = async (dir: string): Promise<[string, readonly Choice[]]> => {
      const selection = await this.guarded(dir, () => this.#selectionIn(dir, { ...this.#request, dir }));
      const own = selection?.chosen.filter(({ options }) => options.dir === dir) ?? [];
      const reached = await pMap(own, async (choice) => ((await includes(choice)) ? choice : []), { concurrency: 1 });
      return [dir, reached.flat().map(rooted)];
    };
    return (await pMap(dirs, select, { concurrency: READ_AT_ONCE })).filter(([, chosen]) => chosen.length > 0);
  }

  #selectionIn(dir: string, request: FolderRequest): Promise<Selection> {
    return entryOf(this.#selections, dir, () => selectIn(this.repository, request));
  }

  /** The flags are about the folders that they came with. */
  async #choicesIn(dir: string): Promise<Choice[]> {
    const { base, binary, environment, onProgress, results, downloads } = this.#request;
    const selection = await this.#selectionIn(dir, {
      dir,
      base,
      binary,
      environment,
      onProgress,
      results,
      downloads,
    }).catch(ignoringRefusal);
    return [...(selection?.chosen ?? []), ...(selection?.others ?? [])];
  }

  /** In a recursive run, bad input fails only its own folder. */
  async guarded<T>(root: string, work: () => Promise<T> | T): Promise<T | undefined> {
    try {
      return await refusingOverflow(async () => work());
    } catch (error) {
      if (!this.#request.recursive || !(error instanceof InputError)) throw error;
      this.failures.push({ ...error.diagnostic, root });
      return undefined;
    }
  }

  /** A check does not hold against a change what was as wrong at the base. */
  async #unlessNew(error: unknown, choice: Choice): Promise<Diagnostic> {
    if (this.#isCheck && this.base && error instanceof InputError && (await wasAsWrong(this.base, choice, error)))
      return error.diagnostic;
    throw error;
  }

  async #standIn(choice: Choice, isOther = false): Promise<Opened | undefined> {
    const { terragrunt } = choice.deployment;
    const { recursive, downloads } = this.#request;
    const goesOn = recursive || (this.#isCheck && this.base);
    if (goesOn && terragrunt && !(await withSource(this.repository.unit(terragrunt), downloads))) return undefined;
    const opened = await this.#standIns.open(choice, isOther);
    // If the new code fails as the old does, that has to show while the deployment can still be set aside.
    if (opened?.project.baseFault) await refusingOverflow(() => evaluationOf(opened.project));
    return opened;
  }

  async #openOther(given: Choice): Promise<Opened | undefined> {
    const choice = rooted(given);
    const { state, options, deployment } = choice;
    const attempt = (open: () => Promise<Opened | undefined>) => refusingOverflow(open).catch(ignoringRefusal);
    const empty = (oldSide: Opened["oldSide"], variables = options.variables) =>
      attempt(() => openChoice(choice, { ...options, variables, base: undefined, state: NO_STATE }, oldSide));
    if (state === "none") return empty("state");
    // Terragrunt runs a unit's hooks, which is for the user to ask for.
    const isRead = state === "here" && !deployment.terragrunt;
    const opened = isRead ? await attempt(() => openChoice(choice, options, "state")) : undefined;
    if (opened) return choice.unlisted && isStray(opened.project, undefined, []) ? undefined : opened;
    return (await attempt(() => this.#standIn(choice, true))) ?? (await empty("unknown")) ?? empty("unknown", []);
  }

  #targetOf(opened: Opened): Target {
    const ignored = (this.#request.ignore ?? []).map((rule) => parseEquivalence(rule));
    const hasMoves = opened.answers.some(({ kind }) => kind === "move");
    const answers = hasMoves ? withPendingMarked(opened, this.scripts(opened.project.location.dir)) : opened.answers;
    return { ...opened, scope: this, answers, equivalences: [...opened.equivalences, ...ignored] };
  }
}

function rooted(choice: Choice): Choice {
  return { ...choice, label: { root: choice.options.dir, ...choice.label } };
}

function checkScope(answer: Answer, targets: readonly Target[]): void {
  const named = [answer.root, answer.kind === "destroy" ? undefined : answer.toRoot];
  const stranger = named.find((root) => root && !targets.some(({ project }) => project.location.dir === root));
  if (stranger)
    throw new InputError({
      summary: `--${answer.kind}: ${stranger} is not one of the root modules given.`,
      remedy: "Name it among the folders, or correct the flag.",
    });
  const names = targets.map(({ label, project }) => label.environment ?? project.workspace);
  if (answer.environment && !names.includes(answer.environment))
    throw new InputError({
      summary: `--${answer.kind}: There is no environment "${answer.environment}" in this run.`,
      remedy: `It has ${names.join(", ")}.`,
    });
}
