import type { Acceptance } from "./answer.ts";
import { keyedBy, memoize } from "./collections.ts";
import type { Instance, StoredObject } from "./inventory.ts";

/** Why a pair is taken for one object. It names attributes and addresses, never values, which may be secret. */
export type Evidence =
  /** The address has not changed, or an existing block or an implied move leads there. */
  | { readonly kind: "address" }
  | { readonly kind: "attributes"; readonly attributes: readonly string[] }
  /** The attribute by which the provider names the real thing agrees. */
  | { readonly kind: "identity"; readonly attribute: string }
  /** An object that is already paired holds this one's value where the configuration refers to it. */
  | { readonly kind: "consumer"; readonly address: string; readonly attribute: string }
  /** An object that is already paired depended on the old address, and depends on the new. */
  | { readonly kind: "dependant"; readonly address: string }
  /** Other members of its module or resource went the same way. */
  | { readonly kind: "siblings" }
  | { readonly kind: "key" }
  /** With no state: its address is only respelled, or keeps its resource name in another module. */
  | { readonly kind: "label" }
  /** An `import` block gives its ID. */
  | { readonly kind: "import" }
  /** Another deployment of the same code proves the same rename. */
  | { readonly kind: "deployment"; readonly name: string }
  /** The user said so. */
  | { readonly kind: "answer"; readonly accepted?: Acceptance }
  /** An answer left it and this instance the last of as many equal twins. */
  | { readonly kind: "elimination" };

export interface Pair {
  readonly object: StoredObject;
  readonly instance: Instance;
  readonly evidence: readonly Evidence[];
  /** The attributes that the configuration changes. */
  readonly differing: readonly string[];
  /** Set where the other pairs had left nothing unknown in the arguments, so that `differing` is complete. */
  readonly resolved?: boolean;
  /** Set where no object moves, and the instance has exactly the arguments that the older configuration gave it. */
  readonly unchanged?: boolean;
}

/** Whether the object is paired with the address that Terraform would leave it at. */
export function stays({ evidence }: Pair): boolean {
  return evidence[0]?.kind === "address";
}

export function isAnswered({ evidence }: Pair): boolean {
  return evidence.some(({ kind }) => kind === "answer");
}

/** Whether the user named this very pair, and so vouches for its new address. */
export function isNamedByUser({ evidence }: Pair): boolean {
  return evidence.some((item) => item.kind === "answer" && !item.accepted);
}

/** What keeps the best candidate from being a move. */
export type Doubt =
  "tie" | "edited" | "provider" | "reference" | "thin" | "occupied" | "scope" | "siblings" | "secret" | "type";

export interface Candidate {
  readonly instance: Instance;
  readonly agreeing: readonly string[];
  readonly differing: readonly string[];
}

/**
 * `clear`: the values favour the first candidate over any other pairing of either end. `exact`: it is also the only
 * one, and every known argument is equal. Twins and nameless secrets are never exact.
 */
export type Lead = "clear" | "exact";

export interface Question {
  readonly object: StoredObject;
  readonly doubt: Doubt;
  /** Best first, and no more than `MAX_CANDIDATES`. */
  readonly candidates: readonly Candidate[];
  readonly candidateCount: number;
  readonly lead?: Lead;
  /** The object in question that this one refers to. Its first candidate goes with that object's. */
  readonly follows?: StoredObject;
}

export const MAX_CANDIDATES = 20;

/** An object or instance that is in none of these has no counterpart. */
export interface Proposal {
  /** Every object with a decided address, those that stay too. */
  readonly pairs: readonly Pair[];
  readonly questions: readonly Question[];
  /** Every candidate of the questions, those beyond the ones listed too. */
  readonly candidates: ReadonlySet<Instance>;
}

/** A pair that turned out to need asking. */
export function candidateOf({ instance, evidence, differing }: Pair): Candidate {
  const agreeing = evidence.flatMap((item) =>
    item.kind === "attributes" ? item.attributes : item.kind === "identity" ? item.attribute : [],
  );
  return { instance, agreeing, differing };
}

/** The question whether a pair is right. */
export function questionOf(pair: Pair, doubt: Doubt): Question {
  const lead = pair.differing.length === 0 ? "exact" : "clear";
  return { object: pair.object, doubt, candidates: [candidateOf(pair)], candidateCount: 1, lead };
}

/** The objects of some pairs. Several stages ask. */
export const pairedObjects = memoize(
  (pairs: readonly Pair[]): ReadonlySet<StoredObject> => new Set(pairs.map(({ object }) => object)),
);

/** Some pairs by the formatted addresses of their instances. */
export const pairsById = memoize(
  (pairs: readonly Pair[]): ReadonlyMap<string, Pair> => keyedBy(pairs, ({ instance }) => instance.id),
);
