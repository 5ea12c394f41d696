import { type Analysis, type PriorInstance, resolvedAnswersIn } from "../analysis/index.ts";
import { nameAndPlaceOf } from "../match/index.ts";
import { configAddress, type Diagnostic, formatAddress, pairedObjects, type StoredObject } from "../model/index.ts";
import { isDeclared } from "../moves/index.ts";
import { realThingOf } from "../schema/index.ts";
/** An object that would be destroyed, and another address under which the state has the same real thing. */
export interface SharedObject extends Diagnostic {
  readonly object: StoredObject;
}

/**
 * An apply that was left half done, or a second import, leaves these. Terraform destroys the thing all the same. With no
 * state it is two blocks that give one name in one place, and since names need not be unique the user may say otherwise.
 */
export function sharedObjects(analysis: Analysis): SharedObject[] {
  const { pairing, sure, project } = analysis;
  const paired = pairedObjects(sure);
  const isDoomed = ({ object, address, fate }: PriorInstance) =>
    fate === "destroyed" ||
    (fate === "open" && !paired.has(object) && isDeclared(address, pairing.evaluation.expanded) === false);
  const isConfirmed = ({ object, fate }: PriorInstance) =>
    fate === "destroyed" || resolvedAnswersIn(analysis)?.get(object)?.destroy;
  const doomed = pairing.priorInstances.filter(
    (prior) => isDoomed(prior) && !(project.stateless && isConfirmed(prior)),
  );
  const types = new Set(doomed.map(({ address }) => address.resource.type));
  const thingOf = project.stateless ? nameAndPlaceOf : realThingOf;
  const kept = new Map(
    pairing.priorInstances
      .filter((prior) => types.has(prior.address.resource.type) && prior.fate !== "forgotten" && !isDoomed(prior))
      .map(({ object }) => [thingOf(object), object]),
  );
  kept.delete(undefined);
  return doomed.flatMap(({ object }) => {
    const twin = kept.size > 0 && kept.get(thingOf(object));
    // The instances of one block that share a name are meant to be many.
    if (!twin || (project.stateless && configAddress(twin.address) === configAddress(object.address))) return [];
    const [lost, holder] = [formatAddress(object.address), formatAddress(twin.address)];
    const forget = "with a removed block that says destroy = false.";
    return project.stateless
      ? {
          object,
          summary: `${lost} would be destroyed, and it has the same name and location as ${holder}.`,
          remedy: `If they are two objects, say so with --destroy. If they are one, forget it instead, ${forget}`,
        }
      : {
          object,
          summary: `${lost} would be destroyed, and it is the same real object as ${holder}.`,
          remedy: `Forget it instead, ${forget}`,
        };
  });
}
