import {
  editDistance,
  formatKey,
  isContents,
  type ModuleStep,
  type Move,
  perAddress,
  type ResourceAddress,
  UNKNOWN_KEY,
} from "../model/index.ts";
import { isNested, keysOf } from "./patterns.ts";

export function wordsOfName(label: string): string[] {
  return label.toLowerCase().match(/\p{L}+|\d+/gu) ?? [];
}

function lettersOf(label: string): string {
  return wordsOfName(label).join("");
}

const labelOf = perAddress(({ module, resource }: ResourceAddress) => {
  const label = [...module.filter(({ isRoot }) => !isRoot), resource]
    .map(({ name, key }) => `${name} ${key === UNKNOWN_KEY ? "key" : (key ?? "")}`)
    .join(" ");
  const words = wordsOfName(label);
  return { words, text: words.sort().join(" ") };
});

/** From 0 to 1, how alike two addresses' names and keys are. It orders candidates, and proves nothing. */
export function likeness(from: ResourceAddress, to: ResourceAddress): number {
  const { words: left, text: a } = labelOf(from);
  const { words: right, text: b } = labelOf(to);
  const shared = left.filter((word) => right.includes(word)).length / Math.max(1, left.length, right.length);
  return (shared + closeness(a, b)) / 2;
}

/** Whether one address's own name and key hold all the words of the other's, or nearly spell them. */
export function isNamesake(from: ResourceAddress, to: ResourceAddress): boolean {
  const [left, right] = [labelOf(from).words, labelOf(to).words];
  const within = (some: string[], all: string[]) => some.every((word) => all.includes(word));
  // The instances of one block all have its name, and keys that look alike are meant to differ.
  const rekeyed = keysOf(from) !== keysOf(to) && keysOf(from) !== "" && keysOf(to) !== "";
  return within(left, right) || within(right, left) || (!rekeyed && likeness(from, to) > 0.6);
}

/** Whether a rename only adds or drops words, or spells one out (`db`, `database`), rather than name something else. */
export function isRewording(from: ResourceAddress, to: ResourceAddress): boolean {
  const [dropped, added] = changedWords(from, to);
  const abbreviates = (short: string, long: string) =>
    short[0] === long[0] && editDistance(short, long) === long.length - short.length;
  return (
    dropped.length === 0 ||
    added.length === 0 ||
    dropped.some((a) => added.some((b) => abbreviates(a, b) || abbreviates(b, a)))
  );
}

/** Whether an address gains a word such as `new` or `v2`, which is how people name what is to replace an object. */
export function marksSuccessor(from: ResourceAddress, to: ResourceAddress): boolean {
  // A module that a block goes into, or comes out of, is named for all that it holds.
  const [, added] = isNested(from, to)
    ? changedWords({ ...from, module: [] }, { ...to, module: [] })
    : changedWords(from, to);
  // Among other new words, a number is a part of one, such as `s3`.
  const isNumbered = /^[1-9]\d*(?: v)?$/.test(added.join(" "));
  return isNumbered || added.some((word) => /^(?:new|next|replacement|blue|green)$/.test(word));
}

/** The words of an address's names and keys. */
export function wordsOfAddress(address: ResourceAddress): readonly string[] {
  return labelOf(address).words;
}

/** From 0 to 1, how alike two strings are. */
export function closeness(a: string, b: string): number {
  return 1 - editDistance(a, b) / Math.max(1, a.length, b.length);
}

const GENERIC = new Set(["this", "main"]);

/** The words that a change of address drops, and those that it adds. */
function changedWords(from: ResourceAddress, to: ResourceAddress): [dropped: string[], added: string[]] {
  const [before, after] = [labelOf(from).words, labelOf(to).words];
  const lacking = (some: string[], others: string[]) =>
    some.filter((word) => !others.includes(word) && !GENERIC.has(word));
  return [lacking(before, after), lacking(after, before)];
}

/** Whether an address has the same words as before, or the same name and key in or out of a module. */
export function keepsLabel(from: ResourceAddress, to: ResourceAddress): boolean {
  const sameResource = from.resource.name === to.resource.name && from.resource.key === to.resource.key;
  return (
    (sameResource && from.module.length * to.module.length === 0) ||
    changedWords(from, to)
      .flat()
      .every((word) => word === "0")
  );
}

/** Whether a move drops and adds some of the very words that another does. */
export function isRenamedAlike(one: Move, other: Move): boolean {
  const theirs = changedWords(other.from, other.to);
  return changedWords(one.from, one.to).every(
    (words, index) => words.length === 0 || words.some((word) => theirs[index]?.includes(word)),
  );
}

/** The name and key of a resource or a call, whatever its capitals and separators. No key is the same as the first. */
export function spellingOf({ name, key }: ModuleStep): string {
  return lettersOf(name) + formatKey(key === 0 ? undefined : key);
}

/** Whether two addresses differ only in capitals and separators, as `web-api` and `web_api` do. */
export function isRespelled(from: ResourceAddress, to: ResourceAddress): boolean {
  const spelled = ({ module, resource }: ResourceAddress) =>
    [...module, resource].map(({ name }) => lettersOf(name)).join(".");
  return keysOf(from) === keysOf(to) && spelled(from) === spelled(to);
}

/** Whether a block or a call keeps a name that says more than its type, in whichever module. */
export function keepsLastLabel(from: ResourceAddress, to: ResourceAddress): boolean {
  const [was = from.resource, is = to.resource] = [from, to].map((each) =>
    isContents(each) ? each.module.at(-1) : undefined,
  );
  const isOwn = (word: string) => !GENERIC.has(word) && word !== "default" && !from.resource.type.includes(word);
  return spellingOf(was) === spellingOf(is) && wordsOfName(was.name).some(isOwn);
}

/** Whether an address is only respelled, or goes into or out of a module under such a name. */
export function keepsOwnLabel(from: ResourceAddress, to: ResourceAddress): boolean {
  return isRespelled(from, to) || (isNested(from, to) && !isContents(from) && keepsLastLabel(from, to));
}
