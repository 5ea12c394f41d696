import type { Analysis, RefusedBlock } from "../../analysis/index.ts";
import { refusingOverflow } from "../../config/index.ts";
import {
  type Check,
  type CheckReport,
  compareStrings,
  type Diagnostic,
  distinctBy,
  type FailOn,
  type Finding,
  groupBy,
  portablePath,
  portablePaths,
  refusalAt,
} from "../../model/index.ts";
import { type Request, RunScope, rootsGoneSince } from "../../project/index.ts";
import { isWithin, topOf } from "../../sources/index.ts";
import { CHECK_OPTIONS, checkOptions } from "../options.ts";
import { inGroups, settled, suggestionOf } from "../suggest/suggest.ts";
import { suggestCommand } from "./command.ts";
import { contextsOf, findingOf } from "./context.ts";
import { judge } from "./findings.ts";
import { placeOfBlock } from "./places.ts";
import { analyseSoundly } from "./sound.ts";
import { switchedOffFindings } from "./switched-off.ts";
import { unreadDeployments } from "./unchecked.ts";
import { waiversIn } from "./waivers.ts";

export interface CheckRequest
  extends Omit<Request, "accept" | "acceptExact" | "out" | "scriptOnly" | "acrossStates" | "acrossTypes"> {
  /** Also make a finding of each deletion or replacement that nothing confirms, or of what could not be checked. */
  readonly failOn?: FailOn | readonly FailOn[];
}

/** Finds the moves that are missing, and the blocks that would fail or do harm. It writes nothing. */
export async function check(request: CheckRequest = {}): Promise<Check> {
  checkOptions(request, CHECK_OPTIONS);
  return refusingOverflow(async () => {
    const scope = await RunScope.open({ allowMissingState: request.recursive, ...request }, "check");
    const folder = topOf(scope.dirs);
    return { ...JSON.parse(JSON.stringify(await reportOf(scope, request, folder), portablePaths(folder))), folder };
  });
}

async function reportOf(scope: RunScope, request: CheckRequest, folder: string): Promise<CheckReport> {
  const groups = await inGroups(scope.targets, analyseSoundly);
  const analyses = settled(groups.flatMap((group) => group.analyses));
  const contradicted = groups.flatMap((group) => group.contradicted);
  const suggestion = await suggestionOf(scope, analyses, request);
  const contexts = contextsOf(analyses, suggestion, ({ project }, words) => {
    const own = request.recursive ? { ...request, recursive: false, dir: project.location.dir } : request;
    return suggestCommand(own, scope.base, folder, words);
  });
  const failOn = [request.failOn ?? []].flat();
  const judgements = contexts.map((context, index) =>
    judge(context, contradicted[index] ?? [], failOn.includes("destroy")),
  );

  const refusals = groups.flatMap(({ analyses: [first], refused }) => refused.map((block) => refusalOf(block, first)));
  const all = [...refusals, ...judgements.flatMap((each) => each.findings), ...unreadDeployments(scope)];
  const byFolder = groupBy(analyses, ({ project }) => project.location.dir);
  for (const context of contexts) {
    const { dir } = context.analysis.project.location;
    all.push(...((await scope.guarded(dir, () => switchedOffFindings(context, byFolder.get(dir) ?? []))) ?? []));
  }
  const fails = ({ rule }: Finding) => rule !== "unchecked" || failOn.includes("unchecked");
  // What does not fail needs no waiver.
  const found = distinct(all.map((each) => (fails(each) ? each : { ...each, fix: { summary: each.fix.summary } })));
  const reasonFor = waiversIn(scope.repository.files);
  const findings = found.filter((finding) => fails(finding) && reasonFor(finding) === undefined);
  const messages = new Set(found.map(({ message }) => message));
  const warnings = [
    ...(request.recursive ? deletedRoots(scope) : []),
    ...suggestion.warnings.filter(({ summary }) => !messages.has(summary)),
  ];
  const { deployments, forecast, moves, created, forgotten } = suggestion;
  const roots = [...new Set([...deployments, ...scope.failures].map(({ root }) => root))];
  return {
    formatVersion: 1,
    passed: findings.length + scope.failures.length === 0,
    roots: (request.recursive ? roots.sort() : roots).map((root) => portablePath(folder, root)),
    deployments,
    findings,
    unchecked: found.filter((finding) => !fails(finding)),
    reminders: distinct(judgements.flatMap((each) => each.reminders)),
    waived: found.flatMap((finding) => {
      const reason = reasonFor(finding);
      return reason === undefined ? [] : { ...finding, reason };
    }),
    replaced: judgements.flatMap((each) => each.replaced),
    errors: scope.failures,
    deletions: judgements.flatMap((each) => each.deletions),
    forecast: roots.length === 1 || scope.acrossRoots ? forecast : undefined,
    moves,
    questions: judgements.flatMap((each) => each.questions),
    destroyed: judgements.flatMap((each) => each.destroyed),
    created,
    forgotten,
    warnings: distinctBy(warnings, (warning) => JSON.stringify(warning)),
  };
}

function refusalOf(block: RefusedBlock, analysis: Analysis | undefined): Finding {
  const finding = refusalAt(placeOfBlock(analysis?.project, block.origin), block);
  const root = analysis?.scope.acrossRoots ? undefined : analysis?.label.root;
  return findingOf(finding.rule, { ...finding, root, addresses: [] });
}

function deletedRoots({ base, repository, dirs }: RunScope): Diagnostic[] {
  const gone = base ? rootsGoneSince(base, repository) : [];
  return gone
    .filter((root) => dirs.some((dir) => isWithin(dir, root)))
    .map((file) => ({
      summary: "This root module is gone. Nothing will plan it, so its objects stay as they are.",
      remedy: "Run destroy with the old code, unless another root module has taken over its state.",
      place: { file },
    }));
}

/** Environments, and roots that share a module, find the same fault in it. Such a finding is about none of them alone. */
function distinct(findings: readonly Finding[]): Finding[] {
  const same = groupBy(findings, ({ rule, place, message, fix }) =>
    JSON.stringify([rule, place, message, fix.blocks, fix.waiver]),
  );
  const merged = [...same.values()].flatMap((all) => {
    const [first] = all;
    if (!first || all.length === 1) return all;
    const shared = (label: "root" | "environment") =>
      all.every((other) => other[label] === first[label]) ? first[label] : undefined;
    const addresses = [...new Set(all.flatMap((finding) => finding.addresses))];
    return { ...first, root: shared("root"), environment: shared("environment"), addresses };
  });
  return merged.sort((a, b) => compareStrings(a.place.file, b.place.file) || a.place.line - b.place.line);
}
