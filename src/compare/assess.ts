import {
  type AttributePath,
  type Equivalence,
  type Instance,
  isMapping,
  isSequence,
  isUnknown,
  type Mapping,
  mapDefined,
  only,
  type StoredObject,
  trimmed,
  type Value,
  valuesAlong,
} from "../model/index.ts";
import { identifiersOf, isHostName, isStored, retypedTriggers } from "../schema/index.ts";
import { compareAt } from "./compare.ts";
import {
  type Agreement,
  type ComparedValue,
  type Conflict,
  emptyComparison,
  type PendingReference,
  Strength,
} from "./comparison.ts";
import { isEquivalent, isWaived } from "./equivalences.ts";
import { type Identity, judgeIdentity } from "./identity.ts";
import type { ProviderCheck } from "./providers.ts";
import { isEmpty, isInCollection } from "./spelling.ts";

/** Everything that one instance's arguments and one object's attributes say of each other. */
export interface Assessment {
  readonly agreements: readonly Agreement[];
  readonly conflicts: readonly Conflict[];
  readonly pendingReferences: readonly PendingReference[];
  /** Where a missing input leaves nothing to compare. */
  readonly blind: readonly ComparedValue[];
  readonly identity: Identity;
  /** The loose pending references, which `pendingReferences` leaves out. */
  readonly hints: readonly PendingReference[];
  /** Some stored text is unknown or ignored on the other side, and may be just what tells the two apart. */
  readonly incomplete: boolean;
  /** The conflicts under `ignore_changes`, which `conflicts` leaves out. */
  readonly ignored: readonly Conflict[];
  /** No conflict. */
  readonly clean: boolean;
  /** Something agrees that is more than a number or a boolean. */
  readonly telling: boolean;
}

export function isIgnored({ ignoreChanges }: Instance, path: AttributePath): boolean {
  if (ignoreChanges === "all") return true;
  return ignoreChanges.some((rule) =>
    rule.filter((step) => typeof step === "string").every((step, index) => path[index] === step),
  );
}

function refersToId(value: Value): boolean {
  if (isSequence(value)) return value.items.some(refersToId);
  return isUnknown(value) && value.form === "reference" && value.path.at(-1) === "id";
}

/** A relative host name and its full form are one name, if the object itself records both. */
function isQualifiedAs(configured: Value, stored: Value, { attributes }: StoredObject): boolean {
  if (typeof configured !== "string" || typeof stored !== "string" || !configured.startsWith(`${stored}.`))
    return false;
  return [...attributes.entries].some(([name, other]) => isHostName(name) && other === configured);
}

/** `b/NAME` could be a path of the user's. Not so where the provider builds the object's ID on it. */
function isParentInId(configured: Value, stored: Value, object: StoredObject): boolean {
  if (typeof configured !== "string" || typeof stored !== "string" || !isInCollection(stored, configured)) return false;
  return identifiersOf(object)[0].startsWith(`${stored}/`);
}

/** The arguments that an older configuration set and this one does not, within blocks too. */
function droppedArguments(before: Mapping, now: Mapping): AttributePath[] {
  const blockIn = (value: Value) => (isSequence(value) ? only(value.items) : undefined) ?? null;
  return [...before.entries].flatMap(([name, was]) => {
    const is = now.entries.get(name) ?? null;
    if (is === null) return isStored(name) && !isEmpty(was) ? [[name]] : [];
    const [older, newer] = [blockIn(was), blockIn(is)];
    return isMapping(older) && isMapping(newer) ? droppedArguments(older, newer).map((path) => [name, ...path]) : [];
  });
}

/** What goes into judging the objects of one type, beyond their values. */
export interface Standards {
  readonly providers: ProviderCheck;
  readonly rules: readonly Equivalence[];
}

/** `args` are the instance's arguments with what is known of their references put in. */
export function assess(
  instance: Instance,
  args: Mapping,
  object: StoredObject,
  { providers, rules }: Standards,
): Assessment {
  const all = emptyComparison();
  args.entries.forEach((value, name) => {
    const stored =
      object.attributes.entries.get(name) ??
      (object.declared || object.attributes.entries.has(name) ? null : undefined);
    // An attribute that is absent, not just null, was stored by an older provider.
    if (stored === undefined || !isStored(name)) return;
    if (isQualifiedAs(value, stored, object) || isParentInId(value, stored, object))
      all.agreements.push({ path: [name], stored: String(stored), strength: Strength.respelled });
    else compareAt([name], value, stored, refersToId(instance.arguments.entries.get(name) ?? null), all);
  });
  for (const path of retypedTriggers(object, args)) all.conflicts.push({ path, stored: "", kind: "setting" });
  // An older configuration holds no provider's defaults, so what it set and this one does not was dropped.
  const before = object.declared ? object.attributes : object.baseArguments;
  for (const path of before ? droppedArguments(before, args) : []) {
    if (!valuesAlong(object.attributes, path).every(isEmpty))
      all.conflicts.push({ path, stored: "", kind: "presence" });
  }
  const counts = ({ path }: Pick<ComparedValue, "path">) => !isIgnored(instance, path) && !isWaived(rules, path);
  const conflicts: Conflict[] = [];
  for (const conflict of all.conflicts) {
    if (conflict.kind === "presence" && providers.isRepeated(conflict.path.join(), instance, args, object)) continue;
    if (isEquivalent(rules, conflict)) all.agreements.push({ ...conflict, strength: Strength.respelled });
    else if (counts(conflict)) conflicts.push(conflict);
  }
  if (providers.differs(instance, object)) conflicts.push({ path: ["provider"], stored: "", kind: "provider" });
  const { agreements, blind } = all;
  const ignored = all.conflicts.filter(({ path }) => isIgnored(instance, path));
  // Whoever ignores a name by name knows that it differs. `all` says nothing of the kind.
  const unseen = instance.ignoreChanges === "all" ? [...blind, ...all.conflicts] : blind;
  const isFirm = (pending: PendingReference) => counts(pending) && !pending.loose;
  return {
    agreements: trimmed(agreements),
    conflicts: trimmed(conflicts),
    pendingReferences: trimmed(all.pendingReferences.filter(isFirm)),
    hints: trimmed(
      mapDefined(all.pendingReferences, (pending) => (isFirm(pending) ? undefined : { ...pending, loose: true })),
    ),
    incomplete: blind.some(({ stored }) => stored !== "") || ignored.some(({ kind }) => kind === "text"),
    ignored: trimmed(ignored),
    blind: trimmed(blind),
    identity: judgeIdentity(object, agreements, conflicts, unseen),
    clean: conflicts.length === 0,
    telling: agreements.some(({ strength }) => strength > Strength.setting),
  };
}

/** The distinct attribute paths of some values, for a report. */
export function pathsOf(values: readonly Pick<ComparedValue, "path">[]): string[] {
  const paths = values.map(({ path }) => path.join("."));
  return paths.length > 1 ? [...new Set(paths)] : paths;
}

/** Whether the first agrees wherever the second does, as strongly, and somewhere better by at least `least`. */
export function outweighs(first: Assessment, second: Assessment, least: number): boolean {
  const strengths = ({ agreements }: Assessment) =>
    new Map(agreements.map(({ path, stored, strength }) => [`${path} ${stored.toLowerCase()}`, strength]));
  const [ours, theirs] = [strengths(first), strengths(second)];
  return (
    [...theirs].every(([where, strength]) => strength < least || (ours.get(where) ?? -1) >= strength) &&
    [...ours].some(([where, strength]) => strength >= least && strength > (theirs.get(where) ?? -1))
  );
}
