import type { Evaluation } from "../../evaluate/inventory.ts";
import { Sketcher } from "../../evaluate/symbolic/sketch.ts";
import { textsIn } from "../../match/spelling.ts";
import { formatAddress } from "../../model/address.ts";
import type { Instance } from "../../model/inventory.ts";
import { isKnown } from "../../model/value.ts";
import { EMPTY_STATE, type State } from "../../sources/state.ts";
import type { Configuration } from "../evaluator.ts";
import { surroundings } from "../unknown-blocks.ts";
import { declaredObjects, sketched } from "./declared-objects.ts";
import type { Earlier } from "./open.ts";

// With no state, the configuration at the base stands in for it.

type Inputs = Pick<Configuration, "root" | "assignments">;

/** A variable with no value is one symbol on both sides only if both lack its value. */
function sketcherFor(earlier: Earlier, { root, assignments }: Inputs): Sketcher {
  return new Sketcher((name) => {
    const variable = root.module.variables.get(name);
    return !!variable && !variable.default && !assignments.has(name) && !isKnown(earlier.variables.get(name) ?? null);
  });
}

export function stateAt(earlier: Earlier | undefined, now: Inputs): State {
  if (!earlier) return EMPTY_STATE;
  const secrets = [...earlier.root.module.variables].flatMap(([name, { sensitive }]) =>
    sensitive ? textsIn(earlier.variables.get(name)) : [],
  );
  const instances = sketched(earlier.evaluation.instances, sketcherFor(earlier, now));
  return { ...EMPTY_STATE, objects: declaredObjects(instances, earlier.evaluation.providers, secrets) };
}

/** The new side in the same terms. What lies in a block that was unknown at the base may be neither new nor free. */
export function comparableTo(earlier: Earlier, now: Inputs, evaluation: Evaluation): Evaluation {
  const { unexpanded } = earlier.evaluation;
  const wasKnown = ({ address }: Instance) => !surroundings(address).some((at) => unexpanded.has(formatAddress(at)));
  const instances = unexpanded.size > 0 ? evaluation.instances.filter(wasKnown) : evaluation.instances;
  const blocks = Array.from(
    evaluation.unexpanded,
    ([id, block]) => [id, { ...block, inhabited: unexpanded.has(id) }] as const,
  );
  return { ...evaluation, unexpanded: new Map(blocks), instances: sketched(instances, sketcherFor(earlier, now)) };
}
