import { resolve } from "node:path";
import { explain } from "../engine/index.ts";
import { only } from "../model/collections.ts";
import { renderExplanation, renderExplanationJson } from "../output/explain.ts";
import type { ExplainFlags } from "./explain-options.ts";
import { painter } from "./paint.ts";
import { withSpinner } from "./progress.ts";
import { requestOf } from "./request.ts";

export async function runExplain(flags: ExplainFlags, args: readonly string[]): Promise<number> {
  const { address, other, dir, format } = flags;
  const request = await requestOf(flags, args);
  const explanation = await withSpinner((onProgress) => explain({ ...request, address, other, onProgress }));
  const cwd = process.cwd();
  process.stdout.write(
    format === "json"
      ? renderExplanationJson(explanation, resolve(only([dir ?? []].flat()) ?? cwd))
      : renderExplanation(explanation, { cwd, width: process.stdout.columns || 120, paint: painter() }),
  );
  return 0;
}
