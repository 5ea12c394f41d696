import { resolve } from "node:path";
import { BlockError } from "../config/blocks.ts";
import type { Report } from "../model/report.ts";
import { restingOnDefaults } from "./assumptions.ts";
import { checkOutFile } from "./block-files.ts";
import { editsFor } from "./edits.ts";
import { Evaluator } from "./evaluator.ts";
import { leftovers } from "./leftovers.ts";
import type { SuggestOptions } from "./options.ts";
import { pairUp } from "./pairing.ts";
import { openProject } from "./project.ts";
import { withoutSecrets } from "./secrets.ts";
import { divertedByVariableFiles } from "./variable-files.ts";
import { warningsOf } from "./warnings.ts";

/** Works out which stored object is which new address, and the blocks that say so. It writes nothing. */
export async function suggest(options: SuggestOptions = {}): Promise<Report> {
  try {
    return await run(options);
  } catch (error) {
    throw error instanceof BlockError ? await error.located() : error;
  }
}

async function run(options: SuggestOptions): Promise<Report> {
  const project = await openProject(options);
  const out = options.out ? resolve(options.out) : undefined;
  const outWarnings = out ? checkOutFile(project, out) : [];
  const evaluator = await Evaluator.create(project);
  const pairing = await pairUp(project, evaluator);
  const evaluation = withoutSecrets(evaluator, pairing.evaluation);
  const onDefaults = await restingOnDefaults(project, evaluator, pairing);
  const assumed = await divertedByVariableFiles(project, evaluator, pairing, onDefaults);

  const sure = pairing.proposal.pairs.filter(({ object }) => !assumed.has(object));
  const { moves, blocks, commands } = editsFor(project, pairing, sure, out);
  const rest = await leftovers(evaluator.root, { ...pairing, evaluation }, assumed);
  const unsettled = rest.questions.length + rest.destroyed.length + rest.unknown.length > 0;
  const warnings = [...outWarnings, ...(await warningsOf(project, pairing, unsettled))];
  return { formatVersion: 1, engine: project.engine, moves, ...rest, blocks, commands, warnings };
}
