import {
  entryOf,
  fingerprint,
  groupBy,
  hasWildcard,
  isKnown,
  isMapping,
  isSequence,
  isSettled,
  onDemand,
  scalarString,
  stringsIn,
  structureOf,
  take,
  type Value,
} from "../model/index.ts";
import { tokenOf } from "./spelling.ts";
import { withoutObjects } from "./symbols.ts";

// Comparing each item of a list with each multiplies at every depth, as in a policy's documents, statements and resources.

/** Up to this many, items are compared each with each. */
const FEW_ITEMS = 12;

function spelled(value: Value): string {
  return fingerprint(value, (unknown) => scalarString(unknown) ?? "?");
}

/** The stored items of a list that no configured item has taken yet. */
export class StoredItems {
  readonly left: Set<number>;
  readonly #items: readonly Value[];
  readonly #inDocument: boolean;
  readonly #bySpelling = onDemand(() => this.#groupedBy(spelled));
  readonly #byShape = onDemand(() => this.#groupedBy(withoutObjects));
  readonly #holders = onDemand(() => {
    const holders = new Map<string, Set<number>>();
    for (const [index, item] of this.#items.entries()) {
      for (const text of stringsIn(item)) entryOf(holders, tokenOf(text), () => new Set<number>()).add(index);
    }
    return holders;
  });
  readonly #isLeft = (index: number) => this.left.has(index);

  constructor(items: readonly Value[], inDocument: boolean) {
    this.#items = items;
    this.#inDocument = inDocument;
    this.left = new Set(items.keys());
  }

  /** One that equals a settled item, at its own position if it can. None fits better. */
  equalTo(item: Value, position: number): number | undefined {
    const there = this.left.has(position) ? this.#items[position] : undefined;
    if (there === item) return position;
    const spelling = spelled(item);
    if (there !== undefined && spelled(there) === spelling) return position;
    return this.#bySpelling().get(spelling)?.find(this.#isLeft);
  }

  /** Those that are worth comparing with an item that equals none. */
  candidatesFor(item: Value): number[] {
    // Between two configurations, an unchanged item differs at most in the objects that it waits for.
    const isOpen = !isSettled(item) && !this.#items.every(isKnown);
    const alike = isOpen ? this.#byShape().get(withoutObjects(item))?.filter(this.#isLeft) : undefined;
    if (alike && alike.length > 0) return alike;
    const isScalar = this.#inDocument && !isMapping(item) && !isSequence(item) && structureOf(item) === undefined;
    const isPlain = isScalar && (isOpen || isSettled(item)) && !hasWildcard(item);
    if (!isPlain && this.#items.length <= FEW_ITEMS) return [...this.left];

    let fewest: ReadonlySet<number> = this.left;
    for (const text of stringsIn(item)) {
      const found = this.#holders().get(tokenOf(text));
      if (found && found.size < fewest.size) fewest = found;
    }
    if (!isPlain || fewest !== this.left) return take(fewest, FEW_ITEMS * 4, this.#isLeft);
    // A string that nothing holds can only fit what may be anything, and conflicts as well with one item as with another.
    const wild = take(this.left, 1, (index) => hasWildcard(this.#items[index] ?? null));
    return wild.length > 0 ? wild : take(this.left, 1);
  }

  #groupedBy(spell: (item: Value) => string): Map<string, number[]> {
    return groupBy(this.#items.keys(), (index) => spell(this.#items[index] ?? null));
  }
}
