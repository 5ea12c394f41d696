import {
  allNodes,
  alwaysSupports,
  blockAt,
  type ModuleNode,
  mentionsIn,
  mentionsOf,
  type Origin,
  type Repeatable,
  type Resource,
  reach,
} from "../config/index.ts";
import { type Expression, nodesIn } from "../hcl/index.ts";
import {
  type Address,
  configAddress,
  type Engine,
  type ExpandedConfig,
  type Expansion,
  formatAddress,
  type Instance,
  type InstanceKey,
  type Mapping,
  type MissingInput,
  type ModuleSource,
  type ResourceAddress,
  type StoredObject,
  type Value,
} from "../model/index.ts";
import { evaluate } from "./expression.ts";
import { importTargets } from "./imports.ts";
import { asOneEvaluation } from "./limits.ts";
import { type Expanded, ModuleScope, type Run } from "./module-scope.ts";
import { providerSettings } from "./providers.ts";

/** A block whose instances cannot be known, or an instance of a module that is not installed. */
export interface Unexpanded {
  readonly address: Address;
  readonly origin: Origin;
  readonly needs: readonly MissingInput[];
  /** Whether it is known to have held objects of its own, where no state shows them. */
  readonly inhabited?: boolean;
}

/** What a configuration declares, given its inputs. */
export interface Evaluation {
  readonly instances: readonly Instance[];
  readonly expanded: ExpandedConfig;
  /** By formatted address. */
  readonly unexpanded: ReadonlyMap<string, Unexpanded>;
  /** For each instance of a module that is not installed, one that stands for its contents, with the inputs for arguments. */
  readonly contents: ReadonlyMap<string, () => Instance>;
  /** Where a base stands in for a state: those of them that only the base has, and those that are new. */
  readonly changedCalls?: { readonly gone: readonly StoredObject[]; readonly added: readonly Instance[] };
  readonly providers: ReadonlyMap<string, Mapping>;
  /** The ID of each `import` block's target. A target whose keys are unknown is there without any. */
  readonly imports: ReadonlyMap<string, Value>;
  /** Those of the calls whose source or version is an expression, by dotted path. */
  readonly sources: ReadonlyMap<string, ModuleSource>;
  /** The blocks whose `prevent_destroy` is an expression that is not known to be false, as addresses with no keys. */
  readonly guarded: ReadonlySet<string>;
  readonly errors: ReadonlyMap<Origin, string>;
}

export interface EvaluationInputs extends Omit<Run, "errors" | "contents" | "instanceCount"> {
  /** The resources and calls of the root module to evaluate. The default is all. */
  readonly only?: ReadonlySet<Repeatable>;
}

export function evaluateConfiguration(root: ModuleNode, engine: Engine, inputs: EvaluationInputs): Evaluation {
  const run: Run = { ...inputs, errors: new Map(), contents: new Map(), instanceCount: 0 };
  const instances: Instance[] = [];
  const expansions = new Map<string, Expansion>();
  const unexpanded = new Map<string, Unexpanded>();
  const providers = new Map<string, Mapping>();
  const sources = new Map<string, ModuleSource>();
  const guarded = new Set<string>();

  function record<T extends { key: InstanceKey }>(
    node: ModuleNode,
    address: Address,
    block: Repeatable,
    expanded: Expanded<T>,
  ): readonly T[] {
    const id = formatAddress(address);
    const keys = expanded.instances && new Set(expanded.instances.map(({ key }) => key));
    expansions.set(id, {
      address,
      repetition: block.repetition?.kind ?? "single",
      keys,
      keyedByInputs: block.repetition !== undefined && keyedByInputs(node, block.repetition),
    });
    if (!expanded.instances) unexpanded.set(id, { address, origin: block.origin, needs: expanded.needs });
    return expanded.instances ?? [];
  }

  function visit(scope: ModuleScope): void {
    const { node, address: module } = scope;
    const isLeftOut = (block: Repeatable) => node === root && inputs.only?.has(block) === false;
    run.onModule?.(scope);
    const resultOf = (origin: Origin, expression: Expression) =>
      scope.attempt(origin)(() => evaluate(expression, scope));
    for (const [name, settings] of providerSettings(scope)) providers.set(name, settings);
    for (const resource of node.module.resources.values()) {
      const { mode, type, name, ignoreChanges } = resource;
      if (mode === "data" || isLeftOut(resource)) continue;
      const block = { module, resource: { mode, type, name, key: undefined } };
      const guard = resource.computedPreventDestroy
        ? resultOf(resource.origin, resource.computedPreventDestroy)
        : false;
      if (guard !== false && guard !== "false") guarded.add(configAddress(block));
      for (const { address, id, provider, arguments: args } of record(
        node,
        block,
        resource,
        scope.resource(resource),
      )) {
        if (run.supposition?.keysOnly) break;
        const dependencies = dependenciesOf(node, resource);
        instances.push({ address, id, provider: provider(), arguments: args.get(), ignoreChanges, dependencies });
      }
    }
    for (const call of node.module.calls.values()) {
      if (isLeftOut(call)) continue;
      const { name, origin } = call;
      if (call.source.kind !== "literal" || call.computedVersion) {
        const source = resultOf(origin, call.source);
        const version = call.computedVersion ? resultOf(origin, call.computedVersion) : call.version;
        if (typeof source === "string")
          sources.set([...node.path, name].join("."), {
            source,
            version: typeof version === "string" ? version : undefined,
          });
      }
      for (const { key, scope: child } of record(
        node,
        { module: [...module, { name, key: undefined }] },
        call,
        scope.call(call),
      )) {
        const address = { module: [...module, { name, key }] };
        if (child) visit(child);
        else
          unexpanded.set(formatAddress(address), {
            address,
            origin,
            needs: [{ kind: "module", name: configAddress(address) }],
          });
      }
    }
  }

  const scope = new ModuleScope(run, root);
  asOneEvaluation(() => visit(scope));
  const modules = allNodes(root).map(({ path, dir, own, module }) => ({ path, dir, own, moved: module.moved }));
  const expanded = {
    engine,
    impliesModuleCount: alwaysSupports({ engine, root }, "impliedModuleCount"),
    modules,
    expansions,
  };
  return {
    instances,
    expanded,
    unexpanded,
    contents: run.contents,
    providers,
    imports: importTargets(scope),
    sources,
    guarded,
    errors: run.errors,
  };
}

/** A resource block, with `prevent_destroy` as the evaluation has it. */
export function evaluatedBlockAt(
  root: ModuleNode | undefined,
  evaluation: Evaluation | undefined,
  address: ResourceAddress,
): Resource | undefined {
  const block = blockAt(root, address);
  return block && evaluation?.guarded.size && evaluation.guarded.has(configAddress(address))
    ? { ...block, preventDestroy: true }
    : block;
}

/** Remembers what is found of a block's text, which is the same in every instance of its module. */
function perBlock<B extends object, T>(find: (node: ModuleNode, block: B) => T): (node: ModuleNode, block: B) => T {
  const results = new WeakMap<ModuleNode, Map<B, T>>();
  return (node, block) => {
    const found = results.get(node) ?? new Map<B, T>();
    const result = found.get(block) ?? find(node, block);
    results.set(node, found.set(block, result));
    return result;
  };
}

const isData = (key: string) => key.startsWith("data.");

const dependenciesOf = perBlock((node, resource: Resource) =>
  Array.from(reach(node, mentionsOf(resource), isData)).flatMap(([home, { kind, name }]) =>
    kind === "resource" && !isData(name) ? [[...home.path.map((call) => `module.${call}`), name].join(".")] : [],
  ),
);

const keyedByInputs = perBlock((node, repetition: NonNullable<Repeatable["repetition"]>) => {
  const expressions = [repetition.expression];
  for (const [home, { kind, name }] of reach(node, mentionsIn(repetition.expression), () => true)) {
    if (kind === "workspace" || (kind === "var" && home === node) || (kind === "resource" && isData(name))) return true;
    const outputs = kind === "module" ? [...(home.children.get(name)?.module.outputs.values() ?? [])] : [];
    const named = kind === "local" ? [home.module.locals.get(name)] : outputs;
    expressions.push(...named.flatMap((each) => each?.value ?? []));
  }
  return expressions.flatMap(nodesIn).some(differsByDeployment);
});

/** A real object's ID, and a file that is found from the root module. */
function differsByDeployment(expression: Expression): boolean {
  const isPath = (part: Expression) =>
    part.kind === "attribute" && part.source.kind === "symbol" && part.source.name === "path";
  if (expression.kind === "call")
    return /^(?:template)?file/.test(expression.name) && !nodesIn(expression).some(isPath);
  return (
    expression.kind === "attribute" &&
    (isPath(expression) ? expression.name !== "module" : ["id", "arn"].includes(expression.name))
  );
}
