import { formatAddress } from "../model/address.ts";
import { memoize } from "../model/collections.ts";
import type { Located } from "../model/report.ts";
import type { Analysis } from "./analysis.ts";
import type { Standing } from "./existing.ts";

// The way back from a report's entry to what it was made from.

export const standingsOf = memoize(
  ({ pairing }: Analysis) =>
    new Map(pairing.standings.map((standing) => [formatAddress(standing.object.address), standing])),
);

export function analysisAt(analyses: readonly Analysis[], { root, environment }: Located): Analysis | undefined {
  return analyses.find(({ label }) => label.root === root && label.environment === environment);
}

export function standingAt(analyses: readonly Analysis[], where: Located, address: string): Standing | undefined {
  const home = analysisAt(analyses, where);
  return home && standingsOf(home).get(address);
}
