import { type Agreement, type Assessment, type Conflict, pathsOf, Strength } from "../compare/index.ts";
import {
  type AttributePath,
  hasWildcard,
  isMapping,
  isSequence,
  type StoredObject,
  scalarString,
  spellSymbolic,
  structureOf,
  valueAt,
} from "../model/index.ts";
import {
  isCapacity,
  isContent,
  isDescriptive,
  isIdName,
  isJoin,
  isMerelyUsed,
  isName,
  isOperational,
  isOwnName,
  isPlainName,
  isPointer,
  isPort,
  isProviderScope,
  isSetting,
  isTag,
  namesObject,
  namesOwner,
} from "../schema/index.ts";
import type { NewInstance, OldObject } from "./entries.ts";
import type { Pool } from "./pool.ts";

// With no state there is no ID. What a block calls its object, and where it puts it, stand in for one.

/** A name that more objects than this share is not compared with each. */
const MAX_NAMESAKES = 16;

/** The agreement on what the object is called: its name, or else its `Name` tag, or else the thing that it configures. */
export function agreedName(
  { address, object }: OldObject,
  { agreements, conflicts }: Assessment,
): Agreement | undefined {
  const { type } = address.resource;
  const isNameTag = (path: AttributePath) => isTag(path) && isPlainName(path);
  const paths = [...agreements, ...conflicts].map(({ path }) => path);
  const isNamed =
    paths.some((path) => isOwnName(path, type)) ||
    [...object.attributes.entries.keys()].some((name) => namesObject(name, type));
  const isTagged = paths.some(isNameTag);
  const names = (path: AttributePath) =>
    isNamed ? isOwnName(path, type) : isTagged ? isNameTag(path) : namesOwner(path, type);
  const exact = agreements.find(
    ({ path, strength, inDocument }) => names(path) && strength === Strength.exact && !inDocument,
  );
  return conflicts.some(({ path }) => names(path)) ? undefined : exact;
}

/** Beside a name, any other word may be the zone, namespace or parent in which the name is unique. */
export function mayPlace({ address, object }: Pick<OldObject, "address" | "object">, path: AttributePath): boolean {
  const { type } = address.resource;
  if (isTag(path) || isDescriptive(path) || isCapacity(path) || isOperational(path)) return false;
  if (isMerelyUsed(path, type) || isContent(path, type)) return false;
  if (path.length > 1) return path[0] === "metadata" || isIdName(path.at(-1) ?? "");
  const value = object.attributes.entries.get(path[0] ?? "") ?? null;
  const isBlock = isSequence(value) && value.items.length > 0 && value.items.every(isMapping) && path[0] !== "metadata";
  // A name is unique within one thing, not within several.
  const isNamed = () => !isJoin(type) && [...object.attributes.entries.keys()].some((name) => isOwnName([name], type));
  if (isSequence(value) && path[0]?.endsWith("s") && isNamed()) return false;
  return !isBlock && structureOf(value) === undefined && !scalarString(value)?.trim().includes("\n");
}

function mayRelocate(old: OldObject, { kind, path, configured }: Conflict): boolean {
  const setOrUnset = kind === "presence" && (configured ?? scalarString(valueAt(old.object.attributes, path)));
  const isPlain = kind === "setting" || (setOrUnset && isSetting(setOrUnset) && !isIdName(path.at(-1) ?? ""));
  return isPlain ? isPort(path) : mayPlace(old, path);
}

/** Whether no edit may put the object elsewhere, and more of it stands than was edited. */
export function keepsPlace(old: OldObject, { agreements, conflicts, ignored }: Assessment): boolean {
  // Both versions are configuration, so what is ignored was edited all the same.
  const edits = [...conflicts, ...ignored].filter(({ path }) => !isTag(path));
  // Arguments come and go by the dozen when they become resources of their own.
  const rewritten = edits.filter(({ kind }) => kind !== "presence");
  return !edits.some((edit) => mayRelocate(old, edit)) && pathsOf(rewritten).length <= pathsOf(agreements).length;
}

/** Not a value that is only spelled otherwise, as when a module takes as an input what its caller wrote out. */
function isCertain({ kind, byInputs, deliberate, path }: Conflict): boolean {
  return (
    (!byInputs || deliberate === true) &&
    kind !== "expression" &&
    (kind !== "presence" || isPointer(path) || isName(path))
  );
}

/** Whether any edit surely gives the object another name, or may put it elsewhere. */
export function isRenamedOrRelocated(old: OldObject, { conflicts, ignored }: Assessment): boolean {
  return [...conflicts, ...ignored].some((edit) => isCertain(edit) && (isName(edit.path) || mayRelocate(old, edit)));
}

/** Whether its name and place may be what they were. An object that has no name may not be edited at all. */
export function mayKeepNameAndPlace(old: OldObject, assessment: Assessment): boolean {
  if (!old.object.declared) return false;
  const certain = { ...assessment, conflicts: assessment.conflicts.filter(isCertain) };
  return (
    assessment.telling &&
    keepsPlace(old, certain) &&
    (agreedName(old, certain) !== undefined || certain.conflicts.every(({ path }) => isTag(path) && !isName(path)))
  );
}

export function keepsNameAndPlace(old: OldObject, assessment: Assessment): boolean {
  return agreedName(old, assessment) !== undefined && keepsPlace(old, assessment);
}

/** Whether another object, paired or not, or another instance has the same name in the same place. */
export function hasNamesake(pool: Pool, target: NewInstance, old: OldObject): boolean {
  const group = pool.groupOf(target);
  const name = agreedName(old, pool.assessGroup(group, old));
  return (
    !name ||
    group.size > 1 ||
    pool.holderCount(name) > MAX_NAMESAKES ||
    pool.someHolder(name, (other) => other !== old && keepsNameAndPlace(other, pool.assessGroup(group, other))) ||
    pool.claimants(old).some((rival) => rival !== group && keepsNameAndPlace(old, pool.assessGroup(rival, old)))
  );
}

/** Equal for two declarations of one real thing: its own name and all that may place it. `undefined` if they are not known. */
export function nameAndPlaceOf(object: StoredObject): string | undefined {
  const { address, attributes, provider } = object;
  const { type } = address.resource;
  const placing = [...attributes.entries].filter(([name, value]) => {
    const isSet = typeof value === "number" || typeof value === "boolean";
    return isSet
      ? isPort([name]) || isIdName(name) || isProviderScope(name)
      : name === "metadata" || (!isSequence(value) && mayPlace({ address, object }, [name]));
  });
  const isNamed = placing.some(([name]) => name === "metadata" || isOwnName([name], type));
  if (!isNamed || placing.some(([, value]) => hasWildcard(value))) return undefined;
  return JSON.stringify([type, provider, placing.map(([name, value]) => `${name} ${spellSymbolic(value)}`).sort()]);
}
