import { allNodes, blockAt, type ModuleNode, stepsOf } from "../../config/index.ts";
import type { Expression } from "../../hcl/index.ts";
import {
  addressFromSteps,
  append,
  containingResource,
  entryOf,
  formatAddress,
  type Instance,
  NONE,
} from "../../model/index.ts";

/** By the attribute that they watch, or `""` for any change. */
type Watchers = Map<string, Instance[]>;

/** Gives the instances whose `replace_triggered_by` names an instance, or its whole resource. */
export function triggersOf(
  root: ModuleNode,
  instances: readonly Instance[],
): (instance: Instance) => readonly (readonly [string, Instance[]])[] {
  const byTarget = new Map<string, Watchers>();
  const isUsed = allNodes(root).some(({ module }) =>
    [...module.resources.values()].some(({ replaceTriggeredBy }) => replaceTriggeredBy.length > 0),
  );
  for (const instance of isUsed ? instances : []) {
    const { module, resource } = instance.address;
    // Terraform allows no other key than a literal, `count.index` and `each.key`.
    const keyOf = (key: Expression) => (key.kind === "literal" ? key.value : resource.key);
    for (const expression of blockAt(root, instance.address)?.replaceTriggeredBy ?? []) {
      const steps = stepsOf(expression, keyOf) ?? [];
      const length = steps[2] && "key" in steps[2] ? 3 : 2;
      const target = formatAddress({ module, resource: addressFromSteps(steps.slice(0, length))?.resource });
      const attribute = steps[length];
      const watchers = entryOf(byTarget, target, (): Watchers => new Map());
      append(watchers, attribute && "name" in attribute ? attribute.name : "", instance);
    }
  }
  return ({ id, address }) =>
    byTarget.size === 0
      ? NONE
      : [...new Set([id, formatAddress(containingResource(address))])].flatMap((target) => [
          ...(byTarget.get(target) ?? []),
        ]);
}
