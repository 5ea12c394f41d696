import { groupBy, type KeepReason, type KeptBlock, type ListedBlock, type Pruning } from "../model/index.ts";
import { counted, type Paint, printable, renderPlace, shownPath } from "../report/index.ts";
import { reportParts, type View } from "./listing.ts";

const TITLES: Readonly<Record<KeepReason, string>> = {
  pending: "Kept: not applied yet",
  unread: "Kept: a state is not available; initialize its backend, or name it with --state",
  suppresses: "Kept: without them, Terraform would move an object automatically",
  hidden: "Kept: they reach into a module that is not installed, so run init",
  shared: "Kept: other root modules may use them; if none does, add --modules",
};

export function renderPruning(
  { states, applied, kept, rewrites }: Pruning,
  cwd: string,
  written: boolean,
  paint: Paint,
) {
  const { section } = reportParts({ paint, cwd });
  const view: View<ListedBlock & Partial<KeptBlock>> = {
    pattern: ({ from, to = "" }) => from ?? to,
    lines(block) {
      const needers = block.states?.length ? `, for ${printable(block.states.join(", "))}` : "";
      const { kind, from, to } = block;
      const ends = kind === "moved" ? `${from} → ${to}` : `${kind} ${from ?? to}`;
      return [`  ${ends} ${paint("dim", `(${renderPlace(block, cwd)}${needers})`)}`];
    },
  };

  const read = states.map(({ name, objects }) => `${printable(name)} (${counted(objects, "object")})`);
  const what = `${counted(applied.length, "block")} from ${rewrites.map(({ file }) => shownPath(file, cwd)).join(", ")}`;
  const outcome = written
    ? paint("green", `Deleted ${what}.`)
    : `If no other state runs this code, add --write to delete ${what}.`;
  const parts = [
    `Read ${counted(states.length, "state")}: ${read.join(", ")}`,
    section("green", "Applied in every state", applied, view),
    ...Array.from(
      groupBy(kept, ({ reason }) => reason),
      ([reason, blocks]) => section("yellow", TITLES[reason], blocks, view),
    ),
    applied.length > 0 ? outcome : "There is nothing to prune.",
  ];
  return `${parts.flat().join("\n\n")}\n`;
}
