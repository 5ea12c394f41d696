import { resolve } from "node:path";
import { refusingOverflow } from "../../config/index.ts";
import {
  type Diagnostic,
  decodeText,
  distinctBy,
  type Fate,
  failsVerification,
  formatAddress,
  InputError,
  ignoringRefusal,
  inAddressOrder,
  isLocalBackend,
  isLost,
  type Located,
  type OtherLoss,
  stays,
  type Verification,
  type VerifiedMove,
} from "../../model/index.ts";
import {
  type Choice,
  during,
  openProject,
  openTargets,
  openWorkingDir,
  planIn,
  type Repository,
  repositoryAround,
  type SuggestOptions,
  scriptFinder,
  selectIn,
  type Whereabouts,
} from "../../project/index.ts";
import { unmatched } from "../../report/index.ts";
import { realPath, type WrittenScript } from "../../sources/index.ts";
import { checkOptions, VERIFY_OPTIONS } from "../options.ts";
import { analyseAll } from "../suggest/suggest.ts";
import { type Blocked, blockedInOutput, blockedInSimulation } from "./blocked.ts";
import { changesIn, type VerifiedChange } from "./changes.ts";
import { makePlan, type PlanSettings, savedPlan } from "./plan.ts";
import { type PendingMoves, pendingMoves } from "./scripted.ts";

export interface VerifyOptions
  extends PlanSettings,
    Pick<SuggestOptions, "dir" | "workspace" | "binary" | "environment" | "onProgress"> {
  /** A plan file, as JSON or binary, to judge in place of a new one. */
  readonly plan?: string;
}

/** Judges the moves by a real plan of each deployment that is at hand. It never applies, and changes no state. */
export async function verify(options: VerifyOptions = {}): Promise<Verification> {
  checkOptions(options, VERIFY_OPTIONS);
  const dir = realPath(options.dir ?? ".");
  const repository = repositoryAround([dir], options.environment);
  const { chosen, others } = await selectIn(
    repository,
    { ...options, dir, results: new Map() },
    options.workspace !== undefined,
  );
  const counted = await withoutUnused(chosen);
  const planned = counted.filter((choice) => counted.length === 1 || isPlannable(choice, repository));
  // Planned as it is, the folder gives Terraform's own account of what it lacks.
  if (planned.length === 0) await verifyOne({ ...options, dir }, {}, []);

  const scripts = scriptFinder(repository.top)(dir);
  const parts: Judged[] = [];
  for (const { options: own, label, deployment } of planned) {
    const root = own.dir === dir ? undefined : own.dir;
    const state =
      typeof own.state === "string" && isPlannable({ deployment, state: "here" }, repository) ? own.state : undefined;
    parts.push(await verifyOne({ ...options, ...own, plan: options.plan, state }, { root, ...label }, scripts));
  }
  const moves = parts.flatMap((part) => part.moves);
  const unplanned = [...counted, ...others].filter((choice) => !planned.includes(choice) && choice.state !== "none");
  const listed = ({ deployment: { name }, init }: Choice) => ({ name, init });
  return {
    formatVersion: 1,
    passed: !moves.some(failsVerification),
    verified: planned.map(({ deployment }) => deployment.name),
    unverified: unplanned.map(listed),
    moves,
    others: parts.flatMap((part) => part.others),
    warnings: distinctBy(
      parts.flatMap((part) => part.warnings),
      (warning) => JSON.stringify(warning),
    ),
  };
}

/** A workspace that holds nothing and that the code does not know, as `default` often is, may not even plan. */
async function withoutUnused(choices: readonly Choice[]): Promise<Choice[]> {
  const used: Choice[] = [];
  for (const choice of choices.filter(({ state }) => state !== "none")) {
    const project =
      choice.unlisted && choices.length > 1 ? await openProject(choice.options).catch(ignoringRefusal) : undefined;
    if (project?.state.objects.length !== 0) used.push(choice);
  }
  return used.length > 0 ? used : choices.filter(({ current }) => current);
}

/** Only the local backend plans against a state file, whatever the folder is initialized for. */
function isPlannable(
  { deployment, state, file = deployment.state }: Omit<Whereabouts, "current">,
  repository: Repository,
): boolean {
  return state === "here" && (!file || isLocalBackend(repository.backendOf(deployment)));
}

type Judged = Pick<Verification, "moves" | "others" | "warnings">;

async function verifyOne(
  options: VerifyOptions & { readonly state?: string },
  label: Located,
  scripts: readonly WrittenScript[],
): Promise<Judged> {
  const workdir = await openWorkingDir(options);
  const { binary, dir } = workdir.invocation;
  const saved = options.plan === undefined ? undefined : resolve(options.plan);
  const task = `Planning ${label.environment ? `${label.environment} ` : ""}with ${binary}`;
  const { json, output } = await during(options, saved ? "Reading the plan" : task, () =>
    saved ? savedPlan(workdir, saved, options) : makePlan(workdir, options),
  );
  const file = saved ?? dir;
  const { gap, state } = planIn(workdir, json, file);
  if (gap === "errored") throw new InputError({ ...ERRORED, place: { file } });
  const changes = changesIn(JSON.parse(decodeText(json)));
  const warnings = gap ? [PARTIAL] : [];

  /** Terraform could plan this configuration, so what its plan shows stands even if tfmoved cannot read it. */
  async function sought<T>(what: string, find: (inputs: SuggestOptions) => Promise<T>): Promise<T | undefined> {
    if (changes.every(({ fate }) => fate.action === "none")) return undefined;
    try {
      return await find({ ...options, state: undefined, plan: json });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      warnings.push({ ...error.diagnostic, summary: `${what} were not looked for. ${error.message}` });
      return undefined;
    }
  }
  const missed: Missed = {
    ...((await sought("Unwritten moves", unmade)) ?? { unwritten: new Map(), asked: new Map() }),
    imported: new Set(changes.flatMap(({ address, importing }) => (importing ? address : []))),
    blocked:
      (output === undefined ? await sought("Blocked moves", blockedInSimulation) : blockedInOutput(output, changes)) ??
      new Map(),
    scripted: pendingMoves(
      scripts,
      {
        ...workdir.invocation,
        workspace: workdir.invocation.workspace ?? "default",
        file: options.state,
        lineage: undefined,
      },
      state,
    ),
  };

  const moves: VerifiedMove[] = [];
  const others: OtherLoss[] = [];
  for (const change of inAddressOrder(changes, ({ stored }) => stored)) {
    const { address, deposed, fate } = change;
    const move = deposed ? undefined : moveOf(change, missed);
    if (move) moves.push({ ...move, ...label, ...fate });
    else if (isLost(fate)) others.push({ address, ...label, deposed, ...fate });
  }
  return { moves, others, warnings };
}

/** The moves that a plan does not make, by the address that the state has. */
interface Missed {
  readonly blocked: Blocked;
  readonly unwritten: ReadonlyMap<string, string>;
  /** With the first candidate. */
  readonly asked: ReadonlyMap<string, string | undefined>;
  readonly scripted: PendingMoves;
  /** The addresses that the plan does import. */
  readonly imported: ReadonlySet<string>;
}

function unmade(options: SuggestOptions): Promise<Pick<Missed, "unwritten" | "asked">> {
  return refusingOverflow(async () => {
    const analyses = await analyseAll(await openTargets(options));
    const moved = analyses.flatMap(({ sure }) => sure).filter((pair) => !stays(pair));
    const { questions } = await unmatched(analyses);
    return {
      unwritten: new Map(moved.map(({ object, instance }) => [formatAddress(object.address), instance.id])),
      asked: new Map(questions.map(({ from, candidates: [best] }) => [from, best?.to])),
    };
  });
}

function moveOf(
  { address, stored: from, importing, fate }: VerifiedChange,
  { blocked, unwritten, asked, scripted, imported }: Missed,
): Omit<VerifiedMove, keyof Fate> | undefined {
  if (importing) return { kind: "imported", to: address, tookEffect: true };
  const step = fate.action === "create" ? scripted.arriving.get(address) : scripted.leaving.get(from);
  if (step && (from === address || step.to !== address)) return { kind: "unwritten", ...step, tookEffect: false };
  if (blocked.has(from)) return { kind: "blocked", from, to: blocked.get(from), tookEffect: false };
  const wanted = unwritten.get(from) ?? address;
  const isForgotten = fate.action === "forget";
  if (wanted !== address && !(isForgotten && imported.has(wanted)))
    return { kind: "unwritten", from, to: wanted, tookEffect: false };
  if (isForgotten && asked.has(from)) return { kind: "unanswered", from, to: asked.get(from), tookEffect: false };
  if (isForgotten) return { kind: "forgotten", from, tookEffect: true };
  if (from !== address) return { kind: "moved", from, to: address, tookEffect: true };
  return asked.has(from) && isLost(fate)
    ? { kind: "unanswered", from, to: asked.get(from), tookEffect: false }
    : undefined;
}

const ERRORED: Diagnostic = {
  summary: "This plan failed, and leaves out what depends on the failure.",
  remedy: "Run `tfmoved verify` without --plan to see the error.",
};

const PARTIAL: Diagnostic = {
  summary: "The plan leaves out part of the configuration, which is therefore not verified.",
  remedy: "Plan without -target.",
};
