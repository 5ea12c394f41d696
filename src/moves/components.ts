interface Visit<T> {
  readonly node: T;
  readonly index: number;
  readonly remaining: Iterator<T>;
  lowest: number;
  done: boolean;
}

/**
 * The strongly connected components of a graph, each after those that it needs (Tarjan's algorithm). It keeps its own
 * stack, since a chain of moves can be longer than the call stack is deep.
 */
export function components<T>(nodes: readonly T[], needs: (node: T) => Iterable<T>): T[][] {
  const visits = new Map<T, Visit<T>>();
  const open: Visit<T>[] = [];
  const trail: Visit<T>[] = [];
  const found: T[][] = [];
  const enter = (node: T): void => {
    const index = visits.size;
    const visit = { node, index, lowest: index, remaining: needs(node)[Symbol.iterator](), done: false };
    visits.set(node, visit);
    open.push(visit);
    trail.push(visit);
  };

  for (const start of nodes) {
    if (!visits.has(start)) enter(start);
    for (let visit = trail.at(-1); visit; visit = trail.at(-1)) {
      const next = visit.remaining.next();
      if (!next.done) {
        const seen = visits.get(next.value);
        if (!seen) enter(next.value);
        else if (!seen.done) visit.lowest = Math.min(visit.lowest, seen.index);
        continue;
      }
      trail.pop();
      const parent = trail.at(-1);
      if (parent) parent.lowest = Math.min(parent.lowest, visit.lowest);
      if (visit.lowest < visit.index) continue;
      const members = open.splice(open.lastIndexOf(visit));
      for (const member of members) member.done = true;
      found.push(members.map(({ node }) => node));
    }
  }
  return found;
}
