import { type Address, perAddress, type ResourceAddress } from "../model/index.ts";
import type { ModuleCall, Resource } from "./module.ts";
import type { ModuleNode } from "./tree.ts";

export function moduleAt(root: ModuleNode | undefined, { module }: Address): ModuleNode | undefined {
  return module.reduce((node, { name }) => node?.children.get(name), root);
}

const localName = perAddress(({ resource }: ResourceAddress) => `${resource.type}.${resource.name}`);

/** The block that has an address's names, whatever its keys. */
export function blockAt(root: ModuleNode | undefined, address: ResourceAddress): Resource | undefined {
  return moduleAt(root, address)?.module.resources.get(localName(address));
}

export interface Declared<Block = Resource | ModuleCall> {
  /** The module that holds the block. */
  readonly node: ModuleNode;
  readonly block: Block;
}

/** As `blockAt`, for the address of a module too. */
export function declarationOf(root: ModuleNode, address: Address): Declared | undefined {
  const { module, resource } = address;
  const node = moduleAt(root, { module: resource ? module : module.slice(0, -1) });
  const block = isResource(address) ? blockAt(root, address) : node?.module.calls.get(module.at(-1)?.name ?? "");
  return node && block && { node, block };
}

function isResource(address: Address): address is ResourceAddress {
  return address.resource !== undefined;
}
