import type { AttributeRow } from "../../model/side-by-side.ts";
import { EMPTY_STATE } from "../../sources/state.ts";
import type { Pairable } from "../pairable.ts";
import { sideBySide } from "../side-by-side.ts";
import type { VersionComparison } from "../versions/compare.ts";
import { instancesAt, objectsAt } from "./lookup.ts";

/** The arguments of an old address beside those of a new one. A block's first instance stands for all. */
export function argumentRows(versions: VersionComparison, from: string, to: string): AttributeRow[] {
  const [[object], [instance]] = [objectsAt(versions, from), instancesAt(versions, to)];
  if (!object || !instance) return [];
  const { after, standings, pairs, questions } = versions;
  const candidates = new Set(questions.flatMap(({ candidates }) => candidates.map(({ instance }) => instance)));
  const sides: Pairable = {
    project: { state: { ...EMPTY_STATE, objects: standings.map(({ object }) => object) } },
    evaluator: { root: after.root, variables: new Map() },
    pairing: {
      evaluation: { ...after.evaluation, instances: [instance, ...after.instances] },
      proposal: { candidates },
    },
    equivalences: [],
    assumed: new Map(),
    sure: pairs,
  };
  return sideBySide([sides])(sides, object, instance);
}
