import { InputError, type Place } from "./diagnostic.ts";

interface Target {
  readonly type: string;
  /** Names from the resource down, without list positions. */
  readonly attribute: readonly string[];
}

/** A difference between a stored and a configured value that the user knows to mean nothing. */
export type Equivalence =
  | (Target & { readonly kind: "everything" | "whitespace" })
  | (Target & { readonly kind: "prefix"; readonly prefix: string });

const RULE = /^(\w+):([A-Za-z_][\w-]*):([A-Za-z_][\w-]*(?:\.[^.:[\]]+)*)(?::(.+))?$/s;

export function parseEquivalence(rule: string, place?: Place): Equivalence {
  const [, kind, type = "", path = "", prefix] = RULE.exec(rule) ?? [];
  const attribute = path.split(".").filter((step) => !/^\d+$/.test(step));
  if (kind === "prefix" && prefix !== undefined) return { kind, type, attribute, prefix };
  if ((kind === "everything" || kind === "whitespace") && prefix === undefined) return { kind, type, attribute };
  throw new InputError({
    summary: `"${rule}" is not an ignore rule.`,
    remedy: "Write everything:TYPE:ATTR, whitespace:TYPE:ATTR or prefix:TYPE:ATTR:PREFIX, with ATTR as a dotted path.",
    place,
  });
}
