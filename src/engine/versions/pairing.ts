import { exclude } from "../../evaluate/symbolic/exclusion.ts";
import { formatAddress } from "../../model/address.ts";
import type { Answer } from "../../model/answer.ts";
import type { StoredObject } from "../../model/inventory.ts";
import type { Layout } from "../../model/layout.ts";
import { type Candidate, isAnswered, type Pair, type Question, stays } from "../../model/proposal.ts";
import { EMPTY_STATE } from "../../sources/state.ts";
import { withRulings } from "../answers/rulings.ts";
import { applyExistingBlocks, type Standing } from "../existing.ts";
import type { Matcher } from "../pairing.ts";
import { instanceMoves } from "./blocks.ts";
import { matchWithMerges } from "./merges.ts";
import type { Outline } from "./outline.ts";
import { presumedAddress } from "./presumed.ts";
import { answeredRemotely } from "./remote.ts";

export interface VersionPairing {
  readonly standings: readonly Standing[];
  /** The objects that an answer lets go. */
  readonly confirmed: ReadonlySet<StoredObject>;
  /** Two of them share an instance only if no consumer has both objects. */
  readonly pairs: readonly Pair[];
  readonly questions: readonly Question[];
}

/** Pairs what the older version may have made with what the newer one may declare. */
export function pairVersions(
  objects: readonly StoredObject[],
  [before, after]: readonly [Outline, Outline],
  layout: Layout,
  { match, answers }: { readonly match: Matcher; readonly answers: readonly Answer[] },
): VersionPairing {
  const ids = new Set(after.instances.map(({ id }) => id));
  const standings = applyExistingBlocks({ ...EMPTY_STATE, objects }, after.root, layout).map((standing): Standing => {
    if (standing.fate !== "open" && standing.fate !== "hidden") return standing;
    const address = presumedAddress(standing, before.evaluation.layout, layout);
    return { ...standing, address, fate: ids.has(formatAddress(address)) ? "open" : standing.fate };
  });
  const open = standings.filter(({ fate }) => fate === "open");
  const instances = [...after.instances, ...answeredRemotely(open, after, answers)];
  const ruled = withRulings({ objects: open, instances }, answers);
  const homeless = new Set(open.flatMap(({ object, address }) => (ids.has(formatAddress(address)) ? [] : object)));
  const { pairs, questions } = matchWithMerges(
    open.map(({ object }) => object),
    before,
    (object) => homeless.has(object),
    (included) =>
      match({ ...after.evaluation, layout, instances, objects: ruled.filter(({ object }) => included(object)) }),
  );

  const rekeyed = [...questions.values()].flatMap((question) => asRekeyed(question, [before, after]));
  // Whoever has the object will not have the instance.
  const isFutile = (pair: Pair) =>
    !stays(pair) &&
    !isAnswered(pair) &&
    exclude(before.conditionOf(pair.object.address), after.conditionOf(pair.instance.address));
  const settled = new Set(rekeyed.map(({ object }) => object));
  return {
    standings,
    confirmed: new Set(ruled.flatMap(({ object, ruling }) => (ruling?.destroy ? object : []))),
    pairs: [...pairs.values(), ...rekeyed].filter((pair) => !isFutile(pair)),
    questions: [...questions.values()].filter(({ object }) => !settled.has(object)),
  };
}

/** Where no answer would give a block, since a consumer chooses the keys, it is the consumer who is asked. */
function asRekeyed({ object, candidates }: Question, outlines: readonly [Outline, Outline]): Pair[] {
  const isShippable = ({ instance }: Candidate) => instanceMoves(object.address, instance.address, outlines).length > 0;
  const [best] = candidates;
  if (!best || candidates.some(isShippable)) return [];
  return [{ object, instance: best.instance, evidence: [], differing: best.differing }];
}
