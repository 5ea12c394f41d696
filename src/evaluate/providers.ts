import {
  allNodes,
  type ModuleCall,
  type ModuleNode,
  type Origin,
  type Provider,
  type ProviderReference,
  type Repeatable,
} from "../config/index.ts";
import { formatKey, formatModule, localProviderName, type Mapping, providerName, type Value } from "../model/index.ts";
import { type Attempt, evaluateBody } from "./body.ts";
import type { Repeat } from "./repetition.ts";
import { type Scope, withSymbols } from "./scope.ts";

/** What finding a provider needs of a module instance. */
interface ProviderScope extends Scope {
  readonly node: ModuleNode;
  readonly caller: { readonly module: ProviderScope; readonly scope: Scope } | undefined;
  provider(reference: ProviderReference, scope: Scope, origin: Origin): string;
  attempt(origin: Origin): Attempt;
  repeats(block: Pick<Repeatable, "origin" | "repetition">): readonly Repeat[] | { readonly needs: unknown };
}

function typeOf(node: ModuleNode, localName: string): string {
  return node.module.providerTypes.get(localName) ?? localName;
}

function nameOf(node: ModuleNode, reference: string): string {
  const [localName = "", alias = ""] = reference.split(".");
  const home = formatModule(node.path.map((name) => ({ name, key: undefined })));
  return providerName(home, typeOf(node, localName), alias);
}

/** An empty block in a called module only says that the caller passes a configuration in. */
export function isProxy(node: ModuleNode, block: Provider | undefined): boolean {
  return node.caller !== undefined && (!block || block.body.arguments.size + block.body.blocks.size === 0);
}

/** The name of the configuration that a reference leads to, through `providers` maps and inheritance. */
export function resolveProvider({ node, caller }: ProviderScope, reference: string, key?: Value): string {
  const passed = passedProvider(node, reference);
  if (passed && caller && node.caller) return caller.module.provider(passed, caller.scope, node.caller.call.origin);
  return nameOf(node, reference) + (typeof key === "string" ? formatKey(key) : "");
}

/** The alias, if any, that a module which is not installed gets for a default provider, from any call above it. */
export function aliasPassedTo(call: ModuleCall, module: ProviderScope, scope: Scope): string {
  const names = new Set(call.providers.keys());
  for (let outer = module.node.caller; outer; outer = outer.node.caller)
    for (const name of outer.call.providers.keys()) names.add(name);
  const defaults = [...names].filter((name) => !name.includes(".")).sort();
  const passed = defaults.map((name) => module.provider(call.providers.get(name) ?? { name }, scope, call.origin));
  return passed.find((provider) => localProviderName(provider).includes(".")) ?? "";
}

/** What a module's caller names the configuration that it passes or hands down for a reference, if it does. */
export function passedProvider(node: ModuleNode, reference: string): ProviderReference | undefined {
  if (!node.caller || !isProxy(node, node.module.providers.get(reference))) return undefined;
  const passed = node.caller.call.providers.get(reference);
  if (passed || reference.includes(".")) return passed;
  const type = typeOf(node, reference);
  return { name: [...node.caller.node.module.providerTypes].find(([, other]) => other === type)?.[0] ?? type };
}

/** One setting of the configuration that a reference leads to, an argument or a block. */
export function providerSetting(scope: ProviderScope, reference: string, name: string): Value | undefined {
  const passed = passedProvider(scope.node, reference);
  if (passed && scope.caller) return providerSetting(scope.caller.module, passed.name, name);
  const block = scope.node.module.providers.get(reference);
  if (!block || block.forEach) return undefined;
  const named = <T>(all: ReadonlyMap<string, T>) => new Map([...all].filter(([other]) => other === name));
  const body = { arguments: named(block.body.arguments), blocks: named(block.body.blocks) };
  return evaluateBody(body, scope, scope.attempt(block.origin)).entries.get(name);
}

/** The settings of each configuration that a module instance declares, by name. */
export function providerSettings(scope: ProviderScope): [string, Mapping][] {
  return [...scope.node.module.providers].flatMap(([reference, block]) => {
    const { origin, forEach, body } = block;
    const instances = scope.repeats({ origin, repetition: forEach && { kind: "for_each", expression: forEach } });
    if (isProxy(scope.node, block) || "needs" in instances) return [];
    return instances.map(({ key, symbols }): [string, Mapping] => [
      nameOf(scope.node, reference) + formatKey(key),
      evaluateBody(body, withSymbols(scope, symbols), scope.attempt(origin)),
    ]);
  });
}

/** Tells whether a state's provider configuration has an alias or a home that is gone, and so may have been renamed. */
export function retiredProviders(root: ModuleNode): (name: string) => boolean {
  const declared = new Set(
    allNodes(root).flatMap((node) => Array.from(node.module.providers.keys(), (name) => nameOf(node, name))),
  );
  return (name) => name.includes(".") && !declared.has(name.replace(/\[.*/s, ""));
}
