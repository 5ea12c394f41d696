import type { Move } from "../model/layout.ts";
import { declarationsOf } from "./declared.ts";
import { draftBlocks, type Route, routesOf } from "./draft.ts";
import { History } from "./history.ts";
import { comparePaths, instancePath, samePath } from "./path.ts";
import { type Candidate, Placement } from "./placement.ts";
import { type PlacedBlock, statementsOf } from "./statement.ts";
import {
  forgoImplied,
  isData,
  leaveToScript,
  type ScriptReason,
  type Subject,
  type Subjects,
  subjectsOf,
} from "./subject.ts";
import { type Misplaced, placedBlockOf, tryBlocks } from "./trial.ts";

export type { ScriptReason };

export interface ExpressRequest extends Subjects {
  /** Put every block in the root module. */
  readonly rootOnly?: boolean;
}

export interface Expressed {
  /** The root's first, then by folder and by source. */
  readonly blocks: readonly PlacedBlock[];
  /** The pairs that the new blocks bring about; not those that Terraform would make without them. */
  readonly moves: readonly Move[];
  /** The pairs that no block can say, for `orderCommands`. */
  readonly scripted: readonly { readonly move: Move; readonly reason: ScriptReason }[];
}

/** The fewest new blocks that take each pair to its address and harm nothing else, as the simulator confirms. */
export function express(request: ExpressRequest): Expressed {
  const { layout, rootOnly = false } = request;
  const existing = statementsOf(layout);
  const subjects = subjectsOf(request, existing);
  const goals = subjects.filter((subject) => !isData(subject));
  const history = new History(existing);
  const placement = new Placement(layout, history, rootOnly);
  const drafting = { declarations: declarationsOf(layout), history, placement };

  // Each round gives up something for good, for all objects at once: an implied move, a block, or a pair. So few are needed.
  for (;;) {
    const routes = routesOf(draftBlocks(goals, drafting));
    const stranded = goals.filter((goal) => routes.get(goal)?.stranded);
    if (applyToAll(stranded, forgoImplied) || applyToAll(stranded, leaveToScript)) continue;

    const candidates = byPrecedence(routes.values());
    const { refused, misplaced } = tryBlocks(candidates, subjects, existing, layout);
    if (refused.length === 0 && misplaced.length === 0) return resultOf(candidates, subjects);

    const lost = misplaced.map(({ subject }) => subject);
    if (applyToAll(lost, forgoImplied)) continue;
    const culprits = [...refused, ...misplaced.flatMap((each) => culpritsOf(each, routes.get(each.subject)))];
    if (culprits.length === 0 && applyToAll(lost, leaveToScript)) continue;
    for (const { id } of culprits.length > 0 ? culprits : candidates) placement.rejected.add(id);
  }
}

/** Says whether the change took effect on any. */
function applyToAll(subjects: readonly Subject[], change: (subject: Subject) => boolean): boolean {
  return subjects.filter(change).length > 0;
}

/** Of two rivals the first is kept: the root's, which has no other module to go to, then the one that moves more. */
function byPrecedence(routes: Iterable<Route>): readonly Candidate[] {
  const loads = new Map<string, { readonly block: Candidate; objects: number }>();
  for (const { blocks } of routes) {
    for (const block of blocks) {
      const load = loads.get(block.id) ?? { block, objects: 0 };
      loads.set(block.id, load);
      load.objects++;
    }
  }
  return [...loads.values()]
    .sort((a, b) => rootFirst(a.block, b.block) || b.objects - a.objects)
    .map(({ block }) => block);
}

function rootFirst(a: Candidate, b: Candidate): number {
  return Number(a.dir !== ".") - Number(b.dir !== ".");
}

/** The block to blame: one meant for other objects, else one that was blocked, else the last that was meant for it. */
function culpritsOf({ movedBy, blockedIn }: Misplaced, route: Route | undefined): readonly Candidate[] {
  const meant = route?.blocks ?? [];
  const strays = movedBy.filter(({ id }) => !meant.some((block) => block.id === id));
  return [...strays, ...blockedIn, ...meant.slice(-1)].slice(0, 1);
}

function resultOf(candidates: readonly Candidate[], subjects: readonly Subject[]): Expressed {
  const byFolder = (a: Candidate, b: Candidate): number => rootFirst(a, b) || comparePaths([a.dir], [b.dir]);
  return {
    blocks: candidates.toSorted((a, b) => byFolder(a, b) || comparePaths(a.from, b.from)).map(placedBlockOf),
    moves: subjects.flatMap(({ pair, scripted, baseline }) =>
      pair && !scripted && !samePath(baseline, instancePath(pair.to)) ? pair : [],
    ),
    scripted: subjects.flatMap(({ pair, scripted }) => (pair && scripted ? { move: pair, reason: scripted } : [])),
  };
}
