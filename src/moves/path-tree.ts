import { NONE } from "../model/index.ts";
import { ANY_KEY, type Path, type Segment } from "./path.ts";

/** Values filed by path, so that what lies at, above or below a path is found without a search. */
export class PathTree<T> {
  /** The one that leads here from the parent. */
  readonly segment: Segment;
  #values: T[] | undefined;
  /** Most nodes have one child or none, and a map for each would be most of the cost of a large tree. */
  #children: Map<Segment, PathTree<T>> | undefined;
  #onlyChild: PathTree<T> | undefined;

  constructor(segment?: Segment) {
    this.segment = segment;
  }

  get values(): readonly T[] {
    return this.#values ?? NONE;
  }

  get children(): readonly PathTree<T>[] {
    return this.#onlyChild ? [this.#onlyChild] : this.#children ? [...this.#children.values()] : NONE;
  }

  child(segment: Segment): PathTree<T> | undefined {
    return this.#onlyChild && this.#onlyChild.segment === segment ? this.#onlyChild : this.#children?.get(segment);
  }

  /** Gives all the values that are now at the path. */
  add(path: Path, value: T): readonly T[] {
    let node: PathTree<T> = this;
    for (const segment of path) node = node.child(segment) ?? node.#addChild(segment);
    if (node.#values) node.#values.push(value);
    else node.#values = [value];
    return node.#values;
  }

  /** Removes the node at a path, and each ancestor that is left empty. */
  remove(path: Path, depth = 0): void {
    const child = this.child(path[depth]);
    if (!child) return;
    if (depth < path.length - 1) {
      child.remove(path, depth + 1);
      if (child.#onlyChild || child.#children?.size || child.#values) return;
    }
    this.#onlyChild = undefined;
    this.#children?.delete(child.segment);
  }

  find(path: Path): PathTree<T> | undefined {
    let node: PathTree<T> | undefined = this;
    for (const segment of path) node = node?.child(segment);
    return node;
  }

  /** The nodes that a path may name, with `ANY_KEY` on either side matching every key. */
  matching(path: Path): readonly PathTree<T>[] {
    return path.reduce<readonly PathTree<T>[]>(descend, [this]);
  }

  /** The values at each path that a path, cut to a length, may start with, itself included; outermost first. */
  along(path: Path, length = path.length): readonly T[] {
    let found: readonly T[] = NONE;
    let nodes: readonly PathTree<T>[] = [this];
    for (let depth = 0; depth < length && nodes.length > 0; depth++) {
      nodes = descend(nodes, path[depth]);
      for (const node of nodes) if (node.#values) found = found.concat(node.#values);
    }
    return found;
  }

  /** The values here and below. */
  all(into: T[] = []): T[] {
    if (this.#values) for (const value of this.#values) into.push(value);
    this.#onlyChild?.all(into);
    if (this.#children) for (const child of this.#children.values()) child.all(into);
    return into;
  }

  #addChild(segment: Segment): PathTree<T> {
    const child = new PathTree<T>(segment);
    if (this.#onlyChild) this.#children = new Map([[this.#onlyChild.segment, this.#onlyChild]]);
    this.#children?.set(segment, child);
    this.#onlyChild = this.#children ? undefined : child;
    return child;
  }
}

function descend<T>(nodes: readonly PathTree<T>[], segment: Segment): readonly PathTree<T>[] {
  const node = nodes[0];
  if (!node || nodes.length > 1) return nodes.flatMap((each) => descend([each], segment));
  if (segment === ANY_KEY) return node.children;
  const exact = node.child(segment);
  const any = node.child(ANY_KEY);
  return exact ? (any ? [exact, any] : [exact]) : any ? [any] : NONE;
}
