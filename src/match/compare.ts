import { entryOf, only, take } from "../model/collections.ts";
import { causes, type Missing, type Template, type Unknown } from "../model/unknown.ts";
import {
  isKnown,
  isMapping,
  isPrimitive,
  isSequence,
  isUnknown,
  type Mapping,
  type Primitive,
  primitiveText,
  type Value,
} from "../model/value.ts";
import {
  documentOf,
  isDigest,
  isEmpty,
  isRespelling,
  isSetting,
  structureOf,
  textsIn,
  tokenOf,
  yamlOf,
} from "./spelling.ts";

/** Attribute names from the top down. Positions are left out, since sets have none. */
export type AttributePath = readonly string[];

/** How much an agreement says, weakest first. */
export const Strength = { setting: 0, partial: 1, respelled: 2, exact: 3 } as const;

export interface Finding {
  readonly path: AttributePath;
  /** The stored text, or `""`. */
  readonly stored: string;
}

export interface Agreement extends Finding {
  readonly strength: number;
  readonly inDocument?: boolean;
}

export interface Conflict extends Finding {
  /** `presence`: only one side has a value. */
  readonly kind: "text" | "setting" | "presence" | "provider";
  /** The configured text, where two texts conflict. */
  readonly configured?: string;
}

/** A value that waits for another instance to be paired. It should turn out to be one of those stored. */
export interface Opening {
  readonly path: AttributePath;
  readonly value: Value;
  readonly stored: readonly Value[];
  /** The value is ignored or known to be edited. It may still show which object was meant, but rules none out. */
  readonly loose?: boolean;
}

export interface Comparison {
  readonly agreements: Agreement[];
  readonly conflicts: Conflict[];
  readonly openings: Opening[];
  /** Where a missing input leaves nothing to compare. */
  readonly blind: Finding[];
}

interface Place {
  readonly path: AttributePath;
  /** Inside JSON text, whose keys are data: the path stops here, and no key is a provider's default. */
  readonly inDocument: boolean;
  /** Whether a number here is an identifier rather than a setting. */
  readonly identifies: boolean;
}

export function emptyComparison(): Comparison {
  return { agreements: [], conflicts: [], openings: [], blind: [] };
}

function merge(into: Comparison, from: Comparison): void {
  for (const item of from.agreements) into.agreements.push(item);
  for (const item of from.conflicts) into.conflicts.push(item);
  for (const item of from.openings) into.openings.push(item);
  for (const item of from.blind) into.blind.push(item);
}

export function isIdName(name: string): boolean {
  return /(?:^|_)ids?$/.test(name);
}

/** Compares a configured value with a stored one as a provider would, adding what it finds to `out`. */
export function compareAt(
  path: AttributePath,
  configured: Value,
  stored: Value,
  identifies = false,
  out = emptyComparison(),
): Comparison {
  compare(configured, stored, { path, inDocument: false, identifies: identifies || isIdName(path.at(-1) ?? "") }, out);
  return out;
}

function compare(configured: Value, stored: Value, place: Place, out: Comparison): void {
  if (isUnknown(configured)) compareUnknown(configured, stored, place, out);
  // Providers take an empty value for "not set", and fill in their own.
  else if (configured === null || (!place.inDocument && isEmpty(configured))) return;
  else if (isSequence(configured))
    compareItems(configured.items, isSequence(stored) ? stored.items : stored === null ? [] : [stored], place, out);
  else if (isSequence(stored) && stored.items.length > 0) compareItems([configured], stored.items, place, out);
  else if (isPrimitive(configured)) comparePrimitive(configured, stored, place, out);
  else if (isMapping(stored)) compareEntries(configured, stored, place, out, isMap(stored));
  else if (isEmpty(stored)) compareEntries(configured, undefined, place, out, false);
  else differ(out, place, stored, "text");
}

/** A map holds what was configured and no more. An object with a schema has nulls, and defaults beside them. */
function isMap(stored: Mapping): boolean {
  for (const value of stored.entries.values()) if (value === null) return false;
  return true;
}

function differ(out: Comparison, { path }: Place, stored: Value, kind: Conflict["kind"]): void {
  out.conflicts.push({ path, stored: stored !== null && isPrimitive(stored) ? String(stored) : "", kind });
}

function comparePrimitive(configured: Primitive, stored: Value, place: Place, out: Comparison): void {
  const text = primitiveText(configured);
  if (isEmpty(stored)) {
    if (text !== "" && text !== "0" && text !== "false") differ(out, place, null, "presence");
    return;
  }
  if (stored === null || !isPrimitive(stored)) {
    differ(out, place, stored, "text");
    return;
  }
  const storedText = primitiveText(stored);
  const read = (source: string) => documentOf(source) ?? (text === storedText ? undefined : yamlOf(source));
  const document = read(text);
  const storedDocument = document === undefined ? undefined : read(storedText);
  if (document !== undefined && storedDocument !== undefined) {
    compare(document, storedDocument, { ...place, inDocument: true }, out);
    return;
  }
  const setting = isSetting(storedText) && !place.identifies;
  const sameNumber =
    typeof stored === "number" && typeof configured === "string" && /^[\d.]+$/.test(text) && Number(text) === stored;
  if (text === storedText || sameNumber || isRespelling(text, storedText)) {
    const strength = setting ? Strength.setting : text === storedText ? Strength.exact : Strength.respelled;
    out.agreements.push({ path: place.path, stored: storedText, strength, inDocument: place.inDocument });
  } else {
    out.conflicts.push({
      path: place.path,
      stored: storedText,
      configured: text,
      kind: setting && isSetting(text) ? "setting" : "text",
    });
  }
}

function compareEntries(
  configured: Mapping,
  stored: Mapping | undefined,
  place: Place,
  out: Comparison,
  closed: boolean,
): void {
  const inner = (name: string): Place =>
    place.inDocument ? place : { path: [...place.path, name], inDocument: false, identifies: isIdName(name) };
  for (const [name, value] of configured.entries) {
    const found = stored?.entries.get(name);
    // A block that lacks the attribute altogether was stored by an older provider.
    if (found !== undefined || closed || place.inDocument || !stored) compare(value, found ?? null, inner(name), out);
  }
  if (!closed && !place.inDocument) return;
  for (const [name, value] of stored?.entries ?? []) {
    if ((configured.entries.get(name) ?? null) === null && !isEmpty(value)) differ(out, inner(name), null, "presence");
  }
}

function compareItem(configured: Value, stored: Value, place: Place): Comparison {
  const out = emptyComparison();
  // An object in a list is a nested block, which the provider fills with defaults.
  if (isMapping(configured) && isMapping(stored)) compareEntries(configured, stored, place, out, false);
  else compare(configured, stored, place, out);
  return out;
}

/** Up to this many, items are compared each with each. */
const FEW_ITEMS = 12;

/** Gives, for an item, the stored items that are worth comparing with it. */
function itemFinder(left: ReadonlySet<number>, stored: readonly Value[]): (item: Value) => number[] {
  if (stored.length <= FEW_ITEMS) return () => [...left];
  const holders = new Map<string, Set<number>>();
  for (const [index, item] of stored.entries()) {
    for (const text of textsIn(item)) entryOf(holders, tokenOf(text), () => new Set<number>()).add(index);
  }
  return (item) => {
    let fewest = left;
    for (const text of textsIn(item)) {
      const found = holders.get(tokenOf(text));
      if (found && found.size < fewest.size) fewest = found;
    }
    return take(fewest, FEW_ITEMS * 4, (index) => left.has(index));
  };
}

/** It agrees all the same, but of two objects with the same items, the one that has them in order agrees better. */
function outOfOrder(result: Comparison): Comparison {
  const agreements = result.agreements.map((found) => ({
    ...found,
    strength: Math.min(found.strength, Strength.respelled),
  }));
  return { ...result, agreements };
}

/** In any order, since a state does not tell a list from a set. */
function compareItems(configured: readonly Value[], stored: readonly Value[], place: Place, out: Comparison): void {
  if (configured.length === 1 && stored.length <= 1) {
    merge(out, compareItem(configured[0] ?? null, stored[0] ?? null, place));
    return;
  }
  const left = new Set(stored.keys());
  const worthComparing = itemFinder(left, stored);
  const ranked = (item: Value) =>
    worthComparing(item)
      .map((index) => ({ index, result: compareItem(item, stored[index] ?? null, place) }))
      .sort(
        (a, b) =>
          a.result.conflicts.length - b.result.conflicts.length ||
          b.result.agreements.length - a.result.agreements.length,
      );

  const distinct = [...new Set(configured)].filter((item) => !isEmpty(item));
  // An item that sets little fits where a fuller one does too, so the fuller ones choose first.
  const size = (item: Value) => (isMapping(item) ? item.entries.size : 0);
  const unmatched: Value[] = [];
  for (const item of distinct.filter(isKnown).sort((a, b) => size(b) - size(a))) {
    const [best] = ranked(item);
    if (best?.result.conflicts.length !== 0) unmatched.push(item);
    else if (left.delete(best.index))
      merge(out, configured[best.index] === item ? best.result : outOfOrder(best.result));
  }

  // An item with unknowns takes none for itself: it would only be guessing which.
  const remaining = Array.from(left, (index) => stored[index] ?? null);
  let room = remaining.length;
  for (const item of distinct.filter((value) => !isKnown(value))) {
    const bare = isUnknown(item) && item.form !== "template";
    const fitting = bare ? [] : ranked(item).filter(({ result }) => result.conflicts.length === 0);
    const [best] = fitting;
    if (remaining.length === 0 || !(bare || best)) {
      unmatched.push(item);
      continue;
    }
    room--;
    if (best) merge(out, only(fitting) ? best.result : { ...best.result, openings: [] });
    if (only(fitting) || !awaitsPairing(item)) continue;
    out.openings.push({
      path: place.path,
      value: item,
      stored: bare ? remaining : fitting.map(({ index }) => stored[index] ?? null),
    });
  }

  for (const item of unmatched) {
    const [best] = room-- > 0 ? ranked(item) : [];
    if (best && left.delete(best.index)) merge(out, { ...best.result, openings: [] });
    else differ(out, place, null, "presence");
  }
  if (room > 0 && !remaining.every(isEmpty)) differ(out, place, null, "presence");
}

export function awaitsPairing(value: Value): boolean {
  return take(causes(value), 1, (cause) => cause.form === "reference").length > 0;
}

function compareUnknown(configured: Unknown, stored: Value, place: Place, out: Comparison): void {
  const text = stored !== null && isPrimitive(stored) ? String(stored) : "";
  const structure = structureOf(configured);
  const document = documentOf(text);
  if (structure !== undefined && document !== undefined) {
    compare(structure, document, { ...place, inDocument: true }, out);
    return;
  }
  if (configured.form === "template" && !isSequence(stored) && document === undefined && !isDigest(text)) {
    if (!fitsTemplate(configured, text)) {
      differ(out, place, stored, text === "" ? "presence" : "text");
      if (awaitsPairing(configured))
        out.openings.push({ path: place.path, value: configured, stored: [stored], loose: true });
      return;
    }
    // A short ending fits much, and no pairing will fill the hole of a missing input to show whether it was right.
    const literal = configured.parts.filter((part) => typeof part === "string").join("");
    const telling = /[\p{L}\d]{2}/u.test(literal) && (awaitsPairing(configured) || literal.length * 4 >= text.length);
    if (telling) out.agreements.push({ path: place.path, stored: text, strength: Strength.partial });
    if (telling && !awaitsPairing(configured)) return;
  }
  if (awaitsPairing(configured)) out.openings.push({ path: place.path, value: configured, stored: [stored] });
  else if (configured.form !== "missing" || !seekClues(configured, text, document, place, out))
    out.blind.push({ path: place.path, stored: text });
}

function fitsTemplate({ parts }: Template, stored: string): boolean {
  const text = stored.toLowerCase().trimEnd().replace(/\.$/, "");
  let position = 0;
  return parts.every((part, index) => {
    if (typeof part !== "string") return true;
    const last = index === parts.length - 1;
    const piece = last ? part.toLowerCase().trimEnd().replace(/\.$/, "") : part.toLowerCase();
    const start = last ? text.length - piece.length : index === 0 ? 0 : text.indexOf(piece, position);
    if (start < position || !text.startsWith(piece, start)) return false;
    position = start + piece.length;
    return true;
  });
}

/** Values that a generated document has beyond its arguments: a version and a default effect, say. */
const MAX_BOILERPLATE = 2;

/** Seeks the arguments of an unread data source in what is stored, and says whether that told anything. */
function seekClues(
  { clues }: Missing,
  text: string,
  document: Value | undefined,
  place: Place,
  out: Comparison,
): boolean {
  const sought = [...new Set(textsIn(clues))];
  const agree = (stored: string) => out.agreements.push({ path: place.path, stored, strength: Strength.partial });
  if (document === undefined) {
    const longest = sought.reduce((best, clue) => (clue.length > best.length ? clue : best), "");
    return longest.length >= 8 && text.includes(longest) && agree(text) > 0;
  }
  const values = new Set(textsIn(document));
  const found = sought.filter((clue) => values.has(clue) || text.includes(`"${clue}"`));
  if (found.length === 0) return false;
  for (const clue of found) {
    agree(clue);
    values.delete(clue);
  }
  const surplus = isKnown(clues ?? null) && values.size > MAX_BOILERPLATE;
  if (found.length < sought.length || surplus) differ(out, place, null, "text");
  return true;
}
