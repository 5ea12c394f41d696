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
import type { UnknownRepetition } from "./instances.ts";
import { alternativesOf, type Entry, entriesOf, isDeferred, isNothing, POSITION, rowOf } from "./possible.ts";
import { type Symbolizer, variesByElement } from "./symbolize.ts";
/** What the instance keys of a block are made from, in symbolic values. */
export interface Keys {
  readonly repetition: Expansion["repetition"];
  /** Of a `for_each`, each key or source of keys. Of a `count`, each number but zero that it may be. */
  readonly sources: readonly Value[];
  /** The conditions that switch any of those on or off, each as it has to come out. */
  readonly conditions: readonly Value[];
  /** The input that a `for_each` takes as it is. Its keys are the same whether or not it is known to be a set. */
  readonly input?: Value;
}

export function knownKeys({ repetition, keys = new Set() }: Expansion): Keys {
  const sources = repetition === "for_each" ? [...keys].map(String) : [keys.size];
  return { repetition, sources, conditions: [] };
}

export function unknownKeys({ kind, value }: UnknownRepetition, symbolizer: Symbolizer): Keys {
  const keyOf = ({ key, value: element, guards }: Entry) => {
    // A tuple that a conditional turns into a set has its elements for keys.
    const symbolic = symbolizer.of(typeof key === "number" ? element : key);
    return symbolsIn(symbolic).some((each) => each === position) ? symbolizer.filtered(key, guards) : symbolic;
  };
  const [position, numberOf] = [symbolizer.of(POSITION), counter(symbolizer)];
  const entries = kind === "for_each" ? entriesOf(value) : [];
  const counts = kind === "for_each" ? [] : alternativesOf(value);
  return {
    repetition: kind,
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
    if (KEEPING.has(name)) return partsOfList(first);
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
  return numberOf;
}
