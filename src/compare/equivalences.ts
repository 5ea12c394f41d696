import type { AttributePath, Equivalence } from "../model/index.ts";
import type { Conflict } from "./comparison.ts";

function covers({ attribute }: Equivalence, path: AttributePath): boolean {
  return attribute.every((name, index) => path[index] === name);
}

/** Whether the user has said that any difference here means nothing. */
export function isWaived(rules: readonly Equivalence[], path: AttributePath): boolean {
  return rules.some((rule) => rule.kind === "everything" && covers(rule, path));
}

/** Whether the user's rules make the two strings of a conflict one. */
export function isEquivalent(rules: readonly Equivalence[], { path, stored, configured }: Conflict): boolean {
  if (rules.length === 0) return false;
  const own = rules.filter((rule) => rule.kind !== "everything" && covers(rule, path));
  const plain = (text: string) =>
    own.reduce((rest, rule) => {
      if (rule.kind !== "prefix") return rest.replace(/\s+/g, "");
      return rest.startsWith(rule.prefix) ? rest.slice(rule.prefix.length) : rest;
    }, text);
  return own.length > 0 && configured !== undefined && plain(configured) === plain(stored);
}

/** The other strings under which a configured one may be stored. */
export function prefixVariants(rules: readonly Equivalence[], attribute: string, text: string): string[] {
  return rules.flatMap((rule) => {
    if (rule.kind !== "prefix" || rule.attribute[0] !== attribute) return [];
    return text.startsWith(rule.prefix) ? text.slice(rule.prefix.length) : rule.prefix + text;
  });
}
