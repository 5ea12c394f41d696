import type { Analysis, PriorInstance } from "../analysis/index.ts";
import { formatAddress, keyedBy, type Located, memoize } from "../model/index.ts";

// The way back from a report's entry to what it was made from.

export const priorInstancesOf = memoize(({ pairing }: Analysis) =>
  keyedBy(pairing.priorInstances, ({ object }) => formatAddress(object.address)),
);

export function analysisAt(analyses: readonly Analysis[], { root, environment }: Located): Analysis | undefined {
  return analyses.find(({ label }) => label.root === root && label.environment === environment);
}

export function priorInstanceAt(
  analyses: readonly Analysis[],
  where: Located,
  address: string,
): PriorInstance | undefined {
  const home = analysisAt(analyses, where);
  return home && priorInstancesOf(home).get(address);
}
