import type { Placement } from "../../analysis/index.ts";
import { type AttributePath, type Instance, keyedBy, type StoredObject } from "../../model/index.ts";
import { changesOnUpdate } from "../../schema/index.ts";
import type { Readers, Source } from "./readers.ts";
import type { triggersOf } from "./triggers.ts";

/** What a plan does at one declared address. */
export interface EstimatedChange {
  readonly instance: Instance;
  action: "create" | "update" | "replace";
  readonly paths: AttributePath[];
  triggered?: true;
  /** The change that first brought this one about. */
  readonly cause?: EstimatedChange;
}

/** The ways in which one change leads to another. */
export interface Wiring {
  readonly readers: Readers;
  readonly triggers: ReturnType<typeof triggersOf>;
  readonly replaces: (instance: Instance, object: StoredObject, path: AttributePath) => boolean;
}

/** A value that is made from no more instances than this is followed for each of them, which is still linear. */
const FEW_SHARERS = 16;

/**
 * Follows some changes to all that they bring about among the placed objects. It gives up after `allowance` steps, of
 * which the first changes' own readers take none.
 */
export function spread(
  first: readonly EstimatedChange[],
  { readers, triggers, replaces }: Wiring,
  placement: Placement,
  allowance = Number.POSITIVE_INFINITY,
): { readonly changes: ReadonlyMap<string, EstimatedChange>; readonly complete: boolean } {
  const changes = keyedBy(first, ({ instance }) => instance.id);
  const queue = [...first];
  const followed = new Set<Source | readonly Instance[]>();
  let left = allowance;
  const pay = (steps: number) => {
    left -= steps;
    return left >= 0;
  };

  /** With no path, by `replace_triggered_by`. */
  const reach = (cause: EstimatedChange, instance: Instance, path?: AttributePath) => {
    const object = placement.get(instance.id);
    if (!object || instance === cause.instance) return;
    const earlier = changes.get(instance.id);
    const change: EstimatedChange = earlier ?? { instance, action: "update", paths: [], cause };
    const isNews = !earlier || (change.action === "update" && change.paths.at(-1)?.[0] !== path?.[0]);
    if (path) change.paths.push(path);
    else change.triggered = true;
    const isRaised = change.action === "update" && (!path || replaces(instance, object, path));
    if (isRaised) change.action = "replace";
    changes.set(instance.id, change);
    if (isNews || isRaised) queue.push(change);
  };

  for (const cause of queue) {
    const sources = readers
      .of(cause.instance.id, cause.action !== "update")
      .map((source) => ({ source, sharers: cause.cause ? Number.POSITIVE_INFINITY : 1 }));
    for (const { source, sharers } of sources) {
      if (followed.has(source)) continue;
      followed.add(source);
      const cost = sharers > FEW_SHARERS ? 1 : 0;
      for (const { instance, path } of source.readers) {
        if (!pay(cost)) return { changes, complete: false };
        reach(cause, instance, path);
      }
      for (const user of source.users) {
        if (!pay(cost)) return { changes, complete: false };
        sources.push({ source: user, sharers: sharers * user.parts });
      }
    }
    for (const [attribute, watchers] of triggers(cause.instance)) {
      if (followed.has(watchers) || !fires(cause, attribute)) continue;
      followed.add(watchers);
      for (const watcher of watchers) {
        if (!pay(1)) return { changes, complete: false };
        reach(cause, watcher);
      }
    }
  }
  return { changes, complete: true };
}

/** Terraform takes only an update or a replacement for a trigger, so a renamed object sets off none by itself. */
function fires({ instance, action, paths }: EstimatedChange, attribute: string): boolean {
  if (action === "create") return false;
  if (attribute === "" || changesOnUpdate(attribute) || paths.some(([name]) => name === attribute)) return true;
  return action === "replace" && !instance.arguments.entries.has(attribute);
}
