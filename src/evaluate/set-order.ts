import { compareText, isMapping, isSequence, type Sequence, set, sortedEntries, type Value } from "../model/value.ts";
import { isPending } from "./defer.ts";

/** Terraform sorts the collections in a set by a text of this shape, in which `8080;` comes before `80;`. */
function sortKey(value: Value): string {
  if (isSequence(value)) {
    const items = value.items.map((item) => `${sortKey(item)};`).join("");
    return value.kind === "tuple" ? `<${items}>` : `[${items}]`;
  }
  if (isMapping(value)) {
    const label = (key: string) => (value.kind === "map" ? `${sortKey(key)}:` : "");
    const entries = sortedEntries(value).map(([key, item]) => `${label(key)}${sortKey(item)};`);
    return value.kind === "map" ? `{${entries.join("")}}` : `<${entries.join("")}>`;
  }
  if (typeof value === "string") return JSON.stringify(value);
  return value === null ? "~" : String(value);
}

/** A set in the order that `for` visits it, which gives the indexes that end up in instance keys. */
export function orderedSet(items: readonly Value[]): Sequence {
  const distinct = set(items);
  if (isPending(distinct) || !items.some((item) => isSequence(item) || isMapping(item))) return distinct;
  const keyed = distinct.items.map((item) => ({ item, key: sortKey(item) }));
  return { kind: "set", items: keyed.sort((left, right) => compareText(left.key, right.key)).map(({ item }) => item) };
}
