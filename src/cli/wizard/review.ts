import type { Interview } from "../../engine/interview/interview.ts";
import type { Round } from "../../model/interview.ts";
import type { ReportedMove } from "../../model/report.ts";
import { groupByPattern, type MovePattern } from "../../output/patterns.ts";
import { describeMove } from "../../output/phrases.ts";
import { describeStakes } from "../../output/stakes.ts";
import { counted } from "../../output/terminal.ts";
import { bullet, type Canvas, figure, heading } from "./layout.ts";
import type { Item } from "./menu.ts";
import type { Terminal } from "./terminal.ts";
import { exampleLine, pairDetail, pairItem, summary } from "./views.ts";

type Choice = "accept" | "undo" | "list" | MovePattern<ReportedMove>;

export interface Opening {
  readonly title: string;
  readonly cautions: readonly string[];
}

function moveDetail(round: Round, move: ReportedMove, canvas: Canvas): string[] {
  const [stake] = describeStakes(move.stakes);
  return pairDetail(round, move, [`Why: ${describeMove(move)}`, ...(stake ? [`Without it: ${stake}`] : [])], canvas);
}

/** The summary and the sure moves, until the user accepts those that are left. */
export async function reviewMoves(
  terminal: Terminal,
  interview: Interview,
  { title, cautions }: Opening,
): Promise<void> {
  for (let start = 0; ; ) {
    const { round } = interview;
    const { length } = round.moves;
    const patterns = groupByPattern(round.moves).sort((a, b) => b.moves.length - a.moves.length);
    const accept =
      length > 1 ? `Accept all ${figure(length)} moves` : length === 1 ? "Accept the move" : "Go on to the questions";
    const items: Item<Choice>[] = [
      { value: "accept", key: "a", label: accept },
      ...(patterns.length > 1
        ? [{ value: "list", key: "l", label: "List them all, to search or reject" } as const]
        : []),
      ...(interview.depth > 0 ? [{ value: "undo", key: "b", label: "Take back the last decision" } as const] : []),
      ...patterns.map((pattern) => {
        const rekeyed = pattern.from === pattern.to && !pattern.toRoot;
        return pairItem(pattern, pattern, (rekeyed ? "new keys  " : "") + figure(pattern.moves.length));
      }),
    ];
    const choice = await terminal.choose({
      items,
      start: Math.min(start, items.length - 1),
      head: (_, canvas) => [
        heading(title, counted(round.stored.length, "object"), canvas),
        ...summary(round, canvas),
        ...cautions.slice(0, 2).flatMap((caution) => bullet(canvas.paint("yellow", "!"), caution, canvas, 1)),
      ],
      foot(focus, canvas) {
        const [example, second] = typeof focus === "string" ? [] : focus.moves;
        if (!example) return [];
        const caption = second ? [exampleLine(example, canvas)] : [];
        return [...caption, ...moveDetail(round, example, { ...canvas, height: canvas.height - caption.length })];
      },
      hint: `a ${length > 0 ? "accept all · ↑↓ look · enter open a group" : "go on"} · ctrl-c quit`,
    });
    if (choice === "accept") return;
    if (choice === "undo") await terminal.while("Matching", () => interview.back());
    const opened = choice === "list" ? round.moves : typeof choice === "object" && choice.moves;
    const rejected = opened && (await reviewGroup(terminal, interview, opened));
    start =
      rejected || choice === "undo"
        ? 0
        : Math.max(
            0,
            items.findIndex(({ value }) => value === choice),
          );
  }
}

/** Says whether any was rejected. */
async function reviewGroup(terminal: Terminal, interview: Interview, moves: readonly ReportedMove[]) {
  const { round } = interview;
  const rejected = await terminal.untick({
    items: moves.map((move) => pairItem(move, move)),
    head: (_, canvas) => [heading("Untick what is not a move", counted(moves.length, "move"), canvas)],
    foot: (move, canvas) => moveDetail(round, move, canvas),
    hint: "space untick · a all · / search · enter done · ← cancel",
  });
  if (!rejected?.size) return false;
  await terminal.while("Matching", () => interview.reject([...rejected]));
  return true;
}
