import type { Report } from "../model/report.ts";
import type { Rewrite } from "../model/rewrite.ts";
import type { FileEdit } from "../output/files.ts";
import { renderDiagnostic, shownPath } from "../output/terminal.ts";

/** What goes beside a report: where answers were saved, and the warnings. */
export function announce({ warnings }: Pick<Report, "warnings">, written: readonly (FileEdit | Rewrite)[]): void {
  const cwd = process.cwd();
  for (const { file, kind } of written)
    if (kind === "rewrite") process.stderr.write(`Saved the answers in ${shownPath(file, cwd)}.\n`);
  for (const warning of warnings) process.stderr.write(renderDiagnostic("Warning", warning, cwd));
}
