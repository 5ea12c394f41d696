import type { Address } from "./address.ts";

export type Binary = "terraform" | "tofu" | "terragrunt";

/** How a script reaches a state, and knows it again. */
export interface StateLocation {
  /** The root module's absolute path, where the binary runs. */
  readonly dir: string;
  readonly binary: Binary;
  /** `undefined` leaves the selected one. */
  readonly workspace: string | undefined;
  /** A state file to work on, in place of the root module's own state. Absolute. */
  readonly file: string | undefined;
  /** `undefined` where the source does not tell, or there is no state yet. */
  readonly lineage: string | undefined;
}

/** An address in one of a script's states. */
export interface StateAddress<A extends Address = Address> {
  readonly state: number;
  readonly address: A;
}
