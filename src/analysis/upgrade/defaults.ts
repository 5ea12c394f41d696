import { placeOf, type Variable } from "../../config/index.ts";
import { ANY, attempt, convert, isFailure } from "../../evaluate/index.ts";
import { meaningOf } from "../../hcl/index.ts";
import {
  fingerprint,
  formatLiteral,
  stringsIn,
  type UpgradeChange,
  upgradeChange,
  type Value,
} from "../../model/index.ts";
import { collectSecretLooking, isSecretName, isSecretString } from "../../schema/index.ts";
import { type ChangedDefault, effectsOf } from "./default-effects.ts";
import { spellPath, typeChanges } from "./types.ts";
import type { KeptVariable, Upgrade } from "./versions.ts";

const RULES_BY_ACTION = {
  destroy: "default-destroys",
  rekey: "default-rekeys",
  replace: "default-replaces",
  update: "default-changed",
  create: "default-changed",
} as const;

/** Each default of a variable that has changed, with what that does to a consumer who relies on it. */
export function defaultChanges(
  upgrade: Upgrade,
  variable: KeptVariable,
  renamed: ReadonlyMap<string, string>,
): UpgradeChange[] {
  const { from, to, before, after } = variable;
  const changes: UpgradeChange[] = [];
  for (const changed of changedDefaults(upgrade, variable)) {
    const { path } = changed;
    const effects = effectsOf(upgrade, variable, changed, renamed);
    const name = spellPath(to, path);
    const [was, is] = [shownDefault(name, before, changed.before), shownDefault(name, after, changed.after)];
    const isShown = was !== undefined && is !== undefined && !before.sensitive && !after.sensitive;
    const keeps =
      path.length === 0 &&
      isShown &&
      effects.length > 0 &&
      !isFailure(attempt(() => convert(changed.before, upgrade.newer.typeOf(to) ?? ANY)));
    changes.push(
      upgradeChange(
        RULES_BY_ACTION[effects[0]?.action ?? "update"],
        `var.${from}`,
        placeOf({ ...after.origin, argument: path.length > 0 ? "type" : "default" }),
        isShown ? `${name} now defaults to ${is}, where it was ${was}.` : `${name} has a different default.`,
        { to: from === to ? undefined : `var.${to}`, effects, edit: keeps ? { after: `${to} = ${was}` } : undefined },
      ),
    );
  }
  return changes;
}

function changedDefaults({ older, newer }: Upgrade, { from, to, before, after }: KeptVariable): ChangedDefault[] {
  const type = newer.typeOf(to) ?? ANY;
  const ofAttributes = typeChanges(older.typeOf(from) ?? ANY, type).filter((change) => change.kind === "default");
  if (!before.default || !after.default || meaningOf(before.default) === meaningOf(after.default)) return ofAttributes;
  const [was = null, is = null] = [older.variables.get(from), newer.variables.get(to)];
  const isSame = fingerprint(attempt(() => convert(was, type))) === fingerprint(is);
  return isSame ? ofAttributes : [{ path: [], before: was, after: is }, ...ofAttributes];
}

/** A longer one is better read in the code. */
const MAX_SHOWN = 80;

/** A default as HCL on one line, unless it is long or may be secret. */
export function shownDefault(name: string, { sensitive }: Variable, value: Value): string | undefined {
  const secrets: Value[] = [];
  collectSecretLooking(value, secrets);
  const strings = stringsIn(value).filter(Boolean);
  const mayBeSecret =
    typeof value !== "boolean" &&
    (secrets.length > 0 || strings.some(isSecretString) || (isSecretName(name) && strings.length > 0));
  const text = formatLiteral(value);
  return sensitive || mayBeSecret || text.length > MAX_SHOWN ? undefined : text;
}
