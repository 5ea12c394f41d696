import {
  BlockError,
  type Body,
  type ModuleCall,
  type ModuleNode,
  type Origin,
  type ProviderReference,
  type Repeatable,
  type Resource,
} from "../config/index.ts";
import type { Expression } from "../hcl/index.ts";
import {
  type Address,
  causes,
  contentsOf,
  failure,
  formatAddress,
  type Instance,
  type InstanceKey,
  isUnknown,
  MAX_INSTANCES,
  type Mapping,
  type MissingInput,
  type ModuleInstance,
  memoize,
  missing,
  object,
  type Reference,
  type ResourceAddress,
  substitute,
  type Value,
} from "../model/index.ts";
import { type Attempt, evaluateBody, instanceValue } from "./body.ts";
import { Cell, lazyObject } from "./cells.ts";
import { convert } from "./convert.ts";
import type { DataSources } from "./data-sources.ts";
import { attempt, EvaluationError, fail } from "./errors.ts";
import { evaluate } from "./expression.ts";
import { asOneValue } from "./limits.ts";
import { aliasPassedTo, providerSetting, resolveProvider } from "./providers.ts";
import { collect, givesKeys, type Repeat, repeats, SINGLE, tooManyInstances } from "./repetition.ts";
import { type Host, type Namespace, type Scope, withSymbols } from "./scope.ts";
import type { PossibleInstances } from "./symbolic/instances.ts";
import { parseType } from "./types.ts";
import { variableType, variableValue } from "./variables.ts";

/** What every module of one evaluation shares. */
export interface Run {
  readonly host: Host;
  readonly workspace: Value;
  readonly variables: ReadonlyMap<string, Value>;
  readonly dataSources: DataSources;
  /** What earlier pairings tell of a reference, for a `count` or `for_each` that reads an existing object. */
  readonly lookup: (reference: Reference) => Value;
  readonly supposition?: PossibleInstances;
  /** Told of each module instance, for a caller that has more to evaluate there. */
  readonly onModule?: (scope: ModuleScope) => void;
  /** The first error of each block. */
  readonly errors: Map<Origin, string>;
  readonly contents: Map<string, () => Instance>;
  instanceCount: number;
}

/** A block's instances, or the inputs that they wait for. */
export type Expanded<T> =
  | { readonly instances: readonly T[]; readonly value: Value }
  | { readonly instances: undefined; readonly value: Value; readonly needs: readonly MissingInput[] };

export interface ResourceInstance {
  readonly key: InstanceKey;
  readonly address: ResourceAddress;
  readonly id: string;
  readonly arguments: Cell<Mapping>;
  provider(): string;
}

export interface CallInstance {
  readonly key: InstanceKey;
  /** `undefined` for a module that is not installed. */
  readonly scope: ModuleScope | undefined;
}

function namespace(member: (name: string) => Value | Namespace): Namespace {
  return { kind: "namespace", member };
}

/** One instance of a module: what its expressions can name, each computed when first needed. */
export class ModuleScope implements Scope {
  readonly run: Run;
  readonly node: ModuleNode;
  readonly address: ModuleInstance;
  /** The calling module, and the scope of the call's arguments. */
  readonly caller: { readonly module: ModuleScope; readonly scope: Scope } | undefined;
  readonly #values = new Map<object, Cell<Value>>();
  readonly #resources = new Map<Resource, Cell<Expanded<ResourceInstance>>>();
  readonly #calls = new Map<ModuleCall, Cell<Expanded<CallInstance>>>();

  constructor(run: Run, node: ModuleNode, address: ModuleInstance = [], caller?: ModuleScope["caller"]) {
    this.run = run;
    this.node = node;
    this.address = address;
    this.caller = caller;
  }

  get host(): Host {
    return this.run.host;
  }

  symbol(name: string): Value | Namespace {
    const { module, dir } = this.node;
    switch (name) {
      case "var":
        return namespace((variable) => this.#variable(variable));
      case "local":
        return namespace((local) => this.#named(declaredIn(module.locals, local)));
      case "module":
        return namespace((call) => this.call(declaredIn(module.calls, call)).value);
      case "data":
        return namespace((type) => this.#resourcesOf(`data.${type}`));
      case "resource":
        return namespace((type) => this.#resourcesOf(type));
      case "ephemeral":
        return missing("function", "an ephemeral resource");
      case "path":
        return object([
          ["root", "."],
          ["module", dir],
          ["cwd", this.host.files.root],
        ]);
      case "terraform":
      case "tofu":
        return object([
          ["workspace", this.run.workspace],
          ["applying", false],
        ]);
      default:
        return this.#resourcesOf(name);
    }
  }

  /** An error in one argument leaves that argument unknown, and the rest of the run unharmed. */
  attempt(origin: Origin): Attempt {
    return (compute) => {
      try {
        return compute();
      } catch (error) {
        if (!(error instanceof EvaluationError)) throw error;
        if (!this.run.errors.has(origin)) this.run.errors.set(origin, error.message);
        return failure(error.message);
      }
    };
  }

  /** What any expression gives in this module, perhaps for one `count.index`. An error gives a `failure`. */
  evaluate(expression: Expression, index?: number): Value {
    const symbols = new Map(index === undefined ? [] : [["count", object([["index", index]])]]);
    return attempt(() => asOneValue(() => evaluate(expression, withSymbols(this, symbols))));
  }

  resource(resource: Resource): Expanded<ResourceInstance> {
    const { origin, mode, type, name, body } = resource;
    return cached(this.#resources, resource, origin, () =>
      this.#expand(
        resource,
        { module: this.address, resource: { mode, type, name, key: undefined } },
        ({ key }, scope) => {
          const address = { module: this.address, resource: { mode, type, name, key } };
          const id = formatAddress(address);
          const args = new Cell(origin, () => evaluateBody(body, scope, this.attempt(origin)));
          const provider = () => this.provider(resource.provider, scope, origin);
          const value =
            mode === "data"
              ? this.run.dataSources.read(address, provider(), args.get(), (setting) =>
                  providerSetting(this, resource.provider.name, setting),
                )
              : instanceValue(id, resource, args);
          return [{ key, address, id, arguments: args, provider }, value];
        },
      ),
    );
  }

  call(call: ModuleCall): Expanded<CallInstance> {
    const node = this.node.children.get(call.name);
    // Terraform refuses this whether or not anything reads the variable, so every evaluation has to.
    const [lacking] = node ? missingInputsOf(node) : [];
    if (lacking) refuseWithout(call, lacking);
    return cached(this.#calls, call, call.origin, () =>
      this.#expand<CallInstance>(
        call,
        { module: [...this.address, { name: call.name, key: undefined }] },
        ({ key }, scope) => {
          const address = [...this.address, { name: call.name, key }];
          if (!node) return [{ key, scope: undefined }, this.#outputsOfUninstalled(call, address, scope)];
          const child = new ModuleScope(this.run, node, address, { module: this, scope });
          const { outputs } = node.module;
          return [{ key, scope: child }, lazyObject(outputs, (output) => child.#named(declaredIn(outputs, output)))];
        },
      ),
    );
  }

  provider({ name, key }: ProviderReference, scope: Scope, origin: Origin): string {
    return resolveProvider(this, name, key && this.attempt(origin)(() => evaluate(key, scope)));
  }

  /** The keys of a `count`, `for_each` or `enabled`, or the inputs that it lacks. */
  repeats({
    origin,
    repetition,
  }: Pick<Repeatable, "origin" | "repetition">):
    | readonly Repeat[]
    | { readonly needs: MissingInput[]; readonly value: Value } {
    if (!repetition) return SINGLE;
    const given = this.attempt(origin)(() => evaluate(repetition.expression, this));
    const value = givesKeys(given) ? given : substitute(given, this.run.lookup);
    const found = givesKeys(value) ? repeats(repetition.kind, value, origin) : undefined;
    if (typeof found === "object") return found;
    const needs = new Map<string, MissingInput>();
    for (const cause of causes(found === undefined ? value : failure(found))) {
      const need: MissingInput = cause.form === "missing" ? cause.input : { kind: "resource", name: cause.instance };
      needs.set(need.kind + need.name, need);
    }
    return { needs: [...needs.values()], value };
  }

  #expand<T extends { readonly key: InstanceKey }>(
    block: Repeatable,
    address: Address,
    build: (repeat: Repeat, scope: Scope) => [T, Value],
  ): Expanded<T> {
    const known = this.repeats(block);
    const { repetition } = block;
    const supposed =
      "needs" in known && repetition && this.run.supposition?.repeats(address, repetition.kind, known.value);
    const found = supposed || known;
    if ("needs" in found) {
      const { kind, name } = found.needs[0] ?? { kind: "error", name: "its keys are unknown" };
      return { instances: undefined, value: missing(kind, name), needs: found.needs };
    }
    const built = found.map((repeat) =>
      build(repeat, repeat.symbols.size > 0 ? withSymbols(this, repeat.symbols) : this),
    );
    this.run.instanceCount += built.length;
    if (this.run.instanceCount > MAX_INSTANCES) throw tooManyInstances(block.origin);
    const value = supposed
      ? this.run.supposition?.collect(
          address,
          built.map(([, value]) => value),
        )
      : collect(
          repetition?.kind,
          built.map(([{ key }, value]) => [key, value]),
        );
    return { instances: built.map(([instance]) => instance), value: value ?? null };
  }

  #outputsOfUninstalled(call: ModuleCall, module: ModuleInstance, scope: Scope): Value {
    const address = contentsOf(module);
    const id = formatAddress(address);
    this.run.contents.set(id, () => {
      const inputs = evaluateBody(bodyOf(call), scope, this.attempt(call.origin));
      return {
        address,
        id,
        provider: aliasPassedTo(call, this, scope),
        arguments: inputs,
        ignoreChanges: [],
        dependencies: [],
      };
    });
    return this.run.supposition
      ? { kind: "unknown", form: "reference", instance: id, path: [] }
      : missing("module", id);
  }

  #resourcesOf(prefix: string): Namespace {
    return namespace((name) => this.resource(declaredIn(this.node.module.resources, `${prefix}.${name}`)).value);
  }

  #named(named: { readonly origin: Origin; readonly value: Expression; readonly type?: Expression }): Value {
    return cached(this.#values, named, named.origin, () =>
      this.attempt(named.origin)(() => {
        const value = evaluate(named.value, this);
        return named.type
          ? convert(
              value,
              parseType(named.type, (fallback) => evaluate(fallback, this)),
            )
          : value;
      }),
    );
  }

  #variable(name: string): Value {
    const variable = declaredIn(this.node.module.variables, name);
    const call = this.node.caller?.call;
    if (!call || !this.caller) {
      const value = this.run.variables.get(name) ?? null;
      const type = isUnknown(value) ? variableType(variable, this.host) : undefined;
      return type?.kind === "set" ? convert(value, type) : value;
    }
    const { scope } = this.caller;
    return cached(this.#values, variable, variable.origin, () =>
      this.attempt(call.origin)(() => {
        const input = call.inputs.get(name);
        const value = variableValue(variable, input && evaluate(input, scope), this.host);
        return value === undefined ? fail(`the variable "${name}" is not nullable, and is given null`) : value;
      }),
    );
  }
}

const missingInputsOf = memoize(({ module, caller }: ModuleNode) =>
  [...module.variables].flatMap(([name, variable]) => (variable.default || caller?.call.inputs.has(name) ? [] : name)),
);

function refuseWithout({ origin, name }: ModuleCall, variable: string): never {
  throw new BlockError(
    origin,
    `module.${name} gives no value for its required variable "${variable}".`,
    "Set it in the call.",
  );
}

/** A call as a body, in which its source counts as an argument. A version, also one inside the source, does not. */
function bodyOf({ source, inputs }: ModuleCall): Body {
  const unversioned =
    source.kind === "literal" ? { ...source, value: String(source.value).replace(/\?.*/s, "") } : source;
  return { arguments: new Map(inputs).set("source", unversioned), blocks: new Map() };
}

function declaredIn<T>(declarations: ReadonlyMap<string, T>, name: string): T {
  const found = declarations.get(name);
  if (found === undefined) throw new EvaluationError(`${name} is not declared`);
  return found;
}

function cached<K, T>(cells: Map<K, Cell<T>>, key: K, origin: Origin, compute: () => T): T {
  let cell = cells.get(key);
  if (!cell) {
    cell = new Cell(origin, compute);
    cells.set(key, cell);
  }
  return cell.get();
}
