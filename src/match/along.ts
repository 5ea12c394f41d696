import { pathsOf } from "../compare/index.ts";
import {
  formatAddress,
  type InstanceKey,
  type ModuleInstance,
  type Move,
  mapDefined,
  type Question,
  type ResourceAddress,
  stringKeys,
} from "../model/index.ts";
import { isRuledOut, type OldObject } from "./entries.ts";
import type { Matching } from "./matching.ts";
import { moduleOf } from "./patterns.ts";
import { isCallReplaced } from "./verdict.ts";

/**
 * A new key, call or resource name often renames the objects too, which then look unrelated. With no ID to say
 * otherwise, what shared one with an object that has moved, or may have, is asked about as well.
 */
export function questionsAlong(matching: Matching, moves: readonly Move[], unasked: readonly OldObject[]): Question[] {
  const keys = new Map<InstanceKey, InstanceKey>();
  const calls = new Map<string, ModuleInstance>();
  const labels = new Map<string, string>();
  const labelOf = (address: ResourceAddress) => `${moduleOf(address)} ${address.resource.name}`;
  for (const { from, to } of moves) {
    if (moduleOf(from) === moduleOf(to) && from.resource.name !== to.resource.name)
      labels.set(labelOf(from), to.resource.name);
    const [before, after] = [stringKeys(from), stringKeys(to)];
    for (const [at, key] of before.entries())
      if (before.length === after.length && key !== after[at]) keys.set(key, after[at]);
    if (moduleOf(from) !== moduleOf(to) && to.module.length > 0) calls.set(moduleOf(from), to.module);
  }
  const rekeyed = <Step extends { readonly key: InstanceKey }>(step: Step) => ({
    ...step,
    key: keys.get(step.key) ?? step.key,
  });
  const taken = new Set(moves.map(({ to }) => formatAddress(to)));
  const freeAt = (address: ResourceAddress) => {
    const target = matching.instances.get(formatAddress(address));
    return target && !target.atAddress && !target.pairedWith && !taken.has(target.instance.id) ? target : undefined;
  };
  return mapDefined(unasked, (old): Question | undefined => {
    const { module, resource } = old.address;
    const inCall = freeAt({ module: calls.get(moduleOf(old.address)) ?? module, resource });
    const target =
      freeAt({ module: module.map(rekeyed), resource: rekeyed(resource) }) ??
      freeAt({ module, resource: { ...resource, name: labels.get(labelOf(old.address)) ?? resource.name } }) ??
      (inCall && isCallReplaced(matching, inCall, old) ? inCall : undefined);
    if (!target || isRuledOut(target, old)) return undefined;
    taken.add(target.instance.id);
    const { agreements, conflicts } = matching.poolOf(target).assess(target, old);
    const candidate = { instance: target.instance, agreeing: pathsOf(agreements), differing: pathsOf(conflicts) };
    return { object: old.object, doubt: "edited", candidates: [candidate], candidateCount: 1 };
  });
}
