import { type ExpandedConfig, groupBy, NONE } from "../model/index.ts";
import { type Declarations, declarationsOf } from "./declared.ts";
import { indexMentions } from "./implied.ts";
import { instancePath, isData, type Path, samePath } from "./path.ts";
import type { PathTree } from "./path-tree.ts";
import { Candidate } from "./placement.ts";
import { applyMoves } from "./simulate.ts";
import { type Statement, statementIn } from "./statement.ts";
import { type Subject, scriptedState } from "./subject.ts";
import { validate } from "./validate.ts";

export interface TrialResult {
  /** New blocks that Terraform would refuse, or might. */
  readonly refused: readonly Candidate[];
  /** Objects that end where they should not. Not looked for while a block is refused. */
  readonly misplaced: readonly Misplaced[];
}

export interface Misplaced {
  readonly subject: Subject;
  /** The new blocks that moved it, and those that tried to. */
  readonly movedBy: readonly Candidate[];
  readonly blockedIn: readonly Candidate[];
  /** Those that name its resource, or else its module: they can suppress or block a move without touching it. */
  readonly nearby: () => readonly Candidate[];
}

/**
 * Simulates the existing blocks and the candidates together; of two candidates that are ambiguous, the later is refused.
 * They must be right both before the script and after it, so that a plan is safe even if the script is forgotten.
 */
export function tryBlocks(
  candidates: readonly Candidate[],
  subjects: readonly Subject[],
  existing: readonly Statement[],
  expanded: ExpandedConfig,
): TrialResult {
  const declarations = declarationsOf(expanded);
  const added = statementsFor(candidates, expanded);
  const statements = [...existing, ...added];

  const refused = candidatesOf([
    ...validate(statements, declarations).map(({ statement }) => statement),
    ...added.filter(({ from }) => declarations.has(from) !== false),
  ]);
  if (refused.length > 0) return { refused, misplaced: [] };

  let mentions: PathTree<Statement> | undefined;
  const nearby = ({ origin, baseline }: Subject): readonly Candidate[] => {
    mentions ??= indexMentions(added);
    for (const path of [origin, baseline, origin.slice(0, -2), baseline.slice(0, -2)]) {
      const found = path.length > 0 ? mentions.matching(path).flatMap(({ values }) => values) : [];
      if (found.length > 0) return candidatesOf(found);
    }
    return [];
  };

  const origins = subjects.map(({ origin }) => origin);
  const judge = (state: readonly Path[], reversed: boolean): TrialResult => {
    const { journeys, cycles } = applyMoves(state, statements, expanded, reversed);
    const refused = cycles.flatMap((cycle) =>
      candidatesOf(widest(cycle.filter(({ source }) => source instanceof Candidate))),
    );
    if (refused.length > 0) return { refused, misplaced: [] };
    const without = state === origins && !reversed ? NONE : applyMoves(state, existing, expanded, reversed).journeys;
    const misplaced: Misplaced[] = [];
    subjects.forEach((subject, index) => {
      const journey = journeys[index];
      if (!journey || endsWell(subject, journey.path, without[index]?.path ?? subject.baseline, declarations)) return;
      const [movedBy, blockedIn] = [candidatesOf(journey.movedBy), candidatesOf(journey.blockedIn)];
      misplaced.push({ subject, movedBy, blockedIn, nearby: () => nearby(subject) });
    });
    return { refused, misplaced };
  };

  // The ambiguity check misses rivals only where a child's block acts in an instance that is no longer declared.
  const orders = statements.some(({ scope }) => scope > 0) ? [false, true] : [false];
  for (const state of [origins, scriptedState(subjects, expanded)]) {
    for (const reversed of orders) {
      const verdict = state && judge(state, reversed);
      if (verdict && verdict.refused.length + verdict.misplaced.length > 0) return verdict;
    }
  }
  return { refused: [], misplaced: [] };
}

function endsWell(
  { origin, pair, scripted, target }: Subject,
  end: Path,
  baseline: Path,
  declarations: Declarations,
): boolean {
  if (pair && samePath(end, instancePath(pair.to))) return true;
  if (pair && !scripted) return false;
  return isData(origin) || samePath(end, baseline) || (!target && declarations.has(end) === false);
}

/** A block acts through every call of its folder. */
function statementsFor(candidates: readonly Candidate[], expanded: ExpandedConfig): Statement[] {
  const callers = groupBy(expanded.modules, ({ dir }) => dir);
  const statements: Statement[] = [];
  for (const candidate of candidates) {
    for (const module of callers.get(candidate.dir) ?? [])
      statements.push(statementIn(module, candidate.from, candidate.to, candidate));
  }
  return statements;
}

function candidatesOf(statements: readonly Statement[]): Candidate[] {
  return statements.map(({ source }) => source).filter((source) => source instanceof Candidate);
}

/** The members of a cycle to give up: narrower blocks can do the work of wide ones, but not the reverse. */
function widest(statements: readonly Statement[]): readonly Statement[] {
  const shortest = statements.reduce((length, { from }) => Math.min(length, from.length), Number.POSITIVE_INFINITY);
  return statements.filter(({ from }) => from.length === shortest);
}
