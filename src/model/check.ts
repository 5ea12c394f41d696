import type { Diagnostic, Place } from "./diagnostic.ts";
import type { PlanCounts, WithImpact } from "./impact.ts";
import type { Addressed, Located, Report } from "./report.ts";

/**
 * What `check` found, which is also its JSON output. Each path has forward slashes and is relative to the root of the
 * git repository, or outside one to the folder that holds the folders checked.
 */
export interface CheckReport
  extends Pick<
    Report,
    | "formatVersion"
    | "deployments"
    | "forecast"
    | "moves"
    | "questions"
    | "destroyed"
    | "created"
    | "forgotten"
    | "warnings"
  > {
  /** No finding and no error. It says nothing of what is `unchecked`. */
  readonly passed: boolean;
  /** The root modules that were checked. */
  readonly roots: readonly string[];
  /** In order of file and line. Each one fails the check. */
  readonly findings: readonly Finding[];
  /** What the change reaches and could not be judged. With `failOn` they are findings instead. */
  readonly unchecked: readonly Finding[];
  /** The moves that a script in the repository makes. They pass, and the script has yet to be run. */
  readonly reminders: readonly Finding[];
  readonly waived: readonly (Finding & { readonly reason: string })[];
  /** The objects that keep or get an address, and that a plan would destroy and create anew. */
  readonly replaced: readonly Replaced[];
  /** Those of `destroyed` that no finding is about. They pass. */
  readonly deletions: Report["destroyed"];
  /** Why a root module could not be checked. */
  readonly errors: readonly (Diagnostic & { readonly root: string })[];
}

export interface Replaced extends Addressed {
  /** Its address on the old side, where a block moves it. */
  readonly from?: string;
  /** The arguments that change, as far as they are known. */
  readonly attributes: readonly string[];
  readonly source: PlanCounts["source"];
}

/** What else may fail a check. */
export const FAIL_ON = ["destroy", "unchecked"] as const;
export type FailOn = (typeof FAIL_ON)[number];

/** The user's word that one finding of one change does no harm. */
export interface Waiver {
  readonly id: string;
  readonly reason: string;
}

export interface Check extends CheckReport {
  /** The absolute path that the others are relative to. No format prints it. */
  readonly folder: string;
}

/** What a finding of `check` and one of `release` both have. */
export interface BaseFinding<Name extends string> {
  readonly rule: Name;
  readonly place: Place;
  /** Plain text on one line, which quotes the user's addresses and keys. */
  readonly message: string;
  readonly fix: Fix;
}

/** The finding for a block that Terraform would refuse, from the error that it would give. */
export function refusalAt<At extends Place>(place: At, { summary, remedy }: Diagnostic) {
  return { rule: "refused-block", place, message: summary, fix: { summary: remedy } } as const;
}

/** Its impact is that of its most consequential object. */
export interface Finding extends BaseFinding<RuleName>, Located, WithImpact {
  readonly severity: Severity;
  readonly place: Required<Place>;
  /** Every object that it is about, as the old side spells it. There may be thousands, or none. */
  readonly addresses: readonly Addressed["address"][];
}

export interface Fix {
  /** Plain text on one line. */
  readonly summary: string;
  /** HCL to paste, which ends in a newline, and the file that takes it. */
  readonly blocks?: { readonly file: string; readonly text: string };
  /** A line for a POSIX shell, to run in the folder that paths are relative to. */
  readonly command?: string;
  /** Where no answer may fit: the `.tfmoved.json` that can waive the finding, and its ID, which another change does not share. */
  readonly waiver?: { readonly file: string; readonly id: string };
}

/** An `error` is proven. A `warning` needs a person's answer, or an input. */
export type Severity = "error" | "warning";

export interface Rule {
  readonly severity: Severity;
  readonly title: string;
  readonly description: string;
}

export type RuleName = keyof typeof RULES;

/** Pipelines and code scanning go by these names, so none may change. */
export const RULES = {
  "missing-move": {
    severity: "error",
    title: "Missing move",
    description: "An object has a new address and nothing moves it there, so Terraform would destroy or replace it.",
  },
  "open-question": {
    severity: "warning",
    title: "Open question",
    description:
      "An object may have a new address, but nothing proves which. Without an answer, it is destroyed or replaced.",
  },
  "refused-block": {
    severity: "error",
    title: "Block that Terraform refuses",
    description: "The plan fails on a moved block: its source is still declared, or it is ambiguous or cyclic.",
  },
  "destructive-block": {
    severity: "error",
    title: "Block that destroys its object",
    description:
      "Terraform accepts a moved block and then destroys the object: the destination is undeclared or occupied, or the block suppresses an implied move.",
  },
  "contradicted-block": {
    severity: "error",
    title: "Block that contradicts the evidence",
    description: "A moved block takes an object to one address, and its attributes prove that it belongs at another.",
  },
  "protected-destroy": {
    severity: "error",
    title: "Protected object destroyed",
    description: "An object that had prevent_destroy at the base would be destroyed.",
  },
  "unevaluated-block": {
    severity: "warning",
    title: "Block that could not be evaluated",
    description: "The instances of a changed block cannot be known, so it may hide a move.",
  },
  destroy: {
    severity: "error",
    title: "Object destroyed",
    description: "An object is no longer declared or would be replaced, and --fail-on destroy is given.",
  },
  "stale-reference": {
    severity: "error",
    title: "Reference to something that is gone",
    description: "An expression names a resource, module, variable or local that is not declared, so the plan fails.",
  },
  "shared-object": {
    severity: "error",
    title: "One object under two addresses",
    description: "An address would be destroyed whose real object another address manages too.",
  },
  unchecked: {
    severity: "warning",
    title: "Not checked",
    description: "The change affects something that tfmoved cannot see. It fails only with --fail-on unchecked.",
  },
} as const satisfies Readonly<Record<string, Rule>>;
