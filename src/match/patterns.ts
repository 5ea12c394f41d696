import {
  configAddress,
  entryOf,
  formatKey,
  formatModule,
  keyedBy,
  type ModuleInstance,
  perAddress,
  type ResourceAddress,
} from "../model/index.ts";
import type { NewInstance, OldObject } from "./entries.ts";

export function moduleOf({ module }: ResourceAddress): string {
  return formatModule(module);
}

/** Every key along an address, as one text. */
export const keysOf = perAddress(
  ({ module, resource }: ResourceAddress) =>
    module.reduce((keys, { key }) => keys + formatKey(key), "") + formatKey(resource.key),
);

/** The address with no keys. */
export function blockOf(address: ResourceAddress): string {
  return configAddress(address);
}

/** What changes between two addresses. Objects that were refactored together share it. */
export function changeOf(from: ResourceAddress, to: ResourceAddress): string {
  const change = (before: string, after: string) => (before === after ? "" : `${before}\n${after}`);
  const key =
    from.resource.key === to.resource.key ? "" : change(formatKey(from.resource.key), formatKey(to.resource.key));
  return `${change(moduleOf(from), moduleOf(to))}\0${change(from.resource.name, to.resource.name)}\0${key}`;
}

export function blocksOf(old: OldObject, target: NewInstance): string {
  return `${blockOf(old.address)} ${blockOf(target.instance.address)}`;
}

type Modules = Map<string, ModuleInstance>;

/** Which way the pairs so far went, between modules and between resource blocks. */
export class MovePatterns {
  readonly #paired: NewInstance[] = [];

  readonly #modules = this.#summary(
    { sources: new Map<string, Modules>(), targets: new Map<string, Modules>() },
    ({ sources, targets }, { address }, { instance }) => {
      if (sources.get(moduleOf(instance.address))?.has(moduleOf(address))) return;
      // A nested module that keeps its own name tells where the module around it went.
      for (let from = address.module, to = instance.address.module; ; from = from.slice(0, -1), to = to.slice(0, -1)) {
        const [source, target] = [formatModule(from), formatModule(to)];
        entryOf(sources, target, (): Modules => new Map()).set(source, from);
        entryOf(targets, source, (): Modules => new Map()).set(target, to);
        if (from.length < 2 || to.length < 2 || formatModule(from.slice(-1)) !== formatModule(to.slice(-1))) break;
      }
    },
  );

  readonly #keepsKeys = this.#summary(new Map<string, boolean>(), (kept, old, target) => {
    const blocks = blocksOf(old, target);
    kept.set(blocks, kept.get(blocks) !== false && keysOf(old.address) === keysOf(target.instance.address));
  });

  readonly #changes = this.#summary(new Set<string>(), (changes, { address }, { instance }) =>
    changes.add(changeOf(address, instance.address)),
  );

  /** One pair for each two blocks, since instances share their dependencies. */
  readonly #samples = this.#summary(new Map<string, NewInstance>(), (samples, old, target) =>
    samples.set(blocksOf(old, target), target),
  );

  add(paired: NewInstance): void {
    this.#paired.push(paired);
  }

  /** The old modules whose members came to this one, or to a module around it. */
  sources(address: ResourceAddress): Modules {
    return follow(this.#modules().sources, address);
  }

  targets(address: ResourceAddress): Modules {
    return follow(this.#modules().targets, address);
  }

  /** Whether the other instances that went between these two blocks kept their keys; `undefined` if none went. */
  keepsKeys(old: OldObject, target: NewInstance): boolean | undefined {
    return this.#keepsKeys().get(blocksOf(old, target));
  }

  hasChange(old: OldObject, target: NewInstance): boolean {
    const changes = this.#changes();
    return changes.size > 0 && changes.has(changeOf(old.address, target.instance.address));
  }

  /** Whether other blocks were extracted or inlined from the object's module to the instance's. */
  hasOthersAlong({ address: from }: OldObject, { instance: { address: to } }: NewInstance): boolean {
    return isNested(from, to) && this.targets(from).has(moduleOf(to));
  }

  samples(): Iterable<NewInstance> {
    return this.#samples().values();
  }

  /** A summary takes the pairs in only when it is asked for, and most runs ask for few or none. */
  #summary<T>(summary: T, include: (summary: T, old: OldObject, target: NewInstance) => unknown): () => T {
    let included = 0;
    return () => {
      for (; included < this.#paired.length; included++) {
        const target = this.#paired[included];
        if (target?.pairedWith) include(summary, target.pairedWith, target);
      }
      return summary;
    };
  }
}

const NO_MODULES: Modules = new Map();

function follow(patterns: Map<string, Modules>, address: ResourceAddress): Modules {
  const { module } = address;
  const own = patterns.get(moduleOf(address));
  if (own) return own;
  for (let depth = module.length - 1; depth >= 1; depth--) {
    const found = patterns.get(formatModule(module.slice(0, depth)));
    if (!found) continue;
    const nested = [...found.values()].map((outer) => [...outer, ...module.slice(depth)]);
    return keyedBy(nested, formatModule);
  }
  return NO_MODULES;
}

/** Whether the module of one address lies within that of the other, as when blocks are extracted or inlined. */
export function isNested({ module: from }: ResourceAddress, { module: to }: ResourceAddress): boolean {
  const depth = Math.min(from.length, to.length);
  return from.length !== to.length && formatModule(from.slice(0, depth)) === formatModule(to.slice(0, depth));
}
