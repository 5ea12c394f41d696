import {
  configAddress,
  expansionAt,
  formatAddress,
  groupBy,
  isAnswered,
  type Need,
  type Pair,
  type Question,
  type StoredObject,
  stays,
  stepsOf,
} from "../model/index.ts";
import type { Evaluator, Project } from "../project/index.ts";
import type { Assumed } from "./assumptions.ts";
import { guessesBehindKeys } from "./key-inputs.ts";
import type { Pairing } from "./pairing.ts";
import type { VersionComparison } from "./versions/compare.ts";

/**
 * A block that has no known instances here was no rival in the matching. These are the moves for which the comparison
 * for every input finds such a block, and finds it no worse.
 */
export function rivalledByUnknown(
  project: Project,
  { root }: Evaluator,
  { proposal, evaluation }: Pairing,
  unseen: VersionComparison | undefined,
): [StoredObject, Assumed][] {
  if (!unseen || !project.stateless) return [];
  const options = [...unseen.pairs, ...unseen.questions.flatMap(optionsOf)].filter((option) => !stays(option));
  const byBlock = groupBy(options, ({ object }) => configAddress(object.address));
  const needsOf = ({ instance: { address } }: Pair) =>
    stepsOf(address).flatMap((step): readonly Need[] => {
      const expansion = expansionAt(evaluation.expanded, step);
      if (expansion?.keys?.size === 0) return guessesBehindKeys(project, root, address);
      return expansion && !expansion.keys
        ? (evaluation.unexpanded.get(formatAddress(expansion.address))?.needs ?? [])
        : [];
    });
  const found = [
    ...proposal.pairs.filter((pair) => !stays(pair) && !isAnswered(pair)),
    ...proposal.questions.flatMap((question) => optionsOf(question).slice(0, 1)),
  ];
  return found.flatMap((pair): [StoredObject, Assumed][] => {
    const home = configAddress(pair.instance.address);
    const rival = byBlock
      .get(configAddress(pair.object.address))
      ?.find(
        (other) =>
          configAddress(other.instance.address) !== home &&
          other.differing.length <= pair.differing.length &&
          needsOf(other).length > 0,
      );
    if (!rival) return [];
    const pairs = [{ ...rival, object: pair.object }, pair];
    const isLikelier = rival.evidence.length > 0 || rival.differing.length < pair.differing.length;
    return [[pair.object, { pairs: isLikelier ? pairs : pairs.toReversed(), needs: needsOf(rival) }]];
  });
}

function optionsOf({ object, candidates }: Question): Pair[] {
  return candidates.map(({ instance, differing }) => ({ object, instance, differing, evidence: [] }));
}
