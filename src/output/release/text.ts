import { join } from "node:path";
import { describeRequirement } from "../../config/index.ts";
import {
  type ConsumerMove,
  type FromTo,
  groupBy,
  isOwn,
  type LeastImpact,
  type Narrowed,
  type NestedRelease,
  type Release,
  type ReleaseFinding,
  UPGRADE_RULES,
  type UpgradeChange,
} from "../../model/index.ts";
import { counted, type Paint, printable, renderPlace, shellWord, shownPath, some } from "../../report/index.ts";
import { reportParts, type View } from "../listing.ts";
import { groupQuestions } from "../question-groups.ts";
import { describeBump, describeChange, describeInputs, describeRekeying, inRuleOrder, modulesOf } from "./phrases.ts";

export interface ReleaseContext {
  readonly cwd: string;
  readonly paint: Paint;
  /** The flags for a suggested command to repeat. */
  readonly flags: readonly string[];
  readonly mode: "report" | "write" | "check";
}

const MAX_MODULES = 20;

const arrow = ({ from, to }: FromTo) => `  ${from} → ${to}`;

export function renderRelease(release: Release, context: ReleaseContext): string {
  const { name, commit } = release.base;
  const pending = new Set(release.blocks.map(arrow));
  const modules = modulesOf(release)
    .map((module) => moduleSections(module, pending, context))
    .filter(({ length }) => length > 0);
  const more = modules.length - MAX_MODULES;
  const sections = [
    `Since ${printable(name)}${commit && !commit.startsWith(name) ? ` (${commit.slice(0, 7)})` : ""}`,
    ...modules.slice(0, MAX_MODULES).flat(),
    ...(more > 0 ? [`… and ${counted(more, "more module")}; --format json lists all`] : []),
    ...findingsSection(release, context),
    [describeBump(release), ...requirements(release), ...nextSteps(release, context)].join("\n"),
  ];
  return `${sections.join("\n\n")}\n`;
}

function moduleSections(module: NestedRelease, pending: ReadonlySet<string>, context: ReleaseContext): string[] {
  const { section, move, questions, fate } = reportParts(context);
  const { dir, status } = module;
  const name = dir === "." ? "The module" : printable(dir);
  if (status === "new") return [`${name} is new.`];
  if (status === "deleted") return [context.paint("red", `${name} is deleted, which breaks whoever calls it.`)];

  const block: View<FromTo> = { pattern: arrow, lines: (item) => [arrow(item)] };
  const rekeyed: View<ConsumerMove> = {
    pattern: arrow,
    lines: (item) => [
      item.from === item.to ? `  ${item.from}` : arrow(item),
      context.paint("dim", `      ${describeRekeying(item)}`),
    ],
  };
  const narrowed: View<Narrowed> = {
    pattern: ({ address }) => address,
    lines: ({ address, variables }) => [
      `  - ${address}`,
      context.paint("dim", `      depends on ${describeInputs(variables)}`),
    ],
  };
  const moves = module.moves.filter(isOwn).map((item) => ({ ...item, via: "block" as const }));
  const proposed = new Set(module.moves.map(arrow));
  const present = module.addedBlocks.filter((item) => !proposed.has(arrow(item)) && !pending.has(arrow(item)));
  const titled = (title: string) => (dir === "." ? title : `${name}: ${title}`);
  const change: View<UpgradeChange> = {
    pattern: ({ rule, subject }) => (UPGRADE_RULES[rule].impact === "breaking" ? subject : rule),
    lines: (item) => [
      `  ${printable(describeChange(item, some))}`,
      context.paint(
        "dim",
        `      ${renderPlace(item.place, context.cwd)}${item.inBase ? " at the base" : ""} [${item.rule}]`,
      ),
    ],
  };
  // Changes of address have sections of their own.
  const changes = (impact: LeastImpact) =>
    inRuleOrder(module.changes).filter(
      (item) => item.impact === impact && UPGRADE_RULES[item.rule].topic !== "addresses",
    );
  return [
    section("red", titled("Breaking changes"), changes("breaking"), change),
    section("bold", titled("Compatible changes"), changes("compatible"), change),
    section("green", titled("Moves"), moves, move),
    section("green", titled("Moves that already have a moved block"), present, block),
    section("green", titled("Moves that need no block"), module.implied, block),
    section("yellow", titled("Questions"), groupQuestions(module.questions.filter(isOwn)), questions),
    section("yellow", titled("Moves that only a consumer can write"), module.rekeyed, rekeyed),
    fate("destroyed", module.destroyed, titled),
    section("red", titled("Will be destroyed for some consumers"), module.narrowed, narrowed),
    section("red", titled("Released moved blocks that were deleted"), module.deletedBlocks, block),
    fate("created", module.created, titled),
    fate("forgotten", module.forgotten, titled),
  ].flat();
}

/** Missing moves and questions have sections of their own. */
function findingsSection({ findings }: Release, context: ReleaseContext): string[] {
  const view: View<ReleaseFinding> = {
    pattern: ({ rule }) => rule,
    lines: ({ rule, place, message, fix }) => [
      `  ${renderPlace(place, context.cwd)}: ${printable(message)} [${rule}]`,
      context.paint("dim", `      ${printable(fix.summary)}`),
    ],
  };
  const { section } = reportParts(context);
  return [
    section(
      "red",
      "Faulty blocks",
      findings.filter(({ rule }) => rule.endsWith("-block")),
      view,
    ),
    section(
      "red",
      "Version too low",
      findings.filter(({ rule }) => rule === "low-version"),
      view,
    ),
  ].flat();
}

function requirements(release: Release): string[] {
  const said = modulesOf(release).flatMap(({ dir, requires }) => {
    if (!requires || (dir !== "." && !requires.allowsLess)) return [];
    const caveat = requires.allowsLess
      ? ". Say so in required_version, or consumers on older versions have to use state mv"
      : "";
    return { dir, text: `${describeRequirement(release, requires)}${caveat}.` };
  });
  return Array.from(
    groupBy(said, ({ text }) => text),
    ([text, own]) =>
      own.every(({ dir }) => dir === ".")
        ? text
        : `In ${printable(some(own.map(({ dir }) => (dir === "." ? "the module" : dir))))}: ${text}`,
  );
}

function nextSteps(release: Release, { cwd, flags, mode }: ReleaseContext): string[] {
  const { folder, blocks, findings } = release;
  const command = (...more: string[]) => {
    const dir = shownPath(folder, cwd);
    const words = ["tfmoved", "release", ...(dir === "." ? [] : [dir]), ...flags, ...more];
    return `  ${printable(words.map(shellWord).join(" "))}`;
  };
  const steps: string[] = [];
  const files = some([...new Set(blocks.map(({ file }) => file))].map((file) => shownPath(file, cwd)));
  const amount = counted(blocks.length, "block");
  if (blocks.length > 0)
    steps.push(
      ...(mode === "write" ? [`Wrote ${amount} to ${files}.`] : [`To add ${amount} to ${files}:`, command("--write")]),
    );

  const [asked] = modulesOf(release).flatMap(({ dir, questions }) =>
    questions.filter(isOwn).flatMap(({ from, candidates: [best] }) => (best ? { dir, from, to: best.to } : [])),
  );
  if (asked) {
    const owner = asked.dir === "." ? "" : `${shownPath(join(folder, asked.dir), cwd)}:`;
    steps.push(
      "To answer a question, run on a terminal for the wizard, or give one of:",
      command("--move", `${owner}${asked.from}=${asked.to}`, "--write"),
      command("--destroy", owner + asked.from, "--write"),
    );
  }
  if (release.bump.impact === "breaking" && !asked) steps.push("For upgrade notes:", command("--format", "markdown"));
  const rules = [...new Set(findings.map(({ rule }) => rule))].join(", ");
  if (mode === "check") steps.push(rules ? `Failed: ${counted(findings.length, "finding")} (${rules}).` : "Passed.");
  return steps;
}
