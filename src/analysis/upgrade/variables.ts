import { type Module, placeOf, type Variable } from "../../config/index.ts";
import { ANY, type Type } from "../../evaluate/index.ts";
import { type Expression, meaningOf } from "../../hcl/index.ts";
import { distinctBy, type Place, type UpgradeChange, type UpgradeRule, upgradeChange } from "../../model/index.ts";
import { defaultChanges, shownDefault } from "./defaults.ts";
import { readersOf, successors } from "./renames.ts";
import { spellPath, typeChanges } from "./types.ts";
import { implies } from "./validations.ts";
import type { KeptVariable, Upgrade } from "./versions.ts";

export interface VariableSuccessors {
  /** By the old name. A consumer's value serves under the new one. */
  readonly renamed: ReadonlyMap<string, string>;
  /** Read in the same places, but it takes another value, or is an attribute: `variable.attribute`. */
  readonly replaced: ReadonlyMap<string, string>;
}

/** What took the place of each variable that is gone, told by what reads them. */
export function variableSuccessors({ older, newer, blockNames }: Upgrade): VariableSuccessors {
  const [was, is] = [older.root.module, newer.root.module];
  const gone = [...was.variables].filter(([name]) => !is.variables.has(name));
  if (gone.length === 0) return { renamed: new Map(), replaced: new Map() };
  const attributesOf = (type?: Type) => (type?.kind === "object" ? [...type.attributes.keys()] : []);
  const come = [...is.variables].flatMap(([name, { description }]) => {
    const earlier = attributesOf(older.typeOf(name));
    const attributes = attributesOf(newer.typeOf(name)).filter((attribute) => !earlier.includes(attribute));
    return [
      ...(was.variables.has(name) ? [] : [[name, { description }] as const]),
      ...attributes.map((attribute) => [`${name}.${attribute}`, { description: undefined }] as const),
    ];
  });
  const traitsOf = (some: typeof come, readers: ReadonlyMap<string, ReadonlySet<string>>) =>
    new Map(
      some.map(([name, { description }]) => [name, { uses: readers.get(name) ?? new Set<string>(), description }]),
    );
  const found = successors(
    traitsOf(
      gone,
      readersOf(older.root, (block) => blockNames.get(block) ?? block),
    ),
    traitsOf(
      come,
      readersOf(newer.root, (block) => block),
    ),
  );
  const takesSameValue = ([from, to]: [string, string]) => {
    const [before = ANY, after = ANY] = [older.typeOf(from), newer.typeOf(to)];
    const isNarrowed = typeChanges(before, after).some(({ kind, path }) => kind === "narrowed" && path.length === 0);
    const isOtherKind = before.kind !== "any" && (isNarrowed || (before.kind === "bool" && after.kind === "string"));
    // `disable_x = false` for `enable_x = true`.
    const defaults = [older.variables.get(from), newer.variables.get(to)];
    return is.variables.has(to) && !isOtherKind && !(defaults.includes(true) && defaults.includes(false));
  };
  return {
    renamed: new Map([...found].filter(takesSameValue)),
    replaced: new Map([...found].filter((pair) => !takesSameValue(pair))),
  };
}

export function variableChanges(upgrade: Upgrade, { renamed, replaced }: VariableSuccessors): UpgradeChange[] {
  const [was, is] = [upgrade.older.root.module.variables, upgrade.newer.root.module.variables];
  const changes: UpgradeChange[] = [];
  for (const [from, before] of was) {
    const to = renamed.get(from) ?? from;
    const after = is.get(to);
    if (after) {
      const kept = { from, to, before, after };
      changes.push(...declarationChanges(upgrade, kept), ...defaultChanges(upgrade, kept, renamed));
      continue;
    }
    changes.push(departure(from, before, replaced.get(from), is));
  }
  const newNames = new Set(renamed.values());
  for (const [name, { origin, default: fallback }] of is) {
    if (was.has(name) || newNames.has(name)) continue;
    const [subject, place] = [`var.${name}`, placeOf(origin)];
    changes.push(
      fallback
        ? upgradeChange("variable-added", subject, place, `${subject} is new.`)
        : upgradeChange("variable-required", subject, place, `${subject} is new and required.`, {
            edit: { after: `${name} = ...` },
          }),
    );
  }
  return changes;
}

function departure(
  name: string,
  { origin }: Variable,
  heir: string | undefined,
  now: Module["variables"],
): UpgradeChange {
  const [subject, before] = [`var.${name}`, `${name} = ...`];
  const [holder = "", attribute] = heir?.split(".") ?? [];
  const home = now.get(holder)?.origin;
  if (home && attribute) {
    const details = { to: `var.${heir}`, edit: { before, after: `${holder} = { ${attribute} = ... }` } };
    return upgradeChange("variable-renamed", subject, placeOf(home), `${subject} is now var.${heir}.`, details);
  }
  const hint = heir ? ` See var.${heir}, which is read in its place.` : "";
  return upgradeChange("variable-removed", subject, placeOf(origin), `${subject} is gone.${hint}`, {
    edit: { before },
  });
}

const TYPE_RULES = {
  narrowed: "variable-type-narrowed",
  widened: "variable-widened",
  dropped: "variable-attribute-removed",
} as const;

function declarationChanges({ older, newer }: Upgrade, { from, to, before, after }: KeptVariable): UpgradeChange[] {
  const [subject, name] = [`var.${from}`, `var.${to}`];
  const at = (argument?: string) => placeOf({ ...after.origin, argument });
  const changes: UpgradeChange[] = [];
  const add = (rule: UpgradeRule, place: Place, message: string, edit?: UpgradeChange["edit"]) =>
    changes.push(upgradeChange(rule, subject, place, message, { to: from === to ? undefined : name, edit }));

  if (from !== to)
    add("variable-renamed", at(), `${subject} is now ${name}.`, { before: `${from} = ...`, after: `${to} = ...` });
  if (before.default && !after.default) {
    const value = shownDefault(to, before, older.variables.get(from) ?? null);
    add("variable-required", at(), `${name} has lost its default, and is required.`, {
      after: `${to} = ${value ?? "..."}`,
    });
  }
  if (!before.default && after.default) add("variable-widened", at("default"), `${name} is now optional.`);
  for (const change of typeChanges(older.typeOf(from) ?? ANY, newer.typeOf(to) ?? ANY)) {
    if (change.kind !== "default")
      add(TYPE_RULES[change.kind], at("type"), `${spellPath(to, change.path)} ${change.clause}.`);
  }

  if (before.nullable && !after.nullable)
    add(
      "variable-nullable",
      at("nullable"),
      `${name} ${after.default ? "now takes its default in place of null" : "now refuses null"}.`,
    );
  if (!before.nullable && after.nullable && before.default)
    add(
      "variable-nullable",
      at("nullable"),
      `${name} now stays null when it is given null, where it took its default.`,
    );

  const meaning = (expression: Expression) =>
    meaningOf(expression).replaceAll(JSON.stringify(from), JSON.stringify(to));
  for (const { condition, errorMessage, origin } of after.validations) {
    if (before.validations.some((earlier) => implies(earlier.condition, condition, meaning))) continue;
    const said =
      errorMessage?.kind === "literal"
        ? `: ${String(errorMessage.value).trim().replace(/\s+/g, " ").replace(/\.$/, "")}`
        : "";
    add(
      "variable-validation",
      placeOf(origin),
      `${name} has a validation that may reject a value that it used to accept${said}.`,
    );
  }
  return distinctBy(changes, ({ message }) => message);
}
