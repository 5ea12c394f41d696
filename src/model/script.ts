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

export interface ScriptState {
  readonly location: StateLocation;
  /** The serial that the script was made for, where known. It tells a swap that is still to do from one that is done. */
  readonly serial: number | undefined;
  /** Of the instances that the script touches, those that the state holds before it runs. */
  readonly before: readonly Address[];
  /** And those that it holds afterwards. */
  readonly after: readonly Address[];
}

/** One `state mv`, of an instance, a whole resource or a module instance. It is just as legal backwards. */
export interface ScriptStep {
  readonly from: StateAddress;
  readonly to: StateAddress;
}

export interface Script {
  readonly states: readonly ScriptState[];
  readonly steps: readonly ScriptStep[];
  /** The states that change, each before those that it takes objects from. */
  readonly pushOrder: readonly number[];
}

export type Shell = "sh" | "powershell";
