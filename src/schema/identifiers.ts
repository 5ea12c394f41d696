import {
  compareStrings,
  identifierOf,
  inKeyOrder,
  isPrimitive,
  type StoredObject,
  stringsIn,
  type Value,
} from "../model/index.ts";
import { isName } from "./attributes.ts";
import { looksSecret } from "./secrets.ts";

// Which real thing a stored object is, guessed from its `id`, `arn` and `identity`.

/** The attributes that hold an identifier. */
export const IDENTIFIERS = ["id", "arn"] as const;

const SEPARATOR = /[/:,|_@#;= ]/;

function isSegmentAt(whole: string, start: number, length: number): boolean {
  const bounded = (outside: number, inside: number) =>
    outside < 0 || outside >= whole.length || SEPARATOR.test(whole.charAt(outside) + whole.charAt(inside));
  return bounded(start - 1, start) && bounded(start + length, start + length - 1);
}

/** Where a string stands in another as one or more whole segments. */
export function segmentStarts(whole: string, text: string): number[] {
  const starts: number[] = [];
  for (let start = text === "" ? -1 : whole.indexOf(text); start >= 0; start = whole.indexOf(text, start + 1)) {
    if (isSegmentAt(whole, start, text.length)) starts.push(start);
  }
  return starts;
}

export function hasSegment(whole: string, text: string): boolean {
  return whole.includes(text) && segmentStarts(whole, text).length > 0;
}

export function endsWithSegment(whole: string, text: string): boolean {
  return text !== "" && whole.endsWith(text) && isSegmentAt(whole, whole.length - text.length, text.length);
}

function textOf(value: Value | undefined): string {
  return value !== undefined && value !== null && isPrimitive(value) ? String(value) : "";
}

/** An object's `id`, `arn` and the parts of its `identity`. */
export function identifiersOf({
  attributes,
  identity,
  declared,
}: StoredObject): [id: string, arn: string, ...rest: string[]] {
  // An argument of that name is about something else.
  if (declared) return ["", ""];
  const id = textOf(attributes.entries.get("id"));
  const arn = textOf(attributes.entries.get("arn"));
  return identity === null ? [id, arn] : [id, arn, ...stringsIn(identity)];
}

/** Whether any of these stored values is part of the object's identity. */
export function isPartOfIdentity(stored: readonly Value[], object: StoredObject): boolean {
  const identifiers = identifiersOf(object);
  return stored
    .flatMap((value) => stringsIn(value))
    .some((text) => identifiers.some((whole) => hasSegment(whole, text)));
}

/** Whether the identifiers are a full path to the thing. A bare name is unique only within a parent that it does not show. */
export function isFullPath([id = "", arn = "", ...identity]: readonly string[]): boolean {
  return arn !== "" || identity.length > 0 || /^(?:arn:|\/|projects\/)[^/]*\/.*\/|^arn:/.test(id);
}

/** What providers store where an object has no ID. */
export function isPlaceholderId(id: Value): boolean {
  return id === "" || id === "-" || id === "none" || id === "static";
}

/** A secret as long as this is generated, and no part of its digest helps to guess it. */
const UNGUESSABLE_LENGTH = 32;

/**
 * The attributes by which objects of one type may be known again: those that are `certain` to identify them, and
 * `further` ones, the likeliest first. Each object has a value for each, and none is a secret that could be guessed.
 */
export function identifyingAttributes(objects: readonly StoredObject[]): { certain: string[]; further: string[] } {
  const isSecret = (object: StoredObject, name: string) =>
    object.sensitive.includes(name) || looksSecret(object.attributes, name, object.address.resource.type);
  const suits = (object: StoredObject, name: string) => {
    const value = identifierOf(object, name);
    return (
      value !== undefined && !isPlaceholderId(value) && (value.length >= UNGUESSABLE_LENGTH || !isSecret(object, name))
    );
  };
  const [first] = objects;
  const usable = [...(first?.attributes.entries.keys() ?? [])].filter(
    (name) => /^[a-z_]\w*$/.test(name) && objects.every((object) => suits(object, name)),
  );
  const certain = IDENTIFIERS.filter((name) => usable.includes(name));
  const rank = (name: string) => (isName([name]) ? 0 : first && isSecret(first, name) ? 2 : 1);
  const further = usable.filter((name) => !certain.some((other) => other === name));
  return { certain, further: further.sort((a, b) => rank(a) - rank(b) || compareStrings(a, b)) };
}

/** Whether an identifier shows that a provider's setting does not apply: an ARN with no region is good in all. */
export function isBeyond(setting: string, identifier: string): boolean {
  return setting === "region" && /^arn:[^:]*:[^:]*::/.test(identifier);
}

/** These providers make nothing outside the state, and their IDs are mere values. */
const UNREAL = /^(?:null|random|time|tls|terraform)_/;

/**
 * Names the real thing that a stored object is, where that can be told. An `id` alone may be a digest, or be unique only
 * within a parent, so without a full path every plain argument that says which thing it is must agree too.
 */
export function realThingOf(object: StoredObject): string | undefined {
  const { address, provider, attributes } = object;
  const identifiers = identifiersOf(object);
  if (UNREAL.test(address.resource.type) || isPlaceholderId(identifiers[0])) return undefined;
  const plain = [...attributes.entries].filter(([, value]) => typeof value === "string" && value !== "");
  const rest = isFullPath(identifiers) ? [] : [provider, inKeyOrder(plain)];
  return JSON.stringify([address.resource.type, identifiers[0], identifiers[1], rest]);
}
