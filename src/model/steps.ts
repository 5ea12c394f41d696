import {
  type Address,
  containingResource,
  formatAddress,
  type InstanceKey,
  isContents,
  isStringKey,
  type ResourceAddress,
  UNKNOWN_KEY,
} from "./address.ts";
import { extended } from "./collections.ts";
import type { ExpandedConfig, Expansion } from "./expanded-config.ts";

/** The contents of a module go by that module's address. */
export function declaredAddress(address: Address): Address {
  return isContents(address) ? { module: address.module } : address;
}

/** Each module instance around an instance, and then the instance. */
export function stepsOf(address: Address): Address[] {
  const { module, resource } = declaredAddress(address);
  const modules = module.map((_, depth): Address => ({ module: module.slice(0, depth + 1) }));
  return resource ? extended(modules, address) : modules;
}

export function lastKey(address: Address): InstanceKey {
  return (declaredAddress(address).resource ?? address.module.at(-1))?.key;
}

export function withKey(address: Address, key: InstanceKey): Address {
  const { module, resource } = declaredAddress(address);
  const last = module.at(-1);
  if (resource) return { module, resource: { ...resource, key } };
  return { module: last ? module.with(-1, { ...last, key }) : module };
}

/** The block or call that an instance belongs to. */
export function wholeOf(step: Address): Address {
  return withKey(step, undefined);
}

export function expansionAt({ expansions }: ExpandedConfig, step: Address): Expansion | undefined {
  return expansions.get(formatAddress(wholeOf(step)));
}

/** The resource block, module calls and module instances that hold an instance. */
export function surroundings(address: ResourceAddress): Address[] {
  const modules = address.module.flatMap((step, depth) => {
    const outer = address.module.slice(0, depth);
    return [{ module: [...outer, step] }, { module: [...outer, { ...step, key: undefined }] }];
  });
  return [containingResource(address), ...modules];
}

/** Whether two instances both have no key, an index, or a key of a `for_each`. */
export function repeatAlike(left: Address, right: Address): boolean {
  const [a, b] = [lastKey(left), lastKey(right)];
  return typeof a === typeof b || (isStringKey(a) && isStringKey(b));
}

/** The address of the block or call, in any instance of the modules around it. */
export function withoutKeys(address: Address): Address {
  const { module, resource } = wholeOf(address);
  return { module: module.map(({ name }) => ({ name, key: undefined })), resource };
}

/** The address as an answer may spell it, with the keys that a consumer chooses left out. */
export function withoutUnknownKeys(address: Address): Address {
  const known = <Step extends { readonly key: InstanceKey }>(step: Step) =>
    step.key === UNKNOWN_KEY ? { ...step, key: undefined } : step;
  return { module: address.module.map(known), resource: address.resource && known(address.resource) };
}
