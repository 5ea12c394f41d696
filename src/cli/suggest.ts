import { resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { styleText } from "node:util";
import { setFlagsFromString } from "node:v8";
import { suggest, type VariableOption } from "../engine/index.ts";
import { renderBlocks } from "../output/blocks.ts";
import { renderJson } from "../output/json.ts";
import { counted, renderDiagnostic } from "../output/terminal.ts";
import { renderText, type TextContext } from "../output/text.ts";
import { writeBlocks } from "../output/write.ts";
import type { SuggestFlags } from "./suggest-options.ts";

export async function runSuggest(
  flags: SuggestFlags,
  variables: readonly VariableOption[],
  args: readonly string[],
): Promise<void> {
  // V8 would optimize the parser's WebAssembly at once, which takes longer than most runs, and exit waits for it.
  setFlagsFromString("--wasm-tiering-budget=500000000");
  const { dir, workspace, out, format, write = false } = flags;
  const state = flags.state === "-" ? await buffer(process.stdin) : flags.state;
  const report = await suggest({ dir, state, workspace, variables, out, engine: flags.binary });
  if (write) writeBlocks(report.blocks);

  const [cwd, root] = [process.cwd(), resolve(dir)];
  for (const warning of report.warnings) process.stderr.write(renderDiagnostic("Warning", warning, cwd));
  const coloured = process.stdout.isTTY && process.stdout.hasColors();
  const paint: TextContext["paint"] = (style, text) => (coloured ? styleText(style, text) : text);
  if (format === "json") process.stdout.write(renderJson(report, root));
  else if (format === "text")
    process.stdout.write(renderText(report, { cwd, root, args: args.map(withoutValue), written: write, paint }));
  else {
    process.stdout.write(renderBlocks(report, root));
    const open =
      report.questions.length + report.unknown.length + report.moves.filter(({ via }) => via === "script").length;
    if (open > 0) process.stderr.write(`These blocks leave ${counted(open, "matter")} open: see the text report.\n`);
  }
}

/** The report repeats the command, and a variable's value may be secret. */
function withoutValue(arg: string, index: number, args: readonly string[]): string {
  const assigns = arg.startsWith("--var=") || args[index - 1] === "--var";
  return assigns ? arg.replace(/^((?:--var=)?[^=]*)=.*/s, "$1=...") : arg;
}
