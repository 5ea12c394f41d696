import { isEmpty } from "../compare/index.ts";
import {
  formatAddress,
  groupBy,
  type Instance,
  isImportTarget,
  isMapping,
  isSequence,
  isUnknown,
  members,
  memoize,
  only,
  type Pair,
  pairsById,
  type StoredObject,
  scalarString,
  type Value,
  valueAt,
} from "../model/index.ts";
import { importIdParts, isTag, isTypeForAttribute } from "../schema/index.ts";
import type { Analysis } from "./analysis.ts";

/** A new instance that manages what was an argument of an object, such as a bucket's versioning, and has its ID. */
export interface Split {
  readonly instance: Instance;
  readonly object: StoredObject;
  readonly attribute: string;
}

/** Whether a stored attribute says more than that something is off. */
function isInUse(value: Value): boolean {
  return isSequence(value) || isMapping(value) ? members(value).some(isInUse) : !isEmpty(value) && value !== false;
}

/** The instances with no object that would otherwise be created over what is already there. */
export const splitsOf = memoize(({ sure, pairing: { evaluation, proposal, priorInstances } }: Analysis): Split[] => {
  if (proposal.pairs.length === evaluation.instances.length) return [];
  const taken = new Set([...proposal.pairs.map(({ instance }) => instance), ...proposal.candidates]);
  // What has a name of its own is one of several parts, and so has an ID of its own.
  const newcomers = evaluation.instances.filter(
    (instance) =>
      !taken.has(instance) &&
      !isImportTarget(evaluation.imports, instance) &&
      !["name", "name_prefix", "key"].some((name) => instance.arguments.entries.has(name)),
  );
  if (newcomers.length === 0) return [];

  const idOf = (object: StoredObject) =>
    importIdParts(object, object.address.resource.type)?.map(scalarString).join("/");
  const byInstance = pairsById(sure);
  const byId = groupBy(sure, ({ object }) => idOf(object));
  const parentsNamedBy = (value: Value): Pair[] => {
    if (!isUnknown(value) || value.form !== "reference") return byId.get(scalarString(value) ?? "") ?? [];
    const pair = byInstance.get(value.instance);
    const read = pair && scalarString(valueAt(pair.object.attributes, value.path));
    return pair && (value.path.join() === "id" || (read && read === idOf(pair.object))) ? [pair] : [];
  };
  const managed = new Set(priorInstances.map(({ object }) => `${object.address.resource.type} ${idOf(object)}`));
  const splits = newcomers.flatMap((instance) => {
    const { type } = instance.address.resource;
    const parents = new Set(members(instance.arguments).flatMap(parentsNamedBy));
    const found = [...parents].flatMap(({ object, instance: parent }) => {
      if (parent.provider !== instance.provider || managed.has(`${type} ${idOf(object)}`)) return [];
      const [attribute] =
        [...object.attributes.entries].find(
          ([name, value]) =>
            isTypeForAttribute(type, parent.address.resource.type, name) &&
            !isTag([name]) &&
            name !== "tag" &&
            isInUse(value) &&
            !parent.arguments.entries.has(name) &&
            (object.baseArguments?.entries.has(name) ?? true),
        ) ?? [];
      return attribute ? { instance, object, attribute } : [];
    });
    return only(found) ?? [];
  });
  const rivals = groupBy(
    splits,
    ({ instance, object }) => `${instance.address.resource.type} ${formatAddress(object.address)}`,
  );
  return [...rivals.values()].flatMap((own) => only(own) ?? []);
});
