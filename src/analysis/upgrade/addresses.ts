import { declarationOf, type ModuleNode, placeOf } from "../../config/index.ts";
import { exclude } from "../../evaluate/index.ts";
import {
  type Address,
  distinctBy,
  formatAddress,
  groupBy,
  isKnown,
  lastKey,
  localProviderName,
  type Pair,
  type Place,
  splitAt,
  stepsOf,
  UNKNOWN_KEY,
  UPGRADE_RULES,
  type UpgradeChange,
  type UpgradeRule,
  upgradeChange,
  type Value,
  wholeOf,
  withoutKeys,
} from "../../model/index.ts";
import type { AddressChanges } from "../versions/changes.ts";
import type { VersionComparison } from "../versions/compare.ts";

/** Each change of address under its rule, at the block that it is about. */
export function addressRules(comparison: VersionComparison, changes: AddressChanges): UpgradeChange[] {
  const change = (rule: UpgradeRule, from: Address, clause: string, to?: Address) => {
    const inBase = UPGRADE_RULES[rule].place === "base";
    const place = inBase ? placeOfBlock(comparison.before.root, from) : placeOfBlock(comparison.after.root, to ?? from);
    const [subject, now] = [formatAddress(from), to && formatAddress(to)];
    return upgradeChange(rule, subject, place, `${subject} ${clause}.`, { to: now === subject ? undefined : now });
  };
  const all = [
    ...changes.destroyed.map((address) => change("object-destroyed", address, "is destroyed")),
    ...changes.narrowed.map(({ address }) => change("object-narrowed", address, "is destroyed under some inputs")),
    ...changes.forgotten.map((address) => change("object-forgotten", address, "is no longer managed")),
    ...changes.questions.map(({ block }) =>
      change("object-in-question", block, "is destroyed, unless a block moves it"),
    ),
    ...changes.rekeyed.map(({ from, to, shifted }) =>
      shifted
        ? change("indexes-shifted", from, "may have its objects at other indexes, which only a consumer can move", to)
        : change("keys-changed", from, "needs moves that only a consumer can write", to),
    ),
    ...takenKeys(comparison).map(({ object, instance }) =>
      change(
        "key-taken",
        object.address,
        `moves to ${instance.id}. If your inputs have that key already, it is destroyed instead: give your own entry another key first`,
        instance.address,
      ),
    ),
    ...comparison.pairs
      .filter(changesProvider)
      .map(({ object, instance }) =>
        change(
          "object-provider",
          withoutKeys(object.address),
          `is now managed by the provider configuration ${localProviderName(instance.provider)}. If that has another region or account, the object is recreated there`,
          withoutKeys(instance.address),
        ),
      ),
    ...changes.implied.map(({ from, to }) =>
      change("move-implied", from, `becomes ${formatAddress(to)} automatically`, to),
    ),
    ...changes.created.map((address) => change("object-added", address, "is new")),
  ];
  return distinctBy(all, ({ message }) => message);
}

function changesProvider({ object, instance }: Pair): boolean {
  const isSameType = object.address.resource.type === instance.address.resource.type;
  const aliasOf = (provider: string | undefined) => localProviderName(provider).split(".")[1];
  return isSameType && aliasOf(object.provider) !== aliasOf(instance.provider);
}

/** That of the innermost block in the author's own code, on the way to an address. */
function placeOfBlock(root: ModuleNode, address: Address): Place {
  const declared = stepsOf(address).flatMap((step) => declarationOf(root, step) ?? []);
  const origin = declared.findLast(({ node }) => node.own)?.block.origin;
  return origin ? placeOf(origin) : { file: root.module.files[0]?.file.path ?? "" };
}

/** The pairs that lead to a literal key among keys that a consumer chooses, and had chosen before. */
function takenKeys({ before, after, pairs }: VersionComparison): Pair[] {
  const chosen = pairs.flatMap((pair) =>
    stepsOf(pair.instance.address).flatMap((step) => (lastKey(step) === UNKNOWN_KEY ? { pair, step } : [])),
  );
  const byBlock = groupBy(chosen, ({ step }) => formatAddress(wholeOf(step)));
  const fits = (key: string, source: Value) => {
    const parts = splitAt(source);
    return !isKnown(source) && key.startsWith(parts[0] ?? "") && key.endsWith(parts.at(-1) ?? "");
  };
  return pairs.filter(({ object: { address }, instance }) =>
    stepsOf(instance.address).some((step) => {
      const key = lastKey(step);
      if (typeof key !== "string" || formatAddress(address) === instance.id) return false;
      // It has only come along with its block.
      if (stepsOf(address).some((old) => lastKey(old) === key)) return false;
      const rivals = byBlock.get(formatAddress(wholeOf(step))) ?? [];
      const canMeet = ({ pair }: (typeof chosen)[number]) =>
        !exclude(before.conditionOf(address), before.conditionOf(pair.object.address));
      return rivals.some(canMeet) && after.keysOf(step).sources.some((source) => fits(key, source));
    }),
  );
}
