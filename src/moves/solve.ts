import { type ExpandedConfig, entryOf, keyedBy } from "../model/index.ts";
import { declarationsOf } from "./declared.ts";
import { draftBlocks, type Route, routesOf } from "./draft.ts";
import { History } from "./history.ts";
import { isData } from "./path.ts";
import { type Candidate, Placement, rootFirst } from "./placement.ts";
import type { Statement } from "./statement.ts";
import { forgoImplied, leaveToScript, type Subject, scriptBystanders } from "./subject.ts";
import { type Misplaced, tryBlocks } from "./trial.ts";

/**
 * Drafts blocks and tries them until they pass, marking the subjects that are left to the script. Each round gives up
 * something for good (an implied move, a block or a pair), and does so for all objects at once, so rounds are few.
 */
export function solve(
  subjects: readonly Subject[],
  existing: readonly Statement[],
  expanded: ExpandedConfig,
  rootOnly: boolean,
): readonly Candidate[] {
  // A data source can stand in the way of a move, but is read again wherever it ends.
  const goals = subjects.filter(({ origin }) => !isData(origin));
  const history = new History(existing);
  const placement = new Placement(expanded, history, rootOnly);
  const drafting = { declarations: declarationsOf(expanded), history, placement };

  for (;;) {
    const routes = routesOf(draftBlocks(goals, drafting));
    const stranded = routes.filter((route) => route.stranded).map(({ goal }) => goal);
    if (applyToAll(stranded, forgoImplied) || applyToAll(stranded, leaveToScript)) continue;
    if (scriptBystanders(subjects, existing, expanded)) continue;

    const candidates = byPrecedence(routes);
    const { refused, misplaced } = tryBlocks(candidates, subjects, existing, expanded);
    if (refused.length === 0 && misplaced.length === 0) return candidates;

    const lost = misplaced.map(({ subject }) => subject);
    if (applyToAll(lost, forgoImplied)) continue;
    const routeOf = keyedBy(routes, ({ goal }) => goal);
    const culprits = [...refused, ...misplaced.flatMap((each) => culpritsOf(each, routeOf.get(each.subject)))];
    if (culprits.length === 0 && applyToAll(lost, leaveToScript)) continue;
    for (const { id } of culprits.length > 0 ? culprits : candidates) placement.rejected.add(id);
  }
}

/** Says whether the change took effect on any. */
function applyToAll(subjects: readonly Subject[], change: (subject: Subject) => boolean): boolean {
  return subjects.filter(change).length > 0;
}

/** Of two rivals the first is kept: the root's, which has no other module to go to, then the one that moves more. */
function byPrecedence(routes: readonly Route<Subject>[]): readonly Candidate[] {
  const loads = new Map<string, { readonly block: Candidate; objects: number }>();
  for (const { blocks } of routes) {
    for (const block of blocks) entryOf(loads, block.id, () => ({ block, objects: 0 })).objects++;
  }
  return [...loads.values()]
    .sort((a, b) => rootFirst(a.block, b.block) || b.objects - a.objects)
    .map(({ block }) => block);
}

/** The block to blame: one meant for other objects, one that was blocked, the last meant for it; else those nearby. */
function culpritsOf(
  { movedBy, blockedIn, nearby }: Misplaced,
  route: Route<Subject> | undefined,
): readonly Candidate[] {
  const meant = route?.blocks ?? [];
  const culprit = movedBy.find(({ id }) => !meant.some((block) => block.id === id)) ?? blockedIn[0] ?? meant.at(-1);
  return culprit ? [culprit] : nearby();
}
