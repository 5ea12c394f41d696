import {
  advance,
  attributeOf,
  causes,
  failure,
  isMapping,
  type Mapping,
  NONE,
  type Reference,
  replaceUnknowns,
  type StoredObject,
  type Unknown,
  type Value,
  valueAt,
} from "../model/index.ts";

/** A value that waits for more instances than this is watched, and hypothesized about, by the first ones only. */
export const MAX_REFERENTS = 16;

export function referencesIn(value: Value): Reference[] {
  return causes(value, MAX_REFERENTS + 1, ({ form }) => form === "reference").filter(
    (cause) => cause.form === "reference",
  );
}

/** What a reference gives if its instance is that object. */
export function readReference(reference: Reference, object: StoredObject): Value {
  if (reference.symbolic) return attributeOf(object.address, reference.path);
  if (object.declared) return reference;
  const found = valueAt(object.attributes, reference.path);
  return found === undefined ? failure("the stored object has no such attribute") : found;
}

/** Substitutes as instances get paired. A large value that many instances share is worked out once, not once for each. */
export class Resolver {
  readonly #lookup: (reference: Reference) => Value;
  readonly #results = new WeakMap<Unknown, { readonly value: Value; readonly awaits: readonly Reference[] }>();

  /** `lookup` gives the reference itself until it knows better, and then never changes its answer. */
  constructor(lookup: (reference: Reference) => Value) {
    this.#lookup = lookup;
  }

  /** The arguments as now known, and references whose pairing would tell more. */
  resolve(args: Mapping): { readonly args: Mapping; readonly awaits: readonly Reference[] } {
    const awaits: Reference[] = [];
    const resolved = replaceUnknowns(args, (unknown) => {
      const value = this.#replace(unknown);
      if (unknown.form !== "reference") awaits.push(...(this.#results.get(unknown)?.awaits ?? NONE));
      else if (value === unknown) awaits.push(unknown);
      return value;
    });
    return { args: isMapping(resolved) ? resolved : args, awaits };
  }

  readonly #replace = (unknown: Unknown): Value => {
    if (unknown.form === "missing") return unknown;
    if (unknown.form === "reference") return this.#lookup(unknown);
    const earlier = this.#results.get(unknown);
    if (earlier?.awaits.every((reference) => this.#lookup(reference) === reference)) return earlier.value;
    const value = advance(unknown, this.#replace);
    this.#results.set(unknown, { value, awaits: referencesIn(value) });
    return value;
  };
}
