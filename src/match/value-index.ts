import { tokenOf } from "../compare/index.ts";
import { entryOf, mapDefined, stringsIn, take } from "../model/index.ts";
import { isFree, type OldObject } from "./entries.ts";

/** Some objects of one type: those that hold one value under one attribute, or all. */
export class Posting {
  /** In the order of their positions. */
  readonly #objects: OldObject[];
  /** Most postings hold one object, so it is built only for the few that need it. */
  #free: Set<OldObject> | undefined;

  constructor(objects: OldObject[]) {
    this.#objects = objects;
  }

  /** Paired objects count too. */
  get size(): number {
    return this.#objects.length;
  }

  add(old: OldObject): void {
    if (this.#objects.at(-1) !== old) this.#objects.push(old);
  }

  has(old: OldObject): boolean {
    let low = 0;
    for (let high = this.size - 1; low < high; ) {
      const middle = (low + high) >> 1;
      if ((this.#objects[middle]?.position ?? 0) < old.position) low = middle + 1;
      else high = middle;
    }
    return this.#objects[low] === old;
  }

  first(limit: number, passes: (old: OldObject) => boolean): OldObject[] {
    return take(this.#objects, limit, passes);
  }

  firstFree(limit: number, passes: (old: OldObject) => boolean = () => true): OldObject[] {
    if (this.size <= SHORT) return this.first(limit, (old) => isFree(old) && passes(old));
    // Paired objects are dropped as they are met, so that no later search meets them again.
    this.#free ??= new Set(this.#objects);
    const free = this.#free;
    return take(free, limit, (old) => (isFree(old) ? passes(old) : !free.delete(old)));
  }
}

const SHORT = 8;

/** An inverted index over the objects of one type. An attribute is indexed when first asked about. */
export class ValueIndex {
  readonly all: Posting;
  readonly #objects: readonly OldObject[];
  readonly #attributes = new Map<string, Map<string, Posting>>();
  readonly #respelled = new Map<string, string>();

  constructor(objects: OldObject[]) {
    this.#objects = objects;
    this.all = new Posting(objects);
  }

  find(attribute: string, text: string): Posting | undefined {
    return entryOf(this.#attributes, attribute, () => this.#build(attribute)).get(this.#tokenOf(text));
  }

  /** The postings that an object is in, among the attributes asked about so far. */
  postingsOf(old: OldObject): Posting[] {
    const own = [this.all];
    for (const attribute of this.#attributes.keys()) {
      const texts = stringsIn(old.object.attributes.entries.get(attribute));
      for (const posting of mapDefined(texts, (text) => this.find(attribute, text))) own.push(posting);
    }
    return own;
  }

  /** The strings that have another spelling are mostly those that many objects share. */
  #tokenOf(text: string): string {
    const known = this.#respelled.get(text);
    if (known !== undefined) return known;
    const token = tokenOf(text);
    if (token !== text) this.#respelled.set(text, token);
    return token;
  }

  #build(attribute: string): Map<string, Posting> {
    const postings = new Map<string, Posting>();
    for (const old of this.#objects) {
      for (const text of stringsIn(old.object.attributes.entries.get(attribute))) {
        entryOf(postings, this.#tokenOf(text), () => new Posting([old])).add(old);
      }
    }
    return postings;
  }
}
