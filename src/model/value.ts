import { entryOf } from "./collections.ts";
/** A `bigint` is only ever an integer that a `number` cannot hold, so each number has one spelling. */
export type Primitive = boolean | number | bigint | string;

/** A set's items are distinct and in Terraform's order, unless some are unknown. */
export interface Sequence {
  readonly kind: "tuple" | "list" | "set";
  readonly items: readonly Value[];
}

/** Entries are in no particular order: iterate with `sortedEntries` where order shows. */
export interface Mapping {
  readonly kind: "object" | "map";
  readonly entries: ReadonlyMap<string, Value>;
}

export type Value = null | Primitive | Sequence | Mapping | Unknown;

export type PathStep = string | number;
export type Path = readonly PathStep[];

/**
 * An unknown remembers what it stands for. So the configuration is evaluated once, and pairing an
 * instance with an old object only has to `substitute` into the values that mention it.
 */
export type Unknown = Reference | Template | Deferred | Missing | SymbolValue;

interface UnknownBase {
  readonly kind: "unknown";
  /** Attributes that are known all the same: the arguments that a resource or a data source sets. */
  readonly configured?: Mapping;
}

/** A managed resource instance, or something in it that only its stored object can tell. */
export interface Reference extends UnknownBase {
  readonly form: "reference";
  readonly instance: string;
  readonly path: Path;
  /** Set where the old side is a configuration too. Pairing then turns it into a symbol, and not into a value. */
  readonly symbolic?: true;
}

/** A string with holes. */
export interface Template extends UnknownBase {
  readonly form: "template";
  readonly parts: readonly (string | Unknown)[];
}

/** An operation that waits for its operands. */
export interface Deferred extends UnknownBase {
  readonly form: "deferred";
  /** A function's name, an operator, or a construct such as `for`. */
  readonly operation: string;
  readonly operands: readonly Value[];
  /** Carries on with operands that are better known. It may defer again, and gives a `failure` rather than throw. */
  readonly resume: (operands: readonly Value[]) => Value;
  /** For a `for` whose collection is unknown: the condition, the key and the value that an element would give. */
  readonly row?: (key: Value, element: Value) => readonly Value[];
  /** For the instances of a block: its unknown `count` or `for_each`. */
  readonly repetition?: Value;
}

/** What no pairing can supply. */
export interface Missing extends UnknownBase {
  readonly form: "missing";
  readonly input: MissingInput;
  /** The part of the input that is read, where it is not the whole. */
  readonly path?: Path;
  /** The type and the arguments of a data source that is not in the state. Its result is likely to repeat those. */
  readonly type?: string;
  readonly clues?: Value;
  /** The arguments of a function that cannot be run. */
  readonly operands?: readonly Value[];
}

/** What stays unknown when two configurations are compared, by what it stands for. Evaluation never meets one. */
export interface SymbolValue extends UnknownBase {
  readonly form: "symbol";
  readonly source: "variable" | "data" | "module" | "resource" | "operation";
  /** That of a variable or a function, the type of a data source, or an address in the older configuration. */
  readonly name: string;
  readonly operands: readonly Value[];
  readonly path: Path;
  /** Whether it may be anything, as a variable that the other side lacks may, and whatever is made from one. */
  readonly wild: boolean;
  /** Whether an operand waits for a pairing. */
  readonly waits: boolean;
}

export interface MissingInput {
  readonly kind: "variable" | "module" | "data" | "resource" | "file" | "function" | "error";
  /** The name, address or path. For an error, what went wrong: never a value, which may be secret. */
  readonly name: string;
}

export function isPrimitive(value: Value): value is Primitive {
  return typeof value !== "object";
}

export function isSequence(value: Value): value is Sequence {
  return typeof value === "object" && value !== null && "items" in value;
}

export function isMapping(value: Value): value is Mapping {
  return typeof value === "object" && value !== null && "entries" in value;
}

export function isUnknown(value: Value): value is Unknown {
  return typeof value === "object" && value !== null && value.kind === "unknown";
}

export function tuple(items: readonly Value[]): Sequence {
  return { kind: "tuple", items };
}

export function list(items: readonly Value[]): Sequence {
  return { kind: "list", items };
}

export function object(entries: Iterable<readonly [string, Value]> = []): Mapping {
  return { kind: "object", entries: new Map(entries) };
}

export function map(entries: Iterable<readonly [string, Value]>): Mapping {
  return { kind: "map", entries: new Map(entries) };
}

export function set(items: readonly Value[]): Sequence {
  if (!items.every(isKnown)) return { kind: "set", items };
  if (items.every((item) => typeof item === "string"))
    return { kind: "set", items: [...new Set(items)].sort(compareStrings) };
  const distinct = new Map(items.map((item) => [fingerprint(item), item]));
  // An item that was unknown when the others were given one type has yet to take it.
  const unified = items.some((item) => typeof item === "object" && (item?.kind === "list" || item?.kind === "map"));
  const keyed = Array.from(distinct.values(), (item) => ({
    item,
    text: typeof item === "string" ? item : sortText(item, unified),
  }));
  keyed.sort(({ item: left, text: leftText }, { item: right, text: rightText }) => {
    if (left === null || right === null) return left === null ? 1 : -1;
    if (isPrimitive(left) && isPrimitive(right) && typeof left !== "string") return left < right ? -1 : 1;
    return compareStrings(leftText, rightText);
  });
  return { kind: "set", items: keyed.map(({ item }) => item) };
}

/** Terraform sorts the collections in a set by a string of this shape, in which `8080;` comes before `80;`. */
function sortText(value: Value, unified = false): string {
  if (isSequence(value)) {
    const items = value.items.map((item) => `${sortText(item)};`).join("");
    return value.kind === "tuple" && !unified ? `<${items}>` : `[${items}]`;
  }
  if (isMapping(value)) {
    const isMap = unified || value.kind === "map";
    const label = (key: string) => (isMap ? `${sortText(key)}:` : "");
    const entries = sortedEntries(value).map(([key, item]) => `${label(key)}${sortText(item)};`);
    return isMap ? `{${entries.join("")}}` : `<${entries.join("")}>`;
  }
  if (typeof value === "string") return JSON.stringify(value);
  return value === null ? "~" : String(value);
}

/** As Terraform spells it, which is never with an exponent. */
export function primitiveString(value: Primitive): string {
  if (typeof value === "string") return value;
  if (typeof value !== "number" || (/^[^e]*$/.test(String(value)) && !Object.is(value, -0))) return String(value);
  return value.toLocaleString("en", { useGrouping: false, maximumSignificantDigits: 21 });
}

/** Gives an integer its one spelling. */
export function integer(value: bigint): number | bigint {
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

const knownCollections = new WeakMap<Sequence | Mapping, boolean>();

/** Whether nothing in the value is unknown. Remembered, as one large collection is often asked about many times. */
export function isKnown(value: Value): boolean {
  if (value === null || isPrimitive(value)) return true;
  if (isUnknown(value)) return false;
  const size = isSequence(value) ? value.items.length : value.entries.size;
  return size > 16 ? entryOf(knownCollections, value, holdsOnlyKnown) : holdsOnlyKnown(value);
}

function holdsOnlyKnown(value: Sequence | Mapping): boolean {
  if (isSequence(value)) return value.items.every(isKnown);
  for (const item of value.entries.values()) if (!isKnown(item)) return false;
  return true;
}

export function members(value: Sequence | Mapping): readonly Value[] {
  return isSequence(value) ? value.items : [...value.entries.values()];
}

const SURROGATE = /[\ud800-\udfff]/;

/** Byte order of UTF-8, in which Terraform sorts keys and sets. It differs from `<` only past U+D7FF. */
export function compareStrings(left: string, right: string): number {
  if (left === right) return 0;
  if (SURROGATE.test(left) || SURROGATE.test(right)) return Buffer.compare(Buffer.from(left), Buffer.from(right));
  return left < right ? -1 : 1;
}

export function sortedEntries(value: Mapping): [string, Value][] {
  return sortedKeys(value).map((key) => [key, value.entries.get(key) ?? null]);
}

function sortedKeys({ entries }: Mapping): string[] {
  const keys = [...entries.keys()];
  // Sorting sets much up even for two.
  return keys.every((key, at) => compareStrings(keys[Math.max(at - 1, 0)] ?? key, key) <= 0)
    ? keys
    : keys.sort(compareStrings);
}

/** A string that is equal for equal contents, whatever the kind of collection. */
export function fingerprint(value: Value, ofUnknown: (unknown: Unknown) => string = () => "?"): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (value === null || isPrimitive(value)) return String(value);
  if (isUnknown(value)) return ofUnknown(value);
  if (isSequence(value)) return `[${value.items.map((item) => fingerprint(item, ofUnknown))}]`;
  let text = "";
  for (const key of sortedKeys(value))
    text += `${text && ","}${JSON.stringify(key)}:${fingerprint(value.entries.get(key) ?? null, ofUnknown)}`;
  return `{${text}}`;
}

/** What lies at a path, or `undefined` where it leads nowhere. */
export function valueAt(value: Value, path: Path): Value | undefined {
  let found: Value | undefined = value;
  for (const step of path) {
    if (found === undefined) break;
    if (isSequence(found)) found = found.items[Number(step)];
    else found = isMapping(found) ? found.entries.get(String(step)) : undefined;
  }
  return found;
}

/** Attribute names from the top down. Positions are left out, since sets have none. */
export type AttributePath = readonly string[];

/** What lies at a path that has no positions: one value for each nested block on the way. */
export function valuesAlong(value: Value, path: AttributePath): Value[] {
  const [name, ...rest] = path;
  if (name === undefined) return [value];
  if (isSequence(value)) return value.items.flatMap((item) => valuesAlong(item, path));
  const inner = isMapping(value) ? value.entries.get(name) : undefined;
  return inner === undefined ? [] : valuesAlong(inner, rest);
}
