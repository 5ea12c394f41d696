import { compareAt, objectsIn, type PendingReference } from "../compare/index.ts";
import {
  fingerprint,
  formatAddress,
  isMapping,
  isSequence,
  isSettled,
  isUnknown,
  keyedBy,
  memoize,
  type Reference,
  spellSymbolic,
  splitAt,
  stringsIn,
  substitute,
  take,
  type Value,
} from "../model/index.ts";
import { isIdName, isSetting } from "../schema/index.ts";
import { isFree, type NewInstance, type OldObject } from "./entries.ts";
import type { Matching } from "./matching.ts";
import { readReference, referencesIn } from "./resolver.ts";

// What would follow, for the values that refer to an instance, if it were a given object.

/** How many objects are tried one by one where a value cannot be looked up, as behind a hash. */
const MAX_TRIALS = 500;
/** How many stored values one reference is sought among. */
const MAX_ALTERNATIVES = 64;

function isReference(value: Value): value is Reference {
  return isUnknown(value) && value.form === "reference";
}

function templateParts(value: Value): readonly Value[] {
  return isUnknown(value) && value.form === "template" ? value.parts : [];
}

/** The longer values that a string, such as a script or YAML, may have been built from. */
function wordsIn(text: string): string[] {
  return [/[^\s"',]{8,}/g, /[\w.-]{8,}/g].flatMap((word) => text.match(word) ?? []);
}

function referencesTo(target: NewInstance, value: Value): Reference[] {
  return referencesIn(value).filter(({ instance }) => instance === target.instance.id);
}

/** How well a value agrees with a stored one; below zero if it conflicts. */
function weigh({ path }: PendingReference, value: Value, stored: Value): number {
  // Within a list, as the stored values came, an object is a block with defaults.
  const { agreements, conflicts } = compareAt(
    path,
    isMapping(value) ? { kind: "tuple", items: [value] } : value,
    stored,
  );
  return conflicts.length > 0 ? -1 : agreements.reduce((sum, { strength }) => sum + 1 + strength, 0);
}

function supposing(value: Value, target: NewInstance, old: OldObject): Value {
  return substitute(value, (reference) =>
    reference.instance === target.instance.id ? readReference(reference, old.object) : reference,
  );
}

type Consistency = "confirms" | "allows" | "contradicts";

/** `confirms`: the stored value is what this object would give. `allows`: other unknowns still hide the answer. */
export function test(
  matching: Matching,
  pendingReference: PendingReference,
  target: NewInstance,
  old: OldObject,
): Consistency {
  if (pendingReference.stored.length > MAX_ALTERNATIVES) return "allows";
  const before = substitute(pendingReference.value, (reference) => matching.lookup(reference));
  const verdict = judge(matching, pendingReference, before, target, old);
  if (verdict === "confirms" || (verdict === "contradicts" && !pendingReference.loose)) return verdict;
  return shows(pendingReference, before, target, old) ? "confirms" : "allows";
}

function judge(
  matching: Matching,
  pendingReference: PendingReference,
  before: Value,
  target: NewInstance,
  old: OldObject,
): Consistency {
  const after = supposing(before, target, old);
  const fitting = pendingReference.stored.filter((stored) => weigh(pendingReference, after, stored) >= 0);
  if (fitting.length === 0) return "contradicts";
  // Lists agree in any order, so only the same order says whose list it is.
  if (isReference(before) && isSequence(after))
    return fitting.some((stored) => fingerprint(stored) === fingerprint(after)) ? "confirms" : "allows";
  // A template with other holes left agrees no more strongly than before, but it now spells out this object's value.
  const spelled = templateParts(before).some((part) => isReference(part) && part.instance === target.instance.id);
  if (
    fitting.some(
      (stored) => weigh(pendingReference, after, stored) > (spelled ? 0 : weigh(pendingReference, before, stored)),
    )
  )
    return "confirms";
  if (isSettled(after)) return "allows";
  const solutions = solutionsOf(matching, pendingReference, before);
  return solutions.length === 0
    ? "allows"
    : solutions.some((solution) => solution.get(target) === old)
      ? "confirms"
      : "contradicts";
}

/** How many ways of pairing the instances behind one function are tried. */
const MAX_COMBINATIONS = 256;
const solved = new WeakMap<
  PendingReference,
  { readonly pairCount: number; readonly solutions: ReadonlyMap<NewInstance, OldObject>[] }
>();

/** Each way of pairing all the instances that a value waits for which gives a stored value. None if they are too many. */
function solutionsOf(
  matching: Matching,
  pendingReference: PendingReference,
  value: Value,
): ReadonlyMap<NewInstance, OldObject>[] {
  const earlier = solved.get(pendingReference);
  if (earlier?.pairCount === matching.pairs.length) return earlier.solutions;
  const choices = (matching.referents(value) ?? []).map((target) => ({
    target,
    objects: matching.poolOf(target).fitsOf(target),
  }));
  let trials =
    choices.reduce((count, { objects }) => count * objects.length, 1) > MAX_COMBINATIONS
      ? []
      : [{ value, pairs: new Map<NewInstance, OldObject>() }];
  for (const { target, objects } of choices) {
    trials = trials.flatMap((trial) =>
      objects.flatMap((old) =>
        [...trial.pairs.values()].includes(old)
          ? []
          : { value: supposing(trial.value, target, old), pairs: new Map(trial.pairs).set(target, old) },
      ),
    );
  }
  const solutions = trials.flatMap((trial) =>
    isSettled(trial.value) && pendingReference.stored.some((stored) => weigh(pendingReference, trial.value, stored) > 0)
      ? trial.pairs
      : [],
  );
  solved.set(pendingReference, { pairCount: matching.pairs.length, solutions });
  return solutions;
}

/** Where a string cannot be worked out, or was edited, it may still show the object's value as it is. */
function shows({ stored }: PendingReference, value: Value, target: NewInstance, old: OldObject): boolean {
  const parts = templateParts(value);
  return referencesTo(target, value).some((reference) => {
    const own = readReference(reference, old.object);
    // What stands just before a hole tells it from the other holes.
    const before = parts[parts.indexOf(reference) - 1];
    const lead =
      typeof before === "string" && parts.filter(isUnknown).length > 1 ? before.replace(/^.*\s(?=.)/s, "") : "";
    if (reference.symbolic)
      return stored.some((held) => holdsSymbol(held, own, lead, referencesIn(value).length === 1));
    if (typeof own !== "string" || own.length < 8) return false;
    const sought = lead + own;
    return stored.some(
      (text) => typeof text === "string" && (parts.length > 0 ? text : wordsIn(text)).includes(sought),
    );
  });
}

/** `alone`: the value waits for nothing else, so it does not matter where the symbol stands. */
function holdsSymbol(stored: Value, own: Value, lead: string, alone: boolean): boolean {
  if (!isUnknown(stored)) return false;
  if (alone) return objectsIn(own).every((id) => objectsIn(stored).includes(id));
  const isOwn = (part: Value) => isUnknown(part) && spellSymbolic(part) === spellSymbolic(own);
  return (
    lead !== "" &&
    splitAt(stored, isOwn)
      .slice(0, -1)
      .some((before) => before.endsWith(lead))
  );
}

/** Whether what the pending reference reads of the object is its own, rather than a value that any of its type might have. */
export function readsOwnValue(
  matching: Matching,
  pendingReference: PendingReference,
  target: NewInstance,
  old: OldObject,
): boolean {
  const pool = matching.poolOf(target);
  return referencesTo(target, pendingReference.value).some((reference) => {
    const [attribute = "id"] = reference.path.map(String);
    const value = readReference(reference, old.object);
    // A small number says something only where the other objects have other numbers.
    const telling = (text: string) =>
      !isSetting(text) || isIdName(attribute) || (pool.objects.length > 1 && /\d/.test(text));
    if (isSequence(value) && value.items.length > 2 && isReference(pendingReference.value)) return true;
    const givesSame = (other: OldObject) =>
      other !== old && fingerprint(readReference(reference, other.object)) === fingerprint(value);
    return stringsIn(value).some(
      (stored) => telling(stored) && !pool.someHolder({ path: [attribute], stored }, givesSame),
    );
  });
}

export const byOldAddress = memoize(({ objects }: Matching) =>
  keyedBy(objects, ({ object }) => formatAddress(object.address)),
);

/** The free objects that might give the pending reference its stored value; `undefined` if they are too many to try. */
export function possibleObjects(
  matching: Matching,
  pendingReference: PendingReference,
  target: NewInstance,
): readonly OldObject[] | undefined {
  const pool = matching.poolOf(target);
  if (pendingReference.stored.length > MAX_ALTERNATIVES) return undefined;
  // A symbol names its object.
  if (referencesTo(target, pendingReference.value).some(({ symbolic }) => symbolic)) {
    const named = new Set(pendingReference.stored.flatMap(objectsIn));
    return [...named]
      .flatMap((id) => byOldAddress(matching).get(id) ?? [])
      .filter((old) => isFree(old) && old.type === target.type);
  }
  const texts = pendingReference.stored
    .flatMap((stored) => stringsIn(stored))
    .flatMap((text) => [
      ...new Set([
        text,
        ...cutOut(pendingReference.value, text),
        ...(isReference(pendingReference.value) ? [] : wordsIn(text)),
      ]),
    ]);
  const found = referencesTo(target, pendingReference.value).flatMap(({ path: [attribute = "id"] }) =>
    texts.flatMap((text) => pool.holders(String(attribute), text, MAX_ALTERNATIVES)),
  );
  // A bare reference is stored as it is, so the index would have had it.
  if (found.length > 0 || (isReference(pendingReference.value) && texts.length > 0)) return [...new Set(found)];
  return pool.freeObjects(MAX_TRIALS);
}

/** What lies between a template's literal parts. */
function cutOut(value: Value, text: string): string[] {
  const parts = templateParts(value);
  let rest = text;
  const holes: string[] = [];
  for (const [index, part] of parts.entries()) {
    if (typeof part !== "string") continue;
    const start = index === parts.length - 1 ? rest.lastIndexOf(part) : rest.indexOf(part);
    holes.push(rest.slice(0, Math.max(start, 0)));
    rest = rest.slice(start + part.length);
  }
  return [...holes, rest].filter(Boolean);
}

/** Whether any paired object holds a value for this instance that the object would not give. */
export function isContradicted(matching: Matching, target: NewInstance, old: OldObject): boolean {
  return take(target.backReferences, MAX_ALTERNATIVES).some(
    (backReference) => test(matching, backReference, target, old) === "contradicts",
  );
}
