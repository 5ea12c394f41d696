import type { Declarations } from "./declared.ts";
import { type Path, pathId, samePath } from "./path.ts";
import type { Statement } from "./statement.ts";

export interface Fault {
  readonly rule: "still-exists" | "ambiguous" | "redundant";
  readonly statement: Statement;
}

/**
 * What Terraform surely refuses, whatever the state holds. It judges a block in each declared instance of its module,
 * and of two that are ambiguous it blames the later.
 */
export function validate(statements: readonly Statement[], declarations: Declarations): readonly Fault[] {
  const faults: Fault[] = [];
  const destinations = new Map<string, string>();
  const sources = new Map<string, string>();
  for (const statement of statements) {
    const rules = new Set<Fault["rule"]>();
    for (const instance of declarations.instancesOf(statement.from.slice(0, statement.scope))) {
      const within = (end: Path): Path => instance.concat(end.slice(statement.scope));
      const [from, to] = [within(statement.from), within(statement.to)];
      if (samePath(from, to)) {
        rules.add("redundant");
        continue;
      }
      if (declarations.has(from)) rules.add("still-exists");
      const [fromId, toId] = [pathId(from), pathId(to)];
      if (!claim(destinations, fromId, toId)) rules.add("ambiguous");
      if (!claim(sources, toId, fromId)) rules.add("ambiguous");
    }
    for (const rule of rules) faults.push({ rule, statement });
  }
  return faults;
}

function claim(otherEnds: Map<string, string>, end: string, otherEnd: string): boolean {
  const claimed = otherEnds.get(end);
  if (claimed === undefined) otherEnds.set(end, otherEnd);
  return claimed === undefined || claimed === otherEnd;
}
