import { createHash } from "node:crypto";
import { formatAddress, isContents, type ResourceAddress } from "./address.ts";
import { memoize } from "./collections.ts";
import { causes, hasWildcard, partsOf, symbol } from "./unknown.ts";
import {
  fingerprint,
  isKnown,
  isPrimitive,
  isUnknown,
  type Path,
  primitiveString,
  type Reference,
  type SymbolValue,
  type Unknown,
  type Value,
} from "./value.ts";

// With no state, two configurations are compared on symbolic values: known values, symbols, and templates of both.

/** The step from a collection to any of its elements. */
export const ANY_ELEMENT = "*";

/** A symbol that takes more characters than this is spelled as a digest, or locals that build on each other would explode. */
const MAX_SPELLING = 400;

export function isSymbol(value: Value): value is SymbolValue {
  return isUnknown(value) && value.form === "symbol";
}

/** Whether a value is a symbol, a reference that will become one, or a template with either in it. */
export function isSymbolic(value: Value): boolean {
  if (!isUnknown(value)) return false;
  if (value.form === "template") return value.parts.some(isSymbolic);
  return value.form === "symbol" || (value.form === "reference" && value.symbolic === true);
}

/** Whether a value can be compared as it stands: it is known, or symbolic and waits for no pairing. */
export function isSettled(value: Value): boolean {
  return isKnown(value) || causes(value, 1).length === 0;
}

export function operation(name: string, operands: readonly Value[], path: Path = []): SymbolValue {
  return symbol({ source: "operation", name, operands, path });
}

/** An attribute of the object that the older configuration made at an address, or an output of a module there. */
export function attributeOf(address: ResourceAddress, path: Path): SymbolValue {
  return symbol({ source: isContents(address) ? "module" : "resource", name: formatAddress(address), path });
}

/** The symbols and strings in a value, at any depth. */
export function leavesOf(value: Value): (string | SymbolValue)[] {
  const leaves: (string | SymbolValue)[] = [];
  const seen = new Set<Value>();
  const visit = (part: Value) => {
    if (typeof part === "string") leaves.push(part);
    if (part === null || isPrimitive(part) || seen.has(part)) return;
    seen.add(part);
    if (isSymbol(part)) leaves.push(part);
    partsOf(part).forEach(visit);
  };
  visit(value);
  return leaves;
}

export function symbolsIn(value: Value): SymbolValue[] {
  return leavesOf(value).filter(isSymbol);
}

/** The names of the variables that a symbolic value reads. */
export function variablesIn(value: Value): string[] {
  return [...new Set(symbolsIn(value).flatMap(({ source, name }) => (source === "variable" ? name : [])))];
}

/**
 * Gives a function that spells a symbolic value, for people and as a key into an index. Nothing reads the result back.
 * `rename` may give a reference or a symbol another name, so that values which differ only there are spelled alike.
 */
export function speller(rename: (unknown: Reference | SymbolValue) => string | undefined): (value: Value) => string {
  const ofUnknown = memoize((unknown: Unknown): string => {
    if (unknown.form === "template") return `"${unknown.parts.map(spell).join("")}"`;
    if (unknown.form !== "reference" && unknown.form !== "symbol") return "?";
    const steps = unknown.path.map((step) =>
      typeof step === "number" || step === ANY_ELEMENT ? `[${step}]` : `.${step}`,
    );
    if (unknown.form === "reference") return `⟨${rename(unknown) ?? unknown.instance}${steps.join("")}⟩`;
    const { source, name, operands } = unknown;
    const prefix = (unknown.wild && !operands.some(hasWildcard) ? "?" : "") + (PREFIXES[source] ?? "");
    const inside = operands.map((operand) => fingerprint(operand, ofUnknown)).join();
    const short =
      inside.length > MAX_SPELLING ? `#${createHash("sha256").update(inside).digest("hex").slice(0, 12)}` : inside;
    const call = operands.length > 0 || source === "operation" ? `(${short})` : "";
    return `⟨${rename(unknown) ?? prefix + name}${call}${steps.join("")}⟩`;
  });
  const spell = (value: Value): string => {
    if (typeof value === "string") return value;
    return isUnknown(value) && value.form === "template"
      ? ofUnknown(value).slice(1, -1)
      : fingerprint(value, ofUnknown);
  };
  return spell;
}

const PREFIXES: Partial<Record<SymbolValue["source"], string>> = { variable: "var.", data: "data." };

export const spellSymbolic = speller(() => undefined);

/** A primitive as a string, or the spelling of a settled symbolic one. `undefined` for any other value. */
export function scalarString(value: Value | undefined): string | undefined {
  if (value === undefined || value === null) return undefined;
  if (isPrimitive(value)) return primitiveString(value);
  return isSymbolic(value) && isSettled(value) ? spellSymbolic(value) : undefined;
}

/** The strings before, between and after the parts of a template that `isGap` picks. */
export function splitAt(value: Value, isGap: (part: Value) => boolean = isUnknown): string[] {
  const strings = [""];
  for (const part of isUnknown(value) && value.form === "template" ? value.parts : [value]) {
    if (isGap(part)) strings.push("");
    else strings.push(strings.pop() + spellSymbolic(part));
  }
  return strings;
}

/** What a value is made from: the words of its strings, and the inputs and attributes that it reads. No function counts. */
export function ingredientsOf(value: Value): Set<string> {
  return new Set(
    leavesOf(value).flatMap((leaf) => {
      if (typeof leaf === "string") return leaf.match(/[\p{L}\d][\p{L}\d_./-]*/gu) ?? [];
      if (leaf.wild && leaf.operands.length === 0) return [];
      const runs = [leaf.source === "operation" || leaf.source === "data" ? [] : [leaf.source, leaf.name]];
      for (const step of leaf.path) {
        if (typeof step === "number" || step === ANY_ELEMENT) runs.push([]);
        else runs.at(-1)?.push(step);
      }
      return runs.flatMap((run) => run.join(".") || []);
    }),
  );
}

/** The same literal strings around symbols, of which one side only adds to the other: a function, or a further fallback. */
export function isReworked(left: Value, right: Value): boolean {
  if (splitAt(left).join("\0") !== splitAt(right).join("\0")) return false;
  const [fewer = new Set<string>(), more] = [left, right].map(ingredientsOf).sort((a, b) => a.size - b.size);
  return fewer.size > 0 && [...fewer].every((word) => more?.has(word));
}
