import { type Module, type ModuleNode, mentionsIn, reach } from "../config/index.ts";
import { type Expression, isJsonFile, parseExpression, textOf } from "../hcl/index.ts";
import { isIdentifier, isMapping, isSequence, isUnknown, only, type Value, valueAt } from "../model/index.ts";
import { declaredItem, type Item, itemsBySubject, kindOf, nativeItem, type Use, usesOf } from "./items.ts";
import { keysByRule, presentKeys } from "./keys.ts";
import type { Meaning } from "./proof/meaning.ts";
import { refuse } from "./refusal.ts";
import type { KeyRule } from "./relocation.ts";
import { operand, parentOf, replacing, textBy } from "./rewrite.ts";
import type { Setting } from "./setting.ts";
import { valueRange } from "./source.ts";

/** Where the keys of a counted block are to come from. The texts are expressions of its module. */
export interface KeyPlan {
  readonly rule: KeyRule;
  /** The number of instances, where `guard` holds. */
  readonly count: string;
  /** The condition under which there are any. */
  readonly guard: string | undefined;
  /** The list whose length that number is. */
  readonly list: string | undefined;
  /** The map or the set of which the list has the keys. */
  readonly keyed: string | undefined;
  /** The key of one instance, given the texts for its element of the list and for its index. */
  keyOf(element: string, index: string): string;
  /** Whether the keys are strings by themselves. */
  readonly areStrings: boolean;
  /** Whether the keys are the same for every input. */
  readonly isFixed: boolean;
}

const parsed = (text: string) => parseExpression(text, { file: "" });

/** The attributes that best tell one element from another. */
const NAMING = ["key", "name", "id", "slug", "username", "email", "hostname"];

/** The expression around a `count.index` that means just this, if one does. It needs `withTerms`. */
export function meaningAround(
  meaning: Meaning,
  root: ModuleNode,
  item: Item,
  use: Use,
  wanted: string,
): Expression | undefined {
  const symbols = meaning.symbolsOf(root, item.subject);
  const term = meaning.of(root, parsed(wanted), symbols);
  return use.enclosing.findLast((outer) => meaning.of(root, outer, symbols) === term);
}

/** Finds the list behind a block's `count`, and the key of each element. It needs `withTerms`. */
export function planKeys(
  setting: Setting,
  meaning: Meaning,
  subject: string,
  keyArgument: string | undefined,
): KeyPlan {
  const { root } = setting.draft;
  const item = nativeItem(root.module, subject);
  const { count, guard, list: measured } = readCount(root.module, item);
  const sites = presentKeys(setting, subject, measured === undefined).filter(({ keys }) => keys.length > 0);
  const valuesOf = (text: string) => sites.map(({ site }) => site.scope.evaluate(parsed(text)));

  // The count may measure a map, a set or another block, while the arguments pick from a list of the same length.
  const indexed = usesOf(item).flatMap((use) => {
    const parent = use.subject === "count.index" ? parentOf(use, use.expression) : undefined;
    const source =
      parent?.kind === "index"
        ? parent.source
        : parent?.kind === "call" && parent.name === "element"
          ? parent.args[0]
          : undefined;
    return source && source !== use.expression ? textOf(use.file, source.outer ?? source) : [];
  });
  const isList = (text: string) =>
    valuesOf(text).every(
      (value, index) =>
        isSequence(value) &&
        value.kind !== "set" &&
        !value.items.some(isUnknown) &&
        value.items.length === sites[index]?.keys.length,
    );
  const isOfBlock =
    measured !== undefined &&
    /^(?:resource|module)$/.test(kindOf(measured)) &&
    itemsBySubject(root.module).has(measured);
  const views = isOfBlock
    ? [...indexed, ...[readCount(root.module, declaredItem(root.module, measured)).list ?? []].flat()]
    : ["sort", "tolist", "keys"].map((name) => `${name}(${measured})`);
  const candidates =
    measured === undefined
      ? []
      : [...(isOfBlock ? [] : [measured]), ...views.filter((view) => indexed.includes(view)), ...views.toReversed()];
  const list = candidates.find(isList) ?? (isOfBlock ? undefined : measured);

  const keyOf =
    keyArgument === undefined
      ? keyOfElement(item, list, list === undefined ? [] : valuesOf(list))
      : keyOfArgument(meaning, root, item, keyArgument, list);
  const rule = {
    key: parsed(keyOf(`${operand(list ?? "null", true)}[count.index]`, "count.index")),
    list: list === undefined ? undefined : parsed(list),
  };
  const keys = keysByRule(setting, subject, rule).flatMap((site) => site.keys);
  if (keys.some((key) => String(key).includes("\n")))
    refuse(item.syntax, `The keys of ${subject} would be multi-line strings.`, "Choose an argument with --key.");
  const reached = [...reach(root, mentionsIn(rule.key, rule.list), () => true)];
  return {
    rule,
    count,
    guard,
    list,
    keyed: list !== measured && !isOfBlock && keyArgument === undefined ? measured : undefined,
    keyOf,
    areStrings: keys.every((key) => typeof key === "string"),
    isFixed: reached.every(([, { kind }]) => kind === "local"),
  };
}

/** Takes `condition ? length(list) : 0` apart, also where a local holds it. */
function readCount(module: Module, { block }: Item): Pick<KeyPlan, "count" | "guard" | "list"> {
  const argument = block.body.arguments.get("count");
  if (!argument) return { count: "0", guard: undefined, list: undefined };
  let { file, value } = argument;
  let guard: string | undefined;
  const text = (part: Expression) => textOf(file, part.outer ?? part);
  for (let steps = 0; steps < 10; steps++) {
    const [local, override] = itemsBySubject(module).get(text(value)) ?? [];
    const held =
      local && !override && "value" in local.syntax && !isJsonFile(local.syntax.file.path) ? local.syntax : undefined;
    if (held?.value.kind === "conditional" || (held?.value.kind === "call" && held.value.name === "length"))
      ({ file, value } = held);
    else if (value.kind === "conditional" && guard === undefined && text(value.whenFalse) === "0")
      [guard, value] = [text(value.condition), value.whenTrue];
    else break;
  }
  const [list] = value.kind === "call" && value.name === "length" ? value.args : [];
  return { count: text(value), guard, list: list && text(list) };
}

function keyOfElement({ subject, syntax }: Item, list: string | undefined, values: readonly Value[]): KeyPlan["keyOf"] {
  const ask = (reason: string) =>
    refuse(syntax, reason, "Name the argument that tells the instances apart with --key.");
  if (list === undefined)
    ask(`The count of ${subject} is not the length of a list, so there is nothing to take keys from.`);
  const lists = values.map((value) => (isSequence(value) ? value.items : []));
  const [first = null] = lists.flat();
  if (isSequence(first)) return (element) => `join("-", ${element})`;
  if (!isMapping(first)) return (element) => element;
  const tellsApart = (name: string) =>
    isIdentifier(name) &&
    lists.every((elements) => {
      const keys = elements.map((element) => valueAt(element, [name]));
      return keys.every((key) => typeof key === "string") && new Set(keys).size === keys.length;
    });
  const names = [...first.entries.keys()];
  const attribute =
    [...NAMING, ...names.filter((name) => name.endsWith("name"))].find(tellsApart) ?? only(names.filter(tellsApart));
  return attribute
    ? (element) => `${element}.${attribute}`
    : ask(`It is not clear which attribute names the elements of ${list}.`);
}

function keyOfArgument(
  meaning: Meaning,
  root: ModuleNode,
  item: Item,
  name: string,
  list: string | undefined,
): KeyPlan["keyOf"] {
  const argument = item.block.body.arguments.get(name);
  if (!argument || name === "count")
    return refuse(item.syntax, `${item.subject} has no argument \`${name}\` to take its keys from.`, "Correct --key.");
  return (element, index) =>
    textBy(
      (use) => {
        if (use.subject !== "count.index") return undefined;
        const picked =
          list === undefined
            ? undefined
            : meaningAround(meaning, root, item, use, `${operand(list, true)}[count.index]`);
        return picked ? replacing(picked, element) : replacing(use.expression, index);
      },
      item,
      valueRange(argument),
    );
}
