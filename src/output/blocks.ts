import { groupBy } from "../model/collections.ts";
import type { FromTo, Report } from "../model/report.ts";
import { shownPath } from "./terminal.ts";

/** As `terraform fmt` would leave it. */
export function renderBlock({ from, to }: FromTo): string {
  return `moved {\n  from = ${from}\n  to   = ${to}\n}\n`;
}

/** The blocks alone. Where they belong in several modules, a comment says which. */
export function renderBlocks({ blocks }: Report, root: string): string {
  const files = groupBy(blocks, ({ file }) => file);
  const elsewhere = [...files.keys()].some((file) => shownPath(file, root).match(/[/\\]/));
  const sections = [...files].map(
    ([file, own]) => (elsewhere ? `# In ${shownPath(file, root)}\n` : "") + own.map(renderBlock).join("\n"),
  );
  return sections.join("\n");
}
