import type { Evaluation } from "../../evaluate/index.ts";
import {
  awaitsPairing,
  type Diagnostic,
  type ExpandedConfig,
  formatAddress,
  type Instance,
  isKnown,
  isMapping,
  isSequence,
  type Mapping,
  type MovedBlock,
  type Value,
} from "../../model/index.ts";
import { simulate } from "../../moves/index.ts";
import type { Plan } from "../../sources/index.ts";
import { declaredBy } from "./declared.ts";

/**
 * Takes from a plan what the files could not tell: values, whole blocks and modules, or, with no configuration,
 * everything. What the files do tell stands, since a plan has already mixed in the objects at the wrong addresses.
 */
export function withPlan(evaluation: Evaluation, plan: Plan, configured: boolean): Evaluation {
  const declared = declaredBy(plan);
  const instances = evaluation.instances.map((instance) => withValues(instance, declared.instances.get(instance.id)));
  const supplied = new Set(
    [...evaluation.unexpanded.keys()].filter((id) => !plan.gap && declared.expansions.has(id.replace(LAST_KEY, ""))),
  );
  const providers = new Map(declared.providers);
  for (const [name, own] of evaluation.providers) providers.set(name, filledEntries(own, providers.get(name) ?? own));
  if (configured && supplied.size === 0) return { ...evaluation, instances, providers };

  const isSupplied = (id: string) =>
    !configured || [...id.matchAll(/[.[]|$/g)].some(({ index }) => supplied.has(id.slice(0, index)));
  const fromPlan = <T>(items: ReadonlyMap<string, T>) => [...items].filter(([id]) => isSupplied(id));
  const read = new Set(evaluation.expanded.modules.map(({ path }) => path.join(".")));
  const expanded = {
    ...evaluation.expanded,
    modules: [...evaluation.expanded.modules, ...declared.modules.filter(({ path }) => !read.has(path.join(".")))],
    expansions: new Map([...evaluation.expanded.expansions, ...fromPlan(declared.expansions)]),
  };
  const unseen = unseenMoves(plan, expanded, isSupplied);
  const modules = expanded.modules.map((module) =>
    module.path.length === 0 ? { ...module, moved: [...module.moved, ...unseen] } : module,
  );
  return {
    ...evaluation,
    instances: [...instances, ...fromPlan(declared.instances).map(([, instance]) => instance)],
    expanded: { ...expanded, modules },
    unexpanded: new Map([...evaluation.unexpanded].filter(([id]) => !supplied.has(id))),
    providers,
    imports: new Map([...fromPlan(declared.imports), ...evaluation.imports]),
  };
}

const LAST_KEY = /\[(?:\d+|"(?:[^"\\]|\\.)*")\]$/;

/** Stand-ins for the `moved` blocks of the modules that were not read, of which a plan shows only the effect. */
function unseenMoves({ changes }: Plan, expanded: ExpandedConfig, isSupplied: (id: string) => boolean): MovedBlock[] {
  const moves = changes.flatMap(({ previous, address }) => (previous ? { from: previous, to: address } : []));
  const { outcomes } = simulate(
    moves.map(({ from }) => from),
    expanded,
  );
  return moves.flatMap(({ from, to }, index) => {
    const { address = from, by } = outcomes[index] ?? {};
    const id = formatAddress(to);
    return isSupplied(id) && formatAddress(address) !== id ? { from: by === "block" ? address : from, to } : [];
  });
}

function withValues(instance: Instance, planned: Instance | undefined): Instance {
  if (!planned || isKnown(instance.arguments)) return instance;
  return { ...instance, arguments: filledEntries(instance.arguments, planned.arguments) };
}

function filledEntries({ kind, entries }: Mapping, planned: Mapping): Mapping {
  return { kind, entries: new Map(Array.from(entries, ([key, own]) => [key, filled(own, planned.entries.get(key))])) };
}

function filled(own: Value, planned: Value | undefined): Value {
  if (planned === undefined || isKnown(own)) return own;
  if (isMapping(own) && isMapping(planned)) return filledEntries(own, planned);
  // Of several items, the plan may have any order.
  if (isSequence(own) && isSequence(planned) && own.items.length === 1 && planned.items.length === 1)
    return { ...own, items: own.items.map((item) => filled(item, planned.items[0])) };
  return !awaitsPairing(own) && (isKnown(planned) || awaitsPairing(planned)) ? planned : own;
}

/** Warns where the files and a full plan do not declare the same instances. */
export function stalePlanWarnings(plan: Plan | undefined, { instances }: Evaluation): Diagnostic[] {
  if (!plan || plan.gap) return [];
  const planned = declaredBy(plan).instances;
  const own = new Set(instances.map(({ id }) => id));
  const odd = [...own].find((id) => !planned.has(id)) ?? [...planned.keys()].find((id) => !own.has(id));
  const remedy = "tfmoved used the configuration. Plan again, or check the folder and --workspace.";
  return odd ? [{ summary: `The plan and the configuration disagree on whether ${odd} is declared.`, remedy }] : [];
}
