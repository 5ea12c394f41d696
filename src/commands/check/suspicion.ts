import type { Address, MissingInput } from "../../model/index.ts";

/** A new or changed block, into or within which something may have moved unseen. */
export interface Suspect {
  readonly address: Address;
  /** On which side it could not be evaluated. `neither`: it may still be what an unknown block has become. */
  readonly unknown: "now" | "base" | "neither";
  readonly needs: readonly MissingInput[];
  readonly isNew: boolean;
  /** Whether it may hold an object that it did not. */
  readonly mayGain: boolean;
  /** Why what it held may now have other addresses, as a clause. */
  readonly doubt?: string;
  /** Whether that lies in the user's own change, which no new block sees to. */
  readonly rekeyed?: boolean;
  /** What tells this change of it from another. */
  readonly spelling?: readonly string[];
  /** The blocks that the comparison for every input suspects to have gone into it. */
  readonly holds?: readonly string[];
}

/** A block that could not be evaluated at the base, and that is no longer declared. */
export interface Vanished {
  readonly address: Address;
  /** Whether a `removed` block or an answer says that it is to go. */
  readonly confirmed: boolean;
  /** Whether it was inside a call whose keys are unknown. No block that can be seen is then like it. */
  readonly isInner: boolean;
}

export interface Suspicion {
  readonly suspects: readonly Suspect[];
  readonly vanished: readonly Vanished[];
}
