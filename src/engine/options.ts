import type { VariableOption } from "../config/assignments.ts";
import type { Engine } from "../model/layout.ts";
import type { Environment } from "../sources/working-directory.ts";

/** Relative paths are taken from the current folder, not from `dir`. */
export interface SuggestOptions {
  /** The root module. */
  readonly dir?: string;
  /** A state file, or its contents. Without it, the state is found as Terraform finds a local one. */
  readonly state?: string | Uint8Array;
  readonly workspace?: string;
  /** In order: a later one wins. */
  readonly variables?: readonly VariableOption[];
  /** Whose rules apply. Without it, the state and the file names tell. */
  readonly engine?: Engine;
  /** One file for all blocks, in place of each module's `moved.tf`. */
  readonly out?: string;
  /** For `TF_VAR_*`, `TF_WORKSPACE` and `TF_DATA_DIR`. The default is that of the process. */
  readonly environment?: Environment;
}
