import { isIgnored } from "../../compare/index.ts";
import {
  type AttributePath,
  entryOf,
  extended,
  type Instance,
  isKnown,
  isMapping,
  isPrimitive,
  isSequence,
  isSettled,
  NONE,
  partsOf,
  type Value,
} from "../../model/index.ts";
import { changesOnUpdate, isStored } from "../../schema/index.ts";

/** A value that waits for some instance: the arguments that take it, and the larger values that are made from it. */
export interface Source {
  readers: { readonly instance: Instance; readonly path: AttributePath }[];
  readonly users: Source[];
  /** How many sources it is made from. */
  parts: number;
}

/** A longer list is likely shared by many instances, and is followed once for all. */
const FEW_ITEMS = 8;

const emptySource = (): Source => ({ readers: [], users: [], parts: 0 });

/** Who reads what only an instance's provider can tell. Shared values keep it linear where all read all. */
export class Readers {
  readonly #lasting = new Map<string, Source>();
  readonly #fleeting = new Map<string, Source>();
  readonly #derived = new Map<Value, Source>();
  readonly #unexplored: [Value, Source][] = [];

  constructor(instances: readonly Instance[]) {
    for (const instance of instances) {
      if (isKnown(instance.arguments)) continue;
      for (const [name, value] of instance.arguments.entries) if (isStored(name)) this.#add(instance, [name], value);
    }
    for (const [value, source] of this.#unexplored) {
      const parts = partsOf(value).filter((part) => !isSettled(part));
      for (const part of parts) this.#sourceOf(part).users.push(source);
      source.parts = parts.length;
    }
  }

  /** What takes a new value when an instance is made anew, or when it is only updated. */
  of(id: string, anew: boolean): readonly Source[] {
    const fleeting = this.#fleeting.get(id);
    const lasting = anew ? this.#lasting.get(id) : undefined;
    return fleeting || lasting ? [fleeting, lasting].filter((source) => source !== undefined) : NONE;
  }

  #add(instance: Instance, path: AttributePath, value: Value): void {
    if (isSettled(value) || isIgnored(instance, path)) return;
    if (isMapping(value) && value.entries.size <= 8 * FEW_ITEMS)
      for (const [name, item] of value.entries) this.#add(instance, extended(path, name), item);
    else if (isSequence(value) && value.items.length <= FEW_ITEMS)
      for (const item of value.items) this.#add(instance, path, item);
    else {
      const source = this.#sourceOf(value);
      // Most have one reader, and a list that grows from none takes room for many.
      if (source.readers.length === 0) source.readers = [{ instance, path }];
      else source.readers.push({ instance, path });
    }
  }

  #sourceOf(value: Value): Source {
    if (value !== null && !isPrimitive(value) && value.kind === "unknown" && value.form === "reference")
      return entryOf(changesOnUpdate(value.path[0]) ? this.#fleeting : this.#lasting, value.instance, emptySource);
    return entryOf(this.#derived, value, () => {
      const source = emptySource();
      this.#unexplored.push([value, source]);
      return source;
    });
  }
}
