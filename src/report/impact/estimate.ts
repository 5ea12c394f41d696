import { type Analysis, Assessor, type Placement, splitsOf, surePlacement } from "../../analysis/index.ts";
import {
  type AttributePath,
  formatAddress,
  type Instance,
  instancesById,
  isImportTarget,
  isSettled,
  mapDefined,
  object as mapping,
  memoize,
  onDemand,
  pairedObjects,
  pairsById,
  type StoredObject,
} from "../../model/index.ts";
import { forcesReplacement } from "../../schema/index.ts";
import { Readers } from "./readers.ts";
import { type EstimatedChange, spread, type Wiring } from "./spread.ts";
import { triggersOf } from "./triggers.ts";

/** What a plan would do, with the stored objects at certain addresses. */
export interface EstimatedPlan {
  readonly placement: Placement;
  readonly changes: ReadonlyMap<string, EstimatedChange>;
  readonly destroyed: ReadonlySet<StoredObject>;
  /** The change that the configuration itself asks of an object at an instance's address. */
  edit(instance: Instance, object: StoredObject): EstimatedChange | undefined;
}

/** The plans of one target, with and without its sure moves. */
export interface Estimate {
  readonly wiring: Wiring;
  readonly instances: ReadonlyMap<string, Instance>;
  readonly withMoves: EstimatedPlan;
  readonly withoutMoves: EstimatedPlan;
}

/** `paired` has the objects that are sure of a place in any root, and `undetermined` those that an unknown block may hold. */
export function estimate(
  analysis: Analysis,
  paired: ReadonlySet<StoredObject>,
  undetermined: ReadonlySet<StoredObject>,
): Estimate {
  const { evaluation, priorInstances } = analysis.pairing;
  const instances = instancesById(evaluation.instances);
  const wiring = wiringOf(analysis);
  const unmoved = new Map<string, StoredObject>();
  const moved = surePlacement(analysis);
  for (const { object, address, fate } of priorInstances) {
    const id = formatAddress(address);
    if (fate !== "open" || !instances.has(id)) continue;
    unmoved.set(id, object);
    if (!paired.has(object) && !moved.has(id)) moved.set(id, object);
  }
  // Its `removed` and `import` blocks are written, so it gets there with no further move.
  const forgotten = new Set(priorInstances.filter(({ fate }) => fate === "forgotten").map(({ object }) => object));
  for (const { object, instance } of analysis.sure)
    if (forgotten.has(object) && isImportTarget(evaluation.imports, instance)) unmoved.set(instance.id, object);
  const pairs = pairsById(analysis.sure);
  const parts = new Set(splitsOf(analysis).map(({ instance }) => instance));

  const outcome = (placement: Placement, leaving: ReadonlySet<StoredObject>): EstimatedPlan => {
    const assessor = new Assessor(analysis, placement);
    const isAsMatched = placement === moved && analysis.assumed.size === 0;
    const edit = (instance: Instance, object: StoredObject): EstimatedChange | undefined => {
      // What the matcher found to agree can differ now only where it reads another object.
      const pair = pairs.get(instance.id);
      const agrees = pair?.object === object && pair.differing.length === 0;
      if (agrees && (pair.unchanged || (isAsMatched && pair.resolved) || isSettled(instance.arguments)))
        return undefined;
      const args = agrees
        ? mapping([...instance.arguments.entries].filter(([, value]) => !isSettled(value)))
        : instance.arguments;
      const paths = assessor
        .assess(instance, object, args)
        .conflicts.filter(({ kind, path }) => kind !== "provider" && (!agrees || args.entries.has(path[0] ?? "")))
        .map(({ path }) => path);
      if (paths.length === 0) return undefined;
      const action = paths.some((path) => wiring.replaces(instance, object, path)) ? "replace" : "update";
      return { instance, action, paths };
    };
    const own = mapDefined(evaluation.instances, (instance): EstimatedChange | undefined => {
      const object = placement.get(instance.id);
      if (object) return edit(instance, object);
      return isImportTarget(evaluation.imports, instance) || (placement === moved && parts.has(instance))
        ? undefined
        : { instance, action: "create", paths: [] };
    });
    const placed = onDemand(() => new Set(placement.values()));
    const destroyed = mapDefined(priorInstances, ({ object, fate, skipsDestroy }) => {
      if (leaving.has(object)) return undefined;
      const isLeftOver = fate === "open" && !skipsDestroy && !placed().has(object) && !undetermined.has(object);
      return isLeftOver || fate === "destroyed" ? object : undefined;
    });
    return { placement, changes: spread(own, wiring, placement).changes, destroyed: new Set(destroyed), edit };
  };

  const withMoves = outcome(moved, paired);
  const isAtRest =
    parts.size === 0 &&
    analysis.sure.every(({ instance, object }) => unmoved.get(instance.id) === object) &&
    analysis.sure.length === priorInstances.filter(({ object }) => paired.has(object)).length;
  const withoutMoves = isAtRest ? withMoves : outcome(unmoved, new Set());
  estimatedPlans.set(analysis, withMoves);
  return { wiring, instances, withMoves, withoutMoves };
}

const estimatedPlans = new WeakMap<Analysis, EstimatedPlan>();

/** The plan with the sure moves. A report has usually worked it out already. */
export function estimatedPlanOf(analysis: Analysis): EstimatedPlan {
  return estimatedPlans.get(analysis) ?? estimate(analysis, pairedObjects(analysis.sure), new Set()).withMoves;
}

const readersOf = memoize((instances: readonly Instance[]) => new Readers(instances));

function wiringOf({ project: { plan }, evaluator, pairing: { evaluation } }: Analysis): Wiring {
  // A plan has asked the provider. What it only updates, with all that changes there, no one attribute replaces.
  const updated = new Set(
    plan?.changes.flatMap(({ address, previous, actions }) =>
      actions.includes("update") ? `${formatAddress(previous ?? address)} ${formatAddress(address)}` : [],
    ),
  );
  return {
    readers: readersOf(evaluation.instances),
    triggers: triggersOf(evaluator.root, evaluation.instances),
    replaces: (instance: Instance, object: StoredObject, path: AttributePath) =>
      forcesReplacement(instance, object, path) &&
      !(updated.size > 0 && updated.has(`${formatAddress(object.address)} ${instance.id}`)),
  };
}
