import {
  ANY_ELEMENT,
  awaitsPairing,
  type Deferred,
  isKnown,
  isMapping,
  isPrimitive,
  isSequence,
  isUnknown,
  type Mapping,
  members,
  memoize,
  object,
  partsOf,
  primitiveString,
  tuple,
  type Unknown,
  type Value,
} from "../../model/index.ts";
import { madeSet } from "../convert.ts";
import { defer } from "../defer.ts";
import { attempt, isFailure } from "../errors.ts";
import { elements, getAttribute, getIndex } from "../traversal.ts";

// What an unknown may turn out to be, under any inputs.

/** A condition that has to come out this way. */
export interface Guard {
  readonly condition: Value;
  readonly holds: boolean;
}

export interface Alternative {
  readonly value: Value;
  readonly guards: readonly Guard[];
}

/** An element that a collection may have. One with an unknown key stands for any number of them. */
export interface Entry extends Alternative {
  readonly key: Value;
}

/** Beyond these, a value is left as the operation that it is. */
const MAX_ALTERNATIVES = 16;
const MAX_ENTRIES = 10_000;

export function opaque(operation: string, ...operands: Value[]): Deferred {
  const value: Deferred = defer(operation, operands, () => value);
  return value;
}

/** Any index into a list. */
export const POSITION = opaque("index");

const indexedLists = new WeakMap<Unknown, Value>();

/** The index of a loop over a list. It is spelled as any other, and remembers its list. */
function positionIn(list: Value): Value {
  const position = opaque("index");
  indexedLists.set(position, list);
  return position;
}

/** The lists from whose loops' indices a value is made. */
export function listsIndexedBy(value: Value): Value[] {
  const parts = new Set([value]);
  for (const part of parts) for (const inner of isKnown(part) ? [] : partsOf(part)) parts.add(inner);
  return [...parts].flatMap((part) => (isUnknown(part) && indexedLists.get(part)) || []);
}

/** A block's instances, of which any may be absent. `repetition` is its unknown `count` or `for_each`. */
export function uncertain(instances: Value, repetition: Value): Value {
  return { ...opaque("instances", instances), repetition };
}

/** A map in which a key may be unknown. */
export function mapOf(entries: readonly (readonly [key: Value, value: Value])[]): Value {
  const known = entries.flatMap(([key, value]) => (typeof key === "string" ? [[key, value] as const] : []));
  return known.length === entries.length ? object(known) : opaque("object", ...entries.flat());
}

export function isDeferred(value: Value): value is Deferred {
  return isUnknown(value) && value.form === "deferred";
}

/** Null, an empty text or an empty collection: what a branch gives to say "nothing". */
export function isNothing(value: Value): boolean {
  return value === null || value === "" || ((isSequence(value) || isMapping(value)) && members(value).length === 0);
}

function under<T extends Alternative>(guards: readonly Guard[], items: readonly T[]): T[] {
  return items.map((item) => (guards.length > 0 ? { ...item, guards: [...guards, ...item.guards] } : item));
}

function within<T extends Alternative>(items: readonly Alternative[], open: (value: Value) => readonly T[]): T[] {
  return items.flatMap(({ value, guards }) => under(guards, open(value)));
}

/** The values that conditionals, fallbacks and look-ups choose among. Any other value is its only alternative. */
export function alternativesOf(value: Value): readonly Alternative[] {
  return isDeferred(value) ? alternativesOfOperation(value) : [{ value, guards: [] }];
}

const alternativesOfOperation = memoize((value: Deferred): readonly Alternative[] => {
  const found = choices(value)?.filter((choice) => !isFailure(choice.value));
  return found && found.length > 0 && found.length <= MAX_ALTERNATIVES ? found : [{ value, guards: [] }];
});

function choices(value: Deferred): readonly Alternative[] | undefined {
  const { operation, operands } = value;
  const [first = null, second = null, third = null] = operands;
  switch (operation) {
    case "conditional":
      return [
        ...under([{ condition: first, holds: true }], alternativesOf(second)),
        ...under([{ condition: first, holds: false }], alternativesOf(third)),
      ];
    case "try":
    case "coalesce":
    case "coalescelist":
    case "optional":
      return operands.flatMap(alternativesOf);
    case "instances":
      return alternativesOf(first);
    case "convert":
      return makesSet(value) ? undefined : alternativesOf(first);
    case "attribute":
    case "index":
    case "element":
      return operands.length === 2 ? pick(first, second) : undefined;
    case "lookup":
      return [...pick(first, second), ...alternativesOf(third)];
    case "one":
      return pick(first, 0);
    case "join":
      // `join("", a.b[*].id)` is an old way to read a block that may be switched off.
      return first === "" ? pick(second, 0) : undefined;
    default:
      return undefined;
  }
}

export function makesSet(conversion: Deferred): boolean {
  const converted = conversion.resume([tuple([])]);
  return isSequence(converted) && converted.kind === "set";
}

/** What a step into a collection may give. Where it picks one element out of unknown ones, it stays a step. */
function pick(source: Value, step: Value): Alternative[] {
  return within(alternativesOf(source), (collection): readonly Alternative[] => {
    const unresolved = [{ value: opaque("step", collection, step), guards: [] }];
    const keyed = isDeferred(collection) && isUnknown(step) && gathered(collection)?.filter(({ key }) => key === step);
    if (keyed && keyed.length > 0) return within(keyed, alternativesOf);
    if (!isPrimitive(step)) {
      if (isIterator(step)) return within(entriesOf(collection), alternativesOf);
      return isMapping(collection) && !awaitsPairing(step) ? lookUp(collection, step) : unresolved;
    }
    if (!isDeferred(collection)) {
      const found = attempt(() => getIndex(collection, step));
      return isFailure(found) ? [] : alternativesOf(found);
    }
    if (collection.operation === "merge") return collection.operands.flatMap((operand) => pick(operand, step));
    const fitting = gathered(collection)?.filter(
      ({ key }) => !isPrimitive(key) || primitiveString(key) === primitiveString(step),
    );
    // An instance is the same one, whichever source gives its key.
    const named = collection.operation === "object" ? fitting?.filter(({ key }) => isPrimitive(key)) : undefined;
    if (named && named.length > 0) return within(named, alternativesOf);
    // The first of a list is how a block that may be switched off is read.
    const isFirst = step === 0 && collection.operation !== "sort";
    return fitting && (isFirst || fitting.every(({ key }) => isPrimitive(key)))
      ? within(fitting, alternativesOf)
      : unresolved;
  });
}

/** What an input picks from a table, such as the settings of an environment. An edit of one setting then touches no other. */
function lookUp(table: Mapping, step: Value): Alternative[] {
  return within(alternativesOf(step), (key) =>
    isPrimitive(key)
      ? pick(table, key)
      : [...table.entries].flatMap(([name, row]) =>
          under([{ condition: opaque("==", key, name), holds: true }], alternativesOf(row)),
        ),
  );
}

/** Whether a value is the index, the key or the element of a loop, and so visits each in turn. */
function isIterator(step: Value): boolean {
  if (!isUnknown(step) || step.form === "template") return false;
  if (step.form !== "deferred") return step.path?.at(-1) === ANY_ELEMENT;
  return step === POSITION || indexedLists.has(step) || step.operation === "key" || step.operands[1] === ANY_ELEMENT;
}

/** Any one of several values. */
export function anyOf(values: readonly Value[]): Value {
  return values.length === 1 ? (values[0] ?? null) : opaque("try", ...values);
}

/** The elements that a collection may have. */
export function entriesOf(value: Value): readonly Entry[] {
  return within(alternativesOf(value), (collection): readonly Entry[] => {
    if (isSequence(collection) || isMapping(collection))
      return elements(collection).map(([key, item]) => ({ key, value: item, guards: [] }));
    if (!isUnknown(collection) || collection.form === "template") return [];
    return (isDeferred(collection) && gathered(collection)) || [anyEntry(collection)];
  });
}

/** One for each collection, so that a loop over it finds the instance that another loop over it has keyed. */
const anyEntry: (collection: Unknown) => Entry = memoize((collection: Unknown): Entry => {
  const made = madeSet(collection);
  if (made) return { ...anyEntry(made.source), key: made.isSet ? anyEntry(made.source).value : POSITION };
  const value = isDeferred(collection)
    ? opaque("step", collection, ANY_ELEMENT)
    : getAttribute(collection, ANY_ELEMENT);
  return { key: opaque("key", collection), value, guards: [] };
});

/** The elements of an operation that builds a collection; `undefined` for any other. */
export const gathered = memoize((value: Deferred): readonly Entry[] | undefined => {
  const entries = gather(value);
  return entries && entries.length <= MAX_ENTRIES ? entries : undefined;
});

function listed(items: readonly Alternative[]): Entry[] {
  return items.map(({ value, guards }) => ({ key: POSITION, value, guards }));
}

function gather(value: Deferred): readonly Entry[] | undefined {
  const { operation, operands, row } = value;
  const [first = null] = operands;
  const items = () => within(entriesOf(first), alternativesOf);
  switch (operation) {
    case "for": {
      if (!row) return rowEntries(operands);
      const position = positionIn(first);
      const indexed = entriesOf(first).map((entry) => (entry.key === POSITION ? { ...entry, key: position } : entry));
      return indexed.flatMap((entry) => under(entry.guards, rowEntries(rowOf(row, entry))));
    }
    case "object":
      return operands.flatMap((key, at) => (at % 2 === 0 ? { key, value: operands[at + 1] ?? null, guards: [] } : []));
    case "merge":
      return operands.flatMap(entriesOf);
    case "merge...":
      return within(entriesOf(tuple(operands.slice(0, -1))).concat(entriesOf(operands.at(-1) ?? null)), entriesOf);
    case "convert":
      return makesSet(value) ? items().map((item) => ({ ...item, key: item.value })) : undefined;
    case "setunion":
      return operands.flatMap(entriesOf).map((item) => ({ ...item, key: item.value }));
    case "setsubtract":
    case "setintersection":
      return entriesOf(first).map(({ value: item, guards }) => ({
        key: item,
        value: item,
        guards: [...guards, { condition: opaque(operation, item, ...operands.slice(1)), holds: true }],
      }));
    case "compact":
      return listed(items().filter((item) => !isNothing(item.value)));
    case "concat":
    case "distinct":
    case "sort":
    case "values":
      return listed(operands.flatMap(entriesOf));
    case "keys":
      return listed(entriesOf(first).map(({ key, guards }) => ({ value: key, guards })));
    case "flatten":
      return listed(flattened(first));
    case "splat":
      return listed(within(entriesOf(first), (item) => entriesOf(value.resume([tuple([item])]))));
    case "dynamic":
      return entriesOf(value.resume(operands.map((each) => tuple(entriesOf(each).map((entry) => entry.value)))));
    default:
      return undefined;
  }
}

function flattened(value: Value): Alternative[] {
  const isList = (item: Value) =>
    isSequence(item) || (isDeferred(item) && gathered(item)?.every(({ key }) => key === POSITION) === true);
  return within(within(entriesOf(value), alternativesOf), (item) =>
    isList(item) ? flattened(item) : [{ value: item, guards: [] }],
  );
}

export function rowOf(row: NonNullable<Deferred["row"]>, { key, value }: Entry): readonly Value[] {
  const cells = attempt(() => tuple(row(key, value)));
  return isSequence(cells) ? cells.items : [];
}

/** The elements of a `for` expression, from its rows of a condition, a key and a value. */
function rowEntries(rows: readonly Value[]): Entry[] {
  const entries: Entry[] = [];
  for (let start = 0; start < rows.length; start += 3) {
    const [condition = null, key = null, value = null] = rows.slice(start, start + 3);
    if (condition === false || isFailure(key)) continue;
    entries.push({ key: key ?? POSITION, value, guards: condition === true ? [] : [{ condition, holds: true }] });
  }
  return entries;
}
