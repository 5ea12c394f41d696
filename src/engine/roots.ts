import { formatAddress } from "../model/address.ts";
import { groupBy } from "../model/collections.ts";
import type { StoredObject } from "../model/inventory.ts";
import { candidateOf, type Question } from "../model/proposal.ts";
import { type Analysis, analyse } from "./analysis.ts";
import type { Standing } from "./existing.ts";
import { abroad } from "./successors.ts";

/** The objects for which their own root has no place. */
function strays({ pairing: { standings, proposal, evaluation }, assumed }: Analysis): Standing[] {
  const tied = proposal.questions.filter(({ candidates }) => candidates[0]?.differing.length === 0);
  const placed = new Set([...proposal.pairs, ...tied].map(({ object }) => object));
  const declared = new Set(evaluation.instances.map(({ id }) => id));
  return standings.filter(
    ({ object, address, fate }) =>
      fate === "open" && !placed.has(object) && !assumed.has(object) && !declared.has(formatAddress(address)),
  );
}

/** Offers each root what the others have left over. An object that two roots would take is asked in both. */
export async function analyseAcrossRoots(alone: readonly Analysis[]): Promise<Analysis[]> {
  const offered = alone.map((analysis, origin) =>
    strays(analysis).map(({ object, address }) => ({ object, address: abroad(address, origin + 1), decided: false })),
  );
  const together: Analysis[] = [];
  for (const [index, analysis] of alone.entries()) {
    const guests = offered.filter((_, origin) => origin !== index).flat();
    together.push(guests.length > 0 ? await analyse(analysis, guests) : analysis);
  }

  const takers = groupBy(
    together.flatMap(({ sure }) => sure),
    ({ object }) => object,
  );
  const isContested = (object: StoredObject) => (takers.get(object)?.length ?? 0) > 1;
  return together.map((analysis) => {
    const { proposal } = analysis.pairing;
    const contested = analysis.sure.filter(({ object }) => isContested(object));
    const questions = contested.map(
      (pair): Question => ({ object: pair.object, doubt: "tie", candidates: [candidateOf(pair)], candidateCount: 1 }),
    );
    const revised = {
      pairs: proposal.pairs.filter(({ object }) => !isContested(object)),
      questions: [
        ...proposal.questions.filter(({ object }) => !takers.has(object) || isContested(object)),
        ...questions,
      ],
      candidates: new Set([...proposal.candidates, ...contested.map(({ instance }) => instance)]),
    };
    return {
      ...analysis,
      pairing: { ...analysis.pairing, proposal: revised },
      sure: analysis.sure.filter(({ object }) => !isContested(object)),
    };
  });
}
