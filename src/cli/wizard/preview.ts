import { existsSync } from "node:fs";
import type { FileEdit, Rewrite, Round } from "../../index.ts";
import { counted, fold, shownPath } from "../../terminal.ts";
import { bullet, type Canvas, heading } from "./layout.ts";
import type { Item } from "./menu.ts";
import type { Terminal } from "./terminal.ts";
import { BACK, summary } from "./views.ts";

export type Edit = FileEdit | Rewrite;

export interface Preview<T> {
  readonly round: Round;
  readonly edits: readonly Edit[];
  readonly cautions: readonly string[];
  /** Other ways to make the moves. */
  readonly alternatives: readonly Item<T>[];
}

function fileLines({ file, kind, text }: Edit, canvas: Canvas): string[] {
  const fate = !existsSync(file) ? "new file" : kind === "blocks" ? "appended" : "replaced";
  const lines = text.trimEnd().split(/\r?\n/);
  return [
    heading(shownPath(file, process.cwd()), fate, canvas),
    ...lines.flatMap((line) => fold(line.replaceAll("\t", "  "), canvas.width)),
    "",
  ];
}

/** The exact text of each file, before any is written. */
export async function preview<T>(terminal: Terminal, { round, edits, cautions, alternatives }: Preview<T>) {
  const open = round.questions.length;
  const all = [
    ...(open > 0
      ? [`${counted(open, "question")} left open. Without an answer, each object is destroyed or replaced.`]
      : []),
    ...cautions,
  ];
  const names = edits.map(({ file }) => shownPath(file, process.cwd())).join(", ");
  const items: Item<T | "write" | "review" | "back" | "quit">[] = [
    { value: "write", key: "w", label: edits.length > 0 ? `Write ${names}` : "Finish, with nothing to write" },
    ...alternatives,
    ...(round.moves.length > 0 ? [{ value: "review", key: "r", label: "Review the moves" } as const] : []),
    BACK,
    ...(edits.length > 0 ? [{ value: "quit", key: "q", label: "Quit without writing" } as const] : []),
  ];
  const pages = new Map<number, string[]>();
  const choice = await terminal.choose({
    items,
    head: (_, size) => [heading("Preview", counted(edits.length, "file"), size), ...summary(round, size)],
    page(canvas) {
      const lines = pages.get(canvas.width) ?? [
        ...all.flatMap((caution) => bullet(canvas.paint("yellow", "!"), caution, canvas, 4)),
        ...edits.flatMap((edit) => fileLines(edit, canvas)).slice(0, -1),
      ];
      pages.set(canvas.width, lines);
      return lines;
    },
    hint: "↑↓ move · enter or its key to choose · ctrl-c quit",
  });
  return choice ?? "back";
}
