import { posix } from "node:path";
import { type Mention, mentionsIn, mentionsOf } from "../../config/references.ts";
import type { ModuleNode } from "../../config/tree.ts";
import type { Expression } from "../../hcl/syntax.ts";
import type { Address } from "../../model/address.ts";
import type { FileTree } from "../../model/file-tree.ts";
import { fingerprint, type Value } from "../../model/value.ts";
import { declarationOf } from "./places.ts";

/** A root module, now or at the base. */
export interface Version {
  readonly files: FileTree;
  readonly root: ModuleNode;
  readonly variables: ReadonlyMap<string, Value>;
}

/**
 * A text that is the same in two versions if nothing changed that the addresses within a block can depend on: its
 * repetition, the call of a module that is not installed, and whatever those read.
 * With `throughEach`, that takes in the repetition behind each `each.value`, which also changes when a key is added.
 */
export function spellingOf(version: Version, address: Address, parts: "keys" | "call", throughEach: boolean): string {
  const declared = declarationOf(version.root, address);
  if (!declared) return "";
  const texts = new Set<string>();
  const seen = new Set<string>();
  const queue: [ModuleNode, Mention][] = [];
  const add = (node: ModuleNode, syntax: unknown, mentions: readonly Mention[]): string => {
    const text = spell(version.files, node, syntax);
    texts.add(text);
    for (const mention of mentions) queue.push([node, mention]);
    return text;
  };
  const read = (node: ModuleNode, ...expressions: (Expression | undefined)[]) =>
    add(node, expressions, mentionsIn(...expressions));
  const readInput = (node: ModuleNode, input: Expression, repetition: Expression | undefined) => {
    if (read(node, input).includes('"name":"each"') && throughEach) read(node, repetition);
  };

  const { node: home, block } = declared;
  if (parts === "keys") add(home, block.repetition, mentionsIn(block.repetition?.expression));
  else if ("inputs" in block) {
    add(home, [block.source, block.version, block.inputs], mentionsIn(block.source));
    for (const input of block.inputs.values()) readInput(home, input, block.repetition?.expression);
  }
  for (const [node, { kind, name, output }] of queue) {
    const id = `${node.path} ${kind} ${name} ${output}`;
    if (seen.has(id)) continue;
    seen.add(id);
    const { locals, variables, resources, calls } = node.module;
    if (kind === "local") read(node, locals.get(name)?.value);
    else if (kind === "var" && !node.caller) texts.add(`${name}=${fingerprint(version.variables.get(name) ?? null)}`);
    else if (kind === "var") {
      const input = node.caller?.call.inputs.get(name);
      if (input && node.caller) readInput(node.caller.node, input, node.caller.call.repetition?.expression);
      else read(node, variables.get(name)?.default);
    } else if (kind === "module") {
      const child = node.children.get(name);
      read(node, calls.get(name)?.repetition?.expression);
      for (const [key, { value }] of child?.module.outputs ?? [])
        if (child && (output ?? key) === key) read(child, value);
    } else if (kind === "resource") {
      // A managed resource lends its keys. What it is given comes back only as values that are unknown anyway.
      const resource = resources.get(name);
      if (resource?.mode === "data") add(node, resource.body, mentionsOf(resource));
      read(node, resource?.repetition?.expression);
    }
  }
  return [...texts].sort().join("\n");
}

/** A resource or a call goes without its name, which a refactoring may change, and a file with its contents. */
function spell(files: FileTree, node: ModuleNode, syntax: unknown): string {
  return JSON.stringify(syntax ?? null, (_, part: Expression | ReadonlyMap<string, unknown> | bigint | null) => {
    if (typeof part === "bigint") return String(part);
    if (typeof part !== "object" || part === null) return part;
    if ("entries" in part) return part instanceof Map ? [...part].sort(([a], [b]) => (a < b ? -1 : 1)) : part;
    if (part.kind === "attribute" && part.source.kind === "symbol") {
      const { name } = part.source;
      if (name === "module" || node.module.resources.has(`${name}.${part.name}`)) return name;
    }
    const path = part.kind === "call" && /^(?:template)?file$/.test(part.name) && pathOf(part.args[0], node);
    return path ? { ...part, contents: Buffer.from(files.read(posix.normalize(path)) ?? []).toString("base64") } : part;
  });
}

function pathOf(expression: Expression | undefined, node: ModuleNode): string | undefined {
  if (expression?.kind === "literal") return String(expression.value);
  if (expression?.kind === "attribute" && expression.source.kind === "symbol" && expression.source.name === "path")
    return expression.name === "module" ? node.dir : ".";
  const parts = expression?.kind === "template" ? expression.parts.map((part) => pathOf(part, node)) : [undefined];
  return parts.includes(undefined) ? undefined : parts.join("");
}
