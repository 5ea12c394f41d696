import { type Keys, SHIFTING } from "../../evaluate/index.ts";
import {
  ANY_ELEMENT,
  hasWildcard,
  ingredientsOf,
  isKnown,
  isReworked,
  isSequence,
  isSymbol,
  type Pair,
  speller,
  symbolsIn,
  tuple,
  type Value,
} from "../../model/index.ts";
import { chosenKeys, type SymbolicConfigs } from "./symbolic-config.ts";

/** From the least to the most that can happen to a block's instances. */
const KINDS = [
  /** Every deployment has the instances that it had. */
  "same",
  /** Each instance keeps its key, and others may join. */
  "added",
  /** Instances may come and go. Those that stay keep their keys. */
  "switched",
  /** Some key, or a whole source of keys, is gone and nothing takes its place. */
  "removed",
  /** What has changed lies in a module that is not installed, or in a result that only a state has. */
  "unseen",
  /** The block's own keys are worked out anew, and whether they are the same depends on the inputs. */
  "unknown",
  /** An instance may now have another key. */
  "shifted",
] as const;

export interface KeyChange {
  readonly kind: (typeof KINDS)[number];
  /** A clause about the block. It quotes no value. */
  readonly reason: string;
}

export const SAME_KEYS: KeyChange = { kind: "same", reason: "nothing that decides its keys has changed" };

export function gravest(changes: readonly KeyChange[]): KeyChange {
  return changes.reduce((a, b) => (KINDS.indexOf(b.kind) > KINDS.indexOf(a.kind) ? b : a), SAME_KEYS);
}

/** No renaming of a block shows in it, nor that of a variable, which leaves each side with one that the other lacks. */
export const anonymousId = speller((unknown) => {
  if (unknown.form === "reference" || unknown.source === "module") return "";
  return unknown.source === "variable" && unknown.wild ? "?" : undefined;
});

/** The items of one list that the other lacks. */
export function lacking(items: readonly Value[], others: readonly Value[]): Value[] {
  const ids = new Set(others.map(anonymousId));
  return items.filter((item) => !ids.has(anonymousId(item)));
}

function areSame(left: readonly Value[], right: readonly Value[]): boolean {
  return lacking(left, right).length + lacking(right, left).length === 0;
}

/** How the instance keys of a block differ between two configurations, for any value of what is unknown. */
export function compareKeys(before: Keys, after: Keys, impliesCount = true): KeyChange {
  const kinds = [before.repetition, after.repetition];
  const isSwitch = !kinds.includes("for_each") && ![...before.sources, ...after.sources].some(measuresList);
  if (kinds[0] !== kinds[1])
    return isSwitch && (impliesCount || !kinds.includes("count"))
      ? { kind: "switched", reason: "it gains or loses a count" }
      : { kind: "shifted", reason: "it gains, loses or swaps count or for_each" };

  if (before.input && after.input && areSame([before.input], [after.input])) return SAME_KEYS;
  const [gone, come] = [lacking(before.sources, after.sources), lacking(after.sources, before.sources)];
  const switched: KeyChange = areSame(before.conditions, after.conditions)
    ? SAME_KEYS
    : { kind: "switched", reason: "the conditions that decide its instances have changed" };
  const [was = [], is = []] = [before.lengths, after.lengths];
  const [left, joined] = [lacking(was, is), lacking(is, was)];
  const reindexed = left.length > 0 && joined.length > 0 ? compareCounts(left, joined) : SAME_KEYS;
  if (gone.length + come.length === 0) return gravest([switched, reindexed]);
  if (isSwitch) return { kind: "switched", reason: "its count is a different number or condition" };
  return gravest([switched, reindexed, (kinds[0] === "for_each" ? compareSources : compareCounts)(gone, come)]);
}

function compareSources(gone: readonly Value[], come: readonly Value[]): KeyChange {
  if (gone.length === 0) return { kind: "added", reason: "keys are only added" };
  if (come.length === 0) return { kind: "removed", reason: "keys are only removed" };
  const unknown = come.filter((source) => !isKnown(source));
  const mayBeKept = (was: Value) => unknown.some((is) => mayBeSameKeys(was, is));
  return [...gone, ...come].some(hasWildcard) || gone.every(mayBeKept)
    ? { kind: "unknown", reason: "whether its keys are the same depends on the inputs" }
    : { kind: "shifted", reason: "keys are replaced, or computed differently" };
}

/** One is a fallback of the other, or both are made from the same inputs by the same steps. */
function mayBeSameKeys(was: Value, is: Value): boolean {
  const [before, after] = [itemsOf(was), itemsOf(is)];
  if (lacking(before, after).length < before.length) return true;
  const anyAlike = (source: Value) =>
    after.some((other) => isReworked(source, other) && areSame(recipeOf(source), recipeOf(other)));
  return before.some(anyAlike);
}

export function itemsOf(value: Value): readonly Value[] {
  return isSequence(value) ? value.items : [value];
}

const STRING_FUNCTIONS = /^(?:lower|upper|title|replace|regex|substr|trim\w*|md5|sha\w+|basename)$/;

/** The functions that change a key's string, and the attributes of an element that it is made from. */
function recipeOf(key: Value): string[] {
  return symbolsIn(key).flatMap(({ source, name, path }) => {
    const attributes = path.includes(ANY_ELEMENT) ? path.slice(path.lastIndexOf(ANY_ELEMENT) + 1).join(".") : "";
    return [source === "operation" && STRING_FUNCTIONS.test(name) ? name : "", attributes].filter(Boolean);
  });
}

function measuresList(count: Value): boolean {
  return symbolsIn(count).some(({ source, name }) => source === "operation" && name === "length");
}

function compareCounts(gone: readonly Value[], come: readonly Value[]): KeyChange {
  const [was, is] = [listsIn(gone), listsIn(come)];
  const common = was.findIndex((part, at) => anonymousId(part) !== anonymousId(is[at] ?? null));
  const isPlain = [gone, come].every(([count = null, other]) => !other && isSymbol(count) && count.name === "length");
  if (isPlain && common < 0) return { kind: "added", reason: "its list only grows at the end" };
  if (isPlain && common === is.length) return { kind: "removed", reason: "its list only shrinks at the end" };

  const read = ingredientsOf(tuple(was));
  const isOneList = [...ingredientsOf(tuple(is))].some((ingredient) => read.has(ingredient));
  const shiftsIn = (counts: readonly Value[]) => counts.flatMap(symbolsIn).filter(({ name }) => SHIFTING.has(name));
  return isOneList && (!areSame(shiftsIn(gone), shiftsIn(come)) || (isPlain && displaces(was, is)))
    ? { kind: "shifted", reason: "the list that it counts is filtered, offset or ordered differently" }
    : { kind: "unknown", reason: "its count measures something else" };
}

/** The parts of the lists that some counts measure, in order. */
function listsIn(counts: readonly Value[]): Value[] {
  return counts.flatMap(symbolsIn).flatMap(({ name, operands }) => (name === "length" ? operands : []));
}

/** Whether an item that has left its index is at another. */
export function displaces(before: readonly Value[], after: readonly Value[]): boolean {
  const [was, is] = [before.map(anonymousId), after.map(anonymousId)];
  const displaced = new Set(was.filter((id, at) => id !== is[at]));
  return is.some((id, at) => id !== was[at] && displaced.has(id));
}

/** Whether a block's arguments pick from a list by `count.index` with another offset than they did. */
export function changesOffset(before: Value, after: Value): boolean {
  const offsetsIn = (args: Value) =>
    symbolsIn(args).flatMap(({ name, operands: [, index = null] }) =>
      (name === "index" || name === "element") && isSymbol(index) && SHIFTING.has(index.name)
        ? index.operands.filter(isKnown)
        : [],
    );
  return !areSame(offsetsIn(before), offsetsIn(after));
}

/** How the keys that a consumer chooses differ between the two ends of a pair, taken in their order. */
export function chosenKeysChange(
  { before, after }: SymbolicConfigs,
  { object, instance }: Pair,
  repetition: Keys["repetition"],
): KeyChange {
  const ofKind = (keys: Keys) => keys.repetition === repetition;
  const now = chosenKeys(after, instance.address).filter(ofKind);
  return gravest(
    chosenKeys(before, object.address)
      .filter(ofKind)
      .map((was, at) => compareKeys(was, now[at] ?? was)),
  );
}
