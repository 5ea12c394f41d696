import { type Diagnostic, memoize } from "../../model/index.ts";
import { components } from "../../moves/index.ts";
import type { Draft } from "../draft.ts";
import { itemsBySubject, kindOf } from "../items.ts";
import { placeOfAny } from "../refusal.ts";
import { type Edited, relocatedPath } from "../relocation.ts";
import type { Setting } from "../setting.ts";
import { isResource, Ordering, pathOfVertex, type Vertex } from "./ordering.ts";

export const orderingOf = memoize(({ root }: Draft) => new Ordering(root));

/** Something that no longer waits for a resource. `now` and `awaited` are in the new graph. */
export interface LostWait {
  readonly old: Vertex;
  readonly now: Vertex;
  readonly awaited: Vertex;
}

function counterparts(setting: Setting, { draft, relocations }: Edited) {
  const [before, after] = [orderingOf(setting.draft), orderingOf(draft)];
  const moved = (vertex: Vertex) => after.find(relocatedPath(relocations, pathOfVertex(vertex))) ?? [];
  const pairs = [...before.vertices].flatMap((old) => [moved(old)].flat().map((now) => ({ old, now })));
  return { before, after, moved, pairs };
}

export function lostWaits(setting: Setting, edited: Edited): LostWait[] {
  const { before, after, moved, pairs } = counterparts(setting, edited);
  return pairs.flatMap(({ old, now }) => {
    if (kindOf(old.subject) === "data") {
      const kept = after.closure(after.deferring(now, true));
      return [...before.deferring(old, false)]
        .flatMap(moved)
        .flatMap((awaited) => (kept.has(awaited) ? [] : { old, now, awaited }));
    }
    const isRead = !setting.isRoot && !old.node.caller && old.subject.startsWith("output.");
    if (!isResource(old) && !isRead) return [];
    // Nothing is behind the variables of a root module.
    const awaited = [...before.nearest(old)].filter((one) => isResource(one) || !setting.isRoot).flatMap(moved);
    return awaited.flatMap((one) => (after.waitsFor(now, one) ? [] : { old, now, awaited: one }));
  });
}

function onCycles(ordering: Ordering): Vertex[][] {
  return components([...ordering.vertices], ({ needs }) => needs).filter(
    ([first, second]) => second || first?.needs.has(first),
  );
}

/** What the edit changes in the order of an apply, and in which data sources a plan can read. */
export function changesOfOrder(setting: Setting, edited: Edited): Diagnostic[] {
  const { before, after, moved, pairs } = counterparts(setting, edited);
  const name = (vertex: Vertex) => pathOfVertex(vertex).join(".");
  const at = ({ node, subject }: Vertex, summary: string, remedy: string): Diagnostic => {
    const [item] = itemsBySubject(node.module).get(subject) ?? [];
    return { summary, remedy, place: item && placeOfAny(item.syntax) };
  };

  // All outputs of a module that is not local seem to wait for all its inputs, so the old graph may have cycles too.
  const excused = new Set(onCycles(before).flat().flatMap(moved));
  const cycles = onCycles(after).flatMap((cycle) => {
    const blocks = cycle.filter(
      ({ subject }) => /^(?:resource|data|module)$/.test(kindOf(subject)) && subject.includes("."),
    );
    if (blocks.length > 0 && blocks.every((block) => excused.has(block))) return [];
    const named = blocks.length > 0 ? blocks : cycle;
    const { old = named[0] } = pairs.find(({ now }) => named.includes(now)) ?? {};
    const summary = `There would be a cycle of references through ${named.slice(0, 4).map(name).join(", ")}.`;
    return old ? at(old, summary, "Leave out the block that the others depend on.") : [];
  });
  if (cycles.length > 0) return cycles;

  const lost = lostWaits(setting, edited).map(({ old, awaited }) =>
    at(old, `${name(old)} would no longer depend on ${name(awaited)}.`, "Move the two together."),
  );
  const deferred = pairs.flatMap(({ old, now }) => {
    if (kindOf(old.subject) !== "data") return [];
    const allowed = after.closure([...before.deferring(old, true)].flatMap(moved));
    const added = [...after.deferring(now, false)].find((one) => !allowed.has(one));
    const summary = added && `${name(old)} would be read only during an apply whenever ${name(added)} has a change.`;
    return summary ? at(old, summary, "Leave the data source where it is.") : [];
  });
  return [...lost, ...deferred];
}
