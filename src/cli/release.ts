import { releaseInterview } from "../engine/release/interview.ts";
import { ANSWER_KINDS } from "../model/answer.ts";
import type { Release } from "../model/release.ts";
import { portableJson } from "../output/json.ts";
import { releaseEdits } from "../output/release/files.ts";
import { renderNotes } from "../output/release/notes.ts";
import { renderRelease } from "../output/release/text.ts";
import { renderDiagnostic } from "../output/terminal.ts";
import { writeFiles } from "../output/write.ts";
import { announce } from "./announce.ts";
import { isInteractive } from "./interactive.ts";
import { painter } from "./paint.ts";
import { withSpinner } from "./progress.ts";
import type { ReleaseFlags } from "./release-options.ts";
import { answersOf } from "./request.ts";

export async function runRelease(flags: ReleaseFlags, args: readonly string[]): Promise<number> {
  const options = {
    dir: flags.dir,
    base: flags.base,
    tagPrefix: flags["tag-prefix"],
    binary: flags.binary,
    answers: answersOf(flags),
    ignore: [flags.ignore ?? []].flat(),
    allowDeletedBlocks: flags["allow-deleted-blocks"],
  };
  const interview = await withSpinner(() => releaseInterview(options));
  const mayAsk = isInteractive(args) && !flags.check;
  if (!mayAsk || interview.round.questions.length === 0) return finish(interview.round.release, flags);
  const { askAuthor } = await import("./wizard/release.ts");
  return askAuthor(interview, args, (release) => finish(release, { ...flags, write: true }));
}

function finish(release: Release, flags: ReleaseFlags): number {
  const edits = flags.write ? releaseEdits(release) : [];
  writeFiles(edits);
  announce(release, edits);
  process.stdout.write(render(release, flags));
  // The notes are for consumers. They take every block for shipped, and leave the findings out.
  const untold = flags.format === "markdown" ? release.findings : [];
  for (const { rule, message: summary, fix, place } of untold) {
    if (rule === "missing-move" && flags.write) continue;
    const severity = flags.check ? "Error" : "Warning";
    process.stderr.write(renderDiagnostic(severity, { summary, remedy: fix.summary, place }, process.cwd()));
  }
  return flags.check && release.findings.length > 0 ? 1 : 0;
}

function render(release: Release, flags: ReleaseFlags): string {
  const { folder, settings: _, ...report } = release;
  if (flags.format === "json") return portableJson(report, folder);
  if (flags.format === "markdown") return renderNotes(report);
  // Once written, an answer would name nothing.
  const repeated = ["base", "tag-prefix", "binary", "ignore", ...(flags.write ? [] : ANSWER_KINDS)] as const;
  return renderRelease(release, {
    cwd: process.cwd(),
    paint: painter(),
    flags: repeated.flatMap((name) => [flags[name] ?? []].flat().flatMap((value) => [`--${name}`, value])),
    mode: flags.write ? "write" : flags.check ? "check" : "report",
  });
}
