import {
  type Deferred,
  isKnown,
  isMapping,
  isPrimitive,
  isSequence,
  isUnknown,
  type Missing,
  type MissingInput,
  members,
  primitiveString,
  type Reference,
  type SymbolValue,
  set,
  type Template,
  type Unknown,
  type Value,
} from "./value.ts";

export function missing(kind: MissingInput["kind"], name: string): Missing {
  return { kind: "unknown", form: "missing", input: { kind, name } };
}

export function symbol({
  source,
  name,
  operands = [],
  path = [],
  wild = false,
}: Pick<SymbolValue, "source" | "name"> & Partial<SymbolValue>): SymbolValue {
  const [waits, readsWildcard] = [operands.some(awaitsPairing), operands.some(hasWildcard)];
  return { kind: "unknown", form: "symbol", source, name, operands, path, wild: wild || readsWildcard, waits };
}

export function hasWildcard(value: Value): boolean {
  if (isKnown(value)) return false;
  return isUnknown(value) && value.form === "symbol" ? value.wild : partsOf(value).some(hasWildcard);
}

/** What a value is directly made from. */
export function partsOf(value: Value): readonly Value[] {
  if (value === null || isPrimitive(value)) return [];
  if (!isUnknown(value)) return members(value);
  if (value.form === "template") return value.parts;
  return value.form === "deferred" || value.form === "symbol" ? value.operands : [];
}

/** An error as a value, for where it must not stop the run, or where `try` may yet catch it. */
export function failure(message: string): Missing {
  return missing("error", message);
}

/** Joins strings and holes; with no hole left, it is a string. */
export function template(pieces: readonly (string | Unknown)[]): string | Template {
  const parts: (string | Unknown)[] = [];
  for (const piece of pieces) {
    for (const part of typeof piece !== "string" && piece.form === "template" ? piece.parts : [piece]) {
      const last = parts.at(-1);
      if (typeof part === "string" && typeof last === "string") parts[parts.length - 1] = last + part;
      else if (part !== "") parts.push(part);
    }
  }
  const [first = ""] = parts;
  return parts.length <= 1 && typeof first === "string"
    ? first.normalize()
    : { kind: "unknown", form: "template", parts };
}

type Cause = Reference | Missing;

function isCause(value: Value): value is Cause {
  return isUnknown(value) && (value.form === "reference" || value.form === "missing");
}

/** The references and missing inputs that a value waits for: the first that pass, since a caller seldom wants all. */
export function causes(value: Value, limit = Number.POSITIVE_INFINITY, passes?: (cause: Cause) => boolean): Cause[] {
  if (isCause(value)) return !passes || passes(value) ? [value] : [];
  if (isKnown(value)) return [];
  const found: Cause[] = [];
  const seen = new Set<Value>();
  const isEnough = (part: Value): boolean => {
    if (seen.has(part) || isKnown(part)) return false;
    seen.add(part);
    if (isCause(part)) return (!passes || passes(part)) && found.push(part) >= limit;
    return !(isUnknown(part) && part.form === "symbol" && !part.waits) && partsOf(part).some(isEnough);
  };
  isEnough(value);
  return found;
}

/** Whether pairing some instance would tell more of a value. */
export function awaitsPairing(value: Value): boolean {
  return causes(value, 1, (cause) => cause.form === "reference").length > 0;
}

/** Rebuilds a value with each outermost unknown replaced. What does not change keeps its identity. */
export function replaceUnknowns(value: Value, replace: (unknown: Unknown) => Value): Value {
  if (value === null || isPrimitive(value)) return value;
  if (value.kind === "unknown") return replace(value);
  if (isSequence(value)) {
    const items = replaceAll(value.items, replace);
    if (items === value.items) return value;
    return value.kind === "set" ? set(items) : { kind: value.kind, items };
  }
  let entries: Map<string, Value> | undefined;
  for (const [key, item] of value.entries) {
    const replaced = replaceUnknowns(item, replace);
    if (replaced === item) continue;
    entries ??= new Map(value.entries);
    entries.set(key, replaced);
  }
  return entries ? { kind: value.kind, entries } : value;
}

function replaceAll(items: readonly Value[], replace: (unknown: Unknown) => Value): readonly Value[] {
  const replaced = items.map((item) => replaceUnknowns(item, replace));
  return replaced.some((item, index) => item !== items[index]) ? replaced : items;
}

/** One step of substitution: `replace` settles the unknowns inside, and the operation carries on. */
export function advance(unknown: Template | Deferred | SymbolValue, replace: (unknown: Unknown) => Value): Value {
  if (unknown.form === "symbol") {
    const operands = unknown.waits ? replaceAll(unknown.operands, replace) : unknown.operands;
    return operands === unknown.operands ? unknown : symbol({ ...unknown, operands });
  }
  if (unknown.form === "deferred") {
    const operands = replaceAll(unknown.operands, replace);
    // What was waiting, such as the body of a `for`, may bring references of its own.
    return operands === unknown.operands ? unknown : replaceUnknowns(unknown.resume(operands), replace);
  }
  const parts = replaceAll(unknown.parts, replace);
  if (parts === unknown.parts) return unknown;
  const pieces: (string | Unknown)[] = [];
  for (const part of parts) {
    if (part === null || isSequence(part) || isMapping(part)) return failure("a template can hold only text");
    pieces.push(isPrimitive(part) ? primitiveString(part) : part);
  }
  return template(pieces);
}

/** Puts in what `lookup` knows of references, and finishes the operations that waited for them. */
export function substitute(value: Value, lookup: (reference: Reference) => Value): Value {
  const done = new Map<Unknown, Value>();
  const replace = (unknown: Unknown): Value => {
    if (unknown.form === "missing") return unknown;
    if (unknown.form === "reference") return lookup(unknown);
    if (!done.has(unknown)) done.set(unknown, advance(unknown, replace));
    return done.get(unknown) ?? null;
  };
  return replaceUnknowns(value, replace);
}
