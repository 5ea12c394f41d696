import type { Diagnostic, Place } from "./diagnostic.ts";
import type { Engine } from "./layout.ts";
import type { Doubt, Evidence } from "./proposal.ts";
import type { MissingInput } from "./unknown.ts";

/** What `suggest` found. It is also the JSON output, and holds addresses and attribute names but no values. */
export interface Report {
  readonly formatVersion: 1;
  readonly engine: Engine;
  /** One entry an instance. Moves that Terraform would make anyway are left out. */
  readonly moves: readonly ReportedMove[];
  readonly questions: readonly ReportedQuestion[];
  /** Neither list holds what is in a question, or what an unknown block might hold. */
  readonly destroyed: readonly Addressed[];
  readonly created: readonly Addressed[];
  /** What a `removed` block takes out of the state and leaves standing. */
  readonly forgotten: readonly Addressed[];
  readonly unknown: readonly UnknownBlock[];
  /** Objects that are no longer declared where they were, but that an unknown block might now hold. */
  readonly undetermined: readonly Addressed[];
  readonly blocks: readonly ReportedBlock[];
  /** The `state mv` steps, in order, for the moves that no block can say. */
  readonly commands: readonly FromTo[];
  readonly warnings: readonly Diagnostic[];
}

export interface Addressed {
  readonly address: string;
}

export interface FromTo {
  readonly from: string;
  readonly to: string;
}

export interface ReportedMove extends FromTo {
  readonly via: "block" | "script";
  readonly evidence: readonly Evidence[];
  readonly differing: readonly string[];
}

export interface ReportedQuestion {
  readonly from: string;
  /** `assumed`: the new address rests on an input that was not given. `unknown`: the candidate lies in a block that could not be expanded. */
  readonly reason: Doubt | "assumed" | "unknown";
  /** The inputs that would settle it. */
  readonly needs: readonly Need[];
  readonly candidates: readonly {
    readonly to: string;
    readonly agreeing: readonly string[];
    readonly differing: readonly string[];
  }[];
  readonly candidateCount: number;
}

export type Need = MissingInput | { readonly kind: "workspace" | "var-file"; readonly name: string };

/** A block whose instances cannot be known, or a module that is not installed. */
export interface UnknownBlock extends Addressed {
  readonly place: Place;
  readonly needs: readonly Need[];
}

/** Its ends are relative to the module of its file, whose path is absolute. */
export interface ReportedBlock extends FromTo {
  readonly file: string;
}
