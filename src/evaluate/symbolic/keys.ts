import {
  type Deferred,
  type Expansion,
  isSequence,
  isSymbol,
  isUnknown,
  memoize,
  only,
  operation,
  symbolsIn,
  tuple,
  type Value,
} from "../../model/index.ts";
import { madeSet } from "../convert.ts";
import type { UnknownRepetition } from "./instances.ts";
import {
  alternativesOf,
  type Entry,
  entriesOf,
  isDeferred,
  isNothing,
  listsIndexedBy,
  makesSet,
  opaque,
  rowOf,
} from "./possible.ts";
import { isIndex, type Symbolizer, variesByElement } from "./symbolize.ts";
/** What the instance keys of a block are made from, in symbolic values. */
export interface Keys {
  readonly repetition: Expansion["repetition"];
  /** Of a `for_each`, each key or source of keys. Of a `count`, each number but zero that it may be. */
  readonly sources: readonly Value[];
  /** The conditions that switch any of those on or off, each as it has to come out. */
  readonly conditions: readonly Value[];
  /** Of a `for_each` whose keys hold the indices of lists, the length of each of those. */
  readonly lengths?: readonly Value[];
  /** The input that a `for_each` takes as it is. Its keys are the same whether or not it is known to be a set. */
  readonly input?: Value;
}

export function knownKeys({ repetition, keys = new Set() }: Expansion): Keys {
  const sources = repetition === "for_each" ? [...keys].map(String) : [keys.size];
  return { repetition, sources, conditions: [] };
}

export function unknownKeys({ kind, value }: UnknownRepetition, symbolizer: Symbolizer): Keys {
  const entries = kind === "for_each" ? entriesOf(value) : [];
  const withIndex = new Set(entries.filter(({ key }) => symbolsIn(symbolizer.of(key)).some(isIndex)));
  const keyOf = (entry: Entry) => {
    const { key, value: element, guards } = entry;
    // A tuple that a conditional turns into a set has its elements for keys.
    if (typeof key === "number") return symbolizer.of(element);
    return withIndex.has(entry) ? symbolizer.filtered(key, guards) : symbolizer.of(key);
  };
  const numberOf = counter(symbolizer);
  const counts = kind === "for_each" ? [] : alternativesOf(value);
  const indexed = new Set([...withIndex].flatMap(({ key }) => listsIndexedBy(key)));
  return {
    repetition: kind,
    lengths: Array.from(indexed, (list) => numberOf(opaque("length", list))),
    input: kind === "for_each" && isUnknown(value) && value.form === "missing" ? symbolizer.of(value) : undefined,
    sources: [...entries.map(keyOf), ...counts.flatMap((count) => (count.value === 0 ? [] : [numberOf(count.value)]))],
    conditions: [...entries, ...counts].flatMap(({ guards }) =>
      guards.map(({ condition, holds }) => operation(holds ? "" : "!", [symbolizer.of(condition)])),
    ),
  };
}

/** These keep each element at its index. */
const KEEPING = new Set(["convert", "keys", "splat", "values"]);
/** These give some elements another index. */
export const SHIFTING = new Set(["compact", "distinct", "filter", "reverse", "setsubtract", "slice", "sort", "+", "-"]);

/** Makes a number symbolic. Of a list that it measures, only what decides the indices is kept: its parts and their filters. */
function counter(symbolizer: Symbolizer): (count: Value) => Value {
  const chosen = (value: Value) => alternativesOf(value).filter((each) => !isNothing(each.value) && each.value !== 0);

  const numberOf = (value: Value): Value => (isDeferred(value) ? numberOfOperation(value) : symbolizer.of(value));
  const numberOfOperation = memoize((value: Deferred): Value => {
    const alternatives = chosen(value).map((each) => each.value);
    if (alternatives[0] !== value) return only(alternatives.map(numberOf)) ?? operation("", alternatives.map(numberOf));
    if (value.operation === "length") return operation("length", value.operands.flatMap(partsOfList));
    return value.row ? symbolizer.of(value) : operation(value.operation, value.operands.map(numberOf));
  });

  const partsOfList = (value: Value): readonly Value[] => {
    if (isSequence(value)) return value.items.map(symbolizer.of);
    if (madeSet(value)) return [operation("sort", [symbolizer.of(value)])];
    return isDeferred(value) ? partsOfOperation(value) : [symbolizer.of(value)];
  };
  const partsOfOperation = memoize((list: Deferred): readonly Value[] => {
    const { operation: name, operands, repetition, row } = list;
    const [first = null, ...others] = operands;
    if (repetition !== undefined) {
      const count = isSequence(first) ? numberOf(repetition) : undefined;
      if (count === undefined) return partsOfList(repetition);
      return isSymbol(count) && count.name === "length" ? count.operands : [count];
    }
    if (name === "convert" && makesSet(list)) return [operation("sort", [...partsOfList(first)])];
    if ((name === "keys" || name === "values") && isDeferred(first) && first.row)
      return [
        operation(
          "sort",
          entriesOf(first).map(({ key, guards }) => symbolizer.filtered(key, guards)),
        ),
      ];
    if (KEEPING.has(name)) return partsOfList(first);
    if (name === "flatten") return partsOfNested(first);
    if (name === "concat") return [...new Set(operands.flatMap(partsOfList))];
    if (SHIFTING.has(name)) return [operation(name, [...partsOfList(first), ...others.map(numberOf)])];
    if (row) {
      const conditions = entriesOf(first).map((entry) => symbolizer.of(rowOf(row, entry)[0] ?? false));
      const filters = conditions.filter((condition) => condition === false || variesByElement(condition));
      return filters.length > 0 ? [operation("filter", [...partsOfList(first), ...filters])] : partsOfList(first);
    }
    const alternatives = chosen(list).map((each) => each.value);
    if (alternatives[0] === list) return [symbolizer.of(list)];
    const parts = alternatives.map(partsOfList);
    return only(parts) ?? [operation("", parts.map(tuple))];
  });
  /** Lists in a list count part by part. In a loop, what counts is how many elements each turn gives. */
  const partsOfNested = (value: Value, inLoop = false): readonly Value[] => {
    if (isSequence(value)) return value.items.flatMap((item) => partsOfNested(item, inLoop));
    if (!isUnknown(value) || value.form === "template") return [inLoop ? 1 : symbolizer.of(value)];
    const { row, operands: [collection = null] = [] } = isDeferred(value) ? value : {};
    const inner = row
      ? entriesOf(collection).flatMap((entry) => partsOfNested(rowOf(row, entry)[2] ?? null, true))
      : [];
    return inner.length > 0 ? [operation("each", [...partsOfList(value), ...inner])] : partsOfList(value);
  };
  return numberOf;
}
