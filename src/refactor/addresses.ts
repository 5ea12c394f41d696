import { type ModuleNode, moduleFileNames, readSourceFile, wordsOfReference } from "../config/index.ts";
import type { Expression } from "../hcl/index.ts";
import { groupBy, quote, realPathIn } from "../model/index.ts";
import { type Draft, Edits } from "./draft.ts";
import { itemsOf, nameOf } from "./items.ts";
import { commonKey, keysByRule } from "./keys.ts";
import { refuse } from "./refusal.ts";
import { type Edited, type Relocation, relocatedSteps, type Step } from "./relocation.ts";
import { listedEntry, type Rule, rewriteItems } from "./rewrite.ts";
import type { Setting } from "./setting.ts";
import { testsIn } from "./tests.ts";

/** The calls and the resource along an address as it is written, and the attributes and keys after those. */
export function stepsWritten(address: Expression): { steps: Step<Expression>[]; rest: (string | Expression)[] } {
  const rest: (string | Expression)[] = [];
  for (let part = address; ; part = part.source) {
    if (part.kind === "symbol") rest.unshift(part.name);
    if (part.kind !== "attribute" && part.kind !== "index") break;
    rest.unshift(part.kind === "index" ? part.key : part.name);
  }
  const steps: Step<Expression>[] = [];
  for (let [first] = rest; typeof first === "string"; [first] = rest) {
    const subject = rest
      .splice(0, wordsOfReference(first))
      .slice(first === "resource" ? 1 : 0)
      .join(".");
    const [key] = typeof rest[0] === "object" ? rest.splice(0, 1) : [];
    steps.push({ subject, key: typeof key === "object" ? key : undefined });
    if (first !== "module") break;
  }
  return { steps, rest };
}

/** Points `import` blocks and the overrides of tests at the new addresses, in the module and in all that call it. */
export function followAddresses(setting: Setting, edited: Edited): Edited {
  const { draft, relocations } = edited;
  const folders = new Set([draft.dir]);
  for (const dir of folders) for (const caller of setting.callersOf(dir)) folders.add(caller);

  const ruleFrom =
    (seen: () => Draft): Rule =>
    (use) => {
      if (use.role !== "address") return undefined;
      const expression = listedEntry(use);
      const { steps } = stepsWritten(expression);
      let depth = 0;
      let node: ModuleNode | undefined = seen().root;
      while (node && realPathIn(seen().files, node.dir) !== draft.dir)
        node = node.children.get(nameOf(steps[depth++]?.subject ?? ""));
      const rekey = ({ key: rule, from: [subject = ""] }: Relocation, old: Expression | string | undefined) => {
        if (typeof rule !== "object" || typeof old !== "object")
          return typeof rule === "string" ? quote(rule) : undefined;
        const key = old.kind === "literal" ? commonKey(keysByRule(setting, subject, rule), old.value) : undefined;
        if (key !== undefined) return quote(key);
        return refuse(
          use,
          `This names an instance of ${subject} whose key is not the same everywhere.`,
          "Delete the block if every state has applied it.",
        );
      };
      const inner = steps.slice(depth);
      const moved = node ? relocatedSteps<Expression | string>(relocations, inner, rekey) : inner;
      if (moved === inner) return undefined;
      const spell = (text: (key: Expression) => string) =>
        [...steps.slice(0, depth), ...moved].map(({ subject, key }) =>
          key ? `${subject}[${typeof key === "string" ? key : text(key)}]` : subject,
        );
      return { expression, text: (textOf) => spell(textOf).join(".") };
    };

  const edits = new Edits();
  for (const dir of folders) {
    const here = draft.at(dir);
    const mayImport = (name: string) => /\bimport\b/.test(readSourceFile(here.files, ".", name).text);
    const imports = moduleFileNames(here.files, ".", here.engine).some(mayImport)
      ? itemsOf(here.root.module).filter(({ subject }) => subject === "import")
      : [];
    rewriteItems(
      edits,
      imports,
      ruleFrom(() => here),
    );
    for (const [about, tests] of groupBy(testsIn(here), (test) => test.about)) {
      const seen = here.at(about);
      if (folders.has(about))
        rewriteItems(
          edits,
          tests.map(({ item }) => item),
          ruleFrom(() => seen),
        );
    }
  }
  return { ...edited, draft: draft.with(edits) };
}
