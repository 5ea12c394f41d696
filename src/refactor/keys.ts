import { isSensitive, sensitiveArguments } from "../analysis/index.ts";
import { isGiven, mentionsIn, reach, valueIn } from "../config/index.ts";
import type { Expression } from "../hcl/index.ts";
import {
  type Address,
  causes,
  entryOf,
  formatAddress,
  formatModule,
  groupBy,
  type InstanceKey,
  isKnown,
  isPrimitive,
  memoize,
  type Primitive,
  primitiveString,
  stringsIn,
  type Value,
} from "../model/index.ts";
import { declaredItem, type Item, kindOf, nameOf, repetitionOf } from "./items.ts";
import { refuse } from "./refusal.ts";
import { addressAlong, type KeyRule, keyless, stepsAlong } from "./relocation.ts";
import { type Setting, type Site, sitesOf } from "./setting.ts";

// A moved block names keys outright, so they have to be known, and for certain, in every deployment.

export interface Keyed<Key> {
  readonly site: Site;
  /** For a counted block, by index. */
  readonly keys: readonly Key[];
}

export function nameOfSite({ evaluated, scope }: Site): string {
  const deployment = evaluated.deployment.name === "." ? "this root module" : evaluated.deployment.name;
  return scope.address.length > 0 ? `${formatModule(scope.address)} of ${deployment}` : deployment;
}

export function refuseUnknown(item: Item, site: Site, value: Value): never {
  const [cause] = causes(value, 1);
  const input = cause?.form === "missing" ? cause.input : undefined;
  const start = `In ${nameOfSite(site)}, the keys of ${item.subject}`;
  if (input?.kind === "variable")
    refuse(
      item.syntax,
      `${start} depend on var.${input.name}, which has no value.`,
      "Give it with --var or --var-file.",
    );
  if (input?.kind === "module")
    refuse(item.syntax, `${start} come from ${input.name}, which is not installed.`, "Run `terraform init`.");
  const reason =
    input?.kind === "error"
      ? `cannot be evaluated: ${input.name}`
      : input
        ? `come from ${input.name}, which only a plan can tell`
        : "are unknown until apply, so a new deployment could not be planned";
  return refuse(item.syntax, `${start} ${reason}.`, "Take the keys from values that are known before apply.");
}

/** Whether a block's `count` is `condition ? 1 : 0`, or the reverse. */
function isSwitched({ block }: Item): boolean {
  const count = valueIn(block.body, "count");
  return (
    count?.kind === "conditional" &&
    [count.whenTrue, count.whenFalse].every((each) => each.kind === "literal" && (each.value === 0 || each.value === 1))
  );
}

/** The keys that a repeated block has now. With `evenIfOff`, a switch has its one instance whatever the inputs. */
export function presentKeys(setting: Setting, subject: string, evenIfOff: boolean): Keyed<InstanceKey>[] {
  const item = declaredItem(setting.draft.root.module, subject);
  if (evenIfOff && isSwitched(item)) return sitesOf(setting).map((site) => ({ site, keys: [0] }));
  return sitesOf(setting).map((site) => {
    const { calls, resources } = site.scope.node.module;
    const block = kindOf(subject) === "module" ? calls.get(nameOf(subject)) : resources.get(subject);
    const found = block ? site.scope.repeats(block) : [];
    return "needs" in found ? refuseUnknown(item, site, found.value) : { site, keys: found.map(({ key }) => key) };
  });
}

const byRule = new WeakMap<KeyRule, Keyed<Primitive>[]>();

/** The key that each index of a counted block becomes, before it is made a string. */
export function keysByRule(setting: Setting, subject: string, rule: KeyRule): Keyed<Primitive>[] {
  const item = declaredItem(setting.draft.root.module, subject);
  return entryOf(byRule, rule, () =>
    presentKeys(setting, subject, isFixed(rule.key)).map(({ site, keys: indices }) => {
      if (isSecret(site, rule.key))
        refuse(
          item.syntax,
          `The keys of ${subject} would be secret, and addresses show them.`,
          "Choose another argument with --key.",
        );
      const keys = indices.map((_, index) => {
        const key = site.scope.evaluate(rule.key, index);
        if (!isKnown(key)) refuseUnknown(item, site, key);
        if (key !== null && isPrimitive(key)) return key;
        return refuse(
          item.syntax,
          `In ${nameOfSite(site)}, the key of ${subject}[${index}] would not be a string.`,
          "Choose an argument with --key.",
        );
      });
      const seen = new Map<string, number>();
      for (const [index, key] of keys.entries()) {
        const first = entryOf(seen, primitiveString(key), () => index);
        if (first !== index)
          refuse(
            item.syntax,
            `In ${nameOfSite(site)}, ${subject}[${first}] and ${subject}[${index}] would have the same key.`,
            "Choose an argument that differs with --key.",
          );
      }
      return { site, keys };
    }),
  );
}

function isFixed(key: Expression | undefined): boolean {
  return mentionsIn(key).length === 0;
}

function isSecret({ scope: { node } }: Site, expression: Expression): boolean {
  if (isSensitive(node, expression)) return true;
  return [...reach(node, mentionsIn(expression), () => true)].some(([home, { kind, name }]) => {
    const resource = kind === "resource" ? home.module.resources.get(name) : undefined;
    return resource !== undefined && sensitiveArguments(home, resource).length > 0;
  });
}

/** The key of an index, if every deployment that has the index agrees on it. */
export function commonKey(keyed: readonly Keyed<Primitive>[], index: unknown): string | undefined {
  const found = new Set(keyed.flatMap(({ keys }) => keys[Number(index)] ?? []).map(primitiveString));
  return found.size === 1 ? [...found][0] : undefined;
}

/**
 * A default is only a guess at what a deployment is given, and a move to a key that will not exist destroys the object.
 * Gives the guesses that the keys rest on, where nothing confirms them and nothing speaks against them.
 */
export function checkDefaults(
  item: Item,
  keyed: readonly Keyed<Primitive | InstanceKey>[],
  key?: Expression,
): string[] {
  if (isSwitched(item) && isFixed(key)) return [];
  const mentions = mentionsIn(repetitionOf(item.block)?.value, key);
  return keyed.flatMap(({ site, keys }) => {
    const { deployment, configuration, root } = site.evaluated;
    const inputs = [...reach(site.scope.node, mentions, () => true)].flatMap(([home, mention]) =>
      mention.kind === "workspace" || (home === root && mention.kind === "var") ? mention : [],
    );
    const agrees = inputs.length === 0 || agreesWithState(site, item.subject, keys, key !== undefined);
    const start = `In ${nameOfSite(site)}, the keys of ${item.subject}`;
    const remedy =
      "Give the inputs that are applied with --var or --var-file, or list the environments in .tfmoved.json.";
    if (agrees === false)
      refuse(
        item.syntax,
        `${start} do not match the state, which was applied with other inputs.`,
        `${remedy} If a change is pending, apply it first.`,
      );
    const guesses = inputs.flatMap(({ kind, name }) => {
      if (kind === "workspace")
        return configuration.workspace === "default" ? "the workspace being the default one" : [];
      return isGiven(configuration.assignments, name) ? [] : `the default of var.${name}`;
    });
    if (agrees || guesses.length === 0) return [];
    return deployment.unseenInputs === undefined
      ? guesses
      : refuse(item.syntax, `${start} depend on ${guesses[0]}, and ${deployment.unseenInputs}.`, remedy);
  });
}

const storedByAddress = memoize(({ deployment }: Site["evaluated"]) => {
  const stored = deployment.stored() ?? [];
  const instances = stored.flatMap((object) => {
    const steps = stepsAlong(object.address);
    return steps.map((step, depth) => ({
      object,
      key: step.key,
      block: formatAddress(addressAlong([...steps.slice(0, depth), ...keyless([step.subject])])),
    }));
  });
  return groupBy(instances, ({ block }) => block);
});

/** Whether the state has just these instances. `undefined` where it cannot tell, or only lacks some. */
function agreesWithState(
  { evaluated, scope }: Site,
  subject: string,
  keys: readonly unknown[],
  areNew: boolean,
): boolean | undefined {
  const block: Address = addressAlong([...stepsAlong({ module: scope.address }), ...keyless([subject])]);
  const stored = groupBy(storedByAddress(evaluated).get(formatAddress(block)) ?? [], ({ key }): unknown => key);
  if (stored.size === 0) return undefined;
  const present = new Set(areNew ? keys.keys() : keys);
  if ([...stored.keys()].some((key) => !present.has(key))) return false;
  if (!areNew) return stored.size === keys.length || undefined;
  // An index says nothing of its key, but an argument that is made from the key does.
  const configured = new Map(evaluated.instances.map(({ id, arguments: args }) => [id, args]));
  const verdicts = keys.map((key, index) => {
    const holds = (value: Value | undefined) => stringsIn(value).filter((text) => text.includes(String(key)));
    const pairs = (stored.get(index) ?? []).flatMap(({ object }) =>
      holds(configured.get(formatAddress(object.address))).map((text) => stringsIn(object.attributes).includes(text)),
    );
    return pairs.length === 0 ? undefined : pairs.includes(true);
  });
  return verdicts.includes(false) ? false : verdicts.includes(undefined) ? undefined : true;
}
