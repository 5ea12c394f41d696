import { childrenOf, type Expression, placeAt, SPLAT_ELEMENT } from "../hcl/index.ts";
import {
  closest,
  configAddress,
  type Diagnostic,
  distinctBy,
  entryOf,
  formatAddress,
  memoize,
  type Place,
  trimmed,
} from "../model/index.ts";
import type { Body, Condition, Declaration, Module, ModuleCall, Resource } from "./module.ts";
import { placeOf } from "./origin.ts";
import { allNodes, type ModuleNode } from "./tree.ts";

/** Something that an expression names. */
export interface Mention {
  readonly kind: "var" | "local" | "module" | "resource" | "workspace";
  /** For a resource, its key in `Module.resources`. */
  readonly name: string;
  /** The one output of a module that is read, where only one is. */
  readonly output?: string;
  /** Where it stands in its file. */
  readonly start: number;
}

const BUILT_IN = new Set(["each", "count", "self", "path", "ephemeral", "action", "provider"]);

function mentionOf([root = "", first, second]: readonly string[]): Omit<Mention, "start"> | undefined {
  if (first === undefined || BUILT_IN.has(root)) return undefined;
  if (root === "var" || root === "local") return { kind: root, name: first };
  if (root === "module") return { kind: root, name: first, output: second };
  if (root === "terraform" || root === "tofu")
    return first === "workspace" ? { kind: "workspace", name: first } : undefined;
  if (root === "resource") return { kind: "resource", name: `${first}.${second}` };
  return { kind: "resource", name: root === "data" ? `data.${first}.${second}` : `${root}.${first}` };
}

/** The names that follow a symbol, the expressions around it from the outermost in, and the symbols that loops bind there. */
type Visit = (names: readonly string[], trail: readonly Expression[], bound: readonly string[]) => void;

/** Visits each symbol that no loop binds. */
function walk(
  expression: Expression,
  bound: readonly string[],
  visit: Visit,
  trail: Expression[],
  names: readonly string[] = [],
): void {
  trail.push(expression);
  switch (expression.kind) {
    case "symbol":
      if (expression.name !== SPLAT_ELEMENT && !bound.includes(expression.name))
        visit([expression.name, ...names], trail, bound);
      break;
    case "attribute":
      walk(expression.source, bound, visit, trail, [expression.name, ...names]);
      break;
    case "index": {
      const { source, key } = expression;
      // `var["x"]` names a variable, where `module.x["k"]` only picks an instance.
      const named = source.kind === "symbol" ? (key.kind === "literal" ? [String(key.value), ...names] : []) : names;
      walk(source, bound, visit, trail, named);
      walk(key, bound, visit, trail);
      break;
    }
    case "for": {
      walk(expression.collection, bound, visit, trail);
      const inner = [...bound, expression.valueSymbol, expression.keySymbol ?? ""];
      for (const part of [expression.key, expression.value, expression.condition])
        if (part) walk(part, inner, visit, trail);
      break;
    }
    default:
      for (const part of childrenOf(expression)) walk(part, bound, visit, trail);
  }
  trail.pop();
}

function collect(expression: Expression, bound: readonly string[], found: Mention[]): void {
  const add: Visit = (names, trail) => {
    const mention = mentionOf(names);
    if (mention) found.push({ ...mention, start: (trail.at(-1) ?? expression).start });
  };
  walk(expression, bound, add, []);
}

/** A reference with its place in an expression. */
export interface Spelled {
  /** What it names: `var.a`, `aws_vpc.a`, `data.aws_ami.a`, `module.a`, `count.index`. */
  readonly subject: string;
  /** The words that name it, without any key or attribute. */
  readonly expression: Expression;
  /** The expressions around that one, from the innermost out. */
  readonly enclosing: readonly Expression[];
  /** The symbols that loops bind there. */
  readonly bound: readonly string[];
}

/** How many words a reference takes to name something, by its first. */
export function wordsOfReference(first: string): number {
  return /^(?:data|ephemeral|action|resource)$/.test(first) ? 3 : 2;
}

export function spelledIn(whole: Expression, symbols: readonly string[] = []): Spelled[] {
  const found: Spelled[] = [];
  const add: Visit = (names, trail, bound) => {
    const words = wordsOfReference(names[0] ?? "");
    const [expression, ...enclosing] = trail.toReversed().slice(words - 1);
    const subject = names.slice(names[0] === "resource" ? 1 : 0, words).join(".");
    if (expression && names.length >= words) found.push({ subject, expression, enclosing, bound });
  };
  walk(whole, symbols, add, []);
  return found;
}

function collectBody(body: Body, bound: readonly string[], found: Mention[]): void {
  for (const expression of body.arguments.values()) collect(expression, bound, found);
  for (const { body: inner, dynamic } of [...body.blocks.values()].flat()) {
    if (dynamic) collect(dynamic.forEach, bound, found);
    collectBody(inner, dynamic ? [...bound, dynamic.iterator] : bound, found);
  }
}

const mentionsInOne = memoize((expression: Expression): readonly Mention[] => {
  const found: Mention[] = [];
  collect(expression, [], found);
  return trimmed(found);
});

export function mentionsIn(...expressions: readonly (Expression | undefined)[]): Mention[] {
  return expressions.flatMap((expression) => (expression ? mentionsInOne(expression) : []));
}

export const mentionsOf = memoize((block: Resource | ModuleCall): readonly Mention[] => {
  const found = mentionsIn(block.repetition?.expression);
  for (const expression of [...block.ordering, ...("inputs" in block ? block.inputs.values() : [])])
    collect(expression, [], found);
  if ("body" in block) collectBody(block.body, [], found);
  return trimmed(found);
});

/** What a mention leads on to, and in which module. */
function follow(node: ModuleNode, { kind, name, output }: Omit<Mention, "start">): [ModuleNode, readonly Mention[]][] {
  if (kind === "local") return [[node, mentionsIn(node.module.locals.get(name)?.value)]];
  if (kind === "var" && node.caller) {
    const { inputs, repetition } = node.caller.call;
    return [[node.caller.node, mentionsIn(inputs.get(name), repetition?.expression)]];
  }
  const resource = kind === "resource" ? node.module.resources.get(name) : undefined;
  if (resource) return [[node, mentionsOf(resource)]];
  const child = kind === "module" ? node.children.get(name) : undefined;
  if (!child) return [];
  const one = child.module.outputs.get(output ?? "");
  const outputs = one ? [one] : [...child.module.outputs.values()];
  return [
    [child, mentionsIn(...outputs.map(({ value }) => value))],
    [node, mentionsIn(child.caller?.call.repetition?.expression)],
  ];
}

/** A thing that is named in a module. Every block is traced through the same locals, so what each leads to is kept. */
interface Named {
  readonly found: readonly [ModuleNode, Omit<Mention, "start">];
  next?: readonly Named[];
}

const namedIn = memoize((_: ModuleNode) => new Map<string, Named>());
const idOf = memoize(({ kind, name, output }: Mention) => `${kind} ${name} ${output}`);

function named(node: ModuleNode, mentions: readonly Mention[]): Named[] {
  const known = namedIn(node);
  return mentions.map((mention) => entryOf(known, idOf(mention), () => ({ found: [node, mention] })));
}

/** Everything that the mentions lead to, through locals, variables, outputs, and the resources that `through` lets by. */
export function* reach(
  start: ModuleNode,
  mentions: readonly Mention[],
  through: (resourceKey: string) => boolean,
): Generator<Named["found"]> {
  const seen = new Set(named(start, mentions));
  for (const each of seen) {
    yield each.found;
    const [node, mention] = each.found;
    if (mention.kind === "resource" && !through(mention.name)) continue;
    each.next ??= [...new Set(follow(node, mention).flatMap((batch) => named(...batch)))];
    for (const next of each.next) seen.add(next);
  }
}

/** A reference to something undeclared, which is usually a rename left half done. Terraform refuses it. */
export interface StaleReference {
  readonly node: ModuleNode;
  /** As an expression spells it. */
  readonly name: string;
  readonly place: Required<Place>;
  /** Whether arguments may read it, so that objects would be compared with the wrong values. */
  readonly misleads: boolean;
}

/** Those of the user's own modules, in blocks of any kind. */
export function staleReferences(root: ModuleNode): StaleReference[] {
  const nodes = distinctBy(
    allNodes(root)
      .filter(({ own }) => own)
      .reverse(),
    ({ module }) => module,
  );
  return nodes.reverse().flatMap((node) =>
    staleIn(node.module).map(({ misleads, ...reference }) => ({
      ...reference,
      node,
      misleads: misleads === "callers" ? node.caller !== undefined : misleads,
    })),
  );
}

/** An output misleads only where the module is called. */
type StaleInModule = Pick<StaleReference, "name" | "place"> & { readonly misleads: boolean | "callers" };

const staleIn = memoize((module: Module): StaleInModule[] => {
  const declared = { var: module.variables, local: module.locals, module: module.calls, resource: module.resources };
  const found: StaleInModule[] = [];
  const check = (
    { origin }: Declaration,
    mentions: readonly Mention[],
    misleads: StaleInModule["misleads"] = false,
    scoped?: string,
  ) => {
    for (const { kind, name, start } of mentions) {
      if (kind === "workspace" || declared[kind].has(name) || name === scoped) continue;
      // An override file's offsets are not those of the block's own file.
      const place = origin.overrides.length > 0 ? placeOf(origin) : placeAt(origin.file, start);
      found.push({ name: kind === "resource" ? name : `${kind}.${name}`, place, misleads });
    }
  };
  const checkConditions = (conditions: readonly Condition[], scoped?: string) => {
    for (const each of conditions) check(each, mentionsIn(each.condition, each.errorMessage), false, scoped);
  };

  for (const block of [...module.resources.values(), ...module.calls.values()]) check(block, mentionsOf(block), true);
  for (const block of module.ephemerals.values()) check(block, mentionsOf(block));
  for (const block of [...module.resources.values(), ...module.ephemerals.values()])
    checkConditions([...block.preconditions, ...block.postconditions]);
  for (const local of module.locals.values()) check(local, mentionsIn(local.value), true);
  for (const output of module.outputs.values()) {
    check(output, mentionsIn(output.value), "callers");
    check(output, mentionsIn(...output.dependsOn));
    checkConditions(output.preconditions);
  }
  for (const { validations } of module.variables.values()) checkConditions(validations);
  for (const { data, asserts } of module.checks.values()) {
    if (data) check(data, mentionsOf(data));
    checkConditions(asserts, data && `data.${data.type}.${data.name}`);
  }
  for (const provider of module.providers.values()) {
    const mentions = mentionsIn(provider.forEach);
    collectBody(provider.body, [], mentions);
    check(provider, mentions);
  }
  for (const block of module.imports) check(block, mentionsIn(block.to, block.id, block.identity, block.forEach));
  return distinctBy(found, ({ name, place }) => `${name} ${place.file}:${place.line}`);
});

/** `successor` is what the matching has found it to be. Otherwise the module's own `moved` blocks or a close name tell. */
export function describeStale(
  { node: { module }, name, place }: StaleReference,
  successor?: string,
): Diagnostic & Pick<StaleReference, "place"> {
  const prefix = name.slice(0, name.lastIndexOf(".") + 1);
  const names = [
    ...module.resources.keys(),
    ...Object.entries({ module: module.calls, var: module.variables, local: module.locals }).flatMap(
      ([kind, declared]) => Array.from(declared.keys(), (each) => `${kind}.${each}`),
    ),
  ];
  const moved = module.moved.find(({ from }) => configAddress(from) === name);
  const renamed = successor ?? (moved && formatAddress(moved.to));
  const guess = closest(
    name,
    names.filter((each) => each.startsWith(prefix)),
    3,
  );
  const otherwise = guess ? `Did you mean ${guess}?` : "If it was renamed, use its new name here.";
  return {
    summary: `This refers to ${name}, which is not declared.`,
    remedy: !renamed
      ? otherwise
      : /^module\.[^.]+\../.test(renamed)
        ? `It is now ${renamed}: read it through an output of that module.`
        : `It is now ${renamed}: use that name here.`,
    place,
  };
}
