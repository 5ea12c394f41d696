import { extended, groupBy, NONE } from "../model/index.ts";
import { isCallName, isModule, type Path } from "./path.ts";
import { PathTree } from "./path-tree.ts";
import { destination, type Statement } from "./statement.ts";

/** What became of one object. */
export interface Journey {
  path: Path;
  movedBy: readonly Statement[];
  /** The statements that matched it, but found their destination occupied. */
  blockedIn: readonly Statement[];
}

/** Applies statements, in the order given, to a state. The result is parallel to `objects`. */
export function execute(objects: readonly Path[], sequence: readonly Statement[]): readonly Journey[] {
  const journeys = objects.map((path): Journey => ({ path, movedBy: NONE, blockedIn: NONE }));
  if (sequence.length === 0) return journeys;
  const state = new PathTree<Journey>();
  for (const journey of journeys) state.add(journey.path, journey);

  for (const statement of sequence) {
    for (const { path, members } of unitsOf(statement, state)) {
      if (isOccupied(destination(statement, path), state)) {
        for (const member of members) member.blockedIn = extended(member.blockedIn, statement);
        continue;
      }
      for (const member of members) {
        state.remove(member.path);
        member.path = destination(statement, member.path);
        member.movedBy = extended(member.movedBy, statement);
        state.add(member.path, member);
      }
    }
  }
  return journeys;
}

/** Objects that move together or not at all: an instance, a resource, or what lies directly in a module instance. */
interface Unit {
  readonly path: Path;
  readonly members: Journey[];
}

function unitsOf({ from }: Statement, state: PathTree<Journey>): readonly Unit[] {
  const matches = state.matching(from).map((node) => node.all());
  const groups = isModule(from) ? byModule(matches.flat(), state) : matches;
  const units: Unit[] = [];
  for (const members of groups) if (members[0]) units.push({ path: unitOf(members[0].path, from), members });
  // When a module is unwrapped, its descendants take the places of those above them.
  return units.length > 1 ? units.sort((a, b) => a.path.length - b.path.length) : units;
}

function byModule(journeys: readonly Journey[], state: PathTree<Journey>): Iterable<Journey[]> {
  return groupBy(journeys, ({ path }) => state.find(path.slice(0, -2))).values();
}

/** The path of the unit that an object belongs to, for a statement with this end. */
export function unitOf(object: Path, end: Path): Path {
  return object.slice(0, isModule(end) ? -2 : end.length);
}

export function isOccupied<T>(unit: Path, state: PathTree<T>): boolean {
  const node = state.find(unit);
  return node !== undefined && (!isModule(unit) || node.children.some(({ segment }) => !isCallName(segment)));
}
