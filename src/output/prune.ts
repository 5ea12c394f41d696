import { groupBy } from "../model/collections.ts";
import type { KeepReason, KeptBlock, ListedBlock, Pruning } from "../model/pruning.ts";
import { counted, type Paint, printable, renderPlace, shownPath } from "./terminal.ts";

const MAX_OF_A_SECTION = 60;

const TITLES: Readonly<Record<KeepReason, string>> = {
  pending: "Kept: not applied yet",
  suppresses: "Kept: without them, Terraform would move an object by itself",
  hidden: "Kept: they reach into a module that is not installed, so run init",
  shared: "Kept: other root modules may use them; if none does, add --modules",
};

export function renderPruning(
  { states, applied, kept, rewrites }: Pruning,
  cwd: string,
  written: boolean,
  paint: Paint,
) {
  const line = (block: ListedBlock & Partial<KeptBlock>) => {
    const where = renderPlace(block, cwd) + (block.states?.length ? `, for ${printable(block.states.join(", "))}` : "");
    return `  ${block.from} → ${block.to} ${paint("dim", `(${where})`)}`;
  };
  const section = (style: Parameters<Paint>[0], title: string, blocks: readonly ListedBlock[]) => {
    const more = blocks.length - MAX_OF_A_SECTION;
    return [
      paint("bold", paint(style, `${title} (${blocks.length.toLocaleString("en")})`)),
      ...blocks.slice(0, MAX_OF_A_SECTION).map(line),
      ...(more > 0 ? [`  … and ${more.toLocaleString("en")} more; --format json lists all`] : []),
    ].join("\n");
  };

  const read = states.map(({ name, objects }) => `${printable(name)} (${counted(objects, "object")})`);
  const what = `${counted(applied.length, "block")} from ${rewrites.map(({ file }) => shownPath(file, cwd)).join(", ")}`;
  const outcome = written
    ? paint("green", `Deleted ${what}.`)
    : `If no other state runs this code, add --write to delete ${what}.`;
  const parts = [
    `Read ${counted(states.length, "state")}: ${read.join(", ")}`,
    ...(applied.length > 0 ? [section("green", "Applied in every state", applied)] : []),
    ...Array.from(
      groupBy(kept, ({ reason }) => reason),
      ([reason, blocks]) => section("yellow", TITLES[reason], blocks),
    ),
    applied.length > 0 ? outcome : "There is nothing to prune.",
  ];
  return `${parts.join("\n\n")}\n`;
}
