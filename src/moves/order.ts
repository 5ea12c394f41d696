import { append } from "../model/index.ts";
import { components } from "./components.ts";
import { isModule, isWhole, namesOf, samePath } from "./path.ts";
import { indexBy, type Statement } from "./statement.ts";

export interface Order {
  /** Empty when there is a cycle: Terraform then moves nothing. */
  readonly sequence: readonly Statement[];
  readonly cycles: readonly (readonly Statement[])[];
}

/** A statement runs after one that it chains from or whose `to` holds it, and before one whose `from` holds it. */
export function orderStatements(statements: readonly Statement[]): Order {
  const byFrom = indexBy("from", statements);
  const byTo = indexBy("to", statements);
  const earlier = new Map<Statement, Statement[]>();
  const nest = (later: Statement, first: Statement): void => {
    // A module's own blocks lie in both ends of a re-keying of its call, which would always be a cycle.
    if (!(later.scope < first.scope && isRekeying(later))) append(earlier, later, first);
  };

  for (const statement of statements) {
    for (const outer of byTo.along(statement.from)) {
      if (chainsFrom(statement, outer)) append(earlier, statement, outer);
      else nest(statement, outer);
    }
    for (const outer of byTo.along(statement.to, statement.to.length - 1)) nest(statement, outer);
    for (const end of [statement.from, statement.to]) {
      for (const outer of byFrom.along(end, end.length - 1)) nest(outer, statement);
    }
  }

  if (earlier.size === 0) return { sequence: statements, cycles: [] };
  const groups = components(statements, (statement) => earlier.get(statement) ?? []);
  const cycles = groups.filter((group) => group.length > 1);
  return { sequence: cycles.length > 0 ? [] : groups.flat(), cycles };
}

/** Given that `later.from` starts with `first.to`. A call chains with its instances; a resource only holds them. */
function chainsFrom(later: Statement, first: Statement): boolean {
  const extra = later.from.length - first.to.length;
  return extra === 0 || (extra === 1 && isWhole(first.to) && isModule(first.to));
}

function isRekeying({ from, to }: Statement): boolean {
  return isModule(from) && !isWhole(from) && samePath(namesOf(from), namesOf(to));
}
