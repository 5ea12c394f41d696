import { isCallName, isModule, type Path, pathId } from "./path.ts";
import { PathTree } from "./path-tree.ts";
import { destination, type Statement } from "./statement.ts";

/** What became of one object. */
export interface Journey {
  path: Path;
  readonly movedBy: Statement[];
  /** The statements that matched it, but found their destination occupied. */
  readonly blockedIn: Statement[];
}

/** Applies statements, in the order given, to a state. The result is parallel to `objects`. */
export function execute(objects: readonly Path[], sequence: readonly Statement[]): readonly Journey[] {
  const journeys = objects.map((path): Journey => ({ path, movedBy: [], blockedIn: [] }));
  if (sequence.length === 0) return journeys;
  const state = new PathTree<Journey>();
  for (const journey of journeys) state.add(journey.path, journey);

  for (const statement of sequence) {
    for (const { path, members } of unitsOf(statement, state)) {
      if (isOccupied(destination(statement, path), state)) {
        for (const member of members) member.blockedIn.push(statement);
        continue;
      }
      for (const member of members) {
        state.remove(member.path);
        member.path = destination(statement, member.path);
        member.movedBy.push(statement);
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
  const ofModules = isModule(from);
  const units = new Map<string, Unit>();
  for (const node of state.matching(from)) {
    for (const member of node.all()) {
      const path = member.path.slice(0, ofModules ? -2 : from.length);
      const id = pathId(path);
      const unit = units.get(id) ?? { path, members: [] };
      units.set(id, unit);
      unit.members.push(member);
    }
  }
  return [...units.values()].sort((a, b) => a.path.length - b.path.length);
}

function isOccupied(path: Path, state: PathTree<Journey>): boolean {
  const node = state.find(path);
  return node !== undefined && (!isModule(path) || [...node.children.keys()].some((name) => !isCallName(name)));
}
