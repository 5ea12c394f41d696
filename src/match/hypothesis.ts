import { take } from "../model/collections.ts";
import { type Reference, substitute } from "../model/unknown.ts";
import { isKnown, isMapping, isUnknown, type Value } from "../model/value.ts";
import type { Board } from "./board.ts";
import { compareAt, isIdName, type Opening } from "./compare.ts";
import { changeOf } from "./flows.ts";
import { isPartOfIdentity } from "./identity.ts";
import { readReference, referencesIn } from "./resolver.ts";
import { isFree, type New, type Old } from "./sides.ts";
import { isSetting, textsIn } from "./spelling.ts";
import { isLightlyEdited } from "./weights.ts";

// What would follow, for the values that refer to an instance, if it were a given object.

/** How many objects are tried one by one where a value cannot be looked up, as behind a hash. */
const MAX_TRIALS = 500;
/** How many stored values one reference is sought among. */
const MAX_ALTERNATIVES = 64;

function isReference(value: Value): value is Reference {
  return isUnknown(value) && value.form === "reference";
}

function partsOf(value: Value): readonly Value[] {
  return isUnknown(value) && value.form === "template" ? value.parts : [];
}

/** The longer values that a text, such as a script or YAML, may have been built from. */
function wordsIn(text: string): string[] {
  return [/[^\s"',]{8,}/g, /[\w.-]{8,}/g].flatMap((word) => text.match(word) ?? []);
}

function referencesTo(side: New, value: Value): Reference[] {
  return referencesIn(value).filter(({ instance }) => instance === side.instance.id);
}

/** `confirms`: the stored value is what this object would give. `allows`: other unknowns still hide the answer. */
export function test(board: Board, opening: Opening, side: New, old: Old): "confirms" | "allows" | "contradicts" {
  if (opening.stored.length > MAX_ALTERNATIVES) return "allows";
  const given = (reference: Reference) => board.lookup(reference);
  const before = substitute(opening.value, given);
  const after = substitute(before, (reference) =>
    reference.instance === side.instance.id ? readReference(reference, old.object) : reference,
  );
  const weight = (value: Value, stored: Value) => {
    // Within a list, as the stored values came, an object is a block with defaults.
    const { agreements, conflicts } = compareAt(
      opening.path,
      isMapping(value) ? { kind: "tuple", items: [value] } : value,
      stored,
    );
    return conflicts.length > 0 ? -1 : agreements.reduce((sum, { strength }) => sum + 1 + strength, 0);
  };
  const fitting = opening.stored.filter((stored) => weight(after, stored) >= 0);
  if (fitting.length === 0) return "contradicts";
  // A template with other holes left agrees no more strongly than before, but it now spells out this object's value.
  const spelled = partsOf(before).some((part) => isReference(part) && part.instance === side.instance.id);
  const better = (stored: Value) =>
    (spelled && weight(after, stored) > 0) || weight(after, stored) > weight(before, stored);
  // Nor can any other text with several holes be worked out, but it may show the value as it is.
  const own = isKnown(after) ? [] : referencesTo(side, before).map((reference) => readReference(reference, old.object));
  const shows = (stored: Value) =>
    own.some((text) => typeof text === "string" && typeof stored === "string" && wordsIn(stored).includes(text));
  return fitting.some((stored) => better(stored) || shows(stored)) ? "confirms" : "allows";
}

/** Whether what the opening reads of the object is its own, rather than a setting or a value that others share. */
export function readsOwnValue(board: Board, opening: Opening, side: New, old: Old): boolean {
  return referencesTo(side, opening.value).some((reference) => {
    const [attribute = "id"] = reference.path.map(String);
    return textsIn(readReference(reference, old.object)).some(
      (stored) =>
        (!isSetting(stored) || isIdName(attribute)) &&
        board.poolOf(side).holderCount({ path: [attribute], stored }) === 1,
    );
  });
}

/** The free objects that might give an opening its stored value; `undefined` if they are too many to try. */
export function suspects(board: Board, opening: Opening, side: New): Old[] | undefined {
  const pool = board.poolOf(side);
  if (opening.stored.length > MAX_ALTERNATIVES) return undefined;
  const texts = opening.stored
    .flatMap((stored) => textsIn(stored))
    .flatMap((text) => [
      ...new Set([text, ...cutOut(opening.value, text), ...(isReference(opening.value) ? [] : wordsIn(text))]),
    ]);
  const found = referencesTo(side, opening.value).flatMap(({ path: [attribute = "id"] }) =>
    texts.flatMap((text) => pool.holders(String(attribute), text, MAX_ALTERNATIVES)),
  );
  // A bare reference is stored as it is, so the index would have had it.
  if (found.length > 0 || (isReference(opening.value) && texts.length > 0)) return [...new Set(found)];
  return pool.freeOlds.size <= MAX_TRIALS ? [...pool.freeOlds] : undefined;
}

/** What lies between a template's literal parts. */
function cutOut(value: Value, text: string): string[] {
  const parts = partsOf(value);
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
export function isContradicted(board: Board, side: New, old: Old): boolean {
  return take(side.sightings, MAX_ALTERNATIVES).some((sighting) => test(board, sighting, side, old) === "contradicts");
}

/** Whether an instance has no conflict with the object at its own address. */
export function agreesAtHome(board: Board, side: New | undefined): boolean {
  return (
    side?.home !== undefined && isFree(side) && isFree(side.home) && board.poolOf(side).assess(side, side.home).clean
  );
}

/**
 * Whether each instance that this one still waits for, and so on from there, has a free object that bears the pair out.
 * Until then a subnet is not its namesake, since its network may be a new one. For a pair with proof of its own,
 * `lenient` lets such an object be lightly edited.
 */
export function isSupported(board: Board, side: New, old: Old, lenient = false): boolean {
  const assumed = new Map([[side, old]]);
  for (const [consumer, held] of assumed) {
    const change = changeOf(held.address, consumer.instance.address);
    for (const opening of board.poolOf(consumer).assess(consumer, held).openings) {
      for (const referent of board.referents(opening.value) ?? []) {
        const pool = board.poolOf(referent);
        const resembles = (other: Old) => {
          const assessment = pool.assess(referent, other);
          return (
            assessment.clean ||
            (lenient && !isPartOfIdentity(opening.stored, held.object) && isLightlyEdited(pool, assessment))
          );
        };
        // Lookalikes keep their addresses, unless they change just as their consumer does.
        const admissible = (other: Old) =>
          other === referent.home ||
          !(agreesAtHome(board, referent) || agreesAtHome(board, other.home)) ||
          changeOf(other.address, referent.instance.address) === change;
        const earlier = assumed.get(referent);
        const witness = (earlier ? [earlier] : suspects(board, opening, referent))?.find(
          (other) => test(board, opening, referent, other) !== "contradicts" && resembles(other) && admissible(other),
        );
        if (!witness) return false;
        assumed.set(referent, witness);
      }
    }
  }
  return true;
}
