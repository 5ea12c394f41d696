/**
 * Stands for all the keys of a `for_each` that depend on an unknown input, or for all the indices of such a `count`
 * after the first. No state has it, and no block may name it.
 */
export const UNKNOWN_KEY = { kind: "unknown" } as const;

/** `undefined` is the keyless instance. `[1]` and `["1"]` are different keys. */
export type InstanceKey = number | string | undefined | typeof UNKNOWN_KEY;

/** `contents` is all that a module holds which is not installed, taken for one object. It has no type and no name. */
export type ResourceMode = "managed" | "data" | "ephemeral" | "contents";

export interface ModuleStep {
  readonly name: string;
  /** Set on a first step that names another root module, from whose state an object is offered. */
  readonly isRoot?: true;
  readonly key: InstanceKey;
}

/** The calls that lead from the root to one instance of a module. The root is `[]`. */
export type ModuleInstance = readonly ModuleStep[];

export interface ResourceStep {
  readonly mode: ResourceMode;
  readonly type: string;
  readonly name: string;
  readonly key: InstanceKey;
}

/** A module or a resource, or one instance of either: what `from` and `to` can name. */
export interface Address {
  readonly module: ModuleInstance;
  readonly resource?: ResourceStep;
}

export interface ResourceAddress extends Address {
  readonly resource: ResourceStep;
}

const DERIVED = Symbol("what is derived from an address");
let derivations = 0;

/**
 * Remembers a function's result for each address. Every stage asks for the same few spellings of the same addresses, and a
 * `WeakMap` of them all costs more than it saves. So they go in a property that no copy, comparison or JSON sees.
 */
export function perAddress<A extends Address | ModuleInstance, V>(compute: (address: A) => V): (address: A) => V {
  const slot = derivations++;
  return (address: A & { readonly [DERIVED]?: V[] }) => {
    let derived = address[DERIVED];
    if (!derived) {
      derived = new Array<V>(derivations);
      Object.defineProperty(address, DERIVED, { value: derived });
    }
    derived[slot] ??= compute(address);
    return derived[slot];
  };
}

export function contentsOf(module: ModuleInstance): ResourceAddress {
  return { module, resource: { mode: "contents", type: "", name: "", key: undefined } };
}

export function isContents({ resource }: Address): boolean {
  return resource?.mode === "contents";
}

/** Whether a key is one of a `for_each`. An instance with the unknown key always is. */
export function isStringKey(key: InstanceKey): boolean {
  return typeof key === "string" || key === UNKNOWN_KEY;
}

const ESCAPES: Readonly<Record<string, string>> = {
  '"': '\\"',
  "\\": "\\\\",
  "\n": "\\n",
  "\r": "\\r",
  "\t": "\\t",
  "${": "$${",
  "%{": "%%{",
};

/** Quotes text as Terraform spells a key, which is also a safe HCL literal. This is not JSON quoting. */
export function quote(text: string): string {
  if (/^[\w ./:@-]*$/.test(text)) return `"${text}"`;
  const escaped = text.replace(/["\\]|[$%]\{|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu, (found) => {
    const hex = (found.codePointAt(0) ?? 0).toString(16);
    return ESCAPES[found] ?? (hex.length > 4 ? `\\U${hex.padStart(8, "0")}` : `\\u${hex.padStart(4, "0")}`);
  });
  return `"${escaped}"`;
}

const UNESCAPES = new Map(Object.entries(ESCAPES).map(([text, escaped]) => [escaped, text]));

/** The text that the inside of a quoted HCL literal stands for. */
export function unquote(literal: string): string {
  return literal.replace(
    /\\["\\nrt]|\$\$\{|%%\{|\\u[\da-fA-F]{4}|\\U[\da-fA-F]{8}/g,
    (found) => UNESCAPES.get(found) ?? String.fromCodePoint(Number.parseInt(found.slice(2), 16)),
  );
}

export function formatKey(key: InstanceKey): string {
  if (key === undefined) return "";
  if (typeof key === "object") return "[*]";
  return `[${typeof key === "string" ? quote(key) : key}]`;
}

function callOf({ name, isRoot }: ModuleStep): string {
  return isRoot ? `root.${name}` : `module.${name}`;
}

export function formatModule(module: ModuleInstance): string {
  return module.length === 0 ? "" : formatCalls(module);
}

const formatCalls = perAddress((module: ModuleInstance) =>
  module.map((step) => callOf(step) + formatKey(step.key)).join("."),
);

function resourceName({ mode, type, name }: ResourceStep): string {
  return mode === "managed" ? `${type}.${name}` : `${mode}.${type}.${name}`;
}

export const formatAddress = perAddress(({ module, resource }: Address): string => {
  if (!resource || resource.mode === "contents") return formatModule(module);
  const local = resourceName(resource) + formatKey(resource.key);
  return module.length === 0 ? local : `${formatModule(module)}.${local}`;
});

/** Sorts by formatted address, with `[2]` before `[10]`. */
export function inAddressOrder<T>(items: readonly T[], addressOf: (item: T) => string): T[] {
  const keyed = items.map((item) => ({
    item,
    key: addressOf(item).replace(/(?<=\[)\d+(?=\])/g, (index) => index.padStart(9, "0")),
  }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key))).map(({ item }) => item);
}

/** The keys along an address that are words, not indices. */
export function stringKeys({ module, resource }: ResourceAddress): string[] {
  const keys: string[] = [];
  for (const { key } of module) if (typeof key === "string") keys.push(key);
  if (typeof resource.key === "string") keys.push(resource.key);
  return keys;
}

/** The resource that an instance belongs to, within the same module instance. */
export function containingResource({ module, resource }: ResourceAddress): ResourceAddress {
  return { module, resource: { ...resource, key: undefined } };
}

/** The address with no keys at all, as a state's `dependencies` and a `removed` block spell it. */
export const configAddress = perAddress((address: Address): string => {
  const { module, resource } = address;
  if (module.length === 0 && resource?.key === undefined) return formatAddress(address);
  const steps = module.map(callOf);
  if (resource && resource.mode !== "contents") steps.push(resourceName(resource));
  return steps.join(".");
});

/** A step of a traversal: `.name`, or a literal `[key]`. */
export type TraversalStep<Key = string | number> = { readonly name: string } | { readonly key: Key };

/** Reads an address from the steps that spell it, or gives `undefined` when they spell none. */
export function addressFromSteps(steps: readonly TraversalStep<InstanceKey>[]): Address | undefined {
  let position = 0;
  const name = (): string | undefined => {
    const step = steps[position];
    if (!step || !("name" in step)) return undefined;
    position++;
    return step.name;
  };
  const key = (): InstanceKey => {
    const step = steps[position];
    if (!step || !("key" in step)) return undefined;
    position++;
    return step.key;
  };

  const module: ModuleStep[] = [];
  let word = name();
  for (; word === "module"; word = name()) {
    const call = name();
    if (call === undefined) return undefined;
    module.push({ name: call, key: key() });
  }
  if (word === undefined) return module.length > 0 && position === steps.length ? { module } : undefined;

  const mode = word === "data" ? "data" : "managed";
  const type = word === "data" || word === "resource" ? name() : word;
  const label = name();
  if (type === undefined || label === undefined) return undefined;
  const resource = { mode, type, name: label, key: key() } as const;
  return position === steps.length ? { module, resource } : undefined;
}

/** Whether text may stand unquoted in HCL, as a resource's type and name do. */
export function isIdentifier(text: string): boolean {
  return /^[\p{ID_Start}_][\p{ID_Continue}-]*$/u.test(text);
}

const STEP = /(?:^|\.)([\p{ID_Start}_*][\p{ID_Continue}*-]*)|\[(\d+|\*)\]|\["((?:[^"\\]|\\.)*)"\]/guy;

/** Parses an address as a state or a plan prints it. With `wildcards`, a name may hold `*`, and `[*]` is the unknown key. */
export function parseAddress(text: string, { wildcards = false } = {}): Address | undefined {
  const steps: TraversalStep<InstanceKey>[] = [];
  let length = 0;
  for (const [whole, name, index, key] of text.matchAll(STEP)) {
    if (!wildcards && key === undefined && whole.includes("*")) return undefined;
    length += whole.length;
    if (name !== undefined) steps.push({ name });
    else steps.push({ key: key !== undefined ? unquote(key) : index === "*" ? UNKNOWN_KEY : Number(index) });
  }
  return length === text.length ? addressFromSteps(steps) : undefined;
}

/** For an address that the report itself spelled, perhaps with an unknown key. */
export function addressOf(text: string): Address {
  const address = parseAddress(text, { wildcards: true });
  if (!address) throw new Error(`${text} is not an address`);
  return address;
}

const KEYS = /\[(?:\d+|"(?:[^"\\]|\\.)*")\]/g;

/** What the instances of one block have in common, of an address in a report. Any other text stays as it is. */
export function patternOf(text: string): string {
  const pattern = text.replace(KEYS, "");
  return pattern.includes("[") ? text : pattern;
}
