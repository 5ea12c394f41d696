import { basename } from "node:path";
import { type ModuleCall, type ModuleNode, type Resource, sourceText } from "../config/index.ts";
import { wordsOfName } from "../match/index.ts";
import {
  append,
  compareStrings,
  configAddress,
  groupBy,
  type Instance,
  keyedBy,
  memoize,
  type ResourceAddress,
} from "../model/index.ts";
import type { Matcher } from "./pairing.ts";

// A block that is renamed along with its object keeps no value that would tell. It does keep its place in the file.
// That is worth a question, but proves nothing: no move depends on the order of blocks.

type Block = Resource | ModuleCall;

/** Tells a matcher, for each object whose block is gone, the instance whose block is written where that one was. */
export function withPlaces(before: ModuleNode, after: ModuleNode, match: Matcher): Matcher {
  const renamingsIn = memoize((was: ModuleNode) => memoize((is: ModuleNode) => renamings(was, is)));
  const renamed = ({ module, resource }: ResourceAddress): ResourceAddress | undefined => {
    let [was, is]: (ModuleNode | undefined)[] = [before, after];
    let changed = false;
    const nameOf = (type: string, name: string) => {
      const other = was && is && renamingsIn(was)(is).get(`${type}.${name}`);
      changed ||= other !== undefined;
      return other ?? name;
    };
    const calls = module.map((step) => {
      const name = nameOf("module", step.name);
      [was, is] = [was?.children.get(step.name), is?.children.get(name)];
      return { ...step, name };
    });
    const name = nameOf(resource.type, resource.name);
    return changed ? { module: calls, resource: { ...resource, name } } : undefined;
  };
  return (input) => {
    let instances: ReadonlyMap<string, Instance> | undefined;
    const objects = input.objects.map((entry) => {
      const address = entry.decided ? undefined : renamed(entry.address);
      if (!address) return entry;
      instances ??= keyedBy(input.instances, (instance) => looselyKeyed(instance.address));
      return { ...entry, inPlace: instances.get(looselyKeyed(address))?.id };
    });
    return match({ ...input, objects });
  };
}

/** A block may gain or lose a switch as it is renamed. */
function looselyKeyed(address: ResourceAddress): string {
  const keys = [...address.module, address.resource].map(({ key }) => key ?? 0);
  return configAddress(address) + JSON.stringify(keys);
}

/** The new names of a module's blocks, where as many of one type or source went and came between the same neighbours. */
function renamings(was: ModuleNode, is: ModuleNode): Map<string, string> {
  if (was.module === is.module) return new Map();
  const [older, newer] = [blocksOf(was), blocksOf(is)];
  const added = unsharedByPlace(newer, older);
  const pairs = [...unsharedByPlace(older, newer)].flatMap(([place, gone]) => {
    const successors = added.get(place) ?? [];
    return successors.length === gone.length ? gone.map((block, at) => renaming(block, successors[at]?.name)) : [];
  });

  // What merely takes another's place shares no word with it, or only those that its neighbours use too.
  const shared = new Set(newer.map(idOf));
  const conventions = groupBy(
    older.filter((block) => shared.has(idOf(block))),
    kindOf,
  );
  const wordsOf = memoize((blocks: Block[]) => new Set(blocks.flatMap(({ name }) => wordsOfName(name))));
  const alike = groupBy(pairs, ({ change }) => change);
  const isRenaming = ({ block, kept, change }: Renaming) =>
    kept.some((word) => !wordsOf(conventions.get(kindOf(block)) ?? []).has(word)) ||
    (kept.length > 0 && new Set(alike.get(change)?.map((other) => other.block.name)).size > 1);
  return new Map(pairs.filter(isRenaming).map(({ block, name }) => [idOf(block), name]));
}

interface Renaming {
  readonly block: Block;
  readonly name: string;
  readonly kept: readonly string[];
  /** The words that go and those that come. */
  readonly change: string;
}

function renaming(block: Block, name = ""): Renaming {
  const [before, after] = [wordsOfName(block.name), wordsOfName(name)];
  const kept = before.filter((word) => after.includes(word));
  const change = [before, after].map((words) => words.filter((word) => !kept.includes(word))).join("\n");
  return { block, name, kept, change };
}

function kindOf(block: Block): string {
  return "type" in block ? block.type : sourceText(block).replace(/\?.*/s, "");
}

function idOf(block: Block): string {
  return `${"type" in block ? block.type : "module"}.${block.name}`;
}

function fileOf({ origin }: Block): string {
  return basename(origin.file.path);
}

function blocksOf({ module }: ModuleNode): Block[] {
  const resources = [...module.resources.values()].filter(({ mode }) => mode === "managed");
  return [...resources, ...module.calls.values()].sort(
    (a, b) => compareStrings(fileOf(a), fileOf(b)) || a.origin.block.start - b.origin.block.start,
  );
}

/** The blocks that only one version has, by their kind and the last shared block before them. A file may be renamed too. */
function unsharedByPlace(blocks: readonly Block[], others: readonly Block[]): Map<string, Block[]> {
  const [shared, files] = [new Set(others.map(idOf)), new Set(others.map(fileOf))];
  const places = new Map<string, Block[]>();
  for (const [file, own] of groupBy(blocks, fileOf)) {
    let after = files.has(file) ? file : "";
    for (const block of own) {
      if (shared.has(idOf(block))) after = idOf(block);
      else append(places, `${after} ${kindOf(block)}`, block);
    }
  }
  return places;
}
