import { type Destination, firstOf, firstPairs, type Matter, type Round, type Topic } from "../../index.ts";
import {
  clip,
  describeAfterMove,
  describeDoubt,
  describeImpact,
  figure,
  generalized,
  groupByPattern,
  some,
  wrap,
} from "../../terminal.ts";
import { bullet, type Canvas, heading, located } from "./layout.ts";
import type { Item, Menu } from "./menu.ts";
import { BACK, destinationLabel, exampleLine, pairItem, table } from "./views.ts";

// The two screens of a topic: its first object alone, and all of them together.

const SHOWN_CANDIDATES = 3;

type Common = "destroy" | "skip" | "exact" | "finish" | "back";
export type AloneChoice = Destination | Common | "search" | "keep" | "together";
export type TogetherChoice = Common | "accept" | "pick" | "alone";

export interface Asking {
  readonly round: Round;
  readonly topic: Topic;
  /** How many topics are open, this one too. */
  readonly left: number;
  /** How many open questions have one candidate, with every known argument equal. */
  readonly exact: number;
  /** What came of the last answer. */
  readonly news: { readonly text: string; readonly refused: boolean } | undefined;
}

/** The doubt and the impact is the first object's, so for a `subject` of many an `example` line names it. */
function lead(
  { topic: { matters }, left, news }: Asking,
  title: string,
  subject: string,
  canvas: Canvas,
  example: readonly string[] = [],
): string[] {
  const { paint, width } = canvas;
  const [first] = matters;
  const doubt = first.reason === "none" ? "nothing in the configuration matches it" : describeDoubt(first);
  const stakes = describeImpact(first.stakes).map((effect, index) =>
    index === 0 ? `If destroyed: ${effect}` : effect,
  );
  const after = describeAfterMove(first.stakes);
  const lines = [
    ...(news ? bullet(news.refused ? paint("red", "✗") : paint("green", "✓"), news.text, canvas) : []),
    heading(title, `${figure(left)} left`, canvas),
    ...wrap(subject, width, 2).map((line) => paint("bold", line)),
    ...example,
    ...bullet(paint("yellow", "?"), doubt.charAt(0).toUpperCase() + doubt.slice(1), canvas, 3),
    ...stakes.flatMap((effect) => bullet(paint("red", "!"), effect, canvas)),
    ...(after ? bullet("~", `If moved: ${after}`, canvas, 1) : []),
  ];
  // The table gets four lines, unless the window is so low that they would be the doubt's.
  return lines.slice(0, Math.max(3, canvas.height - (canvas.height > 10 ? 4 : 1)));
}

function allOf({ length }: readonly unknown[]): string {
  return length === 1 ? "this one" : length === 2 ? "both" : `all ${figure(length)}`;
}

/** Enter must not destroy, pick one of equals, or pick a key that may never exist. */
function startOf(items: readonly Item<unknown>[], { tied, matters: [{ reason }] }: Topic): number {
  return tied || reason === "none" || reason === "assumed" ? items.findIndex(({ value }) => value === "skip") : 0;
}

function closing({ left, exact }: Asking): Item<Common>[] {
  const accept = `Move all ${figure(exact)} with one candidate and no difference`;
  return [
    ...(exact > 1 ? [{ value: "exact", key: "e", label: accept } as const] : []),
    ...(left > 1 ? [{ value: "finish", key: "f", label: "Skip the rest, and go to the preview" } as const] : []),
    BACK,
  ];
}

function agreement({ agreeing, differing }: Matter["candidates"][number]): string {
  return differing.length > 0 ? `≠ ${some(differing)}` : agreeing.length > 0 ? `= ${some(agreeing)}` : "";
}

export function aloneMenu(asking: Asking): Menu<AloneChoice> {
  const { round, topic } = asking;
  const [matter] = topic.matters;
  const candidates = matter.candidates.slice(0, SHOWN_CANDIDATES);
  const comparisons = new Map<AloneChoice | undefined, ReturnType<Round["compare"]>>(
    candidates.map((candidate) => [candidate, round.compare(matter, candidate)]),
  );
  const unlisted = matter.reason === "none" ? 0 : matter.candidateCount - candidates.length;
  const all = allOf(topic.matters);
  const several = topic.matters.length > firstOf(topic).length;
  const items: Item<AloneChoice>[] = [
    ...candidates.map((value, index) => ({
      value,
      key: String(index + 1),
      label: destinationLabel(value),
      note: agreement(value),
    })),
    {
      value: "search",
      key: "/",
      label: "Search for another",
      note: unlisted > 0 ? `${figure(unlisted)} more alike` : "",
    },
    round.isDeclared(matter)
      ? { value: "keep", key: "n", label: "None of these: keep it at its address" }
      : { value: "destroy", key: "d", label: "Really destroy it" },
    ...(several ? [{ value: "together", key: "a", label: `Decide ${all} of this kind at once` } as const] : []),
    { value: "skip", key: "s", label: several && topic.tied ? `Skip ${all} of this kind` : "Skip" },
    ...closing(asking),
  ];
  const [best] = candidates;
  // The answer holds in each of these environments.
  const environment = firstOf(topic)
    .map((each) => each.environment)
    .join(", ");
  const subject = located({ ...matter, environment }, matter.from);
  return {
    items,
    start: startOf(items, topic),
    head(focus, canvas) {
      const lines = lead(asking, best ? "Where did it go?" : "Should it be destroyed?", subject, canvas);
      const room = { ...canvas, height: canvas.height - lines.length - 1 };
      const tables = new Map([...comparisons].map(([candidate, rows]) => [candidate, table(rows, room)]));
      const shown = tables.get(focus) ?? tables.get(best) ?? [];
      // Of one height, so that the choices stay where they are.
      const height = Math.max(0, ...[...tables.values()].map(({ length }) => length));
      return [...lines, ...(height > 0 ? ["", ...Array.from({ length: height }, (_, row) => shown[row] ?? "")] : [])];
    },
    hint: `↑↓ ${candidates.length > 1 ? "compare" : "move"} · enter or its key to choose · ctrl-c quit`,
  };
}

export function togetherMenu(asking: Asking): Menu<TogetherChoice> {
  const { round, topic } = asking;
  const { matters, tied } = topic;
  const pairs = firstPairs(matters);
  const [example] = pairs;
  const all = allOf(matters);
  const subject = example
    ? some(groupByPattern(pairs).map((pattern) => pairItem(pattern, pattern).label))
    : located({ root: matters[0].root }, generalized(matters.map((matter) => matter.from)));
  const accept = tied ? `Move ${allOf(pairs)}, paired by a guess` : `Yes, move ${allOf(pairs)}`;
  const moving: Item<TogetherChoice>[] = [
    { value: "accept", key: "y", label: accept },
    { value: "pick", key: "l", label: "List the pairs, and pick" },
  ];
  const items: Item<TogetherChoice>[] = [
    ...(example ? moving : []),
    { value: "alone", key: "o", label: "One at a time" },
    ...(matters.some((matter) => round.isDeclared(matter))
      ? []
      : [{ value: "destroy", key: "d", label: `Really destroy ${all}` } as const]),
    { value: "skip", key: "s", label: `Skip ${all}` },
    ...closing(asking),
  ];
  const rows = example ? round.compare(example, example) : [];
  return {
    items,
    start: startOf(items, topic),
    head(_, canvas) {
      const title = example ? `Did ${all} move?` : `Should ${all} be destroyed?`;
      const lines = [...lead(asking, title, subject, canvas, example && [exampleLine(example, canvas)]), ""];
      const room = { ...canvas, height: canvas.height - lines.length };
      return [...lines, ...(example ? table(rows, room) : listing(matters, room))];
    },
    hint: "↑↓ move · enter or its key to choose · ctrl-c quit",
  };
}

function listing(matters: readonly Matter[], { width, height, paint }: Canvas): string[] {
  const shown = matters.length > height ? matters.slice(0, Math.max(0, height - 1)) : matters;
  const more = matters.length - shown.length;
  return [
    ...shown.map((matter) => `${paint("red", "-")} ${clip(located(matter, matter.from), width - 2)}`),
    ...(more > 0 ? [paint("dim", `  … and ${figure(more)} more`)] : []),
  ];
}
