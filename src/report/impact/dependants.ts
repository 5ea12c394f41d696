import type { Placement } from "../../analysis/index.ts";
import { pathsOf } from "../../compare/index.ts";
import {
  append,
  configAddress,
  type Dependant,
  type Dependants,
  distinctBy,
  entryOf,
  type Instance,
  MAX_DEPENDANTS,
  type StoredObject,
  stringsIn,
  take,
  valuesAlong,
} from "../../model/index.ts";
import { identifiersOf, isSetting } from "../../schema/index.ts";
import type { EstimatedPlan } from "./estimate.ts";
import { type EstimatedChange, spread, type Wiring } from "./spread.ts";

/** The steps that all objects share between them, beyond their own readers, and the least that each gets. */
const STEPS = 200_000;
const LEAST_STEPS = 8;
/** With more objects than this at stake, each lists one dependant. */
const MANY = 1000;

export function attributesOf({ paths }: EstimatedChange): string[] {
  return pathsOf(paths.map((path) => ({ path })));
}

/** Gives what follows from one object's loss: `successor` takes its place, or its `holders` let go of its value. */
export function dependantsFinder(
  wiring: Wiring,
  placement: Placement,
  objectCount: number,
): (first: readonly EstimatedChange[], successor: Instance | undefined) => Dependants | undefined {
  const allowance = Math.max(LEAST_STEPS, STEPS / objectCount);
  const limit = objectCount > MANY ? 1 : MAX_DEPENDANTS;
  return (first, successor) => {
    const leadsOn = ({ instance }: EstimatedChange) =>
      instance !== successor || wiring.readers.of(instance.id, true).length + wiring.triggers(instance).length > 0;
    if (!first.some(leadsOn)) return undefined;
    const { changes, complete } = spread(first, wiring, placement, allowance);
    const all = [...changes.values()].filter(({ instance }) => instance !== successor);
    if (all.length === 0) return undefined;
    const triggered = all.filter((change) => change.triggered);
    const replaced = all.filter(({ action }) => action === "replace");
    const listed = new Set([...take(triggered, limit), ...take(replaced, limit), ...take(all, limit)]);
    return {
      count: all.length,
      replaced: replaced.length,
      triggered: triggered.length,
      ...(!complete && { atLeast: true }),
      listed: take(listed, limit).map((change) => dependantOf(change, successor)),
    };
  };
}

function dependantOf(change: EstimatedChange, successor: Instance | undefined): Dependant {
  const { instance, action, triggered, cause } = change;
  return {
    address: instance.id,
    action: action === "replace" ? action : "update",
    attributes: attributesOf(change).slice(0, MAX_DEPENDANTS),
    ...(triggered && { triggered }),
    ...(cause && cause.instance !== successor && { through: cause.instance.id }),
  };
}

/** For each object that is destroyed with no successor, the changes to the attributes that held its ID. */
export function holdersOf(
  { destroyed, changes, placement }: EstimatedPlan,
  { replaces }: Wiring,
): Map<StoredObject, EstimatedChange[]> {
  const owners = new Map<string, StoredObject[]>();
  for (const object of destroyed) {
    const [id, arn] = identifiersOf(object);
    // A small number is the ID of something of every type.
    const qualified = isSetting(id) ? `${configAddress(object.address)} ${id}` : id;
    for (const text of new Set([qualified, arn])) if (text !== "") append(owners, text, object);
  }
  const found = new Map<StoredObject, Map<Instance, EstimatedChange>>();
  for (const { instance, paths } of owners.size > 0 ? changes.values() : []) {
    const holder = placement.get(instance.id);
    if (!holder) continue;
    for (const path of distinctBy(paths, (steps) => steps.join("."))) {
      const texts = valuesAlong(holder.attributes, path).flatMap((value) => stringsIn(value));
      const keys = texts.flatMap((text) =>
        isSetting(text) ? holder.dependencies.map((block) => `${block} ${text}`) : text,
      );
      for (const [owner, rival] of keys.map((key) => owners.get(key) ?? [])) {
        if (!owner || rival) continue;
        const own = entryOf(found, owner, () => new Map<Instance, EstimatedChange>());
        const change = entryOf(own, instance, (): EstimatedChange => ({ instance, action: "update", paths: [] }));
        change.paths.push(path);
        if (replaces(instance, holder, path)) change.action = "replace";
      }
    }
  }
  return new Map(Array.from(found, ([object, own]) => [object, [...own.values()]]));
}
