import { allNodes, type ModuleNode } from "../../config/index.ts";
import { ANY, STRING } from "../../evaluate/index.ts";
import { type Argument, type Block, type Expression, expressionsIn } from "../../hcl/index.ts";
import { type Diagnostic, groupBy, isSequence } from "../../model/index.ts";
import { repetitionOf } from "../items.ts";
import { commonKey, keysByRule } from "../keys.ts";
import { placeOfAny } from "../refusal.ts";
import { type Edited, type KeyRule, type Relocation, relocatedPath, relocationOf } from "../relocation.ts";
import type { Setting } from "../setting.ts";
import { type Described, describe } from "./described.ts";
import { asKey, domainOf, loop, make, substitution, unconditional } from "./laws.ts";
import { Meaning, type Naming, plainNaming } from "./meaning.ts";
import { normalizer, SEES, type Sees } from "./normal-form.ts";
import { constant, inside, isConstant, type Term, withTerms } from "./term.ts";
import { isNull, isSequenceTerm } from "./types.ts";

/** Something of the old code that the new code is not shown to keep. */
export interface Difference extends Diagnostic {
  /** What it is made from in the old code. */
  readonly source?: { readonly node: ModuleNode; readonly expressions: readonly Expression[] };
}

const REMEDY = "Make this part of the change by hand, and have `tfmoved suggest` write its moves.";

/** The blocks of each edit that was found to keep everything, by its claim. */
const proved = new WeakMap<Edited["relocations"], readonly unknown[]>();

/** Compares the two versions for every input: the blocks, their keys, and the exact meaning of each argument. */
export function differences(setting: Setting, edited: Edited): Difference[] {
  // An edit is tried before it gets its `moved` blocks, which have no part in this.
  const blocks = allNodes(edited.draft.root).flatMap(({ module }) => module.files.flatMap(({ body }) => body.blocks));
  const read = [setting.draft, ...setting.deployments, ...blocks.filter(({ type }) => type !== "moved")];
  const earlier = proved.get(edited.relocations);
  if (earlier?.length === read.length && earlier.every((each, index) => each === read[index])) return [];
  const found = compare(setting, edited);
  if (found.length === 0) proved.set(edited.relocations, read);
  return found;
}

function compare(setting: Setting, { draft, relocations }: Edited): Difference[] {
  return withTerms(() => {
    const { root } = setting.draft;
    const rekeyed = (path: readonly string[], keys: readonly Term[], isLiteral = false): readonly Term[] => {
      const relocation = relocationOf(relocations, path);
      const { key: rule, from: [subject = ""] = [] } = relocation ?? {};
      const [index, ...others] = keys;
      if (typeof rule === "string") return [constant(rule), ...keys];
      if (!relocation || !rule || !index) return keys;
      const common =
        isLiteral && isConstant(index) ? commonKey(keysByRule(setting, subject, rule), index.label) : undefined;
      return [common === undefined ? keyAt(relocation, rule, index) : constant(common), ...others];
    };
    const naming: Naming = (path, keys) => plainNaming(relocatedPath(relocations, path), rekeyed(path, keys));
    const targets: Naming = (path, keys) => plainNaming(relocatedPath(relocations, path), rekeyed(path, keys, true));
    const [older, newer] = [new Meaning(setting.isRoot, naming), new Meaning(setting.isRoot)];

    const keyAt = ({ from: [subject = ""] }: Relocation, rule: KeyRule, index: Term): Term => {
      const key = older.of(root, rule.key, new Map([["count", make("object", [constant("index"), index])]]));
      const areStrings = keysByRule(setting, subject, rule).every(({ keys }) =>
        keys.every((each) => typeof each === "string"),
      );
      return areStrings ? key : make("tostring()", [key]);
    };
    const keysOver = (relocation: Relocation, rule: KeyRule, domain: Term) =>
      make("set", [loop("tuple", domain, (index) => ({ value: asKey(keyAt(relocation, rule, index)) }))]);

    // What holds in every deployment may be taken for granted, as the moves serve no other.
    for (const relocation of relocations) {
      const {
        key: rule,
        from: [subject = ""],
      } = relocation;
      if (typeof rule !== "object") continue;
      const { list } = rule;
      const lists = keysByRule(setting, subject, rule).flatMap(({ site, keys }) =>
        list && keys.length > 0 ? [site.scope.evaluate(list)] : [],
      );
      const listTerm = list && older.of(root, list);
      if (listTerm && !isSequenceTerm(listTerm) && lists.every((each) => isSequence(each) && each.kind !== "set")) {
        const ofStrings = lists.every(
          (each) => isSequence(each) && each.items.every((item) => typeof item === "string"),
        );
        listTerm.type = { kind: "list", element: ofStrings ? STRING : ANY };
      }
      const domain = listTerm ? domainOf(listTerm) : inside(older.keyOf(root, subject) ?? constant(null));
      unconditional(keysOver(relocation, rule, domain)).distinct = true;
    }

    const normal = normalizer();
    const same = (left: Term, right: Term, sees: Sees) => {
      if (left === right) return true;
      const [a, b] = [normal(left, sees), normal(right, sees)];
      return a === b || (sees === SEES.nothing && isNull(a) && isNull(b));
    };

    /** The keys that single blocks get in each merged one. */
    const siblings = new Map(
      Array.from(
        groupBy(relocations, ({ to }) => `${to}`),
        ([to, same]) => {
          const keys = same.flatMap(({ key }) => (typeof key === "string" ? constant(key) : []));
          return [to, make("set", [make("tuple", keys)])];
        },
      ),
    );

    /** Whether the keys of the new block are those of the old, where `replace` gives each new one its old meaning. */
    const hasSameKeys = (old: Described, now: Described, replace: (term: Term) => Term): boolean => {
      const relocation = relocationOf(relocations, old.path);
      const rule = relocation?.key;
      const domains = old.keys.map(inside);
      if (typeof rule === "string") domains.unshift(siblings.get(`${relocation?.to}`) ?? constant(null));
      else if (relocation && rule && domains[0]) domains[0] = keysOver(relocation, rule, domains[0]);
      return (
        domains.length === now.keys.length &&
        now.keys.every((key, index) => same(domains[index] ?? key, replace(inside(key)), SEES.primitives))
      );
    };

    const after = new Map(describe(draft, newer, plainNaming, plainNaming).map((one) => [one.path.join("."), one]));
    const unclaimed = new Set(after.values());
    const found: Difference[] = [];
    for (const old of describe(setting.draft, older, naming, targets)) {
      const name = old.path.join(".");
      const now = after.get(relocatedPath(relocations, old.path).join("."));
      const differs = (summary: string, syntax: readonly (Argument | Block)[] = []) => {
        const expressions = [...syntax, repetitionOf(old.block) ?? []]
          .flat()
          .flatMap((part) => ("body" in part ? expressionsIn(part.body) : part.value));
        found.push({
          summary,
          remedy: REMEDY,
          place: placeOfAny(syntax[0] ?? old.block),
          source: { node: old.node, expressions },
        });
      };
      if (!now) {
        differs(`${name} would be gone.`);
        continue;
      }
      if (!unclaimed.delete(now) && relocationOf(relocations, old.path)?.key === undefined)
        differs(`${name} would share its address.`);
      const keys = rekeyed(old.path, old.keys);
      const replace = substitution(now.keys.map((key, index) => [key, keys[index] ?? key]));
      if (!hasSameKeys(old, now, replace)) {
        differs(`${name} cannot be shown to keep its instances.`);
        continue;
      }
      for (const part of new Set([...old.parts.keys(), ...now.parts.keys()])) {
        const [was, is] = [old.parts.get(part), now.parts.get(part)];
        const [left, right] = [was?.term ?? constant(null), is ? replace(is.term) : constant(null)];
        const isUnset = (!was || !is) && isNull(normal(was ? left : right, SEES.nothing));
        if (!isUnset && !same(left, right, old.sees))
          differs(`The ${part} of ${name} cannot be shown to stay the same.`, was?.syntax);
      }
    }
    for (const { path, block } of unclaimed)
      found.push({ summary: `${path.join(".")} would be new.`, remedy: REMEDY, place: { file: block.file.path } });
    return found;
  });
}
