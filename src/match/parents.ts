import { type Agreement, type Assessment, objectsIn, type PendingReference } from "../compare/index.ts";
import { append, memoize, scalarString } from "../model/index.ts";
import { IDENTIFIERS, isChildType, isPartOfIdentity, isPlainName, isPointer, isTag } from "../schema/index.ts";
import type { NewInstance, OldObject } from "./entries.ts";
import { byOldAddress, possibleObjects } from "./hypothesis.ts";
import type { Matching } from "./matching.ts";
import { blockOf } from "./patterns.ts";
import { isChosenValue } from "./weights.ts";

// What an object is part of, or attached to.

const NAMES = [...IDENTIFIERS, "name"];

/** The stored objects by their identifiers and names. A string that is one of those refers to that object. */
export const objectsByName = memoize(({ objects }: Matching) => {
  const named = new Map<string, OldObject[]>();
  for (const old of objects) {
    for (const attribute of NAMES) {
      const name = scalarString(old.object.attributes.entries.get(attribute));
      if (name && named.get(name)?.at(-1) !== old) append(named, name, old);
    }
  }
  return named;
});

/** Among more namesakes than this, a name does not say which is meant. */
const MAX_NAMESAKES = 16;

/** For each agreeing value that names something which the instance depends on, all objects of that name and type. */
export function parentsOf(matching: Matching, { instance }: NewInstance, { agreements }: Assessment): OldObject[][] {
  return agreements.flatMap(({ stored }) => {
    const named = objectsByName(matching).get(stored) ?? [];
    const parent = (named.length > MAX_NAMESAKES ? [] : named).find(
      ({ pairedWith }) => pairedWith && instance.dependencies.includes(blockOf(pairedWith.instance.address)),
    );
    const isNamesake = (other: OldObject) => other.address.resource.type === parent?.address.resource.type;
    return parent ? [named.filter(isNamesake)] : [];
  });
}

/** An inline policy's name is unique only within its role. It counts once the role is known, and is no proof of the role. */
export function isNamedWithinOpenParent(matching: Matching, target: NewInstance, old: OldObject): boolean {
  if (target.awaits.length === 0) return false;
  const assessment = matching.poolOf(target).assess(target, old);
  const { identity, agreements, pendingReferences, clean } = assessment;
  const name = nameIn(assessment);
  if (!name) return false;
  const standsAlone =
    identity.complete ||
    (clean && agreements.some((found) => found.stored !== name.stored && !found.inDocument && isChosenValue(found)));
  const isParent = ({ path, stored }: PendingReference, { instance }: NewInstance) => {
    if (identity.confirmed && isPartOfIdentity(stored, old.object)) return true;
    if (standsAlone) return false;
    // With no ID to show what an object is part of, the names of the two types have to.
    return old.object.declared
      ? isChildType(old.address.resource.type, instance.address.resource.type)
      : isPointer(path);
  };
  const isNamed = (reference: PendingReference, parent: NewInstance) =>
    possibleObjects(matching, reference, parent)?.some((other) =>
      nameIn(matching.poolOf(parent).assess(parent, other)),
    );
  return pendingReferences.some((reference) =>
    matching.referents(reference.value)?.some((parent) => isParent(reference, parent) && !isNamed(reference, parent)),
  );
}

function nameIn({ identity, agreements }: Assessment): Agreement | undefined {
  return identity.confirmed ?? agreements.find(({ path }) => isPlainName(path) && !isTag(path));
}

/** Whether, with no state, the object is the only one of its type on a parent that has just moved. */
export function followsParent(matching: Matching, old: OldObject, { agreements }: Assessment): boolean {
  if (!old.object.declared) return false;
  const hasMoved = (id: string) => {
    const parent = byOldAddress(matching).get(id);
    if (!parent?.pairedWith) return false;
    // It is the same question once the parent's block is written.
    return parent.pairedWith !== parent.atAddress || blockOf(parent.object.address) !== blockOf(parent.address);
  };
  return agreements.some(
    (found) =>
      isPointer(found.path) &&
      matching.poolOf(old).holderCount(found) === 1 &&
      objectsIn(old.object.attributes.entries.get(found.path[0] ?? "") ?? null).some(hasMoved),
  );
}
