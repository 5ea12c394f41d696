import { resolve } from "node:path";
import {
  fileEdits,
  InputError,
  type Request,
  renderBlocks,
  renderJson,
  renderScript,
  renderSuggestionMarkdown,
  type Shell,
  type Suggestion,
  suggest,
  writeFiles,
} from "../index.ts";
import { counted, printable, renderText, type TextContext } from "../terminal.ts";
import type { SuggestFlags } from "./flags.ts";
import { announce, painter } from "./print.ts";
import { withSpinner } from "./progress.ts";
import { requestOf } from "./request.ts";

export async function suggestRequest(flags: SuggestFlags, args: readonly string[]): Promise<Request> {
  const { out, format } = flags;
  return {
    ...(await requestOf(flags, args)),
    acceptExact: flags["accept-exact"],
    accept: [flags.accept ?? []].flat(),
    out,
    acrossStates: flags["across-states"],
    acrossTypes: flags["across-types"],
    scriptOnly: format === "script",
  };
}

export function contextOf({ dir, shell }: SuggestFlags, args: readonly string[], written: boolean): TextContext {
  const cwd = process.cwd();
  const roots = dir.map((root) => resolve(root));
  const [folder = cwd] = roots.length === 1 ? roots : [];
  return { cwd, folder, shell, args, written, paint: painter() };
}

export async function runSuggest(flags: SuggestFlags, args: readonly string[]): Promise<number> {
  const { format, shell, write = false } = flags;
  const request = await suggestRequest(flags, args);
  const suggestion = await withSpinner((onProgress) => suggest({ ...request, onProgress }));

  const context = contextOf(flags, args, write);
  const { cwd, folder } = context;
  const edits = write ? [...fileEdits(suggestion, shell, folder), ...suggestion.settings] : [];
  writeFiles(edits);
  announce(suggestion, edits);

  if (format === "json") process.stdout.write(renderJson(suggestion, folder));
  else if (format === "markdown") process.stdout.write(renderSuggestionMarkdown(suggestion, cwd));
  else if (format === "text" || (format === "script" && write)) process.stdout.write(renderText(suggestion, context));
  else {
    process.stdout.write(format === "blocks" ? renderBlocks(suggestion, folder) : soleScript(suggestion, shell, cwd));
    for (const { from, to, evidence } of suggestion.moves) {
      if (evidence.some((item) => item.kind === "answer" && item.accepted))
        process.stderr.write(`Accepted ${printable(from)} → ${printable(to)}\n`);
    }
    const scripted =
      format === "blocks" ? suggestion.moves.filter(({ via }) => via === "script" || via === "manual") : [];
    const open = suggestion.questions.length + suggestion.unknown.length + scripted.length;
    if (open > 0) process.stderr.write(`This leaves ${counted(open, "item")} unresolved: see the text report.\n`);
  }
  return 0;
}

function soleScript({ scripts: [first, second] }: Suggestion, shell: Shell, cwd: string): string {
  if (second)
    throw new InputError({
      summary: "Each environment has a script of its own.",
      remedy: "Add --write, or pick one with --workspace or --state.",
    });
  return first ? renderScript(first, shell, cwd) : "# No moves are needed.\n";
}
