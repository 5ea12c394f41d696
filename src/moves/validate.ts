import { NONE } from "../model/index.ts";
import type { Declarations } from "./declared.ts";
import { type Path, samePath } from "./path.ts";
import { PathTree } from "./path-tree.ts";
import type { Statement } from "./statement.ts";

export interface Fault {
  readonly rule: "still-exists" | "ambiguous" | "redundant";
  readonly statement: Statement;
  /** The one that an ambiguous statement clashes with. */
  readonly rival?: Statement;
}

/**
 * What Terraform surely refuses, whatever the state holds. It judges a block in each declared instance of its module,
 * and of two that are ambiguous it blames the later.
 */
export function validate(statements: readonly Statement[], declarations: Declarations): readonly Fault[] {
  const faults: Fault[] = [];
  const bySource = new PathTree<Claim>();
  const byDestination = new PathTree<Claim>();
  for (const statement of statements) {
    const { scope } = statement;
    const rules: Fault["rule"][] = [];
    let rival: Statement | undefined;
    for (const instance of scope > 0 ? declarations.instancesOf(statement.from.slice(0, scope)) : [NONE]) {
      const within = (end: Path): Path => (scope > 0 ? instance.concat(end.slice(scope)) : end);
      const claim = { from: within(statement.from), to: within(statement.to), statement };
      if (samePath(claim.from, claim.to)) {
        rules.push("redundant");
        continue;
      }
      if (declarations.has(claim.from)) rules.push("still-exists");
      const leaving = bySource.add(claim.from, claim)[0] ?? claim;
      const arriving = byDestination.add(claim.to, claim)[0] ?? claim;
      if (!samePath(leaving.to, claim.to)) rival ??= leaving.statement;
      if (!samePath(arriving.from, claim.from)) rival ??= arriving.statement;
      if (rival) rules.push("ambiguous");
    }
    for (const rule of rules.length > 0 ? new Set(rules) : NONE)
      faults.push({ rule, statement, ...(rule === "ambiguous" && { rival }) });
  }
  return faults;
}

/** A statement's ends in one instance of its module. */
interface Claim {
  readonly from: Path;
  readonly to: Path;
  readonly statement: Statement;
}
