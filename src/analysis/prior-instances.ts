import { basename, posix } from "node:path";
import { allNodes, BlockError, blockAt, type ModuleNode, type Origin, placeOf } from "../config/index.ts";
import {
  type Address,
  configAddress,
  type Engine,
  type ExpandedConfig,
  formatAddress,
  type MovedBlock,
  memoize,
  type ResourceAddress,
  type StoredObject,
} from "../model/index.ts";
import { isDeclared, type PlacedBlock, type Refusal, simulate } from "../moves/index.ts";
import type { State } from "../sources/index.ts";

/** Where the configuration's own `moved` and `removed` blocks, and the implied moves, leave a stored object. */
export interface PriorInstance {
  readonly object: StoredObject;
  readonly address: ResourceAddress;
  /** Whether a block of the user's moved it. */
  readonly decided: boolean;
  /** Whether such a block found its destination occupied. */
  readonly blocked: boolean;
  /** `hidden`: it lies in a block that could not be expanded, and may well still be declared. */
  readonly fate: "open" | "hidden" | "destroyed" | "forgotten";
  /** Whether `destroy = false` has it forgotten, should nothing declare it any more. */
  readonly skipsDestroy: boolean;
}

const REFUSALS: Readonly<Record<Refusal["rule"], readonly [string, string]>> = {
  "still-exists": [
    "its source is still declared",
    "Swap from and to if they are backwards. Otherwise delete the block if it has been applied everywhere, or use another name for the new resource.",
  ],
  ambiguous: ["has the same source or the same destination", "Delete one of the two, or chain them."],
  redundant: ["its source and destination are the same", "Delete the block."],
  cyclic: [
    "it forms a cycle with other blocks",
    "Write from and to as they are after the enclosing modules have moved.",
  ],
  mismatched: [
    "from and to are different kinds of address",
    "Move a resource to a resource, and a module to a module.",
  ],
};

export interface RefusedBlock {
  readonly origin: Origin;
  readonly summary: string;
  readonly remedy: string;
}

/** It speaks of the first, and holds all. */
export class RefusedBlocks extends BlockError {
  readonly blocks: readonly RefusedBlock[];

  constructor(first: RefusedBlock, others: readonly RefusedBlock[]) {
    super(first.origin, first.summary, first.remedy);
    this.blocks = [first, ...others];
  }
}

/** Where each `moved` block of an expanded configuration stands. */
export function originsOf(root: ModuleNode): Map<MovedBlock, Origin> {
  const modules = new Set(allNodes(root).map(({ module }) => module));
  return new Map([...modules].flatMap(({ moved }) => moved.map((block) => [block, block.origin])));
}

export function refusedBlocks(refusals: readonly Refusal[], root: ModuleNode): RefusedBlock[] {
  const origins = originsOf(root);
  const own = new Set(allNodes(root).flatMap(({ own, dir }) => (own ? dir : [])));
  const cite = ({ dir, block }: PlacedBlock) => {
    const origin = origins.get(block);
    return origin ? `, at ${posix.join(dir, basename(origin.file.path))}:${placeOf(origin).line},` : "";
  };
  // Of the blocks that clash, the user can edit only those that are no download.
  const hasOwnCycle = refusals.some(({ rule, dir }) => rule === "cyclic" && own.has(dir));
  return refusals.flatMap((refusal) => {
    const { rule, rival } = refusal;
    if (rule === "cyclic" && hasOwnCycle && !own.has(refusal.dir)) return [];
    const [culprit, other] = rival && own.has(rival.dir) && !own.has(refusal.dir) ? [rival, refusal] : [refusal, rival];
    const origin = origins.get(culprit.block);
    const [cause, remedy] = REFUSALS[rule];
    const summary = `Terraform would refuse the moved block from ${formatAddress(culprit.block.from)}: ${other ? `another block${cite(other)} ` : ""}${cause}.`;
    const isFixed = other && !own.has(other.dir);
    return origin
      ? {
          origin,
          summary,
          remedy: isFixed ? "Delete this block, or change its `to` to the `from` of the module's own block." : remedy,
        }
      : [];
  });
}

/** Everything that takes up an address in the state. */
export function occupants({ objects, dataSources, deposedOnly }: State): ResourceAddress[] {
  return [...[...objects, ...dataSources].map(({ address }) => address), ...deposedOnly];
}

/** What the `removed` blocks say of an address, if anything. */
export function removalsOf(
  root: ModuleNode,
  engine: Engine,
): (address: Address) => "destroyed" | "forgotten" | undefined {
  const removed = new Map(
    allNodes(root).flatMap(({ path, module }) =>
      module.removed.map(({ from, destroy = engine === "terraform" }) => {
        const address = { ...from, module: [...path.map((name) => ({ name, key: undefined })), ...from.module] };
        return [configAddress(address), destroy ? "destroyed" : "forgotten"] as const;
      }),
    ),
  );
  return (address) => {
    if (removed.size === 0) return undefined;
    const around = address.module.map((_, depth) => ({ module: address.module.slice(0, depth + 1) }));
    return [address, ...around].flatMap((target) => removed.get(configAddress(target)) ?? [])[0];
  };
}

export function applyExistingBlocks(state: State, root: ModuleNode, expanded: ExpandedConfig): PriorInstance[] {
  const { refusals, outcomes } = simulate(occupants(state), expanded);
  const [first, ...others] = refusals.length > 0 ? refusedBlocks(refusals, root) : [];
  if (first) throw new RefusedBlocks(first, others);

  const removalOf = removalsOf(root, expanded.engine);
  const fateOf = (address: ResourceAddress): PriorInstance["fate"] => {
    const declared = isDeclared(address, expanded);
    return declared ? "open" : (removalOf(address) ?? (declared === undefined ? "hidden" : "open"));
  };
  return state.objects.map((object, index) => {
    const { address = object.address, by, blocked = false } = outcomes[index] ?? {};
    const skipsDestroy = object.skipsDestroy ?? blockAt(root, address)?.skipsDestroy ?? false;
    return { object, address, decided: by === "block", blocked, fate: fateOf(address), skipsDestroy };
  });
}

/** The blocks of which a state has objects. */
export const storedBlocks = memoize(
  ({ objects }: State) => new Set(objects.map(({ address }) => configAddress(address))),
);
