import { allNodes } from "../../config/tree.ts";
import type { Report } from "../../model/report.ts";
import type { Analysis } from "../analysis.ts";

const READS_FILE = /\b(?:file\w*|templatefile)\s*\(/;
const PATHS = new Set(["attribute", "attributes", "agreeing", "differing"]);

/**
 * Code under review may make a map's keys of any file in the checkout. Where it reads files, an attribute's path ends
 * before the first step that the code does not spell.
 */
export function withoutFileContents(report: Report, analyses: readonly Analysis[]): Report {
  const roots = analyses.flatMap(({ project, evaluator }) => [evaluator.root, project.earlier?.root ?? []].flat());
  const modules = new Set(roots.flatMap(allNodes).map(({ module }) => module));
  const texts = new Set(
    [...modules]
      .flatMap(({ resources, calls, locals, outputs }) => [resources, calls, locals, outputs])
      .flatMap((declarations) => [...declarations.values()].map(({ origin }) => origin.file.text)),
  );
  if (![...texts].some((text) => READS_FILE.test(text))) return report;

  const words = new Set([...texts].flatMap((text) => text.match(/[\w-]+/g) ?? []));
  const cut = (path: string) => {
    const steps = path.split(".");
    const end = steps.findIndex((step, index) => index > 0 && !words.has(step) && !/^\d\d?$/.test(step));
    return end < 0 ? path : steps.slice(0, end).join(".");
  };
  const trimmed = <T>(entries: T): T =>
    JSON.parse(JSON.stringify(entries), (key, value: string | string[]) => {
      if (!PATHS.has(key)) return value;
      return typeof value === "string" ? cut(value) : [...new Set(value.map(cut))];
    });
  const { moves, questions, destroyed } = report;
  return { ...report, ...trimmed({ moves, questions, destroyed }) };
}
