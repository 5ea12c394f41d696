import { occupants } from "../../analysis/index.ts";
import { type Between, type Finding, type FromTo, formatAddress } from "../../model/index.ts";
import { simulate } from "../../moves/index.ts";
import { pendingScripts } from "../../project/index.ts";
import { realPath, scriptedMoves, type WrittenScript } from "../../sources/index.ts";
import { andOthers, type CheckContext } from "./context.ts";
export interface Scripted {
  readonly file: string;
  /** Where the script settles a question, its answer as `--move` takes it. */
  readonly answer?: string;
}

/** By old address, the script of the repository that takes each object to where it belongs. */
export function scriptedObjects(context: CheckContext): Map<string, Scripted> {
  const { analysis, moves, questions } = context;
  if (moves.length + questions.length === 0) return new Map();
  return new Map(
    pendingScripts(analysis, analysis.scope.scripts(analysis.project.location.dir)).flatMap(({ script, index }) =>
      movesMadeBy(script, index, context).map(({ from, answer }) => [from, { file: script.file, answer }] as const),
    ),
  );
}

/** None, if it takes any object astray or leaves out a move that only a script can make. */
function movesMadeBy(
  script: WrittenScript,
  index: number,
  { analysis, moves, questions }: CheckContext,
): { from: string; answer?: string }[] {
  const { project, pairing, sure } = analysis;
  const objects = occupants(project.state);
  const steps = new Map(scriptedMoves(script, index, objects).map(({ from, to }) => [formatAddress(from), to]));
  const placed = objects.map((address) => ({
    from: formatAddress(address),
    ...(steps.get(formatAddress(address)) ?? { state: index, address }),
  }));
  // The blocks act on the state that the script leaves.
  const staying = placed.filter(({ state }) => state === index);
  const { outcomes } = simulate(
    staying.map(({ address }) => address),
    pairing.evaluation.expanded,
  );
  const ends = new Map<string, string>([
    ...placed.map(
      ({ from, state, address }) => [from, endOf(formatAddress(address), script.states[state]?.location.dir)] as const,
    ),
    ...staying.map(({ from, address }, at) => [from, endOf(formatAddress(outcomes[at]?.address ?? address))] as const),
  ]);

  const isMade = ({ from, to, toRoot }: FromTo & Between) => ends.get(from) === endOf(to, toRoot);
  const pairs = sure.map(({ object, instance }) => ({ from: formatAddress(object.address), to: instance.id }));
  const required = [
    ...pairs.filter(({ from }) => steps.get(from)?.state === index),
    ...moves.filter(({ from, via }) => via === "script" || steps.has(from)),
  ];
  const leaving = new Set(moves.flatMap(({ from, toRoot }) => (toRoot ? from : [])));
  const isLost = pairs.some(({ from }) => !leaving.has(from) && (steps.get(from)?.state ?? index) !== index);
  if (isLost || !required.every(isMade)) return [];
  const answered = questions.flatMap(({ from, candidates }) => {
    const made = steps.has(from) ? candidates.find((candidate) => isMade({ from, ...candidate })) : undefined;
    return made ? { from, answer: made.toRoot ? undefined : `${from}=${made.to}` } : [];
  });
  return [...moves.filter(isMade), ...answered];
}

function endOf(address: string, root = ""): string {
  return `${root && realPath(root)} ${address}`;
}

/** A finding whose moves a script makes, as the reminder to run that. */
export function reminderOf(finding: Finding, scripted: ReadonlyMap<string, Scripted>): Finding | undefined {
  const { rule, addresses } = finding;
  const file = scripted.get(addresses[0] ?? "")?.file;
  if (!file || !["missing-move", "open-question"].includes(rule) || !addresses.every((each) => scripted.has(each)))
    return undefined;
  return {
    ...finding,
    place: { file, line: 1 },
    message: `This script moves ${andOthers(addresses[0] ?? "", addresses.length)}.`,
    fix: { summary: "Run it before any apply of this change." },
  };
}
