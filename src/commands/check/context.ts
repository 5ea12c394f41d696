import type { Analysis } from "../../analysis/index.ts";
import { blockFilesOf } from "../../edits/index.ts";
import {
  type Address,
  addressOf,
  byConsequence,
  type ExpandedConfig,
  entryOf,
  type Finding,
  groupBy,
  type Located,
  type MovedBlock,
  type Report,
  type ReportedBlock,
  RULES,
  type RuleName,
  type WithImpact,
} from "../../model/index.ts";
import { withBlocks } from "../../moves/index.ts";
import { waiverFor } from "./waivers.ts";

export type FindingParts = Pick<Finding, "place" | "message" | "addresses" | "fix" | "root" | "environment">;

export function findingOf(rule: RuleName, parts: FindingParts, change?: readonly string[]): Finding {
  const fix = change ? { ...parts.fix, waiver: waiverFor(rule, parts, change) } : parts.fix;
  return { rule, severity: RULES[rule].severity, ...parts, fix };
}

export interface Suggested {
  readonly reported: ReportedBlock;
  /** Its `to` from the root, through one of the calls of its module. */
  readonly destination: Address;
}

/** One state's analysis, and the part of the report that is about it. */
export interface CheckContext extends Pick<Report, "moves" | "questions" | "destroyed" | "undetermined"> {
  readonly analysis: Analysis;
  /** The suggested blocks that act in this root module, by their entries in `mended`. */
  readonly suggested: ReadonlyMap<MovedBlock, Suggested>;
  /** The expanded configuration once those are written. */
  readonly mended: ExpandedConfig;
  /** The `suggest` command for the same inputs, with these further arguments. */
  command(...words: readonly string[]): string;
  /** With `change`, which spells what tells this change from any other, the finding can be waived. */
  finding(rule: RuleName, parts: FindingParts, change?: readonly string[]): Finding;
}

export function contextsOf(
  analyses: readonly Analysis[],
  report: Report,
  command: (analysis: Analysis, words: readonly string[]) => string,
): CheckContext[] {
  const labelOf = ({ root, environment }: Located) => `${root} ${environment}`;
  const moves = groupBy(report.moves, labelOf);
  const questions = groupBy(report.questions, labelOf);
  const destroyed = groupBy(report.destroyed, labelOf);
  const undetermined = groupBy(report.undetermined, labelOf);
  const blocks = groupBy(report.blocks, ({ file }) => file);

  return analyses.map((analysis) => {
    const { label, pairing } = analysis;
    const { expanded } = pairing.evaluation;
    const own = <T>(entries: ReadonlyMap<string, T[]>) => entries.get(labelOf(label)) ?? [];
    const folders = new Map(expanded.modules.flatMap(({ dir, path, own }) => (own ? [[dir, path] as const] : [])));
    const { dirsLoading } = blockFilesOf(analysis);
    const acting = [...blocks].flatMap(([file, inFile]) => dirsLoading(file).map((dir) => [dir, inFile] as const));
    const placed = acting.flatMap(([dir, inFile]) =>
      inFile.map((reported) => {
        const path = folders.get(dir) ?? [];
        const [from, to] = [addressOf(reported.from), addressOf(reported.to)];
        const module = [...path.map((name) => ({ name, key: undefined })), ...to.module];
        return { dir, block: { from, to }, reported, destination: { ...to, module } };
      }),
    );
    const entries = new Map<string, WithImpact>([
      ...[...own(moves), ...own(questions)].map((entry) => [entry.from, entry] as const),
      ...own(destroyed).map((entry) => [entry.address, entry] as const),
    ]);
    const commands = new Map<string, string>();
    return {
      analysis,
      moves: own(moves),
      questions: own(questions),
      destroyed: own(destroyed),
      undetermined: own(undetermined),
      suggested: new Map(placed.map((entry) => [entry.block, entry])),
      mended: placed.length > 0 ? withBlocks(expanded, placed) : expanded,
      command: (...words) => entryOf(commands, JSON.stringify(words), () => command(analysis, words)),
      finding(rule, parts, change) {
        const [gravest] = byConsequence(parts.addresses.flatMap((address) => entries.get(address) ?? []));
        return { ...findingOf(rule, { ...label, ...parts }, change), stakes: gravest?.stakes };
      },
    };
  });
}

/** The first of several that are alike, for a message. */
export function andOthers(first: string, count: number): string {
  return count > 1 ? `${first} (and ${(count - 1).toLocaleString("en")} more like it)` : first;
}
