import { byConsequence, type CheckReport, type Finding, type Fix, type Replaced } from "../model/index.ts";
import { counted, printable, some } from "../report/index.ts";
import { describeImpact } from "./impact.ts";

/** GitHub cuts an annotation at 4,096 characters, and half of a set of blocks is worse than none. */
const MAX_BLOCKS_LENGTH = 3000;

/** The fix's summary where its blocks do not follow at once, but stand `elsewhere`. */
export function summaryApart({ summary, blocks }: Fix, elsewhere: string): string {
  return blocks ? `${summary.replace(/[:.]$/, "")} (${elsewhere}).` : summary;
}

export function commandLead({ blocks }: Fix): string {
  return blocks ? "Or run:" : "Run:";
}

/** A finding with its impact and its fix, as lines of plain text that stand alone. */
export function findingLines({ message, environment, stakes, fix }: Finding): string[] {
  const { summary, blocks, command, waiver } = fix;
  return [
    environment ? `${environment}: ${message}` : message,
    ...describeImpact(stakes).map((phrase) => `Impact: ${phrase}.`),
    ...(blocks && blocks.text.length <= MAX_BLOCKS_LENGTH
      ? [summary, `# In ${blocks.file}`, ...blocks.text.trimEnd().split("\n")]
      : [summaryApart(fix, "--format json lists them")]),
    ...(command ? [`${commandLead(fix)} ${command}`] : []),
    ...(waiver ? [`${waiverLead(waiver.file)} ${waiverEntry(waiver)}`] : []),
  ].map(printable);
}

export function waiverLead(file: string): string {
  return `If it does no harm, add this to "waivers" in ${file}:`;
}

export function waiverEntry({ id }: NonNullable<Fix["waiver"]>): string {
  return `{ "id": "${id}", "reason": "…" }`;
}

/** Errors before warnings, and then by what is at stake. */
export function gravestFirst(findings: readonly Finding[]): Finding[] {
  const rank = ({ severity, rule }: Finding) => Number(severity === "warning") + Number(rule === "unchecked");
  return byConsequence(findings).sort((a, b) => rank(a) - rank(b));
}

/** What a verdict has to add, for it to claim no more than was checked. */
export function reservations({ unchecked, reminders, waived }: CheckReport): string[] {
  const scripts = new Set(reminders.map(({ place }) => place.file));
  return [
    unchecked.length > 0 ? `${counted(unchecked.length, "part")} not checked` : [],
    scripts.size > 0 ? `${counted(scripts.size, "script")} to run` : [],
    waived.length > 0 ? `${counted(waived.length, "finding")} waived` : [],
  ].flat();
}

export const REPLACED_TITLE = "Will be replaced";

export function describeReplaced({ from, attributes, source }: Replaced): string {
  return [
    from ? `although it is moved from ${from}` : "",
    attributes.length > 0 ? `another ${some(attributes)}` : "",
    source === "estimate" ? "an estimate" : "",
  ]
    .filter(Boolean)
    .join("; ");
}
