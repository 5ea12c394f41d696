import type { Interview, ReportedMove, Round } from "../../index.ts";
import { counted, describeImpact, describeMove, figure, groupByPattern, type MovePattern } from "../../terminal.ts";
import { bullet, type Canvas, heading } from "./layout.ts";
import type { Item, Menu } from "./menu.ts";
import type { Terminal } from "./terminal.ts";
import { exampleLine, pairDetail, pairItem, summary } from "./views.ts";

type Choice = "accept" | "undo" | "list" | MovePattern<ReportedMove>;

export interface Intro {
  readonly title: string;
  readonly cautions: readonly string[];
}

function moveDetail(round: Round, move: ReportedMove, canvas: Canvas): string[] {
  const [effect] = describeImpact(move.stakes);
  return pairDetail(round, move, [`Why: ${describeMove(move)}`, ...(effect ? [`Without it: ${effect}`] : [])], canvas);
}

function overviewItems({ round, depth }: Interview): Item<Choice>[] {
  const { length } = round.moves;
  const patterns = groupByPattern(round.moves).sort((a, b) => b.moves.length - a.moves.length);
  const accept = length > 1 ? `Accept all ${figure(length)} moves` : length === 1 ? "Accept the move" : "Go on";
  return [
    { value: "accept", key: "a", label: accept },
    ...(patterns.length > 1 ? [{ value: "list", key: "l", label: "List them all, to search or reject" } as const] : []),
    ...(depth > 0 ? [{ value: "undo", key: "b", label: "Undo the last decision" } as const] : []),
    ...patterns.map((pattern) => {
      const rekeyed = pattern.from === pattern.to && !pattern.toRoot;
      return pairItem(pattern, pattern, (rekeyed ? "new keys  " : "") + figure(pattern.moves.length));
    }),
  ];
}

function overview(interview: Interview, { title, cautions }: Intro): Menu<Choice> {
  const { round } = interview;
  return {
    items: overviewItems(interview),
    head: (_, canvas) => [
      heading(title, counted(round.stored.length, "object"), canvas),
      ...summary(round, canvas),
      ...cautions.slice(0, 2).flatMap((caution) => bullet(canvas.paint("yellow", "!"), caution, canvas)),
    ],
    foot(focus, canvas) {
      const [example, second] = typeof focus === "string" ? [] : focus.moves;
      if (!example) return [];
      const caption = second ? [exampleLine(example, canvas)] : [];
      return [...caption, ...moveDetail(round, example, { ...canvas, height: canvas.height - caption.length })];
    },
    hint: `${round.moves.length > 0 ? "a accept all · ↑↓ see why · enter open a group" : "enter go on"} · ctrl-c quit`,
  };
}

/** The summary and the sure moves, until the user accepts those that are left. */
export async function reviewMoves(terminal: Terminal, interview: Interview, intro: Intro): Promise<void> {
  for (let menu = overview(interview, intro); ; ) {
    const choice = await terminal.choose(menu);
    if (choice === "accept") return;
    const { round } = interview;
    const opened = choice === "list" ? round.moves : typeof choice === "object" ? choice.moves : undefined;
    const rejected = [...((opened && (await untickMoves(terminal, round, opened))) ?? [])];
    if (choice === "undo" || rejected.length > 0) {
      const refusal = await terminal.attempt(() => (choice === "undo" ? interview.back() : interview.reject(rejected)));
      menu = overview(interview, refusal ? { ...intro, cautions: [refusal] } : intro);
    } else if (choice) menu = { ...menu, start: menu.items.findIndex(({ value }) => value === choice) };
  }
}

function untickMoves(terminal: Terminal, round: Round, moves: readonly ReportedMove[]) {
  return terminal.untick({
    items: moves.map((move) => pairItem(move, move)),
    head: (_, canvas) => [heading("Untick what is not a move", counted(moves.length, "move"), canvas)],
    foot: (move, canvas) => moveDetail(round, move, canvas),
    hint: "space untick · a all · / search · enter done · ← cancel",
  });
}
