import type { ModuleNode } from "../config/index.ts";
import type { Evaluation } from "../evaluate/index.ts";
import type { Expression } from "../hcl/index.ts";
import { keysOf } from "../match/index.ts";
import {
  append,
  configAddress,
  entryOf,
  groupBy,
  type Instance,
  isKnown,
  isMapping,
  isSequence,
  type Need,
  type Pair,
  type StoredObject,
  set,
  stays,
  stringKeys,
  stringsIn,
  type Value,
} from "../model/index.ts";
import type { Evaluator, Project } from "../project/index.ts";
import { guessesBehindKeys } from "./key-inputs.ts";
import type { Pairing } from "./pairing.ts";

// A default is only a guess at what the user passes, and a move to a key that will not exist destroys the object.
// To see what rests on one, the configuration is evaluated again with that value disturbed.

/** An object whose new address depends on an input that tfmoved was not given. */
export interface Assumed {
  /** Where it goes under each guess, the likeliest first. */
  readonly pairs: readonly Pair[];
  readonly needs: readonly Need[];
}

/** The objects whose new address rests on a default or an assumed workspace that no stored value confirms. */
export function restingOnDefaults(
  project: Project,
  evaluator: Evaluator,
  pairing: Pairing,
): Map<StoredObject, Assumed> {
  const { pairs } = pairing.proposal;
  const moved = pairs.filter((pair) => !stays(pair));
  const anyDormant = [...pairing.evaluation.expanded.expansions.values()].some(({ keys }) => keys?.size === 0);
  const suspects = new Map<string, Need>();
  const keyed = anyDormant ? moved : moved.filter(hasNewStringKeys);
  for (const alike of groupBy(keyed, ({ instance }) => configAddress(instance.address)).values()) {
    const sample = alike.find(hasNewStringKeys) ?? alike[0];
    for (const need of sample ? guessesBehindKeys(project, evaluator.root, sample.instance.address) : [])
      suspects.set(need.kind + need.name, need);
  }

  const unconfirmed = new Map<Pair, Need[]>();
  for (const need of suspects.values()) {
    const value = need.kind === "workspace" ? project.workspace : (evaluator.variables.get(need.name) ?? null);
    if (!isKnown(value)) continue;
    // An old side that was worked out from the same guess confirms nothing.
    const echoed =
      project.stateless && (need.kind === "workspace" || project.baseConfig?.evaluator.variables.has(need.name));
    let resting: Pair[] = [];
    // The keys of a map may be keys, or the names of attributes that the configuration cannot do without.
    for (const keysToo of isMapping(value) ? [false, true] : [false]) {
      const other = siblingKey(evaluator.root, value) ?? disturb(value, keysToo);
      const inputs =
        need.kind === "workspace"
          ? { workspace: String(other) }
          : { variables: new Map(evaluator.variables).set(need.name, other) };
      const changes = changesBetween(pairing.evaluation, evaluator.evaluate({ ...inputs, lookup: pairing.lookup }));

      if (!echoed && pairs.some((pair) => changes.confirmedBy(pair))) break;
      // A filter that picks the key by its name only switches instances off here, but would pick another in earnest.
      const spells = ({ instance }: Pair) =>
        typeof value === "string" && keysOf(instance.address).includes(value) && changes.drops(instance);
      resting = moved.filter((pair) => changes.diverts(pair) || (hasNewStringKeys(pair) && spells(pair)));
      if (resting.length > 0) break;
    }
    for (const pair of resting) append(unconfirmed, pair, need);
  }
  return new Map(Array.from(unconfirmed, ([pair, needs]) => [pair.object, { pairs: [pair], needs }]));
}

/** Whether the destination has a string key that the stored address lacks. */
function hasNewStringKeys({ object, instance }: Pair): boolean {
  const before = stringKeys(object.address);
  return stringKeys(instance.address).some((key) => !before.includes(key));
}

/** Where a string picks an entry of a table in the root's locals, another of its keys. Any other text would only break the lookup. */
function siblingKey({ module }: ModuleNode, value: Value): string | undefined {
  const search = (expression: Expression): string[] => {
    if (expression.kind !== "object") return [];
    const keys = expression.items.flatMap(({ key }) => (key.kind === "literal" ? String(key.value) : []));
    return typeof value === "string" && keys.includes(value)
      ? keys.filter((key) => key !== value)
      : expression.items.flatMap((item) => search(item.value));
  };
  return [...module.locals.values()].flatMap((local) => search(local.value))[0];
}

function disturb(value: Value, keysToo: boolean): Value {
  if (typeof value === "string") return `other-${value}-other`;
  if (typeof value === "number") return value + 1;
  if (typeof value === "boolean") return !value;
  if (isSequence(value)) {
    const items = value.items.map((item) => disturb(item, false));
    return value.kind === "set" ? set(items) : { kind: value.kind, items };
  }
  if (!isMapping(value)) return value;
  const entries = [...value.entries].map(([key, item]) =>
    keysToo ? ([`other-${key}-other`, item] as const) : ([key, disturb(item, false)] as const),
  );
  return { kind: value.kind, entries: new Map(entries) };
}

function changesBetween(actual: Evaluation, disturbed: Evaluation) {
  const actualIds = new Set(actual.instances.map(({ id }) => id));
  const disturbedIds = new Set(disturbed.instances.map(({ id }) => id));
  const blocks = groupBy(disturbed.instances, ({ address }) => configAddress(address));
  const broken = [...disturbed.unexpanded].flatMap(([id, { address }]) =>
    actual.unexpanded.has(id) ? [] : [`${configAddress(address)}.`],
  );
  const summaries = new Map<string, { vanished: boolean; hasOtherKeys: boolean; texts: Set<string> }>();
  const summaryOf = ({ instance }: Pair) => {
    const block = configAddress(instance.address);
    return entryOf(summaries, block, () => {
      const instances = blocks.get(block) ?? [];
      const isBroken = broken.some((prefix) => `${block}.`.startsWith(prefix));
      return {
        vanished: instances.length === 0 && !isBroken,
        hasOtherKeys: isBroken || instances.some(({ id }) => !actualIds.has(id)),
        texts: new Set(instances.flatMap((other) => stringsIn(other.arguments))),
      };
    });
  };
  const actualBlocks = new Set(actual.instances.map(({ address }) => configAddress(address)));
  const awakened = new Set(
    [...blocks].flatMap(([block, [first]]) => (actualBlocks.has(block) ? [] : [first?.address.resource.type])),
  );
  // Where a variable only switches instances off, the object goes with or without a move. Not so if it switches others on.
  const diverts = (pair: Pair) =>
    !disturbedIds.has(pair.instance.id) &&
    ((hasNewStringKeys(pair) && summaryOf(pair).hasOtherKeys) || awakened.has(pair.instance.address.resource.type));
  const confirmedBy = (pair: Pair) => {
    const { object, instance } = pair;
    const keptKey = stringKeys(object.address).length > 0 && !hasNewStringKeys(pair) && summaryOf(pair).hasOtherKeys;
    const stayed = stays(pair) && summaryOf(pair).vanished;
    if (!disturbedIds.has(instance.id) && (keptKey || stayed)) return true;
    const { vanished, texts } = summaryOf(pair);
    return (
      !vanished &&
      [...instance.arguments.entries].some(([name, value]) =>
        stringsIn(value).some(
          (text) => !texts.has(text) && stringsIn(object.attributes.entries.get(name)).includes(text),
        ),
      )
    );
  };
  return { diverts, confirmedBy, drops: ({ id }: Instance) => !disturbedIds.has(id) };
}
