import type { Block, BlockBody, Expression } from "../hcl/index.ts";
import { append, inKeyOrder, isIdentifier } from "../model/index.ts";
import { bodyIn, keywordIn, stringOf, valueIn } from "./arguments.ts";
import type { Body, NestedBlock } from "./module.ts";

const NONE: ReadonlySet<string> = new Set();

/** The arguments that are not Terraform's own. Those in a `_` block never are, whatever their names. */
export function ownArguments(body: BlockBody, reserved: ReadonlySet<string>): Map<string, Expression> {
  const own = new Map<string, Expression>();
  for (const { name, value } of body.arguments.values()) if (!reserved.has(name)) own.set(name, value);
  for (const { name, value } of bodyIn(body, "_")?.arguments.values() ?? []) own.set(name, value);
  return own;
}

const NO_BLOCKS: Body["blocks"] = new Map();

/** What a block gives to its provider. */
export function decodeBody(body: BlockBody, reserved = NONE): Body {
  const own = body.blocks.flatMap((block) =>
    block.type === "_" ? block.body.blocks : reserved.has(block.type) ? [] : block,
  );
  return bodyOf(ownArguments(body, reserved), own);
}

function bodyOf(values: Iterable<readonly [string, Expression]>, written: readonly Block[]): Body {
  const args = new Map<string, Expression>();
  const blocks = new Map<string, NestedBlock[]>();
  for (const [name, value] of values) {
    const nested = asBlocks(value);
    if (nested) blocks.set(name, nested);
    else args.set(name, value);
  }
  for (const { type, labels, body } of written) {
    const [forEach, content] = type === "dynamic" ? [valueIn(body, "for_each"), bodyIn(body, "content")] : [];
    const made = labels[0]?.value;
    if (forEach && content && made) {
      const dynamic = { forEach, iterator: keywordIn(body, "iterator") ?? made };
      append(blocks, made, { body: decodeBody(content), dynamic });
    } else append(blocks, type, { body: decodeBody(body) });
  }
  return {
    arguments: new Map(inKeyOrder([...args])),
    blocks: blocks.size > 0 ? new Map(inKeyOrder([...blocks])) : NO_BLOCKS,
  };
}

/**
 * A list of objects is how JSON writes blocks, and many providers take it for blocks in the native syntax too. Read as
 * blocks it has the same value, and leaves the provider room for attributes of its own.
 */
function asBlocks(value: Expression): NestedBlock[] | undefined {
  if (value.kind !== "tuple" || value.items.length === 0) return undefined;
  const objects: (readonly [string, Expression])[][] = [];
  for (const item of value.items) {
    if (item.kind !== "object") return undefined;
    const entries = item.items.map(({ key, value }) => [stringOf(key) ?? "", value] as const);
    if (!entries.every(([name]) => isIdentifier(name))) return undefined;
    objects.push(entries);
  }
  return objects.map((entries) => ({ body: bodyOf(new Map(entries), []) }));
}
