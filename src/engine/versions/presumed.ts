import { FURTHER_INDEX, isOpenKey } from "../../evaluate/symbolic/repeats.ts";
import { type Address, formatAddress, type InstanceKey, type ResourceAddress } from "../../model/address.ts";
import type { Layout } from "../../model/layout.ts";
import { expansionAt, lastKey, stepsOf, withKey } from "../../model/steps.ts";
import type { Standing } from "../existing.ts";

/**
 * A block that keeps its name, and has one instance on each side, is presumed to be the same object when only its way of
 * repeating has changed: a toggle that goes from `for_each` to `count`, a call that gains a `count`.
 */
export function presumedAddress({ object, address }: Standing, before: Layout, after: Layout): ResourceAddress {
  const unmoved = formatAddress(address) === formatAddress(object.address);
  const keyAt = (was: Address, is: Address): InstanceKey => {
    const key = lastKey(was);
    const now = keysAt(after, is);
    if (now.length !== 1 || (unmoved && keysAt(before, was).length !== 1)) return key;
    return typeof key !== typeof now[0] || isOpenKey(key) || isOpenKey(now[0]) ? now[0] : key;
  };
  let module: ResourceAddress["module"] = [];
  for (const step of stepsOf({ module: address.module })) {
    const call = { module: [...module, ...step.module.slice(-1)] };
    module = withKey(call, keyAt(step, call)).module;
  }
  return { module, resource: { ...address.resource, key: keyAt(address, { ...address, module }) } };
}

function keysAt(layout: Layout, step: Address): InstanceKey[] {
  return [...(expansionAt(layout, step)?.keys ?? [])].filter((key) => key !== FURTHER_INDEX);
}
