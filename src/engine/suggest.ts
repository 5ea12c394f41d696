import { resolve } from "node:path";
import { BlockError } from "../config/blocks.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import type { Suggestion } from "../model/report.ts";
import { type Analysis, analyse } from "./analysis.ts";
import { checkOutFile } from "./block-files.ts";
import { editsFor } from "./edits.ts";
import { leftovers } from "./leftovers.ts";
import { analyseAcrossRoots } from "./roots.ts";
import { openTargets, type Request } from "./targets.ts";
import { warningsOf } from "./warnings.ts";

/** Works out which stored object is which new address, and the blocks and scripts that say so. It writes nothing. */
export async function suggest(request: Request = {}): Promise<Suggestion> {
  try {
    return await run(request);
  } catch (error) {
    throw error instanceof BlockError ? await error.located() : error;
  }
}

async function run(request: Request): Promise<Suggestion> {
  const targets = await openTargets(request);
  const out = request.out ? resolve(request.out) : undefined;
  const warnings: Diagnostic[] = targets.flatMap(({ project }) => (out ? checkOutFile(project, out) : []));
  const alone: Analysis[] = [];
  for (const target of targets) alone.push(await analyse(target));
  const analyses = targets.some(({ label }) => label.root) ? await analyseAcrossRoots(alone) : alone;

  const { moves, ...edits } = editsFor(analyses, request, out);
  const rest = await leftovers(analyses);
  const unsettled = rest.questions.length + rest.destroyed.length + rest.unknown.length > 0;
  for (const analysis of analyses) warnings.push(...(await warningsOf(analysis, unsettled)));
  const distinct = new Map([...warnings, ...edits.warnings].map((warning) => [JSON.stringify(warning), warning]));
  return {
    formatVersion: 1,
    engine: targets[0]?.project.engine ?? "terraform",
    moves,
    ...rest,
    ...edits,
    warnings: [...distinct.values()],
  };
}
