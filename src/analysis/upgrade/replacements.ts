import { declarationOf, placeOf } from "../../config/index.ts";
import { isNothing } from "../../evaluate/index.ts";
import {
  configAddress,
  distinctBy,
  fingerprint,
  formatAddress,
  hasWildcard,
  type Instance,
  isContents,
  isKnown,
  isMapping,
  isSequence,
  isSymbol,
  isUnknown,
  scalarString,
  splitAt,
  type UpgradeChange,
  upgradeChange,
  type Value,
} from "../../model/index.ts";
import { declaredObjects } from "../../project/index.ts";
import { forcesReplacement, isStored, namesObject } from "../../schema/index.ts";
import type { VersionComparison } from "../versions/compare.ts";
import { anonymousId, itemsOf, lacking } from "../versions/key-change.ts";

/** The arguments that have another value, less those that `ignore_changes` covers. */
export function editedArguments(was: Instance, is: Instance): string[] {
  const { ignoreChanges } = is;
  if (ignoreChanges === "all") return [];
  const idOf = ({ arguments: args }: Instance, name: string) => {
    const value = args.entries.get(name) ?? null;
    return isNothing(value) ? "" : anonymousId(value);
  };
  return [...new Set([...was.arguments.entries.keys(), ...is.arguments.entries.keys()])].filter(
    (name) =>
      isStored(name) &&
      idOf(was, name) !== idOf(is, name) &&
      !ignoreChanges.some((path) => path.length === 1 && path[0] === name),
  );
}

/** Whether another value for an argument is likely to replace the object that an instance has made. */
export function replacesDeclared(instance: Instance, argument: string): boolean {
  if (isContents(instance.address)) return false;
  const [made] = declaredObjects([instance], new Map());
  return (
    namesObject(argument, instance.address.resource.type) || (!!made && forcesReplacement(instance, made, [argument]))
  );
}

/** The objects that keep or are given an address, and that an edit of the module is likely to replace there. */
export function replacements(
  { before, after, pairs }: VersionComparison,
  rekeyed: ReadonlySet<string>,
): UpgradeChange[] {
  const declared = new Map(before.instances.map((instance) => [instance.id, instance]));
  const changes = pairs.flatMap(({ object: { address }, instance: is }) => {
    const was = declared.get(formatAddress(address));
    const block = declarationOf(after.root, is.address)?.block;
    if (!was || !block || address.resource.type !== is.address.resource.type || rekeyed.has(configAddress(address)))
      return [];
    const argumentOf = ({ arguments: args }: Instance, name: string) => args.entries.get(name) ?? null;
    const isNowGenerated = (name: string) =>
      isNothing(argumentOf(is, name)) &&
      isNothing(argumentOf(was, `${name}_prefix`)) &&
      !isNothing(argumentOf(is, `${name}_prefix`));
    const names = editedArguments(was, is).filter(
      (name) =>
        (surelyDiffer(argumentOf(was, name), argumentOf(is, name)) || isNowGenerated(name)) &&
        replacesDeclared(was, name),
    );
    if (names.length === 0) return [];
    const [subject, now] = [configAddress(address), configAddress(is.address)];
    const message = `${now} gets a different ${names.join(" and ")}, which is likely to replace it.`;
    return upgradeChange("object-replaced", subject, placeOf({ ...block.origin, argument: names[0] }), message, {
      to: now === subject ? undefined : now,
    });
  });
  return distinctBy(changes, ({ subject }) => subject);
}

/**
 * Whether two symbolic values differ for some consumer, and are not just spelled otherwise: they are made by the same
 * operations, and from other strings or other inputs.
 */
function surelyDiffer(was: Value, is: Value): boolean {
  if (was === null || is === null) return false;
  if (isMapping(was) && isMapping(is)) {
    const keys = new Set([...was.entries.keys(), ...is.entries.keys()]);
    const isSameKeys = keys.size === was.entries.size && keys.size === is.entries.size;
    return !isSameKeys || [...was.entries].some(([key, item]) => surelyDiffer(item, is.entries.get(key) ?? null));
  }
  if (isKnown(was) && isKnown(is))
    return (scalarString(was) ?? fingerprint(was)) !== (scalarString(is) ?? fingerprint(is));
  // A list may be the values that a condition chooses among, so one that only grows or shrinks tells nothing.
  const [gone, come] = [lacking(itemsOf(was), itemsOf(is)), lacking(itemsOf(is), itemsOf(was))];
  // A variable that only one version has may hold what the other's did.
  const haveSameStrings = (left: Value, right: Value) => splitAt(left).join("\0") === splitAt(right).join("\0");
  return gone.some((left) =>
    come.some((right) => recipeOf(left) === recipeOf(right) && !(hasWildcard(left) && haveSameStrings(left, right))),
  );
}

/** What is left of a value without its strings and the inputs that both versions have. */
function recipeOf(value: Value): string {
  if (!isUnknown(value) && !isSequence(value) && !isMapping(value)) return "";
  if (isSymbol(value) && value.source === "variable") return value.wild ? "?" : "";
  if (isUnknown(value) && value.form === "template") return value.parts.map(recipeOf).join("");
  if (isSymbol(value) && value.name === "format") return `format(${value.operands.map(recipeOf)})`;
  return anonymousId(value);
}
