import { InputError, ignoringRefusal, portablePath, workingDirOf } from "../../model/index.ts";
import {
  type Choice,
  choiceOf,
  isListedDeployment,
  NO_STATE,
  openProject,
  type Project,
  repositoryAround,
  type SuggestOptions,
  selectIn,
} from "../../project/index.ts";
import { EMPTY_STATE, realPath } from "../../sources/index.ts";
import { ownBlocks } from "./blocks.ts";

export interface PruneOptions
  extends Pick<SuggestOptions, "dir" | "variables" | "binary" | "environment" | "onProgress"> {
  /** State files, beside the backend's workspaces and the environments of `.tfmoved.json`. */
  readonly state?: readonly string[];
  /** `false` leaves out the backend's workspaces. */
  readonly workspaces?: boolean;
  /** Also prune local modules, and files linked from outside the root module. */
  readonly modules?: boolean;
}

export interface KnownState {
  readonly name: string;
  readonly project: Project;
  /** Whether it is of the folder that is pruned, and not of another that shares its code. */
  readonly own: boolean;
  /** `false` where its state is not at hand. It then has no objects, and might need any block that it loads. */
  readonly read: boolean;
  /** An empty workspace that the code does not know, as `default` often is. Nothing is to be imported there. */
  readonly unused?: boolean;
}

/** Says what could not be read, since the cause seldom does. */
async function reading<T>(refusal: string, read: Promise<T>, hint = ""): Promise<T> {
  try {
    return await read;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const { summary, remedy, place } = error.diagnostic;
    throw new InputError({ summary: `${refusal} ${summary}`, remedy: remedy + hint, place });
  }
}

/** Every deployment that is known to run this folder's code. A state that should be at hand and cannot be read is an error. */
export async function openKnownStates(options: PruneOptions): Promise<KnownState[]> {
  const { state: files = [], workspaces: ask = true, modules, ...rest } = options;
  const dir = realPath(rest.dir ?? ".");
  const request = { ...rest, dir, allWorkspaces: true, results: new Map() };
  const repository = repositoryAround([dir], rest.environment);
  const listed = repository.deploymentsOf(dir).filter(isListedDeployment);
  const hint = files.length + listed.length > 0 ? " If the named states are all, add --no-workspaces." : "";
  const choices = ask
    ? (await reading("Nothing is pruned.", selectIn(repository, request), hint)).chosen
    : listed.map((deployment) =>
        choiceOf({ deployment, state: "here", file: deployment.state, current: false }, request, true),
      );

  const open = async ({ deployment, state, options: own, unlisted }: Choice, isOwn: boolean): Promise<KnownState> => {
    const name = isOwn && own.dir === dir ? (deployment.environment ?? deployment.workspace) : deployment.name;
    const read = state !== "elsewhere";
    const given =
      state === "here" ? { allowMissingState: own.allowMissingState ?? true } : { state: NO_STATE, variables: [] };
    const project = await reading(
      `Nothing is pruned without the state of ${name}.`,
      openProject({ ...own, ...given }),
      hint,
    );
    return { name, project, own: isOwn, read, unused: unlisted && project.state.objects.length === 0 };
  };
  const states: KnownState[] = [];
  for (const choice of choices) if (choice.state !== "none") states.push(await open(choice, true));
  const lineages = new Set(states.map(({ project }) => project.state.lineage));
  for (const state of files) {
    const name = portablePath(dir, realPath(state));
    const project = await reading(`Nothing is pruned without the state of ${name}.`, openProject({ ...rest, state }));
    states.push({ name, project, own: true, read: true });
  }
  // Saved states stand for those that are not at hand, if there are as many.
  const saved = new Set(states.map(({ project }) => project.state.lineage).filter((lineage) => !lineages.has(lineage)));
  const own = saved.size >= states.filter(({ read }) => !read).length ? states.filter(({ read }) => read) : states;
  if (own.every(({ project }) => project.state.objects.length === 0)) {
    throw new InputError({
      summary: "No state with any object was found, so nothing shows that a block has been applied.",
      remedy: "Run this in an applied root module, or name its states with --state FILE.",
      place: { file: dir },
    });
  }

  const blocks = own
    .flatMap(({ project }) => [...ownBlocks(project).values()])
    .filter(({ shared }) => modules || !shared);
  const loading = repository.loading(blocks.map(({ realFile }) => realFile));
  const known = new Set([dir, ...choices.map((choice) => choice.options.dir)]);
  const others: KnownState[] = [];
  for (const other of new Set(loading.map(workingDirOf))) {
    const { binary, environment, onProgress } = rest;
    const { chosen = [] } = known.has(other)
      ? {}
      : await selectIn(repository, { dir: other, binary, environment, onProgress });
    // In another folder, a missing local state may be one that this machine does not have.
    for (const choice of chosen.filter(({ state }) => state !== "none")) {
      const read = await open(choice, false).catch(ignoringRefusal);
      others.push(
        read && read.project.state !== EMPTY_STATE ? read : await open({ ...choice, state: "elsewhere" }, false),
      );
    }
  }
  return [...own, ...others];
}
