import { resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { suggest } from "../engine/index.ts";
import { renderBlocks } from "../output/blocks.ts";
import { renderJson } from "../output/json.ts";
import { counted, renderDiagnostic } from "../output/terminal.ts";
import { renderText } from "../output/text.ts";
import { writeBlocks } from "../output/write.ts";
import { variableOptions } from "./flags.ts";
import { painter } from "./paint.ts";
import { withSpinner } from "./progress.ts";
import type { SuggestFlags } from "./suggest-options.ts";

export async function runSuggest(flags: SuggestFlags, args: readonly string[]): Promise<number> {
  const {
    dir: [dir = "."],
    workspace,
    out,
    format,
    binary,
    write = false,
  } = flags;
  const read = async (source: string | undefined) => (source === "-" ? await buffer(process.stdin) : source);
  const [state, plan] = [await read(flags.state), await read(flags.plan)];
  const report = await withSpinner((onProgress) =>
    suggest({ dir, state, plan, workspace, variables: variableOptions(args), out, binary, onProgress }),
  );
  if (write) writeBlocks(report.blocks);

  const [cwd, root] = [process.cwd(), resolve(dir)];
  for (const warning of report.warnings) process.stderr.write(renderDiagnostic("Warning", warning, cwd));
  if (format === "json") process.stdout.write(renderJson(report, root));
  else if (format === "text")
    process.stdout.write(
      renderText(report, { cwd, root, args: args.map(withoutValue), written: write, paint: painter() }),
    );
  else {
    process.stdout.write(renderBlocks(report, root));
    const open =
      report.questions.length + report.unknown.length + report.moves.filter(({ via }) => via === "script").length;
    if (open > 0) process.stderr.write(`These blocks leave ${counted(open, "matter")} open: see the text report.\n`);
  }
  return 0;
}

/** The report repeats the command, and a variable's value may be secret. */
function withoutValue(arg: string, index: number, args: readonly string[]): string {
  const assigns = arg.startsWith("--var=") || args[index - 1] === "--var";
  return assigns ? arg.replace(/^((?:--var=)?[^=]*)=.*/s, "$1=...") : arg;
}
