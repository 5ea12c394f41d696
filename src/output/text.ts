import { configAddress, parseAddress } from "../model/address.ts";
import { groupBy } from "../model/collections.ts";
import type { Addressed, Report, ReportedMove, ReportedQuestion } from "../model/report.ts";
import { describeDoubt, describeMove, describeNeeds } from "./phrases.ts";
import { counted, type Paint, printable, renderPlace, shellWord, shownPath } from "./terminal.ts";

export interface TextContext {
  /** The current folder, from which paths are shown. */
  readonly cwd: string;
  /** The root module. */
  readonly root: string;
  /** The arguments of this run. */
  readonly args: readonly string[];
  readonly written: boolean;
  readonly paint: Paint;
}

/** Beyond these the report no longer reads at a glance, and JSON has the rest. */
const MAX_OF_A_PATTERN = 6;
const MAX_OF_A_SECTION = 60;
const SHOWN_CANDIDATES = 3;

function patternOf(address: string): string {
  const parsed = parseAddress(address);
  return parsed ? configAddress(parsed) : address;
}

export function renderText(report: Report, context: TextContext): string {
  const { paint, cwd } = context;
  const note = (text: string) => paint("dim", `      ${printable(text)}`);

  /** Instances of one block are alike, so a few stand for all. */
  function section<T>(
    title: string,
    items: readonly T[],
    pattern: (item: T) => string,
    render: (item: T) => string[],
  ): string[] {
    const lines: string[] = [];
    let [shown, covered] = [0, 0];
    for (const [name, alike] of groupBy(items, pattern)) {
      if (shown >= MAX_OF_A_SECTION) break;
      const examples = alike.length > MAX_OF_A_PATTERN ? alike.slice(0, MAX_OF_A_PATTERN / 2) : alike;
      lines.push(...examples.flatMap(render));
      if (examples !== alike)
        lines.push(`  … and ${(alike.length - examples.length).toLocaleString("en")} more of ${name}`);
      shown += examples.length;
      covered += alike.length;
    }
    if (covered < items.length)
      lines.push(`  … and ${(items.length - covered).toLocaleString("en")} more; --format json lists all`);
    return items.length > 0 ? [[title, ...lines].join("\n")] : [];
  }

  const title = (style: "green" | "yellow" | "red" | "bold", text: string, { length }: readonly unknown[]) =>
    paint("bold", paint(style, `${text} (${length.toLocaleString("en")})`));
  const moves = (text: string, via: ReportedMove["via"]) => {
    const own = report.moves.filter((move) => move.via === via);
    const render = (move: ReportedMove) => [`  ${move.from} → ${move.to}`, note(describeMove(move))];
    return section(
      title(via === "block" ? "green" : "yellow", text, own),
      own,
      ({ from, to }) => `${patternOf(from)} → ${patternOf(to)}`,
      render,
    );
  };
  const question = (item: ReportedQuestion) => {
    const [best, ...others] = item.candidates.slice(0, SHOWN_CANDIDATES).map(({ to }) => to);
    const more = item.candidateCount - 1 - others.length;
    const alternatives =
      others.length > 0
        ? [note(`or ${others.join(", ")}${more > 0 ? ` and ${more.toLocaleString("en")} more` : ""}`)]
        : [];
    return [`  ${item.from} → ${best} ?`, ...alternatives, note(describeDoubt(item))];
  };
  const addresses = (style: "yellow" | "red" | "bold", text: string, items: readonly Addressed[], sign: string) =>
    section(
      title(style, text, items),
      items,
      ({ address }) => patternOf(address),
      ({ address }) => [`  ${sign} ${address}`],
    );

  const sections = [
    ...moves("Moves", "block"),
    ...moves("Moves that need a script, since no moved block can say them", "script"),
    ...section(
      title("yellow", "Questions", report.questions),
      report.questions,
      ({ from }) => patternOf(from),
      question,
    ),
    ...addresses("red", "Will be destroyed", report.destroyed, "-"),
    ...addresses("bold", "Will be created", report.created, "+"),
    ...addresses("bold", "Will be forgotten, as a removed block says", report.forgotten, "."),
    ...section(
      title("yellow", "Could not be expanded", report.unknown),
      report.unknown,
      ({ address }) => address,
      ({ address, place, needs }) => [`  ${address} (${renderPlace(place, cwd)})`, note(describeNeeds(needs))],
    ),
    ...addresses("yellow", "Gone from their addresses, perhaps into those blocks", report.undetermined, "?"),
  ];
  return `${[...sections, nextSteps(report, context)].join("\n\n")}\n`;
}

function nextSteps(report: Report, { args, written, cwd, root, paint }: TextContext): string {
  const { blocks, commands, questions, engine } = report;
  const binary = root === cwd ? engine : `${engine} ${shellWord(`-chdir=${shownPath(root, cwd)}`)}`;
  const files = [...new Set(blocks.map(({ file }) => shownPath(file, cwd)))].join(", ");
  const steps: string[] = [];
  if (commands.length > 0) {
    const lines = commands.map(({ from, to }) => `     ${binary} state mv ${shellWord(from)} ${shellWord(to)}`);
    steps.push(["Back up the state, and run these in order before any apply:", ...lines].join("\n"));
  }
  if (blocks.length > 0 && !written) {
    steps.push(
      `Write ${counted(blocks.length, "moved block")} to ${files}:\n     ${printable(["tfmoved", ...args, "--write"].map(shellWord).join(" "))}`,
    );
  }
  if (questions.length > 0)
    steps.push("For each question that is a move, add a moved block. Left alone, the object is destroyed or replaced.");
  if (report.unknown.length > 0) steps.push("Supply what the unexpanded blocks need, and run tfmoved again.");

  const done =
    written && blocks.length > 0 ? [paint("green", `Wrote ${counted(blocks.length, "moved block")} to ${files}.`)] : [];
  if (steps.length + done.length === 0) return "No moves are needed.";
  steps.push(`Check the result:\n     ${binary} plan`);
  return [...done, paint("bold", "Next"), ...steps.map((step, index) => `  ${index + 1}. ${step}`)].join("\n");
}
