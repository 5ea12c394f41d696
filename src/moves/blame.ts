import type { ExpandedConfig, ResourceAddress } from "../model/index.ts";
import { type Declarations, declarationsOf } from "./declared.ts";
import type { Journey } from "./execute.ts";
import { impliedStatements, indexMentions } from "./implied.ts";
import { instancePath, isWhole, type Path, pathId, resourceAt, sharedLength } from "./path.ts";
import { applyMoves } from "./simulate.ts";
import { type PlacedBlock, statementsOf } from "./statement.ts";

/** How a block leaves an object at an address that nothing declares. */
export type Blame = PlacedBlock &
  (
    | { readonly cause: "occupied" }
    /** `keyOf` is the call or resource that lacks the key. It is left out where no key could make the address right. */
    | { readonly cause: "undeclared"; readonly keyOf?: Path }
    | { readonly cause: "suppresses"; readonly implied: ResourceAddress }
  );

/** For each object, the block that is the cause of its destruction, if one is. */
export function blame(objects: readonly ResourceAddress[], expanded: ExpandedConfig): (Blame | undefined)[] {
  const statements = statementsOf(expanded);
  const declarations = declarationsOf(expanded);
  const { journeys } = applyMoves(objects.map(instancePath), statements, expanded);
  const lost = new Set(journeys.filter(({ path }) => declarations.has(path) === false));
  const paths = Array.from(lost, ({ path }) => path);
  const implied = new Map(impliedStatements(paths, [], expanded).map(({ from, to }) => [pathId(from), to]));
  const mentions = indexMentions(statements);

  const suppressing = ({ path, movedBy }: Journey): Blame | undefined => {
    // An implied move is a resource's, or in OpenTofu that of the module around it.
    for (const from of [path, path.slice(0, -2)]) {
      const to = implied.get(pathId(from))?.concat(path.slice(from.length));
      if (!to || !declarations.has(to)) continue;
      const naming = mentions.matching(from).flatMap(({ values }) => values);
      const source = (movedBy.findLast((mover) => naming.includes(mover)) ?? naming[0])?.source;
      if (source) return { ...source, cause: "suppresses", implied: resourceAt(to) };
    }
    return undefined;
  };
  return journeys.map((journey) => {
    if (!lost.has(journey)) return undefined;
    const blocked = journey.blockedIn.find(({ source }) => source)?.source;
    return blocked ? { ...blocked, cause: "occupied" } : (suppressing(journey) ?? misdirecting(journey, declarations));
  });
}

/** The block that spelled the first undeclared step of an address, rather than carry it along or find it there. */
function misdirecting({ path, movedBy }: Journey, declarations: Declarations): Blame | undefined {
  const wrong = path.findIndex((_, position) => declarations.has(path.slice(0, position + 1)) === false);
  let position = wrong;
  for (const statement of movedBy.toReversed()) {
    const { from, to, source } = statement;
    if (position >= to.length) position += from.length - to.length;
    else if (position >= sharedLength(from, to))
      return source && { ...source, cause: "undeclared", keyOf: lackingKey(path, wrong, declarations) };
  }
  return undefined;
}

const REPETITIONS: Readonly<Record<string, string>> = { number: "count", string: "for_each", undefined: "enabled" };

function lackingKey(path: Path, position: number, declarations: Declarations): Path | undefined {
  const whole = path.slice(0, position);
  return isWhole(whole) && declarations.repetitionAt(whole) === REPETITIONS[typeof path[position]] ? whole : undefined;
}
