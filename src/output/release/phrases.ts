import {
  type ConsumerMove,
  type Expansion,
  groupBy,
  type ModuleRelease,
  type NestedRelease,
  type ReleaseReport,
  UPGRADE_RULES,
  type UpgradeChange,
  type UpgradeTopic,
} from "../../model/index.ts";
import { some } from "../../report/index.ts";

/** The module that was given, then the nested ones. */
export function modulesOf(report: ReleaseReport): NestedRelease[] {
  return [{ ...report, dir: "." }, ...report.nested];
}

export function describeBump({ bump: { impact, level, version } }: ReleaseReport): string {
  const why = {
    breaking: "an upgrade can fail, destroy objects or need the consumer's help",
    compatible: "every call still works, and every object is kept",
    none: "neither the interface nor an address changes",
  }[impact];
  return `The changes call for a ${level} release${version ? `, ${version}` : ""}: ${why}.`;
}

export function describeInputs(variables: readonly string[]): string {
  return variables.length > 0 ? some(variables.map((variable) => `var.${variable}`)) : "the module's inputs";
}

export function describeRekeying({ before, after, variables, pattern, shifted }: ConsumerMove): string {
  if (shifted)
    return `a new filter, offset or order shifts the indexes from ${describeInputs(variables)}, which needs state mv`;
  if (!pattern) return "its old address is in use again, so it needs state mv";
  const name = (repetition: Expansion["repetition"]) => (repetition === "single" ? "one instance" : repetition);
  const inputs = describeInputs(variables);
  const change = before === after ? "different keys" : `${name(before)} to ${name(after)}`;
  return after === "single" && before === after ? `depends on ${inputs}` : `${change}; the keys depend on ${inputs}`;
}

export function changesAbout({ changes }: ModuleRelease, topic: UpgradeTopic): UpgradeChange[] {
  return inRuleOrder(changes.filter(({ rule }) => UPGRADE_RULES[rule].topic === topic));
}

export function inRuleOrder(changes: readonly UpgradeChange[]): UpgradeChange[] {
  const byRule = groupBy(changes, ({ rule }): string => rule);
  return Object.keys(UPGRADE_RULES).flatMap((rule) => byRule.get(rule) ?? []);
}

const VERBS = {
  destroy: "destroys",
  rekey: "re-keys",
  replace: "likely replaces",
  update: "updates",
  create: "creates",
} as const;

/** A change with what it does. `list` joins the addresses that have one fate. */
export function describeChange({ message, effects }: UpgradeChange, list: (addresses: string[]) => string): string {
  if (!effects) return message;
  const clauses = Array.from(
    groupBy(effects, ({ action }) => action),
    ([action, same]) => `${VERBS[action]} ${list(same.map(({ address }) => address))}`,
  );
  return `${message} For a call that does not set it, that ${clauses.join("; ") || "changes no object"}.`;
}
