import type { ExpandedConfig, ExpandedModule, MovedBlock } from "../model/index.ts";
import { ANY_KEY, asEnds, callName, instancePath, type Path, type Segment } from "./path.ts";
import { PathTree } from "./path-tree.ts";

export interface PlacedBlock {
  /** The folder of the module that holds the block. */
  readonly dir: string;
  readonly block: MovedBlock;
}

/** A block as it acts through one path of calls to its module, or an implied move. Its ends start at the root. */
export interface Statement {
  readonly from: Path;
  readonly to: Path;
  /** How many leading segments of each end name the module that holds the block. */
  readonly scope: number;
  /** An implied move has none. */
  readonly source?: PlacedBlock;
}

export function statementOf(module: ExpandedModule, source: PlacedBlock): Statement {
  const [from, to] = asEnds(instancePath(source.block.from), instancePath(source.block.to));
  return statementIn(module, from, to, source);
}

/** For ends that are relative to a module. */
export function statementIn(module: ExpandedModule, from: Path, to: Path, source: PlacedBlock): Statement {
  if (module.path.length === 0) return { from, to, scope: 0, source };
  const scope: Path = module.path.flatMap((name) => [callName(name), ANY_KEY]);
  return { from: scope.concat(from), to: scope.concat(to), scope: scope.length, source };
}

export function placedBlocks({ dir, moved }: ExpandedModule): readonly PlacedBlock[] {
  return moved.map((block) => ({ dir, block }));
}

/** Whether a block joins a module to a resource. */
export function isMismatched({ block }: PlacedBlock): boolean {
  return !block.from.resource !== !block.to.resource;
}

export function statementsOf(expanded: Pick<ExpandedConfig, "modules">): readonly Statement[] {
  return expanded.modules.flatMap((module) =>
    placedBlocks(module)
      .filter((source) => !isMismatched(source))
      .map((source) => statementOf(module, source)),
  );
}

/** Where a statement takes a path that starts with its `from`. */
export function destination({ from, to, scope }: Statement, path: Path): Path {
  const moved = new Array<Segment>(to.length + path.length - from.length);
  for (let at = 0; at < moved.length; at++)
    moved[at] = at < scope ? path[at] : at < to.length ? to[at] : path[at - to.length + from.length];
  return moved;
}

export function indexBy(end: "from" | "to", statements: readonly Statement[]): PathTree<Statement> {
  const index = new PathTree<Statement>();
  for (const statement of statements) index.add(statement[end], statement);
  return index;
}
