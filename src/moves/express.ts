import { append, type ExpandedConfig, type Move, mapDefined } from "../model/index.ts";
import { comparePaths, instancePath, samePath } from "./path.ts";
import { type Candidate, rootFirst } from "./placement.ts";
import { solve } from "./solve.ts";
import { type PlacedBlock, statementsOf } from "./statement.ts";
import { type ScriptReason, type Subject, type Subjects, subjectsOf } from "./subject.ts";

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
  const first = pass(request);
  let { candidates, subjects } = first;
  // A pair in conflict may yet chain onto the new blocks. Finding that now leaves nothing for a second run.
  for (let found = candidates; found.length > 0 && subjects.some(({ scripted }) => scripted === "conflict"); ) {
    ({ candidates: found, subjects } = pass({
      ...request,
      expanded: withBlocks(request.expanded, candidates.map(placedBlockOf)),
    }));
    candidates = candidates.concat(found);
  }

  return {
    blocks: candidates.toSorted(inReadingOrder).map(placedBlockOf),
    moves: first.subjects.flatMap(({ pair, baseline }, index) =>
      pair && !subjects[index]?.scripted && !samePath(baseline, instancePath(pair.to)) ? pair : [],
    ),
    scripted: mapDefined(subjects, ({ pair, scripted }) => pair && scripted && { move: pair, reason: scripted }),
  };
}

function pass(request: ExpressRequest): { candidates: readonly Candidate[]; subjects: readonly Subject[] } {
  const existing = statementsOf(request.expanded);
  const subjects = subjectsOf(request, existing);
  const settled = subjects.every(({ scripted, start, target }) => !scripted && samePath(start, target ?? start));
  return {
    subjects,
    candidates: settled ? [] : solve(subjects, existing, request.expanded, request.rootOnly ?? false),
  };
}

export function withBlocks(expanded: ExpandedConfig, blocks: readonly PlacedBlock[]): ExpandedConfig {
  const added = new Map<string, PlacedBlock["block"][]>();
  for (const { dir, block } of blocks) append(added, dir, block);
  const modules = expanded.modules.map((module) => ({
    ...module,
    moved: module.moved.concat(added.get(module.dir) ?? []),
  }));
  return { ...expanded, modules };
}

function inReadingOrder(a: Candidate, b: Candidate): number {
  return rootFirst(a, b) || (a.dir === b.dir ? 0 : comparePaths([a.dir], [b.dir])) || comparePaths(a.from, b.from);
}

function placedBlockOf({ dir, block }: Candidate): PlacedBlock {
  return { dir, block };
}
