import { resolve } from "node:path";
import { readVariableFile } from "../config/index.ts";
import type { Evaluation } from "../evaluate/index.ts";
import { keyedBy, onDemand, type Proposal, type StoredObject, stays, unlessInvalid } from "../model/index.ts";
import type { Evaluator, Project } from "../project/index.ts";
import type { Assumed } from "./assumptions.ts";
import { type Matcher, type Outset, outsetWith, type Pairing, pairUp } from "./pairing.ts";

/** Each takes a whole run. */
const MAX_FILES = 6;

/**
 * A user who always gives Terraform a `-var-file` may forget it here. So each variable file that was not loaded is
 * tried, and if it suits the state as well, the objects that it would send elsewhere join those `assumed`.
 */
export function divertedByVariableFiles(
  project: Project,
  evaluator: Evaluator,
  matcher: Matcher,
  { proposal, priorInstances, evaluation }: Pairing,
  assumed: ReadonlyMap<StoredObject, Assumed>,
): Map<StoredObject, Assumed> {
  const diverted = new Map(assumed);
  const actual = onDemand(() => keyedBy(proposal.pairs, ({ object }) => object));
  if (proposal.pairs.filter(stays).length === priorInstances.length) return diverted;

  for (const name of project.unloadedVariableFiles().slice(0, MAX_FILES)) {
    const outset = outsetWithFile(project, evaluator, name);
    // A base was not evaluated with that file, so only other addresses can tell anything.
    if (!outset || (project.stateless && hasSameAddresses(outset.sides.evaluation, evaluation))) continue;
    const other = unlessInvalid(() => pairUp(project, outset, matcher).proposal);
    if (!other || unedited(other) < unedited(proposal)) continue;
    for (const pair of other.pairs) {
      const own = actual().get(pair.object);
      // Without a move of ours, an object that stays under that file is in no danger.
      if (own ? own.instance.id === pair.instance.id || (stays(own) && stays(pair)) : stays(pair)) continue;
      const earlier = diverted.get(pair.object) ?? { pairs: own ? [own] : [], needs: [] };
      const pairs = earlier.pairs.some(({ instance }) => instance.id === pair.instance.id)
        ? earlier.pairs
        : [...earlier.pairs, pair];
      diverted.set(pair.object, { pairs, needs: [...earlier.needs, { kind: "var-file", name }] });
    }
  }
  return diverted;
}

function unedited({ pairs }: Proposal): number {
  return pairs.filter(({ differing }) => differing.length === 0).length;
}

function hasSameAddresses({ instances }: Evaluation, other: Evaluation): boolean {
  return instances.length === other.instances.length && instances.every(({ id }, at) => id === other.instances[at]?.id);
}

function outsetWithFile(project: Project, evaluator: Evaluator, name: string): Outset | undefined {
  const { files, root, assignments } = project;
  return unlessInvalid(() => {
    const all = readVariableFile(files, { file: resolve(files.root, name) }, root.module.variables);
    const given = all.filter(([variable]) => root.module.variables.has(variable));
    if (given.length === 0) return undefined;
    return outsetWith(project, evaluator, evaluator.variablesFrom(new Map([...assignments, ...given])));
  });
}
