import { type Evaluation, Symbolizer } from "../../evaluate/index.ts";
import {
  attributeOf,
  formatAddress,
  type Instance,
  isKnown,
  isMapping,
  leavesOf,
  type Mapping,
  type Reference,
  type StoredObject,
  stringsIn,
  substitute,
  surroundings,
  symbol,
  type Value,
} from "../../model/index.ts";
import { EMPTY_STATE, type State } from "../../sources/index.ts";
import type { Configuration } from "../evaluator.ts";
import type { BaseConfig } from "./open.ts";

// With no state, the configuration at the base stands in for it.

type Inputs = Pick<Configuration, "root" | "assignments" | "withheld">;

/** A variable with no value is one symbol on both sides only if both lack its value. */
function symbolizerFor(
  { evaluator }: BaseConfig,
  { root, assignments, withheld }: Inputs,
  openCalls?: Set<string>,
): Symbolizer {
  const isShared = (name: string) => {
    const variable = root.module.variables.get(name);
    const lacksValue = variable && (withheld?.includes(name) || (!variable.default && !assignments.has(name)));
    return !!lacksValue && !isKnown(evaluator.variables.get(name) ?? null);
  };
  return new Symbolizer(isShared, { openCalls });
}

export function stateAt(baseConfig: BaseConfig | undefined, now: Inputs): State {
  if (!baseConfig) return EMPTY_STATE;
  const { root, variables } = baseConfig.evaluator;
  const secrets = [...root.module.variables].flatMap(([name, { sensitive }]) =>
    sensitive ? stringsIn(variables.get(name)) : [],
  );
  const instances = symbolizerFor(baseConfig, now).instances(baseConfig.evaluation.instances);
  return { ...EMPTY_STATE, objects: declaredObjects(instances, baseConfig.evaluation.providers, secrets) };
}

/** The new side in the same terms. What lies in a block that was unknown at the base may be neither new nor free. */
export function comparableTo(baseConfig: BaseConfig, now: Inputs, evaluation: Evaluation): Evaluation {
  const { unexpanded } = baseConfig.evaluation;
  const wasKnown = ({ address }: Instance) => !surroundings(address).some((at) => unexpanded.has(formatAddress(at)));
  const instances = unexpanded.size > 0 ? evaluation.instances.filter(wasKnown) : evaluation.instances;
  const blocks = Array.from(
    evaluation.unexpanded,
    ([id, block]) => [id, { ...block, inhabited: unexpanded.has(id) }] as const,
  );
  const gone = callsOnlyIn(baseConfig.evaluation, evaluation);
  const added = gone.length > 0 ? callsOnlyIn(evaluation, baseConfig.evaluation).filter(wasKnown) : [];
  const symbolizer = symbolizerFor(baseConfig, now, new Set(added.map(({ id }) => id)));
  const changedCalls = {
    gone: declaredObjects(
      symbolizerFor(baseConfig, now).instances(added.length > 0 ? gone : []),
      baseConfig.evaluation.providers,
    ),
    added: symbolizer.instances(added),
  };
  return { ...evaluation, unexpanded: new Map(blocks), instances: symbolizer.instances(instances), changedCalls };
}

function callsOnlyIn({ contents }: Evaluation, other: Evaluation): Instance[] {
  return [...contents].flatMap(([id, call]) => (other.contents.has(id) ? [] : call()));
}

/** The objects that applying a configuration would leave, as far as its symbolic instances tell. */
export function declaredObjects(
  instances: readonly Instance[],
  providers: ReadonlyMap<string, Mapping>,
  secrets: readonly string[] = [],
): StoredObject[] {
  const addresses = new Map(instances.map(({ id, address }) => [id, address]));
  const settle = ({ instance, path }: Reference) => {
    const address = addresses.get(instance);
    return address ? attributeOf(address, path) : symbol({ source: "resource", name: instance, path });
  };
  const holdsSecret = (value: Value) =>
    [...stringsIn(value), ...leavesOf(value)].some(
      (leaf) => typeof leaf === "string" && secrets.some((secret) => leaf.includes(secret)),
    );
  return instances.map(({ address, provider, arguments: args, dependencies }) => {
    const settled = substitute(args, settle);
    const attributes = isMapping(settled) ? settled : args;
    const entries = secrets.length > 0 ? [...attributes.entries] : [];
    return {
      address,
      provider,
      attributes,
      identity: null,
      sensitive: entries.flatMap(([name, value]) => (holdsSecret(value) ? name : [])),
      dependencies,
      declared: { providerSettings: providers.get(provider) },
    };
  });
}

/** A state does not tell an argument from a provider's default. The base does, and so shows what a change drops. */
export function withBaseArguments(state: State, baseConfig: BaseConfig | undefined): State {
  if (!baseConfig) return state;
  const declared = new Map(baseConfig.evaluation.instances.map((instance) => [instance.id, instance.arguments]));
  const objects = state.objects.map((object) => ({
    ...object,
    baseArguments: declared.get(formatAddress(object.address)),
  }));
  return { ...state, objects };
}
