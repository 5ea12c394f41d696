import { basename } from "node:path";
import { fileEdits, type Suggestion, type SuggestRound, writeFiles } from "../../index.ts";
import { describeMove, describeNeeds, namesOfDeployments, nextSteps, renderText } from "../../terminal.ts";
import type { SuggestFlags } from "../flags.ts";
import { announce } from "../print.ts";
import { contextOf, suggestRequest } from "../suggest.ts";
import { converse } from "./converse.ts";
import { openFirstRun, type Run, supplyInputs } from "./inputs.ts";
import type { Item } from "./menu.ts";
import { type Edit, preview } from "./preview.ts";
import { mendingReferences, offerRefactoring } from "./refactor.ts";
import { resumption, withoutAnswers } from "./resume.ts";
import { canvas, INTERRUPTED, Interrupted, Terminal } from "./terminal.ts";
import { summary } from "./views.ts";

interface Result {
  readonly suggestion: Suggestion;
  readonly edits: readonly Edit[];
}

export async function runWizard(flags: SuggestFlags, args: readonly string[]): Promise<number> {
  const request = { ...(await suggestRequest(flags, args)), showValues: flags["show-values"] };
  let latest: Run | undefined;
  let written = false;
  try {
    const { run, result } = await Terminal.use(async (terminal) => {
      latest = await mendingReferences(terminal, request, () => openFirstRun(terminal, { args, request }));
      for await (const supplied of supplyInputs(terminal, latest)) latest = supplied;
      return { run: latest, result: await decide(terminal, latest, flags) };
    });
    if (result === "quit") return leave(run, 0);
    writeFiles(result?.edits ?? []);
    written = true;
    return await finish(run, result, flags);
  } catch (error) {
    if (error instanceof Interrupted) return leave(latest, INTERRUPTED);
    // A file that cannot be written must not cost the answers.
    if (!written && latest?.interview.answers.length) leave(latest, 2);
    throw error;
  }
}

/** The user may have chosen another folder since. */
function flagsOf({ request }: Run, flags: SuggestFlags): SuggestFlags {
  return { ...flags, dir: [request.dir ?? flags.dir].flat() };
}

function cautionsOf({ warnings, unknown, elsewhere, moves }: Suggestion): string[] {
  return [
    ...(elsewhere.length > 0
      ? [`This does not cover ${namesOfDeployments(elsewhere)}. The last screen says what to run there.`]
      : []),
    ...moves
      .flatMap((move) => (move.manual ? `No block is written for ${move.from}: ${describeMove(move)}.` : []))
      .slice(0, 3),
    ...unknown.map(({ address, needs }) => `${address} could not be evaluated: it ${describeNeeds(needs)}.`),
    ...warnings.map(({ summary: what, remedy }) => `${what} ${remedy}`),
  ];
}

/** Gives nothing where there is nothing to decide. */
async function decide(terminal: Terminal, run: Run, flags: SuggestFlags) {
  const { interview } = run;
  const { folder, shell } = contextOf(flagsOf(run, flags), [], false);
  const { moves, suggestion: first } = interview.round;
  if (moves.length + first.imports.length + interview.topics().length + interview.answers.length === 0)
    return undefined;
  const intro = {
    title: `tfmoved · ${first.deployments.length > 1 ? namesOfDeployments(first.deployments) : basename(folder)}`,
    cautions: cautionsOf(first),
  };
  let way: Way | undefined;
  return converse<Result | "quit">(terminal, interview, intro, async () => {
    for (;;) {
      const { round } = interview;
      const suggestion = await suggestionBy(way, terminal, round);
      const edits = [...fileEdits(suggestion, shell, folder), ...suggestion.settings];
      const alternatives = otherWays(way, round, suggestion);
      const choice = await preview(terminal, { round, edits, cautions: cautionsOf(suggestion), alternatives });
      if (typeof choice === "string") return choice === "write" ? { suggestion, edits } : choice;
      ({ way } = choice);
    }
  });
}

/** How the user has chosen to make the moves, where that is not as suggested. */
type Way = "script" | "import" | "moved";

async function suggestionBy(way: Way | undefined, terminal: Terminal, round: SuggestRound): Promise<Suggestion> {
  if (way === "script") return terminal.while("Planning the script", round.asScript);
  return way ? terminal.while("Planning the blocks", () => round.acrossTypes(way)) : round.suggestion;
}

function otherWays(way: Way | undefined, round: SuggestRound, { moves }: Suggestion): Item<{ way?: Way }>[] {
  if (way === "script") return [{ value: {}, key: "s", label: "Use moved blocks instead" }];
  const retyped = moves.filter(({ retyped }) => retyped);
  if (retyped.length === 0) {
    // A script works on a state, and a base alone has none.
    const mayScript = moves.some(({ via }) => via !== "script") && round.hasState;
    return mayScript ? [{ value: { way: "script" }, key: "s", label: "Use a `state mv` script instead" }] : [];
  }
  return way === "moved" || retyped.every(({ via }) => via === "block")
    ? [{ value: { way: "import" }, key: "t", label: "Change types by removed and import blocks instead" }]
    : [
        {
          value: { way: "moved" },
          key: "t",
          label: "Change types by moved blocks instead, if the provider supports them",
        },
      ];
}

function leave(run: Run | undefined, code: number): number {
  process.stderr.write("Nothing was written.\n");
  if (!run) return code;
  const { args, interview } = run;
  process.stdout.write(resumption(args, interview, interview.round.isShowable));
  return code;
}

async function finish(run: Run, result: Result | undefined, flags: SuggestFlags): Promise<number> {
  const { round } = run.interview;
  const { suggestion = round.suggestion, edits = [] } = result ?? {};
  announce(suggestion, edits);
  const context = contextOf(flagsOf(run, flags), withoutAnswers(run.args), true);
  const report =
    edits.length > 0
      ? `${summary(round, canvas()).join("\n")}\n\n${nextSteps(suggestion, context)}\n`
      : renderText(suggestion, context);
  process.stdout.write(report);
  if (!result && suggestion.deployments.every(({ root }) => root === suggestion.deployments[0]?.root))
    return offerRefactoring({ dir: context.folder, variables: run.request.variables });
  // A script has to run first.
  const provable =
    suggestion.blocks.length + suggestion.imports.length > 0 && suggestion.scripts.length === 0 && round.canVerify;
  if (!provable || !(await wantsProof(suggestion))) return 0;
  const { runVerify } = await import("../verify.ts");
  const { workspace, binary } = run.request;
  const unset = { plan: undefined, refresh: undefined, var: undefined, "var-file": undefined };
  return runVerify({ ...unset, dir: context.folder, format: "text", workspace, binary }, run.args);
}

async function wantsProof({ engine }: Suggestion): Promise<boolean> {
  const items = [
    { value: true, key: "y", label: `Verify now: run \`${engine} plan\`, which changes nothing` },
    { value: false, key: "n", label: "Not now" },
  ];
  try {
    const menu = { items, start: 1, head: () => [], hint: "↑↓ move · enter or its key to choose" };
    return (await Terminal.use((terminal) => terminal.choose(menu))) ?? false;
  } catch (error) {
    // The files are written by now, so there is nothing to resume.
    if (error instanceof Interrupted) return false;
    throw error;
  }
}
