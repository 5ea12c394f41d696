import type { Layout, ModuleLayout } from "../model/layout.ts";
import { append } from "./append.ts";
import { declarationsOf } from "./declared.ts";
import type { Journey } from "./execute.ts";
import { indexMentions } from "./implied.ts";
import { addressAt, instancePath, isData, type Path, pathId, samePath } from "./path.ts";
import type { PathTree } from "./path-tree.ts";
import type { Candidate } from "./placement.ts";
import { relocate } from "./relocate.ts";
import { applyMoves } from "./simulate.ts";
import { type PlacedBlock, type Statement, statementOf } from "./statement.ts";
import type { Subject } from "./subject.ts";
import { validate } from "./validate.ts";

export interface Verdict {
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

export function placedBlockOf({ dir, from, to }: Candidate): PlacedBlock {
  return { dir, block: { from: addressAt(from), to: addressAt(to) } };
}

/**
 * Simulates the existing blocks and the candidates together; of two candidates that are ambiguous, the later is refused.
 * They must be right both before the script and after it, so that a plan is safe even if the script is forgotten.
 */
export function tryBlocks(
  candidates: readonly Candidate[],
  subjects: readonly Subject[],
  existing: readonly Statement[],
  layout: Layout,
): Verdict {
  const declarations = declarationsOf(layout);
  const added = statementsFor(candidates, layout);
  const statements = [...existing, ...added.keys()];
  const candidatesOf = (some: readonly Statement[]): Candidate[] => some.flatMap((each) => added.get(each) ?? []);

  const refused = candidatesOf([
    ...validate(statements, declarations).map(({ statement }) => statement),
    ...[...added.keys()].filter(({ from }) => declarations.has(from) !== false),
  ]);
  if (refused.length > 0) return { refused, misplaced: [] };

  const judge = (state: readonly Path[], baseline: readonly Path[]): Verdict => {
    const { journeys, cycles } = applyMoves(state, statements, layout);
    const refused = cycles.flatMap((cycle) => candidatesOf(widest(cycle.filter((each) => added.has(each)))));
    if (refused.length > 0) return { refused, misplaced: [] };
    const misplaced = subjects.flatMap((subject, index) => {
      const journey = journeys[index];
      if (!journey || endsWell(subject, journey, baseline[index] ?? subject.baseline)) return [];
      return {
        subject,
        movedBy: candidatesOf(journey.movedBy),
        blockedIn: candidatesOf(journey.blockedIn),
        nearby: () => nearby(subject),
      };
    });
    return { refused, misplaced };
  };
  let mentions: PathTree<Statement> | undefined;
  const nearby = ({ origin, baseline }: Subject): readonly Candidate[] => {
    mentions ??= indexMentions([...added.keys()]);
    for (const path of [origin, baseline, origin.slice(0, -2), baseline.slice(0, -2)]) {
      const found = path.length > 0 ? mentions.matching(path).flatMap(({ values }) => values) : [];
      if (found.length > 0) return candidatesOf(found);
    }
    return [];
  };
  const endsWell = (subject: Subject, { path }: Journey, baseline: Path): boolean => {
    if (subject.pair && samePath(path, instancePath(subject.pair.to))) return true;
    if (subject.pair && !subject.scripted) return false;
    return isData(subject.origin) || samePath(path, baseline) || (!subject.target && declarations.has(path) === false);
  };

  const origins = subjects.map(({ origin }) => origin);
  const verdict = judge(
    origins,
    subjects.map(({ baseline }) => baseline),
  );
  const targets = new Map<string, Path>();
  for (const { origin, pair, scripted } of subjects) {
    if (pair && scripted) targets.set(pathId(origin), instancePath(pair.to));
  }
  if (verdict.refused.length > 0 || verdict.misplaced.length > 0 || targets.size === 0) return verdict;
  const afterScript = relocate(origins, targets, layout);
  return judge(
    afterScript,
    applyMoves(afterScript, existing, layout).journeys.map(({ path }) => path),
  );
}

/** A block acts through every call of its folder. */
function statementsFor(candidates: readonly Candidate[], layout: Layout): ReadonlyMap<Statement, Candidate> {
  const callers = new Map<string, ModuleLayout[]>();
  for (const module of layout.modules) append(callers, module.dir, module);
  const statements = new Map<Statement, Candidate>();
  for (const candidate of candidates) {
    const source = placedBlockOf(candidate);
    for (const module of callers.get(candidate.dir) ?? []) statements.set(statementOf(module, source), candidate);
  }
  return statements;
}

/** The members of a cycle to give up: narrower blocks can do the work of wide ones, but not the reverse. */
function widest(statements: readonly Statement[]): readonly Statement[] {
  const shortest = statements.reduce((length, { from }) => Math.min(length, from.length), Number.POSITIVE_INFINITY);
  return statements.filter(({ from }) => from.length === shortest);
}
