import { release } from "../engine/release/release.ts";
import { ANSWER_KINDS } from "../model/answer.ts";
import type { Release } from "../model/release.ts";
import { portableJson } from "../output/json.ts";
import { releaseEdits } from "../output/release/files.ts";
import { renderNotes } from "../output/release/notes.ts";
import { renderRelease } from "../output/release/text.ts";
import { renderDiagnostic } from "../output/terminal.ts";
import { writeFiles } from "../output/write.ts";
import { painter } from "./paint.ts";
import type { ReleaseFlags } from "./release-options.ts";
import { answersOf } from "./request.ts";

export async function runRelease(flags: ReleaseFlags): Promise<number> {
  const result = await release({
    dir: flags.dir,
    base: flags.base,
    tagPrefix: flags["tag-prefix"],
    binary: flags.binary,
    answers: answersOf(flags),
    ignore: [flags.ignore ?? []].flat(),
    allowDeletedBlocks: flags["allow-deleted-blocks"],
  });
  if (flags.write) writeFiles(releaseEdits(result));
  for (const warning of result.warnings) process.stderr.write(renderDiagnostic("Warning", warning, process.cwd()));
  process.stdout.write(render(result, flags));
  if (!flags.check || result.findings.length === 0) return 0;
  // The notes are for consumers, and do not say why the check failed.
  for (const { message, fix, place } of flags.format === "markdown" ? result.findings : [])
    process.stderr.write(renderDiagnostic("Error", { summary: message, remedy: fix.summary, place }, process.cwd()));
  return 1;
}

function render(result: Release, flags: ReleaseFlags): string {
  const { folder, settings: _, ...report } = result;
  if (flags.format === "json") return portableJson(report, folder);
  if (flags.format === "markdown") return renderNotes(report);
  // Once written, an answer would name nothing.
  const repeated = ["base", "tag-prefix", "binary", "ignore", ...(flags.write ? [] : ANSWER_KINDS)] as const;
  return renderRelease(result, {
    cwd: process.cwd(),
    paint: painter(),
    flags: repeated.flatMap((name) => [flags[name] ?? []].flat().flatMap((value) => [`--${name}`, value])),
    mode: flags.write ? "write" : flags.check ? "check" : "report",
  });
}
