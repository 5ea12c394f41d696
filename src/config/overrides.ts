import { type Argument, type Block, type BlockBody, blocksIn } from "../hcl/index.ts";
import { stringIn } from "./arguments.ts";
import { isOverrideFile } from "./files.ts";
import { BLOCK_TYPES } from "./language.ts";
import { BlockError, type Origin, originOf } from "./origin.ts";

/** A top-level block, or one local, with the override files applied to its body. */
export interface MergedBlock {
  readonly origin: Origin;
  readonly body: BlockBody;
}

/** What makes a block the same as another; `undefined` for the kinds that may repeat. */
function identityOf({ origin: { type, labels, argument }, body }: MergedBlock): string | undefined {
  if (type === "locals") return `local.${argument}`;
  if (labels.length === 0 || !Object.hasOwn(BLOCK_TYPES, type)) return undefined;
  const alias = type === "provider" ? stringIn(body, "alias") : undefined;
  return [type, ...labels, ...(alias ? [alias] : [])].join(".");
}

/** Each local overrides, and may clash, on its own. */
function declaredBy(block: Block): MergedBlock[] {
  const [origin, { body }] = [originOf(block), block];
  if (block.type !== "locals") return [{ origin, body }];
  return Array.from(body.arguments, ([name, local]) => ({
    origin: { ...origin, argument: name },
    body: { ...body, arguments: new Map([[name, local]]) },
  }));
}

function typeOf({ type, labels }: Block): string {
  return (type === "dynamic" && labels[0]?.value) || type;
}

/** Blocks of a type replace all of that type, `dynamic` or not. Only `lifecycle` and `_` merge argument by argument. */
function merge(base: BlockBody, override: BlockBody): BlockBody {
  const replaced = new Set([...override.arguments.keys(), ...override.blocks.map(typeOf)]);
  const kept = [...base.arguments].filter(([name]) => !replaced.has(name));
  const blocks = override.blocks.map((block) => {
    const [earlier] = block.type === "lifecycle" || block.type === "_" ? blocksIn(base, block.type) : [];
    return earlier ? { ...earlier, body: merge(earlier.body, block.body) } : block;
  });
  return {
    ...base,
    arguments: new Map<string, Argument>([...kept, ...override.arguments]),
    blocks: [...base.blocks.filter((block) => !replaced.has(typeOf(block))), ...blocks],
  };
}

/** One entry for each thing that the blocks declare. */
export function applyOverrides(blocks: readonly Block[]): MergedBlock[] {
  const all = blocks.flatMap(declaredBy);
  const merged = new Map<string | MergedBlock, MergedBlock>();
  const overrides: MergedBlock[] = [];
  for (const block of all) {
    const identity = identityOf(block) ?? block;
    if (isOverrideFile(block.origin.file.path)) overrides.push(block);
    else if (!merged.has(identity)) merged.set(identity, block);
    else throw new BlockError(block.origin, `${identity} is declared twice.`, "Rename or delete one of the two.");
  }
  for (const block of overrides) {
    const { origin, body } = block;
    const { type } = origin;
    const identity = identityOf(block) ?? block;
    const base = merged.get(identity);
    if (base) {
      const changed = { ...base.origin, overrides: [...base.origin.overrides, origin.block] };
      merged.set(identity, { origin: changed, body: merge(base.body, body) });
    } else if (type === "terraform" || type === "provider" || !Object.hasOwn(BLOCK_TYPES, type))
      merged.set(identity, block);
    else if (identity === block)
      throw new BlockError(origin, `An override file cannot contain a ${type} block.`, "Put it in an ordinary file.");
    else throw new BlockError(origin, `There is no ${identity} to override.`, "If it was renamed, rename it here too.");
  }
  return [...merged.values()];
}

/** A declaration's body as the override files leave it. */
export function mergedBodyOf({ block, overrides }: Origin): BlockBody {
  return overrides.reduce((body, override) => merge(body, override.body), block.body);
}
