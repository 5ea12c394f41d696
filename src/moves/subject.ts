import {
  type ExpandedConfig,
  formatAddress,
  keyedBy,
  type Move,
  onDemand,
  type ResourceAddress,
} from "../model/index.ts";
import { declarationsOf } from "./declared.ts";
import type { Goal } from "./draft.ts";
import { execute, type Journey } from "./execute.ts";
import { orderStatements } from "./order.ts";
import { afterScript } from "./parking.ts";
import { instancePath, isData, type Path, pathId, resourceAt, samePath } from "./path.ts";
import { applyMoves } from "./simulate.ts";
import type { Statement } from "./statement.ts";

/**
 * Why no block can say a move. `source-unknown`: its source may still be declared. `conflict`: each block that would
 * say it is refused beside the other blocks, or would do harm to another object. `blocked-by-script`: Terraform would
 * make this move anyway, were it not for the other scripted moves; it may be that of an unpaired object.
 */
export type ScriptReason =
  "source-declared" | "source-unknown" | "destination-occupied" | "conflict" | "blocked-by-script";

/** An object of the state, while its blocks are being worked out. */
export interface Subject extends Goal {
  /** Where the state has it. */
  readonly origin: Path;
  /** Where it would end without new blocks; and the same without the implied moves, which a new block may suppress. */
  readonly baseline: Path;
  readonly explicitBaseline: Path;
  pair: Move | undefined;
  scripted: ScriptReason | undefined;
}

export interface Subjects {
  readonly objects: readonly ResourceAddress[];
  /** Every object that has a decided address, also those that stay or that are moved already. */
  readonly pairs: readonly Move[];
  /** Unpaired objects that must end exactly where they would without the new blocks. */
  readonly pinned?: readonly ResourceAddress[];
  readonly expanded: ExpandedConfig;
}

export function subjectsOf(
  { objects, pairs, pinned = [], expanded }: Subjects,
  existing: readonly Statement[],
): Subject[] {
  const declarations = declarationsOf(expanded);
  const pairsByFrom = keyedBy(pairs, ({ from }) => formatAddress(from));
  const claimed = onDemand(() => new Set(pairs.map(({ to }) => formatAddress(to))));
  const pinnedIds = new Set(pinned.map(formatAddress));
  const origins = objects.map(instancePath);
  const { journeys } = applyMoves(origins, existing, expanded);
  const hasImplied = journeys.some(({ movedBy }) => movedBy.some(({ source }) => !source));
  const explicitJourneys = hasImplied ? execute(origins, orderStatements(existing).sequence) : journeys;
  const idAfter = (journey: Journey | undefined, object: ResourceAddress): string =>
    formatAddress(journey?.movedBy.length ? resourceAt(journey.path) : object);
  const occupied = onDemand(() => new Set(objects.map((object, index) => idAfter(explicitJourneys[index], object))));

  const obstacle = (source: Path, { to }: Move): ScriptReason | undefined => {
    const declared = declarations.has(source);
    if (declared !== false) return declared ? "source-declared" : "source-unknown";
    // No block can take an occupant away from a declared address.
    return occupied().has(formatAddress(to)) ? "destination-occupied" : undefined;
  };

  return objects.map((object, index) => {
    const origin = instancePath(object);
    const baseline = journeys[index]?.path ?? origin;
    const explicitBaseline = explicitJourneys[index]?.path ?? origin;
    const id = formatAddress(object);
    const pair = pairsByFrom.get(id);
    const survives = (): boolean =>
      !isData(origin) && declarations.has(baseline) !== false && !claimed().has(idAfter(journeys[index], object));
    const end = pair ? instancePath(pair.to) : pinnedIds.has(id) || survives() ? baseline : undefined;
    const scripted = pair && end && !samePath(baseline, end) ? obstacle(explicitBaseline, pair) : undefined;
    const target = scripted ? undefined : end;
    return { origin, baseline, explicitBaseline, pair, start: target ? baseline : explicitBaseline, target, scripted };
  });
}

/** Stops counting on an implied move, so that it is written out. Says whether there was one. */
export function forgoImplied(subject: Subject): boolean {
  if (samePath(subject.start, subject.explicitBaseline)) return false;
  subject.start = subject.explicitBaseline;
  return true;
}

/** Leaves a pair to the script. Says whether that is news. */
export function leaveToScript(subject: Subject): boolean {
  if (!subject.pair || subject.scripted) return false;
  subject.scripted = "conflict";
  subject.target = undefined;
  return true;
}

/** The state that the script leaves, parallel to the subjects; `undefined` when there is no script. */
export function scriptedState(subjects: readonly Subject[], expanded: ExpandedConfig): readonly Path[] | undefined {
  const targets = new Map<string, Path>();
  for (const { origin, pair, scripted } of subjects) {
    if (pair && scripted) targets.set(pathId(origin), instancePath(pair.to));
  }
  return targets.size === 0
    ? undefined
    : afterScript(
        subjects.map(({ origin }) => origin),
        targets,
        expanded,
      );
}

/** Adds to the script each pending move that it would block by filling part of the destination. Says if there was one. */
export function scriptBystanders(
  subjects: readonly Subject[],
  existing: readonly Statement[],
  expanded: ExpandedConfig,
): boolean {
  const isPending = ({ origin, baseline, target }: Subject): boolean =>
    target !== undefined && samePath(target, baseline) && !samePath(origin, baseline);
  const state = subjects.some(isPending) && scriptedState(subjects, expanded);
  if (!state) return false;
  const { journeys } = applyMoves(state, existing, expanded);
  const filled = new Set(state.map(pathId));
  const blocked = subjects.filter(
    (subject, index) =>
      isPending(subject) &&
      !filled.has(pathId(subject.baseline)) &&
      !samePath(journeys[index]?.path ?? [], subject.baseline),
  );
  for (const subject of blocked) {
    subject.pair ??= { from: resourceAt(subject.origin), to: resourceAt(subject.baseline) };
    // It keeps its target, which the blocks must respect in case the script is never run.
    subject.scripted = "blocked-by-script";
  }
  return blocked.length > 0;
}
