import { isIdentifier, quote } from "../model/address.ts";
import { groupBy } from "../model/collections.ts";
import type { FromTo, Import, Removal, Suggestion } from "../model/report.ts";
import { isMapping, isPrimitive, isSequence, primitiveText, sortedEntries, type Value } from "../model/value.ts";
import { shownPath } from "./terminal.ts";

// Each block is as `terraform fmt` would leave it.

export function renderMoved({ from, to }: FromTo): string {
  return `moved {\n  from = ${from}\n  to   = ${to}\n}\n`;
}

function renderRemoved({ from }: Removal): string {
  return `removed {\n  from = ${from}\n\n  lifecycle {\n    destroy = false\n  }\n}\n`;
}

function literal(value: Value): string {
  if (typeof value === "string") return quote(value);
  if (isSequence(value)) return `[${value.items.map(literal).join(", ")}]`;
  if (!isMapping(value)) return value !== null && isPrimitive(value) ? primitiveText(value) : "null";
  const entries = sortedEntries(value).filter(([, item]) => item !== null);
  return `{ ${entries.map(([key, item]) => `${isIdentifier(key) ? key : quote(key)} = ${literal(item)}`).join(", ")} }`;
}

function renderImport({ to, by }: Import, key: Value): string {
  const guess = by === "id" ? "# The ID is a guess. Prove it with `tfmoved verify`.\n" : "";
  return `${guess}import {\n  ${"to".padEnd(by.length)} = ${to}\n  ${by} = ${literal(key)}\n}\n`;
}

/** The text to append to each file. */
export function blocksByFile({
  blocks,
  removals,
  importKeys,
}: Pick<Suggestion, "blocks" | "removals" | "importKeys">): Map<string, string> {
  const all = [
    ...blocks.map((block) => ({ file: block.file, text: renderMoved(block) })),
    ...removals.map((removal) => ({ file: removal.file, text: renderRemoved(removal) })),
    ...Array.from(importKeys, ([target, key]) => ({ file: target.file, text: renderImport(target, key) })),
  ];
  return new Map(
    Array.from(
      groupBy(all, ({ file }) => file),
      ([file, own]) => [file, own.map(({ text }) => text).join("\n")],
    ),
  );
}

/** The blocks alone. Where they belong in several modules, a comment says which. */
export function renderBlocks(suggestion: Suggestion, root: string): string {
  const files = blocksByFile(suggestion);
  const elsewhere = [...files.keys()].some((file) => shownPath(file, root).match(/[/\\]/));
  return Array.from(files, ([file, text]) => (elsewhere ? `# In ${shownPath(file, root)}\n` : "") + text).join("\n");
}
