import type { Origin } from "../../config/blocks.ts";
import { allNodes } from "../../config/tree.ts";
import { formatAddress, parseAddress } from "../../model/address.ts";
import { entryOf, groupBy } from "../../model/collections.ts";
import type { Engine, Layout, MovedBlock } from "../../model/layout.ts";
import type { ModuleChanges } from "../../model/module-changes.ts";
import type { FromTo, ReportedBlock } from "../../model/report.ts";
import { addressAt, instancePath, type Path, samePath } from "../../moves/path.ts";
import { simulate } from "../../moves/simulate.ts";
import { originsOf } from "../existing.ts";
import { Chains } from "./chains.ts";
import { commonLayout } from "./common-layout.ts";
import { folderOfBlock } from "./comparisons.ts";
import { folderOf, type PublishedModule, type Side } from "./modules.ts";

/** One of the author's blocks, as one published module reaches it. Its ends are relative to that module. */
export interface Link extends FromTo {
  /** The same from every module that reaches the block. */
  readonly id: string;
  readonly folder: string;
  readonly block: MovedBlock;
  /** A block that is still to be written has none. */
  readonly origin: Origin | undefined;
  readonly ends: { readonly from: Path; readonly to: Path };
}

/** How a module's blocks have changed since the base, and which of them still serve. */
export interface Lineage {
  /** With the blocks that are still to be written. */
  readonly layout: Layout;
  readonly chains: Chains;
  readonly links: readonly Link[];
  /** New, and not dead. */
  readonly added: readonly Link[];
  readonly deleted: readonly Link[];
  /** They lead to nothing, for any consumer. */
  readonly dead: readonly Link[];
  /** Dead at the base already. */
  readonly longDead: readonly Link[];
  /** New, and from an address that the base did not have. */
  readonly idle: readonly Link[];
}

export function lineageOf(
  module: PublishedModule,
  after: Side,
  engine: Engine,
  proposed: readonly ReportedBlock[],
  changes: ModuleChanges | undefined,
): Lineage {
  const unsettled = [...(changes?.questions ?? []), ...(changes?.rekeyed ?? [])].flatMap(({ from }) => {
    const address = parseAddress(from.replaceAll("[*]", ""));
    return address ? [instancePath(address)] : [];
  });
  const now = viewOf(module, after, engine, proposed, unsettled);
  const then = module.before && viewOf(module, module.before, engine, [], []);
  const [shipped, kept] = [new Set(then?.links.map(({ id }) => id)), new Set(now.links.map(({ id }) => id))];
  const knownFolders = new Set(then?.layout.modules.map((node) => folderOf(module, node)));
  const movesSomething = ({ ends }: Link) => then?.chains.leadsSomewhere(ends.from, "exact");
  const fresh = now.links.filter(
    (link) => !shipped.has(link.id) && (knownFolders.has(link.folder) || movesSomething(link)),
  );

  // A consumer's own block may lead on from a key that the module has since given up.
  const dead = now.links.filter(
    ({ id, origin, ends }) => origin && !now.chains.leadsSomewhere(ends.to, shipped.has(id) ? "any" : "exact"),
  );
  const deadLinks = new Set(dead);
  const added = fresh.filter((link) => !deadLinks.has(link));
  const wasDead = ({ id, ends }: Link) => shipped.has(id) && !then?.chains.leadsSomewhere(ends.to, "any");
  const isMissed = ({ id, ends: { from, to } }: Link) => {
    if (kept.has(id) || !then?.chains.leadsSomewhere(to, "exact") || !now.chains.leadsSomewhere(to, "any"))
      return false;
    // Terraform refuses a block whose source is declared again, so that one has to go.
    const isReused = now.chains.declarations.has(from) !== false && then.chains.declarations.has(from) === false;
    return !isReused && !samePath(now.chains.end(from), now.chains.end(to));
  };
  return {
    ...now,
    added,
    deleted: then ? workable(then.links.filter(isMissed), then.layout) : [],
    dead: dead.filter((link) => !wasDead(link)),
    longDead: dead.filter(wasDead),
    idle: added.filter((link) => link.origin && !movesSomething(link) && !now.chains.isFedByOthers(link.ends.from)),
  };
}

/** A block that Terraform refused has served nobody, nor has the one that it clashed with. Deleting them is the cure. */
function workable(links: readonly Link[], layout: Layout): readonly Link[] {
  if (links.length === 0) return links;
  const targets = new Set(simulate([], layout).refusals.map(({ block }) => formatAddress(block.to)));
  return links.filter(({ block }) => !targets.has(formatAddress(block.to)));
}

function viewOf(
  module: PublishedModule,
  side: Side,
  engine: Engine,
  proposed: readonly ReportedBlock[],
  unsettled: readonly Path[],
) {
  const folders = new Map<string, string>();
  const folderAt = (dir: string) => entryOf(folders, dir, () => folderOf(module, { dir }));
  const pending = groupBy(proposed, folderOfBlock);
  const common = commonLayout(side.root, side.files, engine);
  const layout = {
    ...common,
    modules: common.modules.map((node) => ({
      ...node,
      moved: [...node.moved, ...(pending.get(folderAt(node.dir)) ?? []).flatMap(parseBlock)],
    })),
  };
  const chains = new Chains(side.root, layout, unsettled);
  const own = allNodes(side.root).filter(({ own }) => own);
  const ownDirs = new Set(own.map(({ dir }) => dir));
  const origins = originsOf(side.root);
  const links = chains.statements.flatMap(({ source, from, to }): Link[] => {
    if (!source || !ownDirs.has(source.dir)) return [];
    const { block } = source;
    const folder = folderAt(source.dir);
    const id = [folder, formatAddress(block.from), formatAddress(block.to)].join("\0");
    const spelled = { from: formatAddress(addressAt(from)), to: formatAddress(addressAt(to)) };
    return [{ ...spelled, id, folder, block, origin: origins.get(block), ends: { from, to } }];
  });
  return { layout, chains, links };
}

function parseBlock(block: FromTo): MovedBlock[] {
  const [from, to] = [parseAddress(block.from), parseAddress(block.to)];
  return from && to ? [{ from, to }] : [];
}
