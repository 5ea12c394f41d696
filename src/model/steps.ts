import { type Address, formatAddress, type InstanceKey } from "./address.ts";
import type { Expansion, Layout } from "./layout.ts";

/** Each module instance around an instance, and then the instance. */
export function stepsOf({ module, resource }: Address): Address[] {
  const modules = module.map((_, depth) => ({ module: module.slice(0, depth + 1) }));
  return resource ? [...modules, { module, resource }] : modules;
}

export function lastKey({ module, resource }: Address): InstanceKey {
  return (resource ?? module.at(-1))?.key;
}

export function withKey({ module, resource }: Address, key: InstanceKey): Address {
  const last = module.at(-1);
  if (resource) return { module, resource: { ...resource, key } };
  return { module: last ? module.with(-1, { ...last, key }) : module };
}

/** The block or call that an instance belongs to. */
export function wholeOf(step: Address): Address {
  return withKey(step, undefined);
}

export function expansionAt({ expansions }: Layout, step: Address): Expansion | undefined {
  return expansions.get(formatAddress(wholeOf(step)));
}
