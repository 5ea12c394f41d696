import type { Node } from "jsonc-parser";
import { jsonItems } from "./json-outline.ts";
import { type Source, type Span, spansOf } from "./locate.ts";

function without(text: string, spans: readonly Span[]): string {
  const kept = spans.map(({ start }, index) => text.slice(spans[index - 1]?.end ?? 0, start));
  return kept.join("") + text.slice(spans.at(-1)?.end ?? 0);
}

function lineStart(text: string, position: number): number {
  return position === 0 ? 0 : text.lastIndexOf("\n", position - 1) + 1;
}

function lineEnd(text: string, position: number): number {
  return text.indexOf("\n", position) + 1 || text.length;
}

/** Neighbours go as one, with the lines that they have to themselves and one of the blank lines around them. */
function widened(text: string, spans: readonly Span[]): Span[] {
  const isBlank = (start: number, end: number) => text.slice(start, end).trim() === "";
  const runs: Span[] = [];
  for (const span of spans) {
    const previous = runs.at(-1);
    if (previous && isBlank(previous.end, span.start)) runs[runs.length - 1] = { ...previous, end: span.end };
    else runs.push(span);
  }
  return runs.map((run) => {
    const [start, end] = [lineStart(text, run.start), lineEnd(text, run.end)];
    if (!isBlank(start, run.start) || !isBlank(run.end, end)) return run;
    const [above, below] = [lineStart(text, Math.max(0, start - 1)), lineEnd(text, end)];
    if (!isBlank(above, start) || !isBlank(end, below)) return { start, end };
    return end === text.length ? { start: above, end } : { start, end: below };
  });
}

/** The text without some blocks of a type that has no labels, given by their positions among those of that type. */
export async function withoutBlocks(file: Source, type: string, positions: ReadonlySet<number>): Promise<string> {
  const spans = (await spansOf(file, type)).filter((_, position) => positions.has(position));
  return without(file.text, widened(file.text, spans));
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

/** An item takes the comma after it, or where none that stays follows, the one before. */
function itemSpans(list: Node, dropped: ReadonlySet<Node>): Span[] {
  const items = list.children ?? [];
  const last = items.findLastIndex((item) => !dropped.has(item));
  if (last < 0) return [{ start: list.offset + 1, end: endOf(list) - 1 }];
  return items.flatMap((item, index) => {
    const neighbour = items[index < last ? index + 1 : index - 1];
    if (!neighbour || !dropped.has(item)) return [];
    return index < last ? { start: item.offset, end: neighbour.offset } : { start: endOf(neighbour), end: endOf(item) };
  });
}

/** The same in JSON syntax. The last of them leaves an empty list. */
export function withoutJsonBlocks(file: Source, type: string, positions: ReadonlySet<number>): string {
  const dropped = new Set(jsonItems(file, type).filter((_, position) => positions.has(position)));
  const holders = new Set(Array.from(dropped, (node) => (node.parent?.type === "array" ? node.parent : node)));
  return [...holders].reduceRight(
    (text, holder) =>
      holder.type === "array"
        ? without(text, itemSpans(holder, dropped))
        : `${text.slice(0, holder.offset)}[]${text.slice(endOf(holder))}`,
    file.text,
  );
}
