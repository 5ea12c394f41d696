import { both, type Condition, without } from "../../evaluate/index.ts";
import {
  type Address,
  type ExpandedConfig,
  expansionAt,
  type Narrowed,
  type Pair,
  type Rekeyed,
  stepsOf,
  tuple,
  type Value,
  variablesIn,
  wholeOf,
  withoutKeys,
} from "../../model/index.ts";
import type { VersionComparison } from "./compare.ts";
import { chosenKeysChange, compareKeys, lacking } from "./key-change.ts";
import { mayShift } from "./pairing.ts";
import { chosenKeys, keySourcesOf, type SymbolicConfig } from "./symbolic-config.ts";
/** The moves that each consumer has to work out from their own state, one entry for each block or call. */
export function rekeyedOf(comparison: VersionComparison): Rekeyed<Address>[] {
  const { before, pairs, unshipped } = comparison;
  const hasOtherKeys = (pair: Pair) =>
    (before.isPresumed(pair.object.address) &&
      pair.object.address.resource.key !== pair.instance.address.resource.key) ||
    chosenKeysChange(comparison, pair, "for_each").kind === "shifted";
  const entries = [...unshipped, ...pairs.filter(hasOtherKeys)].map((pair) => rekeyedEntry(comparison, pair));
  const shifted = pairs.filter((pair) => mayShift(comparison, pair)).map((pair) => shiftedEntry(comparison, pair));
  return [...shifted, ...entries];
}

function shiftedEntry(comparison: VersionComparison, pair: Pair): Rekeyed<Address> {
  const entry = rekeyedEntry(comparison, pair);
  return entry.before === "count" && entry.after === "count" ? { ...entry, shifted: true } : entry;
}

function rekeyedEntry({ before, after, expanded }: VersionComparison, { object, instance }: Pair): Rekeyed<Address> {
  const [from, to] = [stepsOf(object.address), stepsOf(instance.address)];
  const keysAt = (config: SymbolicConfig, step: Address) =>
    config.isMany(step) ? chosenKeys(config, step).at(-1) : undefined;
  // Where a call is rekeyed, that says it for all that the module holds.
  const differsAt = (step: Address, at: number) => {
    const [was, is] = [keysAt(before, step), keysAt(after, to[at] ?? step)];
    return was && is ? !["same", "switched"].includes(compareKeys(was, is).kind) : was !== is;
  };
  const depth = from.length === to.length ? from.findIndex(differsAt) : -1;
  const [source = object.address, target = instance.address] = [from.at(depth), to.at(depth)];
  const keys = chosenKeys(after, target).at(-1) ?? chosenKeys(before, source).at(-1);
  const repetitionOf = (config: SymbolicConfig, within: ExpandedConfig, step: Address) =>
    (depth < 0 ? chosenKeys(config, step).at(-1) : undefined)?.repetition ??
    expansionAt(within, step)?.repetition ??
    "single";
  return {
    from: withoutKeys(source),
    to: withoutKeys(target),
    before: repetitionOf(before, before.evaluation.expanded, source),
    after: repetitionOf(after, expanded, target),
    variables: variablesIn(tuple(keys?.sources ?? [])),
  };
}

/** The blocks that keep their objects for some consumers, and surely lose some for others. */
export function narrowedOf(comparison: VersionComparison): Narrowed<Address>[] {
  const { after, optedIn, pairs, unshipped } = comparison;
  const byDefault = new Set(after.instances.map(({ id }) => id));
  const possible = new Set([...byDefault, ...(optedIn?.instances ?? []).map(({ id }) => id)]);
  const rekeyed = new Set(unshipped);
  return pairs.flatMap((pair) => {
    const { id } = pair.instance;
    const deciding = rekeyed.has(pair) || !possible.has(id) ? [] : decidersOf(comparison, pair, byDefault.has(id));
    const address = wholeOf(pair.object.address);
    return deciding.length > 0 ? { address, variables: variablesIn(tuple(deciding)) } : [];
  });
}

/** What decides who loses an object. Nothing, where none is sure to be lost. */
function decidersOf(comparison: VersionComparison, pair: Pair, byDefault: boolean): readonly Value[] {
  const { before, after, optedIn, unset } = comparison;
  const [from, to] = [pair.object.address, pair.instance.address];
  const subjectsOf = (cases: Condition) => cases.flat().map(({ subject }) => subject);
  // A new input switches it off until the consumer sets it.
  if (!byDefault && optedIn) return [...subjectsOf(optedIn.conditionOf(to)), tuple(keySourcesOf(optedIn, to))];

  const [many] = chosenKeys(before, from);
  if (many && !stepsOf(to).some(after.isMany)) return many.sources;
  if (chosenKeysChange(comparison, pair, "for_each").kind === "removed")
    return lacking(keySourcesOf(before, from), keySourcesOf(after, to));

  const [was, is] = [before.conditionOf(from), after.conditionOf(to)];
  // A condition that reads something else than before may only be spelled otherwise.
  const reads = new Set(is.flat().map(({ id }) => id));
  return was.flat().every(({ id }) => reads.has(id)) && without(both(was, unset), is).length > 0 ? subjectsOf(is) : [];
}
