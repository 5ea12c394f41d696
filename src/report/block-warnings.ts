import type { Analysis } from "../analysis/index.ts";
import { placeOf } from "../config/index.ts";
import { type Diagnostic, pairedObjects } from "../model/index.ts";
import { contradictedBlocks } from "./contradicted-blocks.ts";
import { destructiveBlocks } from "./destructive-blocks.ts";

/** What `check` would hold against the existing blocks, up to a number of each kind. */
export function blockWarnings(analysis: Analysis, limit: number): Diagnostic[] {
  // A suggested block takes these on from wherever an old one leaves them, as after a second rename.
  const saved = pairedObjects(analysis.sure);
  const destructive = destructiveBlocks(analysis).filter(({ objects }) => objects.some((object) => !saved.has(object)));
  const faults = [destructive, contradictedBlocks(analysis)];
  return faults
    .flatMap((kind) => kind.slice(0, limit))
    .map(({ origin, summary, remedy }) => ({ summary, remedy, place: placeOf(origin) }));
}
