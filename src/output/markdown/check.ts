import { type CheckReport, type Finding, type Replaced, RULES } from "../../model/index.ts";
import { counted } from "../../report/index.ts";
import {
  commandLead,
  describeReplaced,
  REPLACED_TITLE,
  reservations,
  summaryApart,
  waiverEntry,
  waiverLead,
} from "../findings.ts";
import { describeImpact } from "../impact.ts";
import { diagram } from "./diagram.ts";
import { bullets, fitted, paragraphs } from "./layout.ts";
import { forecastLines, Sections } from "./sections.ts";
import { code, prose } from "./text.ts";

function headline(report: CheckReport): string {
  const { passed, findings, errors, roots } = report;
  const open = reservations(report);
  if (passed && open.length > 0) return `## tfmoved: no findings, but ${open.join(", ")}`;
  if (passed && roots.length === 0) return "## tfmoved: passed\n\nNo root module has changed.";
  if (passed) return `## tfmoved: passed\n\nNo move is missing in ${counted(roots.length, "root module")}.`;
  const counts = [
    findings.length > 0 && counted(findings.length, "finding"),
    errors.length > 0 && `${counted(errors.length, "root module")} in error`,
    ...open,
  ];
  return `## tfmoved: ${counts.filter(Boolean).join(", ")}`;
}

function placeIn({ place, environment }: Finding, sections: Sections): string {
  return sections.place(place) + (environment ? `, in ${prose(environment)}` : "");
}

function item(finding: Finding, sections: Sections): string {
  const { rule, message, stakes, fix } = finding;
  return [
    `**${RULES[rule].title}** at ${placeIn(finding, sections)}: ${prose(message)}`,
    ...describeImpact(stakes).map((phrase) => `Impact: ${prose(phrase)}`),
    `Fix: ${prose(summaryApart(fix, "see below"))}${fix.command ? ` ${commandLead(fix)} ${code(fix.command)}` : ""}`,
    ...(fix.waiver ? [`${prose(waiverLead(fix.waiver.file))} ${code(waiverEntry(fix.waiver))}`] : []),
  ].join("\n  - ");
}

/** For a pull-request comment or a job summary. */
export function renderCheckMarkdown(report: CheckReport): string {
  const path = (relative: string) => relative;
  const picture = diagram(report, path);
  const blocks = report.findings.flatMap(({ fix: { blocks } }) =>
    blocks ? [[blocks.file, blocks.text] as const] : [],
  );
  const errors = report.errors.map((error) => ({ ...error, place: error.place ?? { file: error.root } }));
  return fitted((cut) => {
    const sections = new Sections(cut, path);
    const noted = <T extends Finding>(title: string, entries: readonly T[], noteOf: (entry: T) => string) => {
      const line = (each: T) => `${placeIn(each, sections)}: ${prose(`${each.message} ${noteOf(each)}`)}`;
      return sections.list(title, entries, (shown) => bullets(shown.map(line)), true);
    };
    const replaced = (each: Replaced) =>
      [sections.address(each, each.address), prose(describeReplaced(each))].filter(Boolean).join(": ");
    return paragraphs(
      headline(report),
      forecastLines(report.passed ? undefined : report.forecast),
      picture,
      sections.diagnostics("Errors", errors, true),
      sections.list("Findings", report.findings, (shown) => bullets(shown.map((each) => item(each, sections))), true),
      sections.blocks(blocks),
      noted("Not checked", report.unchecked, ({ fix }) => fix.summary),
      noted("Scripts to run", report.reminders, ({ fix }) => fix.summary),
      noted("Waived", report.waived, ({ reason }) => `Reason: ${reason}`),
      sections.moves(report.moves),
      sections.fate("destroyed", report.deletions),
      sections.list(REPLACED_TITLE, report.replaced, (shown) => bullets(shown.map(replaced)), true),
      sections.fate("forgotten", report.forgotten),
      sections.diagnostics("Warnings", report.warnings),
    );
  });
}
