import type { Analysis, PriorInstance } from "../analysis/index.ts";
import {
  formatAddress,
  type Instance,
  keyedBy,
  type Located,
  memoize,
  only,
  pairedObjects,
  pairsById,
  type StoredObject,
} from "../model/index.ts";

// The way back from a report's entry to what it was made from.

const byAddress = memoize((priors: readonly PriorInstance[]) =>
  keyedBy(priors, ({ object }) => formatAddress(object.address)),
);

export function priorInstancesOf({ pairing }: Analysis): ReadonlyMap<string, PriorInstance> {
  return byAddress(pairing.priorInstances);
}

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

/** The instances that are in no sure pair, by their formatted addresses. */
export function freeInstancesOf({ pairing, sure }: Analysis): Map<string, Instance> {
  const taken = pairsById(sure);
  return keyedBy(
    pairing.evaluation.instances.filter(({ id }) => !taken.has(id)),
    ({ id }) => id,
  );
}

/** The objects that are sure of a place in any of the analyses. */
export function surelyPaired(analyses: readonly Analysis[]): ReadonlySet<StoredObject> {
  return pairedObjects(only(analyses)?.sure ?? analyses.flatMap(({ sure }) => sure));
}
