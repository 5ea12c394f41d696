import { relative, resolve } from "node:path";
import { type Check, type Diagnostic, type Finding, type Located, patternOf } from "../model/index.ts";
import {
  counted,
  type Paint,
  printable,
  renderDiagnostic,
  renderPlace,
  shellWord,
  shownPath,
} from "../report/index.ts";
import { describeCoverage } from "./coverage.ts";
import { describeReplaced, gravestFirst, REPLACED_TITLE, reservations, waiverEntry, waiverLead } from "./findings.ts";
import { describeImpact } from "./impact.ts";
import { reportParts } from "./listing.ts";

/** Beyond these the report no longer reads at a glance, and JSON has the rest. */
const MAX_FINDINGS = 30;
const MAX_BLOCKS = 12;

interface Context {
  readonly cwd: string;
  readonly paint: Paint;
}

export function renderCheck(check: Check, context: Context): string {
  const { findings, folder } = check;
  const { at, section, fate } = reportParts(context);
  const located = <T extends Located>(entries: readonly T[]) =>
    entries.map((entry) => ({ ...entry, root: entry.root && resolve(folder, entry.root) }));
  // Errors are never cut for the sake of warnings.
  const shown = new Set(gravestFirst(findings).slice(0, MAX_FINDINGS));
  const note = (text: string) => (text ? [context.paint("dim", `      ${printable(text)}`)] : []);
  const noted = <T extends Finding>(title: string, entries: readonly T[], noteOf: (entry: T) => string) => {
    const where = ({ place }: Finding) => renderPlace({ ...place, file: resolve(folder, place.file) }, context.cwd);
    return section("yellow", title, located(entries), {
      pattern: (entry) => where(entry) + entry.message,
      lines: (entry) => [
        `  ${where(entry)}: ${at({ environment: entry.environment }, entry.message)}`,
        ...note(noteOf(entry)),
      ],
    });
  };
  const hidden = findings.length - shown.size;
  const parts = [
    findings.flatMap((finding) => (shown.has(finding) ? renderFinding(finding, folder, context) : [])),
    hidden > 0 ? `… and ${counted(hidden, "more finding")}; --format json lists all` : [],
    noted("Not checked", check.unchecked, ({ fix }) => fix.summary),
    noted("Scripts to run", check.reminders, ({ fix }) => fix.summary),
    noted("Waived", check.waived, ({ reason }) => reason),
    fate("destroyed", located(check.deletions)),
    section("red", REPLACED_TITLE, located(check.replaced), {
      pattern: (entry) => at(entry, patternOf(entry.address)),
      lines: (entry) => [`  ± ${at(entry, entry.address)}`, ...note(describeReplaced(entry))],
    }),
    fate("forgotten", located(check.forgotten)),
    describeCoverage(check.deployments)
      .filter(() => isMixed(check.deployments))
      .map((line) => context.paint("dim", line))
      .join("\n") || [],
    context.paint(!check.passed ? "red" : reservations(check).length > 0 ? "yellow" : "green", verdict(check)),
  ];
  return `${parts.flat().join("\n\n")}\n`;
}

function renderFinding(finding: Finding, folder: string, { cwd, paint }: Context): string {
  const { rule, severity, place, environment, message, stakes, fix } = finding;
  const where = renderPlace({ ...place, file: resolve(folder, place.file) }, cwd);
  const root = finding.root && !`./${place.file}`.includes(`/${finding.root}/`) ? resolve(folder, finding.root) : cwd;
  const within = [root === cwd ? "" : shownPath(root, cwd), printable(environment ?? "")].filter(Boolean).join(", ");
  const blocks = fix.blocks?.text.trimEnd().split("\n\n") ?? [];
  const there = relative(cwd, folder);
  const command = fix.command && (there ? `(cd ${shellWord(there)} && ${fix.command})` : fix.command);
  const code = [
    ...(fix.blocks ? [`# In ${shownPath(resolve(folder, fix.blocks.file), cwd)}`] : []),
    ...blocks.slice(0, MAX_BLOCKS).flatMap((block) => block.split("\n")),
    ...(blocks.length > MAX_BLOCKS ? [`# … and ${counted(blocks.length - MAX_BLOCKS, "more block")}`] : []),
  ];
  const lead = fix.blocks ? `Or write ${blocks.length === 1 ? "it" : "them"} with: ` : "";
  return [
    `${paint("bold", where)}: ${paint(severity === "error" ? "red" : "yellow", rule)}${within && ` (${within})`}`,
    `  ${printable(message)}`,
    ...describeImpact(stakes).map((phrase) => paint("dim", `  Impact: ${printable(phrase)}.`)),
    `  ${printable(fix.summary)}`,
    ...code.map((line) => `    ${printable(line)}`),
    ...(command ? [`  ${lead || "  "}${printable(command)}`] : []),
    ...(fix.waiver
      ? [`  ${waiverLead(shownPath(resolve(folder, fix.waiver.file), cwd))}`, `    ${waiverEntry(fix.waiver)}`]
      : []),
  ].join("\n");
}

function isMixed(deployments: Check["deployments"]): boolean {
  return new Set(deployments.map(({ oldSide }) => oldSide)).size > 1;
}

function verdict(check: Check): string {
  const { passed, findings, errors, roots, deployments } = check;
  const compared = deployments.filter(({ oldSide }) => oldSide !== "unknown");
  const extent =
    deployments.length > roots.length
      ? counted(compared.length, "deployment")
      : roots.length !== 1 && counted(roots.length, "root module");
  const scope = extent ? ` in ${extent}` : "";
  const open = [
    ...reservations(check),
    ...(errors.length > 0 ? [`${counted(errors.length, "root module")} in error`] : []),
  ];
  if (passed && open.length > 0) return `No findings${scope}, but ${open.join(", ")}.`;
  if (passed) return roots.length === 0 ? "Passed: no root module has changed." : `Passed: no findings${scope}.`;
  return `Failed: ${[counted(findings.length, "finding") + scope, ...open].join(", ")}.`;
}

/** The warnings and errors, for standard error. */
export function renderCheckDiagnostics({ warnings, errors, folder }: Check, cwd: string): string {
  const render = (severity: "Warning" | "Error", diagnostic: Diagnostic, root?: string) => {
    const place = diagnostic.place ?? (root === undefined ? undefined : { file: root });
    return renderDiagnostic(
      severity,
      { ...diagnostic, place: place && { ...place, file: resolve(folder, place.file) } },
      cwd,
    );
  };
  return [
    ...warnings.map((warning) => render("Warning", warning)),
    ...errors.map((error) => render("Error", error, error.root)),
  ].join("");
}
