/** The entry under a key, made first if there is none. */
export function entryOf<K, V>(
  map: { get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  make: (key: K) => V,
): V {
  let value = map.get(key);
  if (value === undefined) {
    value = make(key);
    map.set(key, value);
  }
  return value;
}

export function append<K, V>(lists: Map<K, V[]>, key: K, value: V): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

export function groupBy<K, T>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) append(groups, keyOf(item), item);
  return groups;
}

/** A copy with one more item. Spreading would leave spare room in it. */
export function extended<T>(items: readonly T[], item: T): T[] {
  return items.toSpliced(items.length, 0, item);
}

/** The last item for each key. */
export function keyedBy<K, T>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T> {
  const keyed = new Map<K, T>();
  for (const item of items) keyed.set(keyOf(item), item);
  return keyed;
}

/** One item for each key: the last, in the place of the first. */
export function distinctBy<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  return [...keyedBy(items, keyOf).values()];
}

/** The item of a list that has exactly one. */
export function only<T>(items: readonly T[]): T | undefined {
  return items.length === 1 ? items[0] : undefined;
}

/** The first items that pass, without visiting the rest. */
export function take<T>(items: Iterable<T>, limit: number, passes?: (item: T) => boolean): T[] {
  const taken: T[] = [];
  for (const item of items) {
    if ((!passes || passes(item)) && taken.push(item) >= limit) break;
  }
  return taken;
}

/** What a function gives for each item, where it gives anything. `flatMap` does the same several times slower. */
export function mapDefined<T, U>(items: Iterable<T>, convert: (item: T) => U | undefined): U[] {
  const results: U[] = [];
  for (const item of items) {
    const result = convert(item);
    if (result !== undefined) results.push(result);
  }
  return results;
}

/** One empty list for all who keep one, as they may be hundreds of thousands. */
export const NONE: readonly never[] = [];

/** A list that is to be kept, without the spare room that growing has left in it. */
export function trimmed<T>(items: readonly T[]): readonly T[] {
  return items.length > 0 ? items.slice() : NONE;
}

/** Remembers a function's result for each object, for as long as that object lives. */
export function memoize<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const results = new WeakMap<K, V>();
  return (key) => entryOf(results, key, compute);
}

/** Works something out when it is first asked for. */
export function onDemand<T>(compute: () => T): () => T {
  let result: T | undefined;
  return () => {
    result ??= compute();
    return result;
  };
}

/** Results that are shared by whoever asks for the same, for as long as any of them holds one. */
export class SharedResults<V extends object> {
  readonly #results = new Map<string, WeakRef<V>[]>();
  readonly #collected = new FinalizationRegistry((key: string) => {
    if (!this.#results.get(key)?.some((result) => result.deref())) this.#results.delete(key);
  });

  /** An earlier result under the key that fits, or else a new one. */
  get(key: string, fits: (result: V) => boolean, make: () => V): V {
    const earlier = this.#results.get(key)?.flatMap((result) => result.deref() ?? []) ?? [];
    const found = earlier.find(fits);
    if (found) return found;
    const made = make();
    this.#results.set(
      key,
      [...earlier, made].map((result) => new WeakRef(result)),
    );
    this.#collected.register(made, key);
    return made;
  }
}

/** Sorts entries in place, so that the order in which they were written does not show in a report. */
export function inKeyOrder<T>(entries: [string, T][]): [string, T][] {
  return entries.sort(([a], [b]) => (a < b ? -1 : Number(a > b)));
}
