import { type ModuleNode, moduleAt } from "../../config/index.ts";
import {
  ALWAYS,
  both,
  type Condition,
  conditionOf,
  DataSources,
  type Evaluation,
  type EvaluationInputs,
  evaluateConfiguration,
  type Keys,
  knownKeys,
  PossibleInstances,
  type Symbolizer,
  unknownKeys,
} from "../../evaluate/index.ts";
import {
  type Address,
  type Engine,
  type ExpandedConfig,
  type Expansion,
  expansionAt,
  type FileTree,
  formatAddress,
  type Instance,
  isKnown,
  lastKey,
  type ModuleInstance,
  memoize,
  missing,
  type ResourceAddress,
  stepsOf,
  UNKNOWN_KEY,
  type Value,
  wholeOf,
} from "../../model/index.ts";
import type { Evaluator } from "../../project/index.ts";
/** All that a configuration may declare, whatever its unknown inputs turn out to be. */
export interface SymbolicConfig {
  readonly root: ModuleNode;
  readonly evaluation: Evaluation;
  /** With symbolic arguments. The contents of a module that is not installed are one of them. */
  readonly instances: readonly Instance[];
  keysOf(step: Address): Keys;
  /** Whether the `count` or `for_each` of a block or call is unknown. */
  isUnknown(step: Address): boolean;
  /** Whether an instance of a block or call stands for any number of them. */
  isMany(step: Address): boolean;
  /** Whether its key is that of most consumers only. */
  isPresumed(step: Address): boolean;
  /** The inputs under which an instance exists. */
  conditionOf(address: ResourceAddress): Condition;
}

export interface SymbolicConfigs {
  readonly before: SymbolicConfig;
  readonly after: SymbolicConfig;
}

/** `given` holds the variables that have one value for every consumer. The others, and the workspace, are unknown. */
export function anyInputs(
  { module }: ModuleNode,
  given: ReadonlyMap<string, Value> = new Map(),
): Pick<EvaluationInputs, "variables" | "workspace"> {
  const unknown = Array.from(module.variables.keys(), (name) => [name, missing("variable", name)] as const);
  return { variables: new Map([...unknown, ...given]), workspace: missing("variable", "terraform.workspace") };
}

/** Without `inputs`, it takes the evaluator's own and leaves resources out: those with known keys are matched as they are. */
export function expandSymbolically(
  evaluator: Evaluator,
  symbolizer: Symbolizer,
  inputs?: Pick<EvaluationInputs, "variables" | "workspace" | "only">,
): SymbolicConfig {
  const supposition = new PossibleInstances({ keysOnly: !inputs });
  const evaluation = evaluator.evaluate({ ...inputs, lookup: (reference) => reference, supposition });
  const blockAt = (step: Address) => supposition.blocks.get(formatAddress(wholeOf(step)));
  const instanceAt = (step: Address) => blockAt(step)?.instances.get(lastKey(step));
  const isFurtherIndex = (step: Address) => lastKey(step) === UNKNOWN_KEY && blockAt(step)?.kind === "count";
  const keysOf = memoize((expansion: Expansion) => {
    const block = blockAt(expansion.address);
    return block ? unknownKeys(block, symbolizer) : knownKeys(expansion);
  });
  const instances = [...evaluation.instances, ...Array.from(evaluation.contents.values(), (instance) => instance())];
  return {
    root: evaluator.root,
    evaluation,
    instances: symbolizer.instances(instances.filter(({ address }) => !stepsOf(address).some(isFurtherIndex))),
    keysOf(step) {
      const expansion = expansionAt(evaluation.expanded, step);
      return expansion ? keysOf(expansion) : { repetition: "single", sources: [], conditions: [] };
    },
    isUnknown: (step) => blockAt(step) !== undefined,
    isMany: (step) => instanceAt(step)?.many === true,
    isPresumed: (step) => instanceAt(step)?.presumed === true,
    conditionOf: (address) =>
      stepsOf(address)
        .map((step) => conditionOf(instanceAt(step)?.when ?? [[]], symbolizer))
        .reduce(both, ALWAYS),
  };
}

/** The keys of each step of an address that stands for any number of instances, less those that are known. */
export function chosenKeys(config: SymbolicConfig, address: Address): Keys[] {
  return stepsOf(address).flatMap((step) => {
    const keys = config.isMany(step) ? config.keysOf(step) : undefined;
    return keys ? { ...keys, sources: keys.sources.filter((source) => !isKnown(source)) } : [];
  });
}

/** Where those keys come from. */
export function keySourcesOf(config: SymbolicConfig, address: Address): Value[] {
  return chosenKeys(config, address).flatMap(({ sources }) => sources);
}

/** What a module declares for every consumer: keys that rest on an input of their own module are unknown. */
export function commonConfig(root: ModuleNode, files: FileTree, engine: Engine): ExpandedConfig {
  const supposition = new PossibleInstances({ keysOnly: true });
  const { expanded } = evaluateConfiguration(root, engine, {
    ...anyInputs(root),
    host: { files, template: (_, name) => missing("file", name) },
    dataSources: new DataSources([], () => false),
    lookup: (reference) => reference,
    supposition,
  });
  const expansions = Array.from(expanded.expansions, ([id, expansion]): [string, Expansion] => {
    const keyedByInputs = expansion.keyedByInputs || supposition.blocks.has(id);
    return [id, keyedByInputs ? { ...expansion, keyedByInputs, keys: undefined } : expansion];
  });
  return { ...expanded, expansions: new Map(expansions) };
}

/** The source and version by which a module is called. A source that is worked out counts among the inputs instead. */
export function releaseOf({ root, evaluation }: SymbolicConfig, module: ModuleInstance): string {
  const call = moduleAt(root, { module: module.slice(0, -1) })?.module.calls.get(module.at(-1)?.name ?? "");
  const version = evaluation.sources.get(module.map(({ name }) => name).join("."))?.version ?? call?.version;
  return JSON.stringify([call?.source.kind === "literal" ? String(call.source.value) : "", version]);
}
