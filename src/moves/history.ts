import type { Address } from "../model/index.ts";
import { addressAt, instancePath, type Path, pathId } from "./path.ts";
import type { PathTree } from "./path-tree.ts";
import { destination, indexBy, type Statement } from "./statement.ts";

/** The chains that the existing blocks form, which a new block has to join at one end or the other. */
export class History {
  readonly #byFrom: PathTree<Statement>;
  readonly #byTo: PathTree<Statement>;

  constructor(statements: readonly Statement[]) {
    this.#byFrom = indexBy("from", statements);
    this.#byTo = indexBy("to", statements);
  }

  /** Where the existing blocks take whatever arrives at a path. */
  end(path: Path): Path {
    return follow(path, (current) => this.#byFrom.along(current).at(-1));
  }

  /** The same for an address: that of a whole block or call, or that of one instance. */
  readonly follow = (address: Address, whole: boolean): Address =>
    addressAt(this.end(instancePath(address).slice(0, whole ? -1 : undefined)));

  /** The start of the chain that ends at a path. Two blocks may not share a `to`, so a newcomer enters there. */
  start(path: Path): Path {
    return follow(path, (current) => {
      const last = this.#byTo.along(current).at(-1);
      return last?.to.length === current.length ? { from: last.to, to: last.from, scope: last.scope } : undefined;
    });
  }
}

function follow(start: Path, next: (path: Path) => Statement | undefined): Path {
  let statement = next(start);
  if (!statement) return start;
  // Terraform runs a statement once, which also ends a cycle.
  const used = new Set<string>();
  let path = start;
  for (; statement && !used.has(pathId(statement.from)); statement = next(path)) {
    used.add(pathId(statement.from));
    path = destination(statement, path);
  }
  return path;
}
