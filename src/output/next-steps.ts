import { relative } from "node:path";
import {
  commonFolder,
  groupBy,
  type Lead,
  type ReportedDeployment,
  type Shell,
  type Suggestion,
} from "../model/index.ts";
import { commandLine, counted, figure, isOfFlags, type Paint, printable, shownPath } from "../report/index.ts";
import { namesOfDeployments } from "./coverage.ts";
import { scriptFiles } from "./script/files.ts";

export interface TextContext {
  /** The current folder, from which paths are shown. */
  readonly cwd: string;
  /** Where scripts go. */
  readonly folder: string;
  readonly shell: Shell;
  /** The arguments of this run. */
  readonly args: readonly string[];
  readonly written: boolean;
  readonly paint: Paint;
}

function command(...words: readonly string[]): string {
  return `\n     ${commandLine(words)}`;
}

/** The flags of this run that a plan needs too. */
const isInput = isOfFlags(["var", "var-file", "workspace", "binary"]);

function bulkAnswers(questions: Suggestion["questions"]): string {
  const count = (lead: Lead) => questions.filter((question) => question.lead === lead).length;
  const [exact, clear] = [count("exact"), count("clear")];
  return (
    (exact > 0
      ? `\n     --accept-exact accepts ${figure(exact)} with one candidate and every known argument equal.`
      : "") +
    (clear > 1 ? "\n     --accept PATTERN accepts the clearly best candidate for each old address that matches." : "")
  );
}

/** Those that a run on other deployments needs too. */
const isCommon = isOfFlags(["base", "binary", "shell", "across-states"]);

const MAX_COMMANDS = 8;

function commands(all: readonly (readonly string[])[]): string {
  const lines = [...new Set(all.map((words) => command(...words)))];
  const more = lines.length - MAX_COMMANDS;
  return lines.slice(0, MAX_COMMANDS).join("") + (more > 0 ? `\n     … and ${figure(more)} more` : "");
}

/** What was written, and what to do now, in order. */
export function nextSteps(suggestion: Suggestion, { args, written, cwd, folder, shell, paint }: TextContext): string {
  const { blocks, removals, importBlocks, moves, scripts, questions, unknown, deployments, elsewhere, engine } =
    suggestion;
  // With a base alone, a plan is for wherever the states are.
  const read = deployments.filter(({ oldSide }) => oldSide === "state");
  const all = [...blocks, ...removals, ...importBlocks];
  const files = Array.from(new Set(all.map(({ file }) => file)), (file) => shownPath(file, cwd)).join(", ");
  const products = [
    ...(all.length > 0
      ? [`${counted(all.length, all.length === blocks.length ? "moved block" : "block")} to ${files}`]
      : []),
    ...(scripts.length > 0
      ? [`${counted(scripts.length, "script")} with ${scripts.length === 1 ? "its" : "their"} undo`]
      : []),
  ].join(", and ");

  const steps: string[] = [];
  if (products && !written) steps.push(`Write ${products}:${command("tfmoved", ...args, "--write")}`);
  const inits = read.filter(({ init }) => init?.length === 2).flatMap((each) => initOf(each, cwd));
  if (products && inits.length > 0) steps.push(`Install the modules and providers:${commands(inits)}`);
  if (moves.some(({ via }) => via === "manual"))
    steps.push(
      "Before any apply, resolve each type change that has no block, or its object will be destroyed.\n" +
        `     If you cannot remove the cause, run \`${engine} state rm OLD\` and \`${engine} import NEW ID\`.`,
    );
  if (questions.length > 0)
    steps.push(
      "Answer the questions: run tfmoved on a terminal, or add --move FROM=TO, --not-move FROM=TO or --destroy ADDRESS.\n" +
        "     Without an answer, each object is destroyed or replaced. `tfmoved explain ADDRESS` shows the evidence." +
        bulkAnswers(questions),
    );
  if (unknown.length > 0) steps.push("Supply the missing inputs listed above, and run tfmoved again.");
  if (scripts.length > 0) {
    const runs = scriptFiles(scripts, shell, folder).map(({ move }) =>
      command(shell === "sh" ? "sh" : "pwsh", relative(cwd, move)),
    );
    // A script that ran before the answers would leave the objects in question behind.
    const open = questions.length + unknown.length > 0 ? "After the steps above, run with --write again. " : "";
    steps.push(
      `${open}Run ${scripts.length === 1 ? "the script" : "each script"} before any apply${all.length > 0 ? ", and commit the blocks too" : ""}:${runs.join("")}`,
    );
  }
  steps.push(...stepsElsewhere(suggestion, args, cwd));
  if (steps.length === 0 && !products) return "No moves are needed.";

  const checks = (read.length > 0 ? read : deployments).map(({ root }) => [
    "tfmoved",
    "verify",
    ...at(root, cwd),
    ...args.filter(isInput),
  ]);
  steps.push(`Prove it with a real plan:${commands(checks)}`);
  if (moves.some(({ via, toRoot }) => via === "import" && toRoot))
    steps.push("Apply the root module with the import blocks first, and then the one with the removed blocks.");
  else if (all.length > 0 && deployments.length + elsewhere.length > 1)
    steps.push("Apply in each deployment. Keep the blocks until `tfmoved prune` finds them applied in all.");
  const done = written && products ? [paint("green", `Wrote ${products}.`)] : [];
  return [...done, paint("bold", "Next"), ...steps.map((step, index) => `  ${index + 1}. ${step}`)].join("\n");
}

/** A folder as an argument, which the current one needs none of. */
function at(dir: string, cwd: string): string[] {
  return dir === cwd ? [] : [shownPath(dir, cwd)];
}

function initOf({ root, init: [binary, ...words] = [] }: ReportedDeployment, cwd: string): string[][] {
  return binary ? [[binary, ...at(root, cwd).map((dir) => `-chdir=${dir}`), ...words]] : [];
}

/** What the deployments need that this run does not settle. */
function stepsElsewhere({ deployments, elsewhere, moves }: Suggestion, args: readonly string[], cwd: string): string[] {
  const again = (...words: string[]) => ["tfmoved", "suggest", ...words, ...args.filter(isCommon), "--write"];
  const [names, roots] = [
    new Set(deployments.map(({ name }) => name)),
    [...new Set(deployments.map(({ root }) => root))],
  ];
  const isSplit = moves.some(({ toRoot }) => toRoot);
  const kinds = groupBy(elsewhere, ({ name, root }) =>
    names.has(name) ? "unread" : isSplit && roots.includes(root) ? "split" : "beyond",
  );

  const split = Array.from(groupBy(kinds.get("split") ?? [], ({ environment }) => environment).values(), (own) => {
    const workspace = ["--workspace", own[0]?.workspace ?? "default"];
    const run = again(...roots.map((root) => shownPath(root, cwd)), ...workspace);
    return `Move the same objects in ${namesOfDeployments(own)}:${commands([...own.flatMap((each) => initOf(each, cwd)), run])}`;
  });
  const beyond = kinds.get("beyond") ?? [];
  const top = commonFolder([...roots, ...beyond.map(({ root }) => root)]);
  const shared = `The changed code also runs in ${namesOfDeployments(beyond)}. Write the moves that are needed there:${command(...again("--recursive", ...at(top, cwd)))}`;
  const unread = (kinds.get("unread") ?? [])
    .slice(0, MAX_COMMANDS)
    .map(
      (each) =>
        `${printable(each.name)} ${each.oldSide === "base" ? "needs" : "may need"} a script or an import, which is made from its state. Before its next apply, ` +
        (each.init
          ? `run these and follow their steps:${commands([...initOf(each, cwd), again(...at(each.root, cwd))])}`
          : "run tfmoved with access to that state, or pass --state FILE and its --var-file."),
    );
  return [...split, ...(beyond.length > 0 ? [shared] : []), ...unread];
}
