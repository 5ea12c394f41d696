import {
  isMapping,
  isSequence,
  isUnknown,
  list,
  type Mapping,
  map,
  members,
  memoize,
  object,
  type Sequence,
  set,
  tuple,
  type Unknown,
  type Value,
} from "../model/index.ts";
import { isSurelyNotNull } from "./certainty.ts";
import { unifyValues } from "./conform.ts";
import { defer, isPending, once } from "./defer.ts";
import { attempt, fail, isFailure } from "./errors.ts";
import { memoizeConversion } from "./memo.ts";
import { toNumber } from "./numbers.ts";
import { toBool, toStringLater } from "./primitives.ts";
import { getAttribute, knownEntry } from "./traversal.ts";
import type { Attribute, CollectionType, ObjectType, Type } from "./types.ts";

/** Converts as Terraform does for a variable with this type constraint. */
export function convert(value: Value, type: Type): Value {
  if (value === null || type.kind === "any") return value;
  if (type.kind === "string") return toStringLater(value);
  if (isUnknown(value)) return convertUnknown(value, type);
  if (type.kind === "number") return toNumber(value);
  if (type.kind === "bool") return toBool(value);
  return isSequence(value) || isMapping(value) ? convertCollection(value, type) : mismatch(type);
}

function mismatch(type: Type): never {
  return fail(`a value of type ${type.kind} is required`);
}

/** A missing value stays the same input in any type, but one that was made a set has other keys, and is sorted. */
export interface MadeSet {
  readonly source: Unknown;
  /** Or else it has become a list since. */
  readonly isSet: boolean;
}

const madeSets = new WeakMap<Unknown, MadeSet>();

function marked(made: MadeSet): Unknown {
  const converted = { ...made.source };
  madeSets.set(converted, made);
  return converted;
}

const asSet = memoize((source: Unknown) => marked({ source, isSet: true }));
const asSortedList = memoize((source: Unknown) => marked({ source, isSet: false }));

export function madeSet(value: Value): MadeSet | undefined {
  return isUnknown(value) ? madeSets.get(value) : undefined;
}

function convertUnknown(value: Unknown, type: Type): Value {
  if (type.kind === "object" && value.configured && value.form !== "deferred") return convertObject(value, type);
  if (value.form === "missing") {
    const source = madeSet(value)?.source;
    if (type.kind === "set" && !isFailure(value)) return asSet(source ?? value);
    return source ? asSortedList(source) : value;
  }
  const deferred = defer("convert", [value], ([next = null]) => convert(next, type));
  const { configured } = value;
  if (type.kind !== "map" || value.form !== "deferred" || !configured) return deferred;
  const converted = attempt(() => convert(configured, type));
  return isMapping(converted) ? { ...deferred, configured: converted } : deferred;
}

const convertCollection = memoizeConversion((value, type) => {
  if (isMapping(value)) {
    if (type.kind === "object") return convertObject(value, type);
    if (type.kind !== "map") return mismatch(type);
    const items = convertMembers(value, type);
    return map([...value.entries.keys()].map((key, index) => [key, items[index] ?? null]));
  }
  if (type.kind === "set") return set(convertMembers(value, type));
  if (isPending(value)) return once("convert", value, (known) => convert(known, type));
  if (type.kind === "list") return list(convertMembers(value, type));
  if (type.kind !== "tuple" || type.elements.length !== value.items.length) return mismatch(type);
  return tuple(type.elements.map((element, index) => convert(value.items[index] ?? null, element)));
});

function convertMembers(value: Sequence | Mapping, { element }: CollectionType): readonly Value[] {
  const items = members(value).map((item) => convert(item, element));
  return hasAny(element) ? unifyValues(items) : items;
}

function hasAny(type: Type): boolean {
  if ("element" in type) return hasAny(type.element);
  if (type.kind === "tuple") return type.elements.some(hasAny);
  if (type.kind === "object") return [...type.attributes.values()].some((attribute) => hasAny(attribute.type));
  return type.kind === "any";
}

function convertObject(value: Mapping | Unknown, type: ObjectType): Value {
  return object(
    [...type.attributes].map(([name, attribute]) => {
      if (attribute.default === undefined) return [name, convert(getAttribute(value, name), attribute.type)];
      const entry = knownEntry(value, name);
      if (entry === undefined && isUnknown(value))
        return [name, withDefault(getAttribute(value, name), attribute, true)];
      if (attribute.default === null) return [name, convert(entry ?? null, attribute.type)];
      return [name, withDefault(entry ?? null, attribute, false)];
    }),
  );
}

/** Reading an attribute that a stored object lacks is a failure, which here only means that it is absent. */
function withDefault(value: Value, attribute: Attribute, stored: boolean): Value {
  if (value === null || (stored && isFailure(value))) return convert(attribute.default ?? null, attribute.type);
  if (isSurelyNotNull(value) || isFailure(value)) return convert(value, attribute.type);
  return defer("optional", [value, attribute.default ?? null], ([next = null]) => withDefault(next, attribute, stored));
}
