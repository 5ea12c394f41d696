import { locatingErrors } from "../config/blocks.ts";
import { type Check, type CheckReport, type Finding, RULES } from "../model/check.ts";
import { groupBy } from "../model/collections.ts";
import { InputError } from "../model/diagnostic.ts";
import { compareText } from "../model/value.ts";
import { realPath } from "../sources/disk.ts";
import { openBase } from "../sources/git-base.ts";
import { suggestCommand } from "./check/command.ts";
import { withoutFileContents } from "./check/file-contents.ts";
import { judge } from "./check/findings.ts";
import { portablePath, topOf, withPortablePaths } from "./check/paths.ts";
import { placeOfBlock } from "./check/places.ts";
import { selectRoots } from "./check/recursive.ts";
import { type Scene, scenesOf } from "./check/scene.ts";
import { analyseSoundly } from "./check/sound.ts";
import { upgradeWarnings } from "./check/warnings.ts";
import { suggestionOf } from "./suggest.ts";
import { openTargets, type Request } from "./targets.ts";

export interface CheckRequest extends Omit<Request, "out" | "scriptOnly" | "acrossStates"> {
  /** Check each root module in and below the folders, each by itself. */
  readonly recursive?: boolean;
  /** Make a finding of each deletion that no `removed` block or answer confirms. */
  readonly failOn?: "destroy";
}

/** What one analysis, of one root or of several together, adds to the report. */
type Part = Omit<CheckReport, "formatVersion" | "passed" | "roots" | "errors">;

/** Finds the moves that are missing, and the blocks that would fail or do harm. It writes nothing. */
export async function check(given: CheckRequest = {}): Promise<Check> {
  const dirs = [...new Set([given.dir ?? "."].flat().map(realPath))];
  const { environment } = given;
  const base = typeof given.base === "string" ? openBase(dirs[0] ?? ".", given.base, { environment }) : given.base;
  const folder = topOf(dirs);
  const run = (request: CheckRequest) => {
    const command: Scene["command"] = (...words) => suggestCommand(request, base, folder, words);
    return locatingErrors(() => checkTogether({ ...request, base }, command));
  };

  const { roots, warnings } = given.recursive ? await selectRoots(given, dirs, base) : { roots: dirs, warnings: [] };
  const parts: Part[] = given.recursive ? [] : [await run({ ...given, dir: dirs })];
  const errors: CheckReport["errors"][number][] = [];
  for (const root of given.recursive ? roots : []) {
    try {
      parts.push(inRoot(await run({ ...given, dir: root, allowMissingState: true }), root));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      errors.push({ ...error.diagnostic, root });
    }
  }

  const findings = distinct(parts.flatMap((part) => part.findings));
  const allWarnings = [...warnings, ...parts.flatMap((part) => part.warnings)];
  const report: CheckReport = {
    formatVersion: 1,
    passed: findings.length + errors.length === 0,
    roots: roots.map((root) => portablePath(folder, root)),
    findings,
    errors,
    deletions: parts.flatMap((part) => part.deletions),
    forecast: parts.length === 1 ? parts[0]?.forecast : undefined,
    moves: parts.flatMap((part) => part.moves),
    questions: parts.flatMap((part) => part.questions),
    destroyed: parts.flatMap((part) => part.destroyed),
    created: parts.flatMap((part) => part.created),
    forgotten: parts.flatMap((part) => part.forgotten),
    warnings: [...new Map(allWarnings.map((warning) => [JSON.stringify(warning), warning])).values()],
  };
  return { ...withPortablePaths(report, folder), folder };
}

async function checkTogether(request: CheckRequest, command: Scene["command"]): Promise<Part> {
  const targets = await openTargets(request);
  const { analyses, refused, contradicted } = await analyseSoundly(targets);
  const suggested = await suggestionOf(analyses, request);
  const suggestion = request.base ? withoutFileContents(suggested, analyses) : suggested;
  const scenes = scenesOf(analyses, suggestion, command);
  const judgements = [];
  for (const [index, scene] of scenes.entries())
    judgements.push(await judge(scene, contradicted[index] ?? [], request.failOn === "destroy"));

  const refusals: Finding[] = [];
  for (const { origin, summary, remedy } of refused) {
    const place = await placeOfBlock(targets[0]?.project, origin);
    const { severity } = RULES["refused-block"];
    refusals.push({
      rule: "refused-block",
      severity,
      place,
      message: summary,
      addresses: [],
      fix: { summary: remedy },
    });
  }
  const findings = [...refusals, ...judgements.flatMap((each) => each.findings)];
  const { forecast, moves, created, forgotten } = suggestion;
  const upgrades = await Promise.all(analyses.map(upgradeWarnings));
  const messages = new Set(findings.map(({ message }) => message));
  return {
    findings,
    deletions: judgements.flatMap((each) => each.deletions),
    forecast,
    moves,
    questions: judgements.flatMap((each) => each.questions),
    destroyed: judgements.flatMap((each) => each.destroyed),
    created,
    forgotten,
    warnings: [...suggestion.warnings.filter(({ summary }) => !messages.has(summary)), ...upgrades.flat()],
  };
}

function inRoot(part: Part, root: string): Part {
  const within = <T>(entries: readonly T[]) => entries.map((entry) => ({ ...entry, root }));
  return {
    ...part,
    findings: within(part.findings),
    deletions: within(part.deletions),
    moves: within(part.moves),
    questions: within(part.questions),
    destroyed: within(part.destroyed),
    created: within(part.created),
    forgotten: within(part.forgotten),
    warnings: part.warnings.map((warning) => ({ ...warning, place: warning.place ?? { file: root } })),
  };
}

/** Environments, and roots that share a module, find the same fault in it. Such a finding is about none of them alone. */
function distinct(findings: readonly Finding[]): Finding[] {
  const same = groupBy(findings, ({ rule, place, message, fix }) => JSON.stringify([rule, place, message, fix.blocks]));
  const merged = [...same.values()].flatMap((all) => {
    const [first] = all;
    if (!first || all.length === 1) return all;
    const shared = (label: "root" | "environment") =>
      all.every((other) => other[label] === first[label]) ? first[label] : undefined;
    const addresses = [...new Set(all.flatMap((finding) => finding.addresses))];
    return { ...first, root: shared("root"), environment: shared("environment"), addresses };
  });
  return merged.sort((a, b) => compareText(a.place.file, b.place.file) || a.place.line - b.place.line);
}
