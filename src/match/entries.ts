import type { Assessment, PendingReference } from "../compare/index.ts";
import type { Doubt, Instance, Mapping, ResolvedAnswer, ResourceAddress, StoredObject, Value } from "../model/index.ts";

/** A stored object while it is being matched. */
export interface OldObject {
  readonly object: StoredObject;
  /** Among all the objects that are being matched. */
  readonly position: number;
  /** Where the existing blocks and implied moves take it. */
  readonly address: ResourceAddress;
  readonly type: string;
  readonly resolvedAnswer: ResolvedAnswer | undefined;
  /** The instance declared at that address. */
  atAddress: NewInstance | undefined;
  /** The new instance whose block is written where its own was. */
  readonly inPlace: NewInstance | undefined;
  pairedWith: NewInstance | undefined;
  /** The groups that have listed it as a candidate. */
  listedBy: Group[] | undefined;
}

/** A declared instance while it is being matched. */
export interface NewInstance {
  readonly instance: Instance;
  /** Among all the instances that are being matched. */
  readonly position: number;
  readonly type: string;
  /** The ID that an `import` block gives it; `undefined` without such a block. */
  readonly importId: Value | undefined;
  /** Its last comparison on its own, which the rules ask for one after another. */
  compared: { readonly old: OldObject; readonly args: Mapping; readonly assessment: Assessment } | undefined;
  /** Its arguments, with what the pairs so far tell of their references. */
  args: Mapping;
  /** The instances that its arguments still wait for. */
  awaits: readonly NewInstance[];
  /** The instances whose arguments refer to it. */
  watchers: Set<NewInstance> | undefined;
  /** The object that Terraform would leave at its address. */
  atAddress: OldObject | undefined;
  /** The object whose block, now gone, was written where its own is. */
  inPlace: OldObject | undefined;
  pairedWith: OldObject | undefined;
  /** Judged to be none of the old objects. */
  created: boolean;
  group: Group | undefined;
  /** Whether its group is yet to be found, for its arguments as they now are. */
  stale: boolean;
  /** The last claim on it that was refused. */
  refused: { readonly old: OldObject; readonly doubt: Doubt } | undefined;
  readonly backReferences: BackReference[];
}

/** A paired object refers to an instance here, and its state shows what the value was. */
export interface BackReference extends PendingReference {
  readonly consumer: NewInstance;
}

/** Whether an answer forbids a pair. The object still counts as a rival, lest its twin pass for the only one. */
export function isRuledOut(target: NewInstance, { resolvedAnswer, atAddress }: OldObject): boolean {
  if (!resolvedAnswer) return false;
  if (resolvedAnswer.is !== undefined) return resolvedAnswer.is !== target.instance.id;
  return (
    target !== atAddress &&
    (resolvedAnswer.destroy === "always" || resolvedAnswer.isNot?.has(target.instance.id) === true)
  );
}

export function isFree(target: OldObject | NewInstance): boolean {
  return target.pairedWith === undefined && !("created" in target && target.created);
}

/** Instances whose arguments are alike as far as they are known: twins. They are compared as one. */
export interface Group {
  readonly sample: NewInstance;
  readonly args: Mapping;
  /** Paired ones too. */
  size: number;
  readonly free: Set<NewInstance>;
  /** Most groups are compared with one object, and need no map. */
  firstCompared: OldObject | undefined;
  firstAssessment: Assessment | undefined;
  assessments: Map<OldObject, Assessment> | undefined;
  shortlist: Shortlist | undefined;
}

export interface Shortlist {
  /** The objects most worth comparing. Some may since have been paired. */
  readonly candidates: readonly OldObject[];
  /** Whether every object that could agree throughout is among them. */
  readonly exhaustive: boolean;
}
