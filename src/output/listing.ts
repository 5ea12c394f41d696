import {
  type Destroyed,
  groupBy,
  type Import,
  patternOf,
  type ReportedMove,
  type ReportedQuestion,
  type UnknownBlock,
  type WithImpact,
} from "../model/index.ts";
import {
  describeDoubt,
  describeMove,
  describeNeeds,
  figure,
  locatedFrom,
  type Paint,
  printable,
  renderPlace,
} from "../report/index.ts";
import { describeAfterMove, describeImpact, summarizeImpact } from "./impact.ts";
import type { QuestionGroup } from "./question-groups.ts";

/** Beyond these the report no longer reads at a glance, and JSON has the rest. */
const MAX_OF_A_PATTERN = 6;
const MAX_OF_A_SECTION = 60;
const SHOWN_CANDIDATES = 3;

/** How every format heads and marks the lists of what is in no pair. */
export const FATES = {
  destroyed: { title: "Will be destroyed", style: "red", sign: "-" },
  created: { title: "Will be created", style: "bold", sign: "+" },
  forgotten: { title: "Will be forgotten, as a removed block says", style: "bold", sign: "." },
  undetermined: { title: "No longer at their addresses, and perhaps in those blocks", style: "yellow", sign: "?" },
} as const;

/** How to show the items of one kind. Those of one pattern are alike, so a few stand for all. */
export interface View<T> {
  pattern(item: T): string;
  lines(item: T): string[];
}

/** A line for each of a few items. Of many, the first stand for all. */
function aFew<T>(items: readonly T[], line: (item: T) => string | string[], rest: (count: string) => string): string[] {
  if (items.length <= MAX_OF_A_PATTERN) return items.flatMap(line);
  const examples = items.slice(0, MAX_OF_A_PATTERN / 2);
  return [...examples.flatMap(line), rest(figure(items.length - examples.length))];
}

function listing<T>(items: readonly T[], view: View<T>): string[] {
  const lines: string[] = [];
  let [shown, covered] = [0, 0];
  for (const [name, alike] of groupBy(items, view.pattern)) {
    if (shown >= MAX_OF_A_SECTION) break;
    lines.push(...aFew(alike, view.lines, (count) => `  … and ${count} more of ${name}`));
    shown += alike.length > MAX_OF_A_PATTERN ? MAX_OF_A_PATTERN / 2 : alike.length;
    covered += alike.length;
  }
  if (covered < items.length) lines.push(`  … and ${figure(items.length - covered)} more; --format json lists all`);
  return lines;
}

/** The parts of a text report: a `section` shows its items through a view, and is nothing when it has none. */
export function reportParts({ paint, cwd }: { readonly paint: Paint; readonly cwd: string }) {
  const note = (text: string) => paint("dim", `      ${printable(text)}`);
  const warnings = ({ stakes }: WithImpact) =>
    describeImpact(stakes).map((phrase) => `      ${paint("yellow", "!")} ${printable(phrase)}`);
  const at = locatedFrom(cwd);

  const arrow = (move: ReportedMove, spell: (address: string) => string) =>
    `${at(move, spell(move.from))} → ${at({ root: move.toRoot }, spell(move.to))}`;
  const move: View<ReportedMove> = {
    pattern: (item) => arrow(item, patternOf),
    lines(item) {
      const spared = summarizeImpact(item.stakes);
      return [
        `  ${arrow(item, (address) => address)}`,
        note([describeMove(item), describeAfterMove(item.stakes)].filter(Boolean).join("; ")),
        ...(spared ? [note(`without this move, ${spared}`)] : []),
      ];
    },
  };
  const part: View<Import> = {
    pattern: (item) => at(item, patternOf(item.to)),
    lines: (item) => [`  ${at(item, item.to)}`, note(`was the ${item.partOf?.attribute} of ${item.partOf?.address}`)],
  };
  const guess = (item: ReportedQuestion) => `${at(item, item.from)} → ${destinations(item)[0]}`;
  const destinations = ({ candidates }: ReportedQuestion) =>
    candidates.slice(0, SHOWN_CANDIDATES).map(({ to, toRoot }) => at({ root: toRoot }, to));
  const questions: View<QuestionGroup> = {
    pattern: ({ questions: [first] }) => at(first, patternOf(first.from)),
    lines({ questions: alike, followers }) {
      const [first] = alike;
      const others = alike.length > 1 ? [] : destinations(first).slice(1);
      const more = first.candidateCount - 1 - others.length;
      const alternatives = `or ${others.join(", ")}${more > 0 ? ` and ${figure(more)} more` : ""}`;
      return [
        ...aFew(
          alike,
          (item) => `  ${guess(item)} ?`,
          (count) => `  … and ${count} more with the same edit`,
        ),
        ...(others.length > 0 ? [note(alternatives)] : []),
        note(describeDoubt(first)),
        ...warnings(first),
        ...aFew(
          followers,
          (item) => note(`along with ${guess(item)}`),
          (count) => note(`… and ${count} more that follow`),
        ),
      ];
    },
  };
  const marked = (sign: string): View<Destroyed> => ({
    pattern: (item) => at(item, patternOf(item.address)),
    lines: (item) => [
      `  ${sign} ${at(item, item.address)}${item.confirmed ? paint("dim", " (as you said)") : ""}`,
      ...warnings(item),
    ],
  });
  const block: View<UnknownBlock> = {
    pattern: (item) => at(item, item.address),
    lines: (item) => [`  ${at(item, item.address)} (${renderPlace(item.place, cwd)})`, note(describeNeeds(item.needs))],
  };

  const section = <T>(style: Parameters<Paint>[0], title: string, items: readonly T[], view: View<T>) =>
    items.length > 0
      ? [paint("bold", paint(style, `${title} (${figure(items.length)})`)), ...listing(items, view)].join("\n")
      : [];
  const fate = (name: keyof typeof FATES, items: readonly Destroyed[], titled = (title: string) => title) =>
    section(FATES[name].style, titled(FATES[name].title), items, marked(FATES[name].sign));
  return { at, section, move, part, questions, fate, block };
}
