/** Each is also the name of its flag. */
export const ANSWER_KINDS = ["move", "not-move", "destroy"] as const;

interface About {
  /** An address as the state spells it, or a pattern of them. */
  readonly from: string;
  /** The absolute path of the root module that holds the object. Without it, any does. */
  readonly root?: string;
  /** The one environment that it holds in. Without it, all. */
  readonly environment?: string;
  /** From `.tfmoved.json`, where it may have outlived its object. */
  readonly saved?: true;
  /** The digest of the one object that it is about. */
  readonly object?: string;
}

/** How a yes was given in bulk: to all exact questions, or to those that fit a pattern. */
export type Acceptance = "exact" | "pattern";

export interface PairAnswer extends About {
  readonly kind: "move" | "not-move";
  readonly to: string;
  /** The root module that declares `to`. Without it, the object's own. */
  readonly toRoot?: string;
  readonly accepted?: Acceptance;
  /** Set where a script that has not run yet makes this saved move, and so shows that it has not outlived its object. */
  readonly pending?: true;
}

/** A decision of the user's: from a flag, the wizard or `.tfmoved.json`. */
export type Answer = PairAnswer | (About & { readonly kind: "destroy" });

/** What the answers come to for one stored object, as one root module sees it. Instances go by their `id`. */
export interface ResolvedAnswer {
  /** The instance that it is, or `null` for one of another root. One of another type is no match, and keeps it too. */
  readonly is?: string | null;
  readonly accepted?: Acceptance;
  readonly isNot?: ReadonlySet<string>;
  /** `unlessProved` is for an answer that may be about an earlier object at the same address. */
  readonly destroy?: "always" | "unlessProved";
}
