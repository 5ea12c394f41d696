import { isOpenKey } from "../../evaluate/symbolic/repeats.ts";
import { configAddress, formatAddress } from "../../model/address.ts";
import type { Answer } from "../../model/answer.ts";
import type { StoredObject } from "../../model/inventory.ts";
import type { Layout } from "../../model/layout.ts";
import type { Pair, Question } from "../../model/proposal.ts";
import { EMPTY_STATE } from "../../sources/state.ts";
import { withRulings } from "../answers/rulings.ts";
import { applyExistingBlocks, type Standing } from "../existing.ts";
import type { Matcher } from "../pairing.ts";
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

  const taken = new Set(Array.from(pairs.values(), ({ instance }) => instance));
  const rekeyed = [...questions.values()].flatMap(asRekeyed).filter(({ instance }) => !taken.has(instance));
  const settled = new Set(rekeyed.map(({ object }) => object));
  return {
    standings,
    confirmed: new Set(ruled.flatMap(({ object, ruling }) => (ruling?.destroy ? object : []))),
    pairs: [...pairs.values(), ...rekeyed],
    questions: [...questions.values()].filter(({ object }) => !settled.has(object)),
  };
}

/** In its own block, under keys that the consumer chooses, an object is rekeyed whatever the answer would be. */
function asRekeyed({ object, candidates: [best] }: Question): Pair[] {
  if (!best) return [];
  const { instance, differing } = best;
  const isOwn = configAddress(instance.address) === configAddress(object.address);
  return isOwn && isOpenKey(instance.address.resource.key)
    ? [{ object, instance, evidence: [{ kind: "address" }], differing }]
    : [];
}
