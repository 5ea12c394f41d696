import type { Repetition } from "../../config/index.ts";
import {
  type Address,
  formatAddress,
  groupBy,
  type InstanceKey,
  isKnown,
  isPrimitive,
  isUnknown,
  object,
  scalarString,
  tuple,
  UNKNOWN_KEY,
  type Value,
  valueAt,
} from "../../model/index.ts";
import { iterator, type Repeat } from "../repetition.ts";
import {
  type Alternative,
  alternativesOf,
  anyOf,
  entriesOf,
  type Guard,
  isNothing,
  mapOf,
  POSITION,
  uncertain,
} from "./possible.ts";
/** An instance that a block has under some inputs. */
export interface PossibleInstance extends Repeat {
  /** It exists only if all the guards of one of these hold. */
  readonly when: readonly (readonly Guard[])[];
  /** Whether it stands for any number of instances. */
  readonly many?: boolean;
  /** Whether its key is that of most consumers only. */
  readonly presumed?: boolean;
}

/** A block whose `count`, `for_each` or `enabled` is unknown. */
export interface UnknownRepetition {
  readonly kind: Repetition["kind"];
  readonly value: Value;
  readonly instances: ReadonlyMap<InstanceKey, PossibleInstance>;
}

/** Gives each block with unknown keys all the instances that it may have, and records what it has supposed. */
export class PossibleInstances {
  /** Whether resources are left out of the evaluation, which then evaluates only what keys and calls read. */
  readonly keysOnly: boolean;
  /** By the formatted address of the block. */
  readonly blocks = new Map<string, UnknownRepetition>();

  constructor({ keysOnly }: { readonly keysOnly: boolean }) {
    this.keysOnly = keysOnly;
  }

  repeats(block: Address, kind: Repetition["kind"], value: Value): PossibleInstance[] {
    const instances =
      kind === "enabled"
        ? [{ key: undefined, symbols: new Map(), when: [[{ condition: value, holds: true }]] }]
        : (kind === "count" ? possibleIndices : possibleKeys)(value);
    this.blocks.set(formatAddress(block), {
      kind,
      value,
      instances: new Map(instances.map((each) => [each.key, each])),
    });
    return instances;
  }

  /** What a reference to the whole of such a block gives. */
  collect(block: Address, values: readonly Value[]): Value {
    const { kind, value = null, instances = [] } = this.blocks.get(formatAddress(block)) ?? {};
    const entries = Array.from(instances.values(), ({ key, symbols }, at): [Value, Value] => [
      typeof key === "object" ? (valueAt(symbols.get("each") ?? null, ["key"]) ?? null) : (key ?? null),
      values[at] ?? null,
    ]);
    if (kind === "for_each") return uncertain(mapOf(entries), value);
    const indexed = entries.flatMap(([key, item]) => (typeof key === "number" ? [item] : []));
    return uncertain(kind === "count" ? tuple(indexed) : (values[0] ?? null), value);
  }
}

/** A `count` that may be a literal above this is taken for any number. */
const MAX_INDICES = 100;

/** Of any number of indices the first is apart from the others, since it alone has an implied move. */
function possibleIndices(count: Value): PossibleInstance[] {
  const counts = alternativesOf(count).map(({ value, guards }) => ({
    guards,
    most: isPrimitive(value) ? Number(value) || 0 : Number.POSITIVE_INFINITY,
  }));
  const instance = (key: number, index: Value) => ({
    key,
    symbols: new Map([["count", object([["index", index]])]]),
    when: counts.filter(({ most }) => most > key).map(({ guards }) => guards),
  });
  const length = Math.max(...counts.map(({ most }) => most));
  if (length <= MAX_INDICES) return Array.from({ length }, (_, key) => instance(key, key));
  const first = { ...instance(0, POSITION), many: true };
  return [first, { ...first, key: UNKNOWN_KEY }];
}

function possibleKeys(collection: Value): PossibleInstance[] {
  const entries = entriesOf(collection).flatMap((entry) => {
    // Only a set gets here without keys of its own.
    const isSet = entry.key === entry.value || typeof entry.key === "number";
    return alternativesOf(isSet ? entry.value : entry.key).map(({ value: key, guards }) => ({
      key,
      value: isSet ? key : entry.value,
      guards: [...entry.guards, ...guards],
    }));
  });
  const anyOfThem = (values: readonly Value[]) => anyOf([...new Set(values)]);
  const byKey = groupBy(entries, ({ key }): InstanceKey => literalKey(key) ?? UNKNOWN_KEY);
  return Array.from(byKey, ([key, same]) => {
    const keys = same.map((entry) => entry.key);
    return {
      key,
      symbols: iterator("each", anyOfThem(keys), anyOfThem(same.map(({ value }) => value))),
      when: same.map(({ guards }) => guards),
      many: key === UNKNOWN_KEY,
      presumed: key !== UNKNOWN_KEY && !keys.every(isKnown),
    };
  });
}

/** An ARN as a key names the partition. A block for the usual one does nothing in the others, and no harm. */
function literalKey(key: Value): string | undefined {
  const isPartition = ({ value }: Alternative) =>
    isUnknown(value) &&
    value.form === "missing" &&
    value.type === "aws_partition" &&
    /^(?:partition|id)$/.test(`${value.path}`);
  const pieces = (isUnknown(key) && key.form === "template" ? key.parts : [key]).map((part) => {
    if (isKnown(part)) return scalarString(part) ?? "";
    const alternatives = alternativesOf(part).filter(({ value }) => !isNothing(value));
    return alternatives.length > 0 && alternatives.every(isPartition) ? "aws" : undefined;
  });
  return pieces.includes(undefined) ? undefined : pieces.join("");
}
