import {
  hasWildcard,
  isMapping,
  isReworked,
  isSettled,
  isSymbol,
  isUnknown,
  leavesOf,
  type SymbolValue,
  speller,
  spellSymbolic,
  splitAt,
  structureOf,
  symbolsIn,
  type Value,
  variablesIn,
} from "../model/index.ts";
import { type Comparison, NOT_CREATED, type Place, Strength } from "./comparison.ts";
/** Whether a value says nothing at all. A document with a wildcard in it still has its other parts. */
export function isWildcard(value: Value): boolean {
  if (!isUnknown(value) || !hasWildcard(value) || structureOf(value) !== undefined) return false;
  return isSettled(value) && splitAt(value, hasWildcard).join("") === "";
}

/** Compares two settled scalars that differ, of which one or both are symbolic. */
export function compareSymbolic(now: Value, before: Value, { path }: Place, out: Comparison): void {
  const readsNewObject = leavesOf(now).some((leaf) => typeof leaf === "string" && leaf.includes(NOT_CREATED));
  const [configured, stored] = [readsNewObject ? NOT_CREATED : spellSymbolic(now), spellSymbolic(before)];
  const agree = (shared: string) =>
    /[\p{L}\d]{3}/u.test(shared) &&
    out.agreements.push({ path, stored, strength: Strength.partial, bare: isBareSymbol(before) });
  const wild =
    (hasWildcard(now) || hasWildcard(before)) && sharedEnds(splitAt(now, hasWildcard), splitAt(before, hasWildcard));
  if (wild) {
    agree(isReworked(now, before) ? stored : wild);
    out.blind.push({ path, stored });
  } else if (isReworked(now, before)) {
    agree(stored);
    out.conflicts.push({ path, stored, configured, kind: "expression" });
  } else {
    const byInputs = !readsNewObject && mayBeEqual(now, before);
    // A plain string that fits the other's pattern is what some input gave.
    if (byInputs && isUnknown(now) !== isUnknown(before)) agree(splitAt(isUnknown(before) ? before : now).join(" "));
    out.conflicts.push({
      path,
      stored,
      configured,
      kind: "text",
      byInputs,
      deliberate: byInputs && isDeliberate(now, before),
    });
  }
}

function isDeliberate(now: Value, before: Value): boolean {
  const gapsOf = (value: Value) =>
    (isUnknown(value) && value.form === "template" ? value.parts : [value]).filter(isUnknown).map(spellSymbolic).join();
  const [reads, read] = [variablesIn(now), variablesIn(before)];
  const lacksSome = (some: string[], others: string[]) => some.some((name) => !others.includes(name));
  return gapsOf(now) === gapsOf(before) || (lacksSome(reads, read) && lacksSome(read, reads));
}

/** Whether a value is symbolic, with nothing literal about it. */
export function isBareSymbol(value: Value): boolean {
  return isUnknown(value) && splitAt(value).join("") === "";
}

/** No input makes one object's attribute another's. */
function mayBeEqual(now: Value, before: Value): boolean {
  const isInput = ({ source, wild }: SymbolValue) => wild || (source !== "resource" && source !== "operation");
  const ofTwoObjects = isUnknown(now) && isUnknown(before) && ![now, before].flatMap(symbolsIn).some(isInput);
  return !ofTwoObjects && !looksUpAnother(now, before) && sharedEnds(splitAt(now), splitAt(before)) !== undefined;
}

/** Whether two data sources of one type ask for different things by the same argument. */
function looksUpAnother(now: Value, before: Value): boolean {
  if (!isSymbol(now) || !isSymbol(before) || now.source !== "data" || before.source !== "data") return false;
  const [is = null, was = null] = [now.operands[0], before.operands[0]];
  if (now.name !== before.name || !isMapping(is) || !isMapping(was)) return false;
  return [...is.entries].some(([name, value]) => {
    const other = was.entries.get(name);
    return typeof value === "string" && typeof other === "string" && value !== other;
  });
}

/** What two strings with gaps have in common at their start and their end; `undefined` if they cannot be equal. */
function sharedEnds(left: readonly string[], right: readonly string[]): string | undefined {
  const shorter = (a = "", b = "") => (a.length <= b.length ? ([a, b] as const) : ([b, a] as const));
  const [start, longerStart] = shorter(left[0], right[0]);
  const [end, longerEnd] = shorter(left.at(-1), right.at(-1));
  const [whole, gappy] = left.length === 1 ? [left[0], right] : right.length === 1 ? [right[0], left] : [];
  const fits = whole === undefined || gappy?.every((part) => whole.includes(part));
  return fits && longerStart.startsWith(start) && longerEnd.endsWith(end) ? `${start} ${end}` : undefined;
}

/** Spells alike the symbolic values that differ only in the objects that they read. */
export const withoutObjects = speller((unknown) =>
  unknown.form === "reference" || unknown.source === "resource" || unknown.source === "module" ? "" : undefined,
);

/** Whether some pairing of the instances that a symbolic value waits for may make it the stored one. */
export function mayBecome(configured: Value, stored: Value): boolean {
  if (withoutObjects(configured) !== withoutObjects(stored)) return false;
  const read = new Set(objectsIn(stored));
  return objectsIn(configured).every((id) => read.has(id));
}

/** The addresses of the old objects whose attributes a symbolic value reads. */
export function objectsIn(value: Value): string[] {
  return symbolsIn(value).flatMap(({ source, name }) => (source === "resource" || source === "module" ? name : []));
}
