import { type Assessment, assess, ProviderCheck } from "../compare/index.ts";
import { Resolver, readReference } from "../match/index.ts";
import type { Instance, Mapping, StoredObject } from "../model/index.ts";
import type { Pairable } from "./pairable.ts";

/** Which stored object is at each declared address. */
export type Placement = ReadonlyMap<string, StoredObject>;

export function surePlacement({ sure }: Pairable): Map<string, StoredObject> {
  const placement = new Map<string, StoredObject>();
  for (const { instance, object } of sure) placement.set(instance.id, object);
  return placement;
}

/** The matcher's own comparison, with references read from the objects of one placement. */
export class Assessor {
  readonly #analysis: Pairable;
  readonly #providers: ProviderCheck;
  readonly #resolver: Resolver;

  constructor(analysis: Pairable, placement: Placement) {
    this.#analysis = analysis;
    this.#providers = new ProviderCheck(analysis.pairing.evaluation.providers);
    this.#resolver = new Resolver((reference) => {
      const object = placement.get(reference.instance);
      return object ? readReference(reference, object) : reference;
    });
  }

  resolve(args: Mapping): Mapping {
    return this.#resolver.resolve(args).args;
  }

  assess(instance: Instance, object: StoredObject, args = instance.arguments): Assessment {
    const rules = this.#analysis.equivalences.filter(({ type }) => type === instance.address.resource.type);
    return assess(instance, this.resolve(args), object, { providers: this.#providers, rules });
  }
}
