import { BlockError } from "../config/blocks.ts";
import { allNodes, type ModuleNode } from "../config/tree.ts";
import { configAddress, formatAddress, type ResourceAddress } from "../model/address.ts";
import type { StoredObject } from "../model/inventory.ts";
import type { Layout } from "../model/layout.ts";
import { isDeclared } from "../moves/declared.ts";
import { type Refusal, simulate } from "../moves/simulate.ts";
import type { State } from "../sources/state.ts";

/** Where the configuration's own `moved` and `removed` blocks, and the implied moves, leave a stored object. */
export interface Standing {
  readonly object: StoredObject;
  readonly address: ResourceAddress;
  /** Whether a block of the user's moved it. */
  readonly decided: boolean;
  /** Whether such a block found its destination occupied. */
  readonly blocked: boolean;
  /** `hidden`: it lies in a block that could not be expanded, and may well still be declared. */
  readonly fate: "open" | "hidden" | "destroyed" | "forgotten";
}

const REFUSALS: Readonly<Record<Refusal["rule"], readonly [string, string]>> = {
  "still-exists": [
    "its source is still declared",
    "Delete the block if it has been applied everywhere, or use another name for the new resource.",
  ],
  ambiguous: ["another block has the same source or the same destination", "Delete one of the two, or chain them."],
  redundant: ["its source and destination are the same", "Delete the block."],
  cyclic: [
    "it forms a cycle with other blocks",
    "Spell both ends as they are after the moves of the modules around them.",
  ],
  mismatched: ["its ends are not of one kind", "Move a resource to a resource, and a module to a module."],
};

/** Everything that takes up an address in the state. */
export function occupants({ objects, dataSources, deposedOnly }: State): ResourceAddress[] {
  return [...[...objects, ...dataSources].map(({ address }) => address), ...deposedOnly];
}

export function applyExistingBlocks(state: State, root: ModuleNode, layout: Layout): Standing[] {
  const nodes = allNodes(root);
  const { refusals, outcomes } = simulate(occupants(state), layout);
  for (const { rule, block } of refusals) {
    const origin = nodes.flatMap(({ module }) => module.moved).find((moved) => moved === block)?.origin;
    const [cause, remedy] = REFUSALS[rule];
    if (origin)
      throw new BlockError(
        origin,
        `Terraform would refuse the moved block from ${formatAddress(block.from)}: ${cause}.`,
        remedy,
      );
  }

  const removed = new Map(
    nodes.flatMap(({ path, module }) =>
      module.removed.map(({ from, destroy = layout.engine === "terraform" }) => {
        const address = { ...from, module: [...path.map((name) => ({ name, key: undefined })), ...from.module] };
        return [configAddress(address), destroy ? "destroyed" : "forgotten"] as const;
      }),
    ),
  );
  const fateOf = (address: ResourceAddress): Standing["fate"] => {
    const declared = isDeclared(address, layout);
    if (declared || removed.size === 0) return declared === undefined ? "hidden" : "open";
    const around = address.module.map((_, depth) => ({ module: address.module.slice(0, depth + 1) }));
    const [removal] = [address, ...around].flatMap((target) => removed.get(configAddress(target)) ?? []);
    return removal ?? (declared === undefined ? "hidden" : "open");
  };
  return state.objects.map((object, index) => {
    const { address = object.address, by, blocked = false } = outcomes[index] ?? {};
    return { object, address, decided: by === "block", blocked, fate: fateOf(address) };
  });
}
