import type { Sketcher } from "../../evaluate/symbolic/sketch.ts";
import { textsIn } from "../../match/spelling.ts";
import type { Instance, StoredObject } from "../../model/inventory.ts";
import { SELF, symbolStart } from "../../model/symbol.ts";
import { substitute } from "../../model/unknown.ts";
import { isMapping, type Mapping, object, type Value } from "../../model/value.ts";

/** The instances as the matcher compares them with those of another configuration. */
export function sketched(instances: readonly Instance[], sketcher: Sketcher): Instance[] {
  return instances.map((instance) => ({ ...instance, arguments: sketcher.arguments(instance.arguments) }));
}

/** The objects that applying a configuration would leave, as far as its sketched instances tell. */
export function declaredObjects(
  instances: readonly Instance[],
  providers: ReadonlyMap<string, Mapping>,
  secrets: readonly string[] = [],
): StoredObject[] {
  return instances.map(({ address, id, provider, arguments: args, dependencies }) => {
    const settled = substitute(args, ({ instance }) => symbolStart(instance));
    const entries = isMapping(settled) ? [...settled.entries] : [];
    const holdsSecret = (value: Value) =>
      textsIn(value).some((text) => secrets.some((secret) => text.includes(secret)));
    return {
      address,
      provider,
      attributes: object([...entries, [SELF, symbolStart(id)]]),
      identity: null,
      sensitive: secrets.length > 0 ? entries.flatMap(([name, value]) => (holdsSecret(value) ? name : [])) : [],
      dependencies,
      declared: { providerSettings: providers.get(provider) },
    };
  });
}
