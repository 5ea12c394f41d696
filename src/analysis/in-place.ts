import { basename } from "node:path";
import { type ModuleCall, type ModuleNode, type Resource, sourceText } from "../config/index.ts";
import { meaningOf } from "../hcl/index.ts";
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

/** The new names of a module's blocks, where some of one type or source went and others came between the same neighbours. */
function renamings(was: ModuleNode, is: ModuleNode): Map<string, string> {
  if (was.module === is.module) return new Map();
  const [older, newer] = [blocksOf(was), blocksOf(is)];
  const added = unsharedByPlace(newer, older);
  const pairs = [...unsharedByPlace(older, newer)].flatMap(([place, gone]) => aligned(gone, added.get(place) ?? []));

  // What merely takes another's place has other arguments, and shares only words that its neighbours use too.
  const shared = new Set(newer.map(idOf));
  const conventions = groupBy(
    older.filter((block) => shared.has(idOf(block))),
    kindOf,
  );
  const wordsOf = memoize((blocks: Block[]) => new Set(blocks.flatMap(({ name }) => wordsOfName(name))));
  const alike = groupBy(pairs, ({ change }) => change);
  const isRenaming = ({ block, successor, kept, change }: Renaming) =>
    kept.some((word) => !wordsOf(conventions.get(kindOf(block)) ?? []).has(word)) ||
    (kept.length > 0 && alike.get(change)?.some((other) => other.block.name !== block.name)) ||
    isMostlyUnedited(block, successor);
  return new Map(pairs.filter(isRenaming).map(({ block, successor }) => [idOf(block), successor.name]));
}

interface Renaming {
  readonly block: Block;
  readonly successor: Block;
  readonly kept: readonly string[];
  /** The words that go and those that come. */
  readonly change: string;
}

function renaming(block: Block, successor: Block): Renaming {
  const [before, after] = [wordsOfName(block.name), wordsOfName(successor.name)];
  const kept = before.filter((word) => after.includes(word));
  const change = [before, after].map((words) => words.filter((word) => !kept.includes(word))).join("\n");
  return { block, successor, kept, change };
}

/** Among more new blocks than this, one is sought only so far ahead. */
const MAX_SKIPPED = 32;

/** Keeps the order. Where more came than went, each takes the next one that keeps the most of its words. */
function aligned(gone: readonly Block[], added: readonly Block[]): Renaming[] {
  let next = 0;
  return gone.flatMap((block, at) => {
    const spare = Math.min(added.length - next - (gone.length - at), MAX_SKIPPED);
    const options = added.slice(next, next + 1 + Math.max(0, spare)).map((other) => renaming(block, other));
    const [best] = options.toSorted((a, b) => b.kept.length - a.kept.length);
    if (!best || (spare < 0 && best.kept.length === 0)) return [];
    next += options.indexOf(best) + 1;
    return best;
  });
}

/** Fewer arguments than this are the same in many unrelated blocks. */
const MANY_ARGUMENTS = 8;

function isMostlyUnedited({ origin: before }: Block, { origin: after }: Block): boolean {
  const [was, is] = [before.block.body.arguments, after.block.body.arguments];
  if (was.size < MANY_ARGUMENTS) return false;
  const same = [...was].filter(([name, { value }]) => meaningOf(value) === meaningOf(is.get(name)?.value)).length;
  return same >= MANY_ARGUMENTS && 4 * same >= 3 * Math.max(was.size, is.size);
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
