import {
  declarationOf,
  isLocalSource,
  type ModuleCall,
  moduleAt,
  moduleNameOf,
  sourceText,
} from "../../config/index.ts";
import { type Keys, variesByElement } from "../../evaluate/index.ts";
import {
  type Address,
  configAddress,
  declaredAddress,
  type Expansion,
  formatAddress,
  groupBy,
  isKnown,
  isMapping,
  isSequence,
  isSymbol,
  type Mapping,
  memoize,
  replaceUnknowns,
  type SymbolValue,
  spellSymbolic,
  symbol,
  tuple,
  type Unknown,
  type Value,
} from "../../model/index.ts";
import { anonymousId, compareKeys, displaces, gravest, itemsOf, type KeyChange, lacking } from "./key-change.ts";
import { releaseOf, type SymbolicConfig, type SymbolicConfigs } from "./symbolic-config.ts";
/** Where the `moved` blocks take an old address: that of a whole block or call, or that of one instance. */
export type Follow = (address: Address, whole: boolean) => Address;

export interface BlockChange extends KeyChange {
  /** Whether it may now declare an object that it did not. */
  readonly mayGain: boolean;
  /** Spells the old and the new, and so tells this change from any other. It may hold secrets. */
  readonly spelling: readonly string[];
}

/**
 * How the keys of each block of the newer configuration have changed, or those inside it if it calls a module that is not
 * installed. `scalars` are the variables of type string or number.
 */
export function blockChanges(
  configs: SymbolicConfigs,
  follow: Follow,
  scalars: ReadonlySet<string>,
): Map<string, BlockChange> {
  const { before, after } = configs;
  const expansionsOf = ({ evaluation }: SymbolicConfig) => [...evaluation.expanded.expansions.values()];
  const blocks = counterparts(expansionsOf(before), expansionsOf(after), (address) => follow(address, true));
  const calls = counterparts(before.instances, after.instances, (address) => follow(declaredAddress(address), false));
  const changes = groupBy(
    [
      ...splitsOf(configs, blocks),
      ...blocks.flatMap(([was, is]) =>
        was.keys?.size === 0 ? [] : { address: is.address, found: compareBlocks(configs, was.address, is.address) },
      ),
      ...calls.map(([was, is]) => ({
        address: is.address,
        found: compareInputs(was.arguments, is.arguments, scalars),
      })),
    ],
    ({ address }) => configAddress(address),
  );
  return new Map(
    Array.from(changes, ([block, entries]) => {
      const all = entries.flatMap(({ found }) => found);
      const { kind, reason } = gravest(all);
      const spelling = all.flatMap((each) => each.spelling);
      return [block, { kind, reason, mayGain: all.some(({ mayGain }) => mayGain), spelling }];
    }),
  );
}

/** The new blocks that take their keys from where another of their type does, which now filters those otherwise. */
function splitsOf({ before, after }: SymbolicConfigs, blocks: readonly (readonly [Expansion, Expansion])[]) {
  const unknownSourcesOf = ({ repetition, sources }: Keys) =>
    repetition === "for_each" ? sources.filter((source) => !isKnown(source)) : [];
  const filtersOf = ({ conditions }: Keys) => conditions.filter(variesByElement);
  const filtered = blocks.filter(
    ([was, is]) =>
      is.address.resource &&
      after.isUnknown(is.address) &&
      lacking(filtersOf(after.keysOf(is.address)), filtersOf(before.keysOf(was.address))).length > 0,
  );
  const kept = new Set(blocks.map(([, is]) => is));
  return filtered.flatMap(([was]) => {
    const sources = unknownSourcesOf(before.keysOf(was.address));
    return [...after.evaluation.expanded.expansions.values()].flatMap((other) => {
      const { address } = other;
      if (
        kept.has(other) ||
        address.resource?.type !== was.address.resource?.type ||
        address.resource?.mode !== "managed"
      )
        return [];
      if (lacking(sources, unknownSourcesOf(after.keysOf(address))).length === sources.length) return [];
      const from = configAddress(was.address);
      const found: BlockChange = {
        kind: "shifted",
        reason: `it may have the keys that ${from} now leaves out`,
        mayGain: true,
        spelling: [from],
      };
      return { address, found: [found] };
    });
  });
}

/** The old and the new at each address. Where no address of a block is kept, the first of each side speaks for it. */
function counterparts<T extends { readonly address: Address }>(
  olds: readonly T[],
  news: readonly T[],
  follow: (address: Address) => Address,
): [was: T, is: T][] {
  const byBlock = groupBy(olds, ({ address }) => configAddress(follow(address)));
  const byAddress = groupBy(olds, ({ address }) => formatAddress(follow(address)));
  return [...groupBy(news, ({ address }) => configAddress(address))].flatMap(([block, now]): [T, T][] => {
    const kept = now.flatMap((is) => byAddress.get(formatAddress(is.address))?.map((was): [T, T] => [was, is]) ?? []);
    const [was, is] = [byBlock.get(block)?.[0], now[0]];
    return kept.length === 0 && was && is ? [[was, is]] : kept;
  });
}

function compareBlocks({ before, after }: SymbolicConfigs, was: Address, is: Address): BlockChange[] {
  const changes: BlockChange[] = [];
  const isHidden = !is.resource && !(moduleAt(after.root, is) && moduleAt(before.root, was));
  const releases = isHidden ? [releaseOf(before, was.module), releaseOf(after, is.module)] : [];
  if (releases[0] !== releases[1]) {
    // Another version of a module keeps most of its addresses, and another module hardly any.
    const isAnother = callsAnotherModule(callAt(before, was), callAt(after, is));
    const found: KeyChange = isAnother
      ? { kind: "shifted", reason: "it now calls another module" }
      : { kind: "unseen", reason: "its source or version has changed" };
    changes.push({ ...found, mayGain: true, spelling: releases });
  }
  // Keys that are known on both sides are matched one by one.
  if (!before.isUnknown(was) && !after.isUnknown(is)) return changes;

  const impliesCount = is.resource !== undefined || after.evaluation.expanded.impliesModuleCount;
  const [old, now] = [before.keysOf(was), after.keysOf(is)];
  const found = compareKeys(old, now, impliesCount);
  if (found.kind === "same") return changes;
  const isOfData = isUnsafe(found) && !isUnsafe(compareKeys(withoutQueries(old), withoutQueries(now), impliesCount));
  return changes.concat({
    ...(isOfData ? { kind: "unseen", reason: "its keys come from a data source whose arguments have changed" } : found),
    mayGain: found.kind !== "removed",
    spelling: [old, now].map(
      ({ repetition, sources, lengths = [] }) => repetition + spellSymbolic(tuple([...sources, ...lengths])),
    ),
  });
}

function callAt({ root }: SymbolicConfig, address: Address): ModuleCall | undefined {
  const call = declarationOf(root, address)?.block;
  return call && "source" in call ? call : undefined;
}

/** A module of the user's own that is published keeps most of its inputs, and its name after some prefix. */
function callsAnotherModule(was: ModuleCall | undefined, is: ModuleCall | undefined): boolean {
  if (!was || !is) return was !== is;
  const [before, after] = [`-${moduleNameOf(was)}`, `-${moduleNameOf(is)}`];
  if (isLocalSource(sourceText(was)) === isLocalSource(sourceText(is))) return before !== after;
  const kept = [...was.inputs.keys()].filter((name) => is.inputs.has(name));
  return !(before.endsWith(after) || after.endsWith(before)) || 2 * kept.length < was.inputs.size;
}

/** Whether the user's own change to what decides the keys cannot be shown safe. */
export function isUnsafe({ kind }: KeyChange): boolean {
  return kind === "shifted" || kind === "unknown";
}

/** The same keys, with each data source standing for any of its type. */
function withoutQueries(keys: Keys): Keys {
  const blank = memoize((unknown: Unknown): Value => {
    if (unknown.form === "template")
      return { ...unknown, parts: unknown.parts.map((part) => (isSymbol(part) ? blanked(part) : part)) };
    return isSymbol(unknown) ? blanked(unknown) : unknown;
  });
  const blanked = (each: SymbolValue): SymbolValue =>
    symbol({
      ...each,
      operands: each.source === "data" ? [] : each.operands.map(withoutQuery),
    });
  const withoutQuery = (value: Value) => replaceUnknowns(value, blank);
  return { ...keys, sources: keys.sources.map(withoutQuery), lengths: keys.lengths?.map(withoutQuery) };
}

/** What an edit of an input does to the members of its collections, from the gravest on. */
const EFFECTS = {
  renamed: { kind: "shifted", phrase: "has a key renamed", mayGain: true },
  reshaped: { kind: "unseen", phrase: "has changed", mayGain: true },
  removed: { kind: "unseen", phrase: "loses an entry", mayGain: false },
  added: { kind: "added", phrase: "gains an entry", mayGain: true },
  edited: { kind: "switched", phrase: "is edited in place", mayGain: false },
} as const;

type Effect = keyof typeof EFFECTS;

/** What other inputs may do to the keys inside a module that is not installed. */
function compareInputs(before: Mapping, after: Mapping, scalars: ReadonlySet<string>): BlockChange[] {
  const names = new Set([...before.entries.keys(), ...after.entries.keys()]);
  return [...names].flatMap((name) => {
    const [was = null, is = null] = [before.entries.get(name), after.entries.get(name)];
    const effects = new Set(
      name === "source" && anonymousId(was) !== anonymousId(is) ? (["reshaped"] as const) : effectsOf(was, is, scalars),
    );
    return Array.from(effects, (effect): BlockChange => {
      const { kind, phrase, mayGain } = EFFECTS[effect];
      const spelling = effect === "edited" ? [] : [name, spellSymbolic(was), spellSymbolic(is)];
      return { kind, reason: `its input ${name} ${phrase}`, mayGain, spelling };
    });
  });
}

const STRING_MAKERS = new Set(["jsonencode", "format", "join"]);

function effectsOf(was: Value, is: Value, scalars: ReadonlySet<string>): Effect[] {
  if (anonymousId(was) === anonymousId(is)) return [];
  // A switch, or a value that is set or unset, may choose between two blocks for one object.
  if ([was, is].some((value) => value === null || typeof value === "boolean")) return ["reshaped"];
  const isScalar = (value: Value) =>
    isSymbol(value)
      ? (value.source === "variable" ? scalars : STRING_MAKERS).has(value.name)
      : !isSequence(value) && !isMapping(value);
  if (isScalar(was) || isScalar(is)) return ["edited"];

  const inside = (before: Value = null, after: Value = null) => effectsOf(before, after, scalars);
  const ofMembers = (gone: number, come: number): Effect[] =>
    gone > 0 ? [come > 0 ? "reshaped" : "removed"] : come > 0 ? ["added"] : [];
  if (isSymbol(was) && isSymbol(is)) {
    const isAlike = anonymousId(symbol({ ...was, operands: [] })) === anonymousId(symbol({ ...is, operands: [] }));
    return isAlike && was.operands.length === is.operands.length
      ? was.operands.flatMap((operand, at) => inside(operand, is.operands[at]))
      : ["reshaped"];
  }
  if (isMapping(was) && isMapping(is)) {
    const only = (own: Mapping, other: Mapping) =>
      [...own.entries].flatMap(([key, item]) => (other.entries.has(key) ? [] : [item]));
    const [gone, come] = [only(was, is), only(is, was)];
    // A map of objects is what a `for_each` takes, where one of strings is more often tags or settings.
    const objects = gone.filter((item) => isMapping(item) && item.entries.size > 0);
    if (lacking(objects, come).length < objects.length) return ["renamed"];
    const kept = [...was.entries].filter(([key]) => is.entries.has(key));
    return [
      ...ofMembers(gone.length, come.length),
      ...kept.flatMap(([key, item]) => inside(item, is.entries.get(key))),
    ];
  }
  if (!isSequence(was) && !isSequence(is)) return ["reshaped"];
  const [before, after] = [itemsOf(was), itemsOf(is)];
  const [gone, come] = [lacking(before, after).length, lacking(after, before).length];
  if ([was, is].some((value) => isSequence(value) && value.kind === "set")) return ofMembers(gone, come);
  if (displaces(before, after)) return [gone > 0 && come === 0 ? "removed" : "reshaped"];
  return [
    ...ofMembers(before.length - after.length, after.length - before.length),
    ...before.slice(0, after.length).flatMap((item, at) => inside(item, after[at])),
  ];
}
