import levenshtein from "fast-levenshtein";
import type { ResourceAddress } from "../model/address.ts";

import { keysOf } from "./flows.ts";

function wordsOf({ module, resource }: ResourceAddress): string[] {
  const label = [...module, resource].flatMap(({ name, key }) => [name, key ?? ""]).join(" ");
  return label.toLowerCase().match(/\p{L}+|\d+/gu) ?? [];
}

/** From 0 to 1, how alike two addresses' names and keys are. It orders candidates, and proves nothing. */
export function likeness(from: ResourceAddress, to: ResourceAddress): number {
  const [left, right] = [wordsOf(from), wordsOf(to)];
  const shared = left.filter((word) => right.includes(word)).length / Math.max(1, left.length, right.length);
  const [a, b] = [left.sort().join(" "), right.sort().join(" ")];
  return (shared + 1 - levenshtein.get(a, b) / Math.max(1, a.length, b.length)) / 2;
}

/** Whether one address's own name and key hold all the words of the other's, or nearly spell them. */
export function isNamesake(from: ResourceAddress, to: ResourceAddress): boolean {
  const [left, right] = [wordsOf(from), wordsOf(to)];
  const within = (some: string[], all: string[]) => some.every((word) => all.includes(word));
  // The instances of one block all have its name, and keys that look alike are meant to differ.
  const rekeyed = keysOf(from) !== keysOf(to) && keysOf(from) !== "" && keysOf(to) !== "";
  return within(left, right) || within(right, left) || (!rekeyed && likeness(from, to) > 0.6);
}
