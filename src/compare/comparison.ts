import { type AttributePath, scalarString, type Value } from "../model/index.ts";

/** How much an agreement says, weakest first. */
export const Strength = { setting: 0, partial: 1, respelled: 2, exact: 3 } as const;

export interface ComparedValue {
  readonly path: AttributePath;
  /** The stored text, or `""`. */
  readonly stored: string;
}

export interface Agreement extends ComparedValue {
  readonly strength: number;
  readonly inDocument?: boolean;
  /** Whether what is stored is a symbol with nothing literal about it. */
  readonly bare?: boolean;
}

export interface Conflict extends ComparedValue {
  /** `presence`: only one side has a value. `expression`: a value that cannot be known is worked out otherwise. */
  readonly kind: "text" | "setting" | "presence" | "expression" | "provider";
  /** The configured text, where it is one. */
  readonly configured?: string;
  /** Whether they hold symbols, and some input would make them equal. */
  readonly byInputs?: boolean;
  /** Whether it is meant to differ all the same: only the text around its symbols is edited, or it reads other variables. */
  readonly deliberate?: boolean;
  /** Whether the stored string is a path, URL or ARN around the configured one, and so may mean the same. */
  readonly wraps?: boolean;
}

/** A value that waits for another instance to be paired. It should turn out to be one of those stored. */
export interface PendingReference {
  readonly path: AttributePath;
  readonly value: Value;
  readonly stored: readonly Value[];
  /** The value is ignored or known to be edited. It may still show which object was meant, but rules none out. */
  readonly loose?: boolean;
}

export interface Comparison {
  readonly agreements: Agreement[];
  readonly conflicts: Conflict[];
  readonly pendingReferences: PendingReference[];
  /** Where a missing input leaves nothing to compare. */
  readonly blind: ComparedValue[];
}

export interface Place {
  readonly path: AttributePath;
  /** Inside JSON text, whose keys are data: the path stops here, and no key is a provider's default. */
  readonly inDocument: boolean;
  /** Whether a number here is an identifier rather than a setting. */
  readonly identifies: boolean;
}

export function emptyComparison(): Comparison {
  return { agreements: [], conflicts: [], pendingReferences: [], blind: [] };
}

export function merge(into: Comparison, from: Comparison): void {
  for (const item of from.agreements) into.agreements.push(item);
  for (const item of from.conflicts) into.conflicts.push(item);
  for (const item of from.pendingReferences) into.pendingReferences.push(item);
  for (const item of from.blind) into.blind.push(item);
}

export function differ(out: Comparison, { path }: Place, stored: Value, kind: Conflict["kind"]): void {
  out.conflicts.push({ path, stored: scalarString(stored) ?? "", kind });
}

/** What a reference to a new object gives. It differs from every stored value. */
export const NOT_CREATED = "\0not created yet";
