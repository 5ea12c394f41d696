import { placeOf } from "../../config/blocks.ts";
import type { Diagnostic } from "../../model/diagnostic.ts";
import type { Analysis } from "../analysis.ts";
import { contradictedBlocks } from "./contradictions.ts";
import { destructiveBlocks } from "./faults.ts";

/** What `check` would hold against the existing blocks, up to a number of each kind. */
export async function blockWarnings(analysis: Analysis, limit: number): Promise<Diagnostic[]> {
  const faults = [destructiveBlocks(analysis), await contradictedBlocks(analysis)];
  return Promise.all(
    faults
      .flatMap((kind) => kind.slice(0, limit))
      .map(async ({ origin, summary, remedy }) => ({ summary, remedy, place: await placeOf(origin) })),
  );
}
