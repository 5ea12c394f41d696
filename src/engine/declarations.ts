import type { Resource } from "../config/module.ts";
import type { ModuleNode } from "../config/tree.ts";
import type { Address, ResourceAddress } from "../model/address.ts";

export function moduleAt(root: ModuleNode | undefined, { module }: Address): ModuleNode | undefined {
  return module.reduce((node, { name }) => node?.children.get(name), root);
}

/** The block that has an address's names, whatever its keys. */
export function blockAt(root: ModuleNode | undefined, address: ResourceAddress): Resource | undefined {
  return moduleAt(root, address)?.module.resources.get(`${address.resource.type}.${address.resource.name}`);
}
