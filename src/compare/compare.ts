import {
  type AttributePath,
  awaitsPairing,
  entryOf,
  extended,
  isMapping,
  isSequence,
  isSettled,
  isSymbolic,
  isUnknown,
  type Mapping,
  only,
  type Primitive,
  parsed,
  scalarString,
  stringsIn,
  structureOf,
  type Unknown,
  type Value,
  yamlOf,
} from "../model/index.ts";
import { isIdName, isSerialNumber, isSetting } from "../schema/index.ts";
import { compareUnknown } from "./compare-unknown.ts";
import { type Comparison, differ, emptyComparison, merge, type Place, Strength } from "./comparison.ts";
import { StoredItems } from "./items.ts";
import { isEmpty, isRespelling, isWrapping } from "./spelling.ts";
import { compareSymbolic, isBareSymbol, isWildcard } from "./symbols.ts";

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
  if (isWildcard(configured) || isWildcard(stored))
    out.blind.push({ path: place.path, stored: stringsIn(stored)[0] ?? "" });
  else if (isUnknown(configured) && !isSettled(configured)) compareAwaited(configured, stored, place, out);
  // Providers take an empty value for "not set", and fill in their own.
  else if (configured === null || (!place.inDocument && isEmpty(configured))) return;
  else if (isSequence(configured))
    compareItems(configured.items, isSequence(stored) ? stored.items : stored === null ? [] : [stored], place, out);
  else if (isSequence(stored) && stored.items.length > 0) compareItems([configured], stored.items, place, out);
  else if (!isMapping(configured)) compareScalar(configured, stored, place, out);
  else if (isMapping(stored)) compareEntries(configured, stored, place, out, isMap(stored));
  else if (isEmpty(stored)) compareEntries(configured, undefined, place, out, false);
  else differInShape(out, place, stored, stored);
}

/** A string on one side and a structure on the other. A symbol may stand for either. */
function differInShape(out: Comparison, place: Place, stored: Value, text: Value): void {
  differ(out, place, stored, isSymbolic(text) ? "expression" : "text");
}

/** A map holds what was configured and no more. An object with a schema has nulls, and defaults beside them. */
function isMap(stored: Mapping): boolean {
  for (const value of stored.entries.values()) if (value === null) return false;
  return true;
}

function compareScalar(configured: Primitive | Unknown, stored: Value, place: Place, out: Comparison): void {
  const text = scalarString(configured) ?? "";
  if (isEmpty(stored)) {
    if (text !== "" && text !== "0" && text !== "false")
      out.conflicts.push({ path: place.path, stored: "", configured: text, kind: "presence" });
    return;
  }
  const storedString = scalarString(stored);
  if (storedString === undefined) {
    differInShape(out, place, stored, configured);
    return;
  }
  const read = (value: Value) => structureOf(value) ?? (text === storedString ? undefined : parsed(value, yamlOf));
  const document = read(configured);
  const storedDocument = document === undefined ? undefined : read(stored);
  if (document !== undefined && storedDocument !== undefined) {
    compare(document, storedDocument, { ...place, inDocument: true }, out);
    return;
  }
  const setting = isSetting(storedString) && !place.identifies && !isSerialNumber(stored);
  const sameNumber =
    typeof stored === "number" && typeof configured === "string" && /^[\d.]+$/.test(text) && Number(text) === stored;
  const alike = isUnknown(configured) === isUnknown(stored);
  if (alike && (text === storedString || sameNumber || isRespelling(text, storedString))) {
    const strength = setting ? Strength.setting : text === storedString ? Strength.exact : Strength.respelled;
    out.agreements.push({
      path: place.path,
      stored: storedString,
      strength,
      inDocument: place.inDocument,
      bare: isBareSymbol(stored),
    });
  } else if (isUnknown(configured) || isUnknown(stored)) compareSymbolic(configured, stored, place, out);
  else {
    out.conflicts.push({
      path: place.path,
      stored: storedString,
      configured: text,
      kind: setting && isSetting(text) ? "setting" : "text",
      wraps: isWrapping(storedString, text),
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
    place.inDocument ? place : { path: extended(place.path, name), inDocument: false, identifies: isIdName(name) };
  configured.entries.forEach((value, name) => {
    const found = stored?.entries.get(name);
    // A block that lacks the attribute altogether was stored by an older provider.
    if (found !== undefined || closed || place.inDocument || !stored) compare(value, found ?? null, inner(name), out);
  });
  if (!closed && !place.inDocument) return;
  stored?.entries.forEach((value, name) => {
    if ((configured.entries.get(name) ?? null) === null && !isEmpty(value)) differ(out, inner(name), null, "presence");
  });
}

function compareItem(configured: Value, stored: Value, place: Place): Comparison {
  const out = emptyComparison();
  // An object in a list is a nested block, which the provider fills with defaults.
  if (isMapping(configured) && isMapping(stored)) compareEntries(configured, stored, place, out, false);
  else compare(configured, stored, place, out);
  return out;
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
  // The commonest long list is one of strings that is unchanged, and has no order to find.
  if (
    configured.length === stored.length &&
    configured.every((item, at) => typeof item === "string" && item === stored[at]) &&
    new Set(configured).size === configured.length
  ) {
    for (const item of configured) if (item !== "") compare(item, item, place, out);
    return;
  }
  const items = new StoredItems(stored, place.inDocument);
  const { left } = items;
  const results = new Map<Value, Comparison[]>();
  const resultOf = (item: Value, index: number) => {
    const known = entryOf(results, item, (): Comparison[] => []);
    known[index] ??= compareItem(item, stored[index] ?? null, place);
    return { index, result: known[index] };
  };
  const ranked = (item: Value) =>
    items
      .candidatesFor(item)
      .map((index) => resultOf(item, index))
      .sort(
        (a, b) =>
          a.result.conflicts.length - b.result.conflicts.length ||
          b.result.agreements.length - a.result.agreements.length,
      );
  const takes = (item: Value, best: ReturnType<typeof resultOf> | undefined) => {
    if (best?.result.conflicts.length !== 0) return false;
    left.delete(best.index);
    merge(out, configured[best.index] === item ? best.result : outOfOrder(best.result));
    return true;
  };

  const positions = new Map(configured.map((item, index) => [item, index]));
  const distinct = [...positions.keys()].filter((item) => !isEmpty(item));
  // An item that sets little fits where a fuller one does too, so the fuller ones choose first.
  const size = (item: Value) => (isMapping(item) ? item.entries.size : 0);
  const unequal = distinct
    .filter(isSettled)
    .sort((a, b) => size(b) - size(a))
    .filter((item) => {
      const index = items.equalTo(item, positions.get(item) ?? -1);
      return index === undefined || !takes(item, resultOf(item, index));
    });
  const unmatched = unequal.filter((item) => !takes(item, ranked(item)[0]));

  // An item with unknowns takes none for itself: it would only be guessing which.
  const remaining = Array.from(left, (index) => stored[index] ?? null);
  let room = remaining.length;
  for (const item of distinct.filter((value) => !isSettled(value))) {
    const bare = isUnknown(item) && item.form !== "template" && !isSymbolic(item);
    const fitting = bare ? [] : ranked(item).filter(({ result }) => result.conflicts.length === 0);
    const [best] = fitting;
    if (remaining.length === 0 || !(bare || best)) {
      unmatched.push(item);
      continue;
    }
    room--;
    if (best) merge(out, only(fitting) ? best.result : { ...best.result, pendingReferences: [] });
    if (only(fitting) || !awaitsPairing(item)) continue;
    out.pendingReferences.push({
      path: place.path,
      value: item,
      stored: bare ? remaining : fitting.map(({ index }) => stored[index] ?? null),
    });
  }

  for (const item of unmatched) {
    const [best] = room-- > 0 ? ranked(item) : [];
    if (best && left.delete(best.index)) merge(out, { ...best.result, pendingReferences: [] });
    else differ(out, place, null, "presence");
  }
  if (room > 0 && !remaining.every(isEmpty)) differ(out, place, null, "presence");
}

/** JSON text with unknowns in it is still compared part by part. */
function compareAwaited(configured: Unknown, stored: Value, place: Place, out: Comparison): void {
  const structure = structureOf(configured);
  const document = structure === undefined ? undefined : structureOf(stored);
  if (structure === undefined || document === undefined) compareUnknown(configured, stored, place, out);
  else compare(structure, document, { ...place, inDocument: true }, out);
}
