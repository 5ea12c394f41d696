import stringWidth from "fast-string-width";
import { parsePattern } from "../../model/address-pattern.ts";
import type { Located } from "../../model/report.ts";
import { type Paint, printable, shownPath } from "../../output/terminal.ts";

// Plain text in, lines of a known width out. Colour comes last.

export interface Canvas {
  readonly width: number;
  readonly height: number;
  readonly paint: Paint;
}

export function figure(count: number): string {
  return count.toLocaleString("en");
}

/** The first letters that fit in so many columns. */
function fitting(letters: readonly string[], width: number): string[] {
  let used = 0;
  const end = letters.findIndex((letter) => {
    used += stringWidth(letter);
    return used > width;
  });
  return letters.slice(0, end < 0 ? undefined : end);
}

/** Addresses differ most at their ends, so by default the cut is nearer the start. */
export function clip(text: string, width: number, startShare = 1 / 3): string {
  const shown = printable(text);
  if (stringWidth(shown) <= width) return shown;
  const letters = [...shown];
  const start = fitting(letters, Math.floor((width - 1) * startShare)).join("");
  const end = fitting(letters.toReversed(), width - 1 - stringWidth(start)).reverse();
  return `${start}…${end.join("")}`;
}

export function padded(text: string, width: number): string {
  return text + " ".repeat(Math.max(0, width - stringWidth(text)));
}

export function wrap(text: string, width: number, maxLines: number): string[] {
  const line = new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S{${width}}`, "gu");
  const lines: string[] = printable(text).match(line) ?? [];
  const last = lines[maxLines - 1];
  return lines.length > maxLines && last ? [...lines.slice(0, maxLines - 1), `${last.slice(0, width - 1)}…`] : lines;
}

/** Wrapped beside a sign. */
export function bullet(sign: string, text: string, { width }: Canvas, maxLines = 2): string[] {
  return wrap(text, width - 2, maxLines).map((line, index) => `${index === 0 ? sign : " "} ${line}`);
}

/** Short of room, the second end loses the type that it repeats. Then the shorter end leaves its room to the longer. */
export function arrow(from: string, to: string, width: number): string {
  const room = width - 3;
  const type = stringWidth(from + to) > room ? parsePattern(from)?.resource?.type : undefined;
  const right = type ? to.replace(`${type}.`, "….") : to;
  const left = clip(from, Math.max(Math.floor(room / 2), room - stringWidth(right)));
  return `${left} → ${clip(right, room - stringWidth(left))}`;
}

export function heading(title: string, aside: string, { width, paint }: Canvas): string {
  const left = clip(title, width - aside.length - 4);
  const rule = "─".repeat(Math.max(1, width - stringWidth(left) - aside.length - (aside ? 2 : 1)));
  return `${paint("bold", left)} ${paint("dim", `${rule} ${aside}`.trimEnd())}`;
}

/** An address with its root or environment, where there are several. */
export function located({ root, environment }: Located, address: string): string {
  const where = root ? shownPath(root, process.cwd()) : environment;
  return where ? `${where}: ${address}` : address;
}
