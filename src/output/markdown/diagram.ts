import { configAddress, parseAddress } from "../../model/address.ts";
import { entryOf, groupBy } from "../../model/collections.ts";
import type { Between, FromTo, Report } from "../../model/report.ts";
import { fence } from "./layout.ts";

const MAX_ARROWS = 10;
const MAX_LABEL = 100;

/** Mermaid reads Markdown, HTML and its own syntax in a label, so all but plain words go as entities. */
function label(text: string): string {
  const characters = [...text];
  const shown = characters.length > MAX_LABEL ? `…${characters.slice(-MAX_LABEL).join("")}` : text;
  return `"${shown.replace(/[^\p{L}\p{N}._]|(?<![\p{L}\p{N}])_/gu, (found) => `#${found.codePointAt(0)};`)}"`;
}

function patternOf(address: string): string {
  const parsed = parseAddress(address);
  return (parsed ? configAddress(parsed) : address) + (address.includes("[") ? "[*]" : "");
}

/** Old → new for the most frequent patterns. A question's arrow is dotted. */
export function diagram({ moves, questions }: Pick<Report, "moves" | "questions">, rootName: (root: string) => string) {
  const end = (root: string | undefined, address: string) => (root ? `${rootName(root)}: ` : "") + patternOf(address);
  const arrow = (line: string) => (item: FromTo & Between) => ({
    line,
    from: end(item.root, item.from),
    to: end(item.toRoot ?? item.root, item.to),
  });
  const asked = questions.flatMap(({ from, root, candidates: [best] }) => (best ? { ...best, from, root } : []));
  const arrows = [...moves.map(arrow("-->")), ...asked.map(arrow("-.->"))];
  const patterns = [...groupBy(arrows, (item) => JSON.stringify(item)).values()].sort((a, b) => b.length - a.length);

  const ids = new Map<string, string>();
  const node = (side: "old" | "new", text: string) =>
    `${entryOf(ids, side + text, () => side + ids.size)}[${label(text)}]`;
  const lines = patterns.slice(0, MAX_ARROWS).flatMap(({ 0: first, length }) => {
    const count = length.toLocaleString("en") + (first?.line === "-->" ? "" : " ?");
    return first ? `  ${node("old", first.from)} ${first.line}|"${count}"| ${node("new", first.to)}` : [];
  });
  if (patterns.length > MAX_ARROWS)
    lines.push(`  rest["and ${(patterns.length - MAX_ARROWS).toLocaleString("en")} more"]`);
  return lines.length > 0 ? fence("mermaid", ["flowchart LR", ...lines].join("\n")) : "";
}
