import { dirname, join, resolve } from "node:path";
import type { Scope } from "../../evaluate/index.ts";
import { type Block, type BlockBody, type BodySchema, blocksIn, expressionsIn, nodesIn } from "../../hcl/index.ts";
import {
  entryOf,
  type FileTree,
  isMapping,
  isPrimitive,
  isSequence,
  isUnknown,
  type JsonObject,
  type Mapping,
  missing,
  object,
  tuple,
  type Value,
  valueOfJson,
} from "../../model/index.ts";
import { type Environment, fields } from "../../sources/index.ts";
import {
  argumentsIn,
  bodyAt,
  entryIn,
  hostIn,
  labelOf,
  lazily,
  stringIn,
  sureEntries,
  textAt,
  valueIn,
  valuesAt,
} from "../static-values.ts";
import { terragruntFunctions, type UnitContext } from "./functions.ts";

/** One file's settings, or several merged. Each is evaluated when first read, and is `null` where it is not set. */
export type UnitConfig = Mapping;

export const UNIT_FILES = ["terragrunt.hcl", "terragrunt.hcl.json"];
export const STACK_FILE = "terragrunt.stack.hcl";
const VALUES_FILE = "terragrunt.values.hcl";

/** The files, with the `values` that a stack would write beside each unit or stack that it generates. */
export interface StackTree extends FileTree {
  values?(dir: string): Value | undefined;
}

const LABELLED = { labels: 1 };
const UNIT_SCHEMA: BodySchema = {
  blocks: {
    include: {},
    locals: {},
    remote_state: {},
    generate: LABELLED,
    feature: LABELLED,
    terraform: { blocks: { extra_arguments: LABELLED } },
  },
};

interface Reading extends Pick<UnitContext, "guess"> {
  readonly files: StackTree;
  readonly environment: Environment;
  readonly original: string;
  /** The files that `read_terragrunt_config` is in the midst of, as one may read itself. */
  readonly open: readonly string[];
}

/** The configuration in a file, merged with those that it includes, and the paths of those. */
export function readConfig(
  files: StackTree,
  file: string,
  environment: Environment,
  guess?: Reading["guess"],
): { config: UnitConfig; includes: string[] } {
  return withIncludes({ files, environment, guess, original: dirname(file), open: [] }, file);
}

function withIncludes(reading: Reading, file: string): { config: UnitConfig; includes: string[] } {
  const body = bodyAt(reading.files, file, UNIT_SCHEMA);
  if (!body) return { config: UNREADABLE, includes: [] };
  const dir = dirname(file);
  const bare = fileScope(reading, body, file, dir, new Map());
  const includes = blocksIn(body, "include").map((block) => {
    const given = argumentsIn(bare, block);
    const path = stringIn(given, "path");
    const parent = path === undefined ? undefined : resolve(dir, path);
    return {
      label: labelOf(block),
      file: parent,
      strategy: stringIn(given, "merge_strategy"),
      config: (parent && includedConfig(reading, parent, dir)) || UNREADABLE,
    };
  });
  const folders = new Map(includes.flatMap(({ label, file }) => (file ? [[label, dirname(file)]] : [])));
  const exposed =
    includes.find(({ label }) => label === "")?.config ?? object(includes.map(({ label, config }) => [label, config]));
  const own = configOf(body, fileScope(reading, body, file, dir, folders, exposed));
  return {
    config: includes
      .filter(({ strategy }) => strategy !== "no_merge")
      .reduceRight((child, { config, strategy }) => mergeConfigs(config, child, strategy === "deep"), own),
    includes: includes.flatMap(({ file }) => file ?? []),
  };
}

function includedConfig(reading: Reading, file: string, dir: string): UnitConfig | undefined {
  const body = bodyAt(reading.files, file, UNIT_SCHEMA);
  return body && configOf(body, fileScope(reading, body, file, dir, new Map([["", dirname(file)]])));
}

/** Whether a file reads `values` and has none, as the template of a unit or of a stack does. */
export function lacksValues(files: FileTree, file: string): boolean {
  if (!/\bvalues\b/.test(textAt(files, file) ?? "") || files.read(join(dirname(file), VALUES_FILE))) return false;
  const body = bodyAt(files, file, UNIT_SCHEMA);
  const nodes = body ? expressionsIn(body).flatMap(nodesIn) : [];
  return nodes.some((node) => node.kind === "symbol" && node.name === "values");
}

/** What the expressions of a stack's file can name. */
export function stackScope(files: StackTree, body: BlockBody, file: string, environment: Environment): Scope {
  return fileScope({ files, environment, original: dirname(file), open: [] }, body, file, dirname(file), new Map());
}

function fileScope(
  reading: Reading,
  body: BlockBody,
  file: string,
  dir: string,
  included: ReadonlyMap<string, string>,
  exposed: Value = missing("variable", "include"),
): Scope {
  const { files, environment, open } = reading;
  const read = (other: string) => {
    if (open.includes(other)) return UNREADABLE;
    return files.read(other) && withIncludes({ ...reading, open: [...open, other] }, other).config;
  };
  const symbols = new Map<string, Value>();
  const compute = (name: string): Value => {
    if (name === "include") return exposed;
    if (name === "values") return files.values?.(dir) ?? valuesAt(files, join(dir, VALUES_FILE));
    if (name === "local") {
      const locals = new Map(blocksIn(body, "locals").flatMap((block) => [...block.body.arguments]));
      return lazily(locals, (expression) => valueIn(scope, expression));
    }
    if (name === "feature" && !environment.TG_FEATURE) {
      const flags = new Map(blocksIn(body, "feature").map((block) => [labelOf(block), block]));
      return lazily(flags, (block) => object([["value", valueIn(scope, block.body.arguments.get("default"))]]));
    }
    return missing("data", name);
  };
  const scope: Scope = {
    // `file` reads beside the file that calls it, even an included one.
    host: hostIn(files, dirname(file), terragruntFunctions({ ...reading, dir, included, read })),
    symbol: (name) => entryOf(symbols, name, () => compute(name)),
  };
  return scope;
}

/** Shaped as `terragrunt render --json` prints it, with blocks in the order written. */
function configOf(body: BlockBody, scope: Scope): UnitConfig {
  const argument = (name: string) => valueIn(scope, body.arguments.get(name));
  const byLabel = (blocks: readonly Block[]) =>
    object(blocks.map((block) => [labelOf(block), argumentsIn(scope, block)]));
  const [terraform] = blocksIn(body, "terraform");
  const [remoteState] = blocksIn(body, "remote_state");
  return computed({
    locals: () => valueIn(scope, { kind: "symbol", name: "local", start: 0, end: 0 }),
    inputs: () => argument("inputs"),
    terraform_binary: () => argument("terraform_binary"),
    terraform: () =>
      computed({
        source: () => valueIn(scope, terraform?.body.arguments.get("source")),
        extra_arguments: () => byLabel(terraform ? blocksIn(terraform.body, "extra_arguments") : []),
      }),
    generate: () => argument("generate") ?? byLabel(blocksIn(body, "generate")),
    remote_state: () => (remoteState ? argumentsIn(scope, remoteState) : argument("remote_state")),
  });
}

function computed(entries: Readonly<Record<string, () => Value>>): Mapping {
  return lazily(new Map(Object.entries(entries)), (compute) => compute());
}

/** A file that is absent or invalid may have set any input. */
const UNREADABLE: UnitConfig = object([
  ["inputs", missing("file", "an included file")],
  ["locals", missing("file", "an included file")],
]);

function mergeConfigs(parent: UnitConfig, child: UnitConfig, deep: boolean): UnitConfig {
  const both = (...path: string[]) => [path.reduce(entryIn, parent), path.reduce(entryIn, child)] as const;
  const nearest =
    (...path: string[]) =>
    () =>
      path.reduce(entryIn, child) ?? path.reduce(entryIn, parent);
  return computed({
    locals: () => entryIn(child, "locals"),
    inputs: () => mergeEntries(...both("inputs"), deep),
    terraform_binary: nearest("terraform_binary"),
    terraform: () =>
      computed({
        source: nearest("terraform", "source"),
        extra_arguments: () => mergeEntries(...both("terraform", "extra_arguments"), false),
      }),
    generate: () => mergeEntries(...both("generate"), false),
    remote_state: nearest("remote_state"),
  });
}

/** An entry that both have keeps its place. An unknown may have any entry, so only what follows it is sure. */
function mergeEntries(parent: Value, child: Value, deep: boolean): Value {
  if (parent === null || child === null) return child ?? parent;
  const entries = new Map(isUnknown(child) ? [] : sureEntries(parent));
  for (const [name, value] of sureEntries(child))
    entries.set(name, deep ? mergeDeeply(entryIn(parent, name), value) : value);
  const open = [child, parent].find(isUnknown);
  return open ? { ...missing("variable", "inputs"), configured: object(entries) } : object(entries);
}

function mergeDeeply(parent: Value, child: Value): Value {
  if (parent === null || child === null || isPrimitive(child)) return child;
  if (isUnknown(parent) || isUnknown(child)) return missing("variable", "inputs");
  if (isMapping(parent) && isMapping(child)) return mergeEntries(parent, child, true);
  return isSequence(parent) && isSequence(child) ? tuple([...parent.items, ...child.items]) : child;
}

/** What Terragrunt itself has rendered, which knows what commands and dependencies give, but sorts blocks by name. */
export function withRendered(written: UnitConfig, rendered: JsonObject): UnitConfig {
  const terraform = valueOfJson(fields(rendered.terraform));
  const extras = sureEntries(entryIn(terraform, "extra_arguments"));
  const order = [...sureEntries(entryIn(entryIn(written, "terraform"), "extra_arguments")).keys()];
  const ordered = object([...extras].sort(([a], [b]) => order.indexOf(a) - order.indexOf(b)));
  return object([
    ...sureEntries(valueOfJson(rendered)),
    ["terraform", object([...sureEntries(terraform), ["extra_arguments", ordered]])],
  ]);
}
