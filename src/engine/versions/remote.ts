import type { ModuleNode } from "../../config/tree.ts";
import { textsIn } from "../../match/spelling.ts";
import type { ModuleInstance, ResourceAddress } from "../../model/address.ts";
import type { Instance, StoredObject } from "../../model/inventory.ts";
import type { VersionComparison } from "./compare.ts";
import { CALL } from "./outline.ts";

/**
 * Where an object would be, under its own type and name, in each module that is not installed and that is new or has
 * changed its version. Those that are given the most of its values come first.
 */
export function remoteHomes({ before, after, pairs }: VersionComparison): (object: StoredObject) => ResourceAddress[] {
  const earlier = new Map(pairs.map(({ object, instance }) => [instance.id, object.address.module]));
  const calls = after.instances.flatMap((call) => {
    const was = earlier.get(call.id);
    const unchanged = was && releaseOf(before.root, was) === releaseOf(after.root, call.address.module);
    return call.address.resource.type === CALL && !unchanged ? { call, isNew: !was, words: wordsOf(call) } : [];
  });
  return ({ address: { resource }, attributes }) => {
    if (resource.type === CALL) return [];
    const own = [...wordsOf({ arguments: attributes })];
    // A module that was only upgraded has to be given something of the object's to be suspected.
    return calls
      .map(({ call, isNew, words }) => ({ call, isNew, shared: own.filter((word) => words.has(word)).length }))
      .filter(({ isNew, shared }) => isNew || shared * 2 > own.length)
      .sort((a, b) => Number(b.isNew) - Number(a.isNew) || b.shared - a.shared)
      .map(({ call }) => ({ module: call.address.module, resource }));
  };
}

function wordsOf({ arguments: args }: Pick<Instance, "arguments">): Set<string> {
  return new Set(textsIn(args).flatMap((text) => text.match(/[\w.-]{4,}/g) ?? []));
}

function releaseOf(root: ModuleNode, module: ModuleInstance): string {
  const caller = module.slice(0, -1).reduce<ModuleNode | undefined>((node, { name }) => node?.children.get(name), root);
  const call = caller?.module.calls.get(module.at(-1)?.name ?? "");
  return JSON.stringify([call?.source, call?.version]);
}
