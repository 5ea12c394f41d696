import type Levenshtein from "fast-levenshtein";
import { onDemand } from "./collections.ts";

// It sets up Unicode's collation as it loads, which most runs have no use for. The build bundles a `require` unrun.
const levenshtein = onDemand((): typeof Levenshtein => require("fast-levenshtein"));

export function editDistance(a: string, b: string): number {
  return levenshtein().get(a, b);
}

/** The known name that a mistyped one most likely stands for, if any is within so many edits. */
export function closest(
  given: string,
  known: Iterable<string>,
  maxEdits = Number.POSITIVE_INFINITY,
): string | undefined {
  let [best, least]: [string | undefined, number] = [undefined, maxEdits + 1];
  for (const name of new Set(known)) {
    const edits = editDistance(given, name);
    if (edits < least) [best, least] = [name, edits];
  }
  return best;
}

/** The remedy for a mistyped address. */
export function nearest(given: string, addresses: readonly string[]): string {
  const best = closest(given, addresses, Math.ceil(given.length / 2));
  return best ? `Did you mean ${best}?` : "Check that it is the right folder and state.";
}
