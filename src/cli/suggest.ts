import { resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { InputError, type Suggestion, suggest } from "../engine/index.ts";
import { renderBlocks } from "../output/blocks.ts";
import { fileEdits, type Shell } from "../output/files.ts";
import { renderJson } from "../output/json.ts";
import { renderScripts } from "../output/script.ts";
import { counted, renderDiagnostic } from "../output/terminal.ts";
import { renderText } from "../output/text.ts";
import { writeFiles } from "../output/write.ts";
import { variableOptions } from "./flags.ts";
import { painter } from "./paint.ts";
import { withSpinner } from "./progress.ts";
import type { SuggestFlags } from "./suggest-options.ts";

export async function runSuggest(flags: SuggestFlags, args: readonly string[]): Promise<number> {
  const { dir, workspace, out, format, shell, binary, write = false } = flags;
  const read = async (source: string) => (source === "-" ? await buffer(process.stdin) : source);
  const request = {
    dir,
    workspace,
    out,
    binary,
    state: await Promise.all([flags.state ?? []].flat().map(read)),
    plan: flags.plan === undefined ? undefined : await read(flags.plan),
    variables: variableOptions(args),
    ignore: [flags.ignore ?? []].flat(),
    allWorkspaces: flags["all-workspaces"],
    acrossStates: flags["across-states"],
    scriptOnly: format === "script",
  };
  const suggestion = await withSpinner((onProgress) => suggest({ ...request, onProgress }));

  const cwd = process.cwd();
  const roots = dir.map((root) => resolve(root));
  const [folder = cwd] = roots.length === 1 ? roots : [];
  if (write) writeFiles(fileEdits(suggestion, shell, folder));
  for (const warning of suggestion.warnings) process.stderr.write(renderDiagnostic("Warning", warning, cwd));

  if (format === "json") process.stdout.write(renderJson(suggestion, folder));
  else if (format === "text" || (format === "script" && write)) {
    process.stdout.write(
      renderText(suggestion, {
        cwd,
        roots,
        folder,
        shell,
        args: args.map(withoutValue),
        written: write,
        paint: painter(),
      }),
    );
  } else {
    process.stdout.write(format === "blocks" ? renderBlocks(suggestion, folder) : soleScript(suggestion, shell, cwd));
    const scripted = format === "blocks" ? suggestion.moves.filter(({ via }) => via === "script") : [];
    const open = suggestion.questions.length + suggestion.unknown.length + scripted.length;
    if (open > 0) process.stderr.write(`This leaves ${counted(open, "matter")} open: see the text report.\n`);
  }
  return 0;
}

function soleScript({ scripts: [first, second] }: Suggestion, shell: Shell, cwd: string): string {
  if (second)
    throw new InputError({
      summary: "Each environment has a script of its own.",
      remedy: "Add --write, or pick one with --workspace or --state.",
    });
  return first ? renderScripts(first.script, shell, cwd).move : "# No moves are needed.\n";
}

/** The report repeats the command, and a variable's value may be secret. */
function withoutValue(arg: string, index: number, args: readonly string[]): string {
  const assigns = arg.startsWith("--var=") || args[index - 1] === "--var";
  return assigns ? arg.replace(/^((?:--var=)?[^=]*)=.*/s, "$1=...") : arg;
}
