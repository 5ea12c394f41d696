import { type ExpandedConfig, isContents, type MovedBlock, UNKNOWN_KEY } from "../model/index.ts";
import { type Declarations, declarationsOf } from "./declared.ts";
import type { History } from "./history.ts";
import { addressAt, asEnds, type Path, pathId, samePath } from "./path.ts";
import { type PlacedBlock, statementOf } from "./statement.ts";

/** A new block. Its ends are relative to the module in `dir`, and blocks that read the same have one `id`. */
export class Candidate implements PlacedBlock {
  readonly dir: string;
  readonly from: Path;
  readonly to: Path;
  #id: string | undefined;

  constructor(dir: string, from: Path, to: Path) {
    this.dir = dir;
    this.from = from;
    this.to = to;
  }

  get id(): string {
    this.#id ??= pathId([this.dir, this.from.length, ...this.from, ...this.to]);
    return this.#id;
  }

  get block(): MovedBlock {
    return { from: addressAt(this.from), to: addressAt(this.to) };
  }
}

/** Spells a move as a block, and chooses the module to hold it. */
export class Placement {
  /** The ids of the blocks that were tried and did harm. */
  readonly rejected = new Set<string>();
  readonly #declarations: Declarations;
  readonly #history: History;
  readonly #rootOnly: boolean;

  constructor(expanded: ExpandedConfig, history: History, rootOnly: boolean) {
    this.#declarations = declarationsOf(expanded);
    this.#history = history;
    this.#rootOnly = rootOnly;
  }

  /** The block in the deepest module that may hold it, if there is one. */
  place(source: Path, target: Path): Candidate | undefined {
    // What is inside a module that is not installed has no address to name. Only its call has.
    if (isContents(addressAt(source))) return undefined;
    const [from, entry] = asEnds(source, this.#history.start(target));
    const to = entry.length % 2 === target.length % 2 ? entry : this.#history.start(entry);
    if (samePath(from, to) || this.#declarations.has(from) !== false) return undefined;

    for (let scope = this.#rootOnly ? 0 : commonScope(from, to); scope >= 0; scope -= 2) {
      // Other roots may call the module with other inputs, for which these keys would be wrong.
      const module = this.#declarations.moduleAt(from, scope);
      if (!module || (scope > 0 && (!module.own || hasKeysOfInputs(from, to, scope, this.#declarations)))) continue;
      const block = new Candidate(module.dir, from.slice(scope), to.slice(scope));
      // No block can name a key that is unknown, but the blocks for what is inside may not have to.
      if (block.from.includes(UNKNOWN_KEY) || block.to.includes(UNKNOWN_KEY)) continue;
      if (this.rejected.size === 0 || !this.rejected.has(block.id)) return block;
    }
    return undefined;
  }
}

/** The length of the path of the deepest module instance that holds both. */
function commonScope(a: Path, b: Path): number {
  let scope = 0;
  while (scope + 2 < Math.min(a.length, b.length) && a[scope] === b[scope] && a[scope + 1] === b[scope + 1]) scope += 2;
  return scope;
}

export function rootFirst(a: Candidate, b: Candidate): number {
  return Number(a.dir !== ".") - Number(b.dir !== ".");
}

/** Whether either end names, below the module at `scope`, a key that could be another under other inputs. */
function hasKeysOfInputs(from: Path, to: Path, scope: number, declarations: Declarations): boolean {
  const keyPositions = (path: Path): number[] =>
    [...path.keys()].filter((position) => position > scope && position % 2 === 1 && path[position] !== undefined);
  const byInputs = (path: Path): boolean =>
    keyPositions(path).some((position) => declarations.expansionAt(path.slice(0, position))?.keyedByInputs);
  // Whatever the inputs, a lone object that gains a `count` is the first.
  const gainsCount = keyPositions(from).length === 0 && keyPositions(to).every((position) => to[position] === 0);
  return !gainsCount && (byInputs(from) || byInputs(to));
}

/** Whether a block that is right under one deployment's inputs may be wrong under another's. A rename never is. */
export function restsOnInputs(placed: PlacedBlock, expanded: ExpandedConfig): boolean {
  const declarations = declarationsOf(expanded);
  return expanded.modules.some((module) => {
    if (module.dir !== placed.dir) return false;
    const { from, to, scope } = statementOf(module, placed);
    return declarations
      .instancesOf(from.slice(0, scope))
      .some((at) => hasKeysOfInputs(at.concat(from.slice(scope)), at.concat(to.slice(scope)), scope, declarations));
  });
}
