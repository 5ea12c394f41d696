import { allNodes, type ModuleNode } from "../../config/index.ts";
import { isProxy } from "../../evaluate/index.ts";
import { textOf } from "../../hcl/index.ts";
import { type Diagnostic, distinctBy } from "../../model/index.ts";
import { stepsWritten } from "../addresses.ts";
import type { Draft } from "../draft.ts";
import {
  type Item,
  isAtDestroy,
  itemsBySubject,
  itemsOf,
  kindOf,
  nameOf,
  repetitionOf,
  subjectOf,
  type Use,
  usesOf,
} from "../items.ts";
import { isReservedVariable } from "../names.ts";
import { placeOfAny } from "../refusal.ts";
import { listedEntry, stepAfter } from "../rewrite.ts";
import { testItems } from "../tests.ts";
import { homeOfProvider } from "./described.ts";
import { outputRead } from "./ordering.ts";

// What Terraform refuses although its meaning is clear.

interface Fault {
  readonly item: Item;
  /** It names no block that an edit may rename, so that a fault which was there before is known again. */
  readonly problem: string;
}

function problemOfUse(node: ModuleNode, item: Item, use: Use): string | undefined {
  const { subject, role, blocks } = use;
  const kind = kindOf(subject);
  const declared = itemsBySubject(node.module);
  const [{ block: base } = item] = declared.get(item.subject) ?? [];
  const needed = subject === "count.index" ? "count" : subject.startsWith("each.") ? "for_each" : undefined;
  if (
    needed &&
    (use.argument === repetitionOf(base) || ![base, ...blocks].some(({ body }) => body.arguments.has(needed)))
  )
    return `uses ${subject} without \`${needed}\``;
  if (isAtDestroy(use) && (kind !== "other" || subject === "each.value"))
    return `uses ${subject} in a destroy-time provisioner`;
  if (role === "address")
    return isDeclared(node, use) ? undefined : `names ${textOf(use.file, listedEntry(use))}, which is not declared`;

  if (role !== "value") {
    const key = stepAfter(use, use.expression, "index")?.key;
    const isTrigger = role === "replace_triggered_by";
    const isAllowed =
      !key || key.kind === "literal" || (isTrigger && /^(?:count\.index|each\.key)$/.test(textOf(use.file, key)));
    const isTraversal = use.enclosing.every((outer) => outer.kind === "attribute" || outer.kind === "index");
    if (!isAllowed || !isTraversal || (isTrigger && kind !== "resource"))
      return `has a reference that is not allowed in \`${role}\``;
  }
  if (kind === "other" || (item.block.type === "run" && kind === "var")) return undefined;
  const scoped = item.block.type === "check" && item.block.body.blocks.some((block) => subjectOf(block) === subject);
  if (!declared.has(subject) && !scoped) return `refers to ${subject}, which is not declared`;
  const called = kind === "module" ? node.children.get(nameOf(subject)) : undefined;
  const output = called && outputRead(use);
  const isKey = called?.caller?.call.repetition?.kind === "for_each" && !stepAfter(use, use.expression, "index");
  return output !== undefined && !isKey && !called?.module.outputs.has(output)
    ? `reads the output "${output}", which is not declared`
    : undefined;
}

function isDeclared(root: ModuleNode, use: Use): boolean {
  let node: ModuleNode | undefined = root;
  for (const { subject } of stepsWritten(listedEntry(use)).steps) {
    if (node && !itemsBySubject(node.module).has(subject)) return false;
    node = node?.children.get(nameOf(subject));
  }
  return true;
}

function problemsOfBlock(node: ModuleNode, { subject, block }: Item): string[] {
  if (kindOf(subject) === "var" && isReservedVariable(nameOf(subject))) return ["has a name that is reserved"];
  const { name } = node.module.resources.get(subject)?.provider ?? {};
  if (name?.includes(".")) {
    const home = homeOfProvider(node, name);
    const [local = ""] = name.split(".");
    const isKnown =
      node.module.providers.has(name) || node.module.requiredProviders.get(local)?.configurationAliases.includes(name);
    return !isKnown || (home.node.caller && !home.node.module.providers.has(home.name))
      ? [`lacks the provider ${name}`]
      : [];
  }
  const child = block.type === "module" ? node.children.get(nameOf(subject)) : undefined;
  const call = child?.caller?.call;
  if (!child || !call) return [];
  const { variables } = child.module;
  const configures = allNodes(child).some((inner) =>
    [...inner.module.providers.values()].some((provider) => !isProxy(inner, provider)),
  );
  return [
    ...[...call.inputs.keys()].flatMap((input) =>
      variables.has(input) ? [] : `sets "${input}", which its module does not declare`,
    ),
    ...[...variables].flatMap(([input, variable]) =>
      variable.default || call.inputs.has(input) ? [] : `does not set "${input}"`,
    ),
    ...(configures && (call.repetition || call.ordering.length > 0)
      ? ["uses count, for_each or depends_on on a module that configures a provider"]
      : []),
  ];
}

function faultsOf(draft: Draft): Fault[] {
  return distinctBy(allNodes(draft.root), ({ dir }) => dir).flatMap((node) =>
    [...itemsOf(node.module), ...(node.caller ? [] : testItems(draft))].flatMap((item) =>
      [...problemsOfBlock(node, item), ...usesOf(item).flatMap((use) => problemOfUse(node, item, use) ?? [])].map(
        (problem) => ({ item, problem }),
      ),
    ),
  );
}

/** The faults that the new code has and the old did not. */
export function newFaults(before: Draft, after: Draft): Diagnostic[] {
  const faults = faultsOf(after);
  const known = new Set(faults.length > 0 ? faultsOf(before).map(({ problem }) => problem) : []);
  return faults
    .filter(({ problem }) => !known.has(problem))
    .map(({ item, problem }) => {
      const [old] = itemsBySubject(before.root.module).get(item.subject) ?? [];
      return {
        summary: `After the edit ${item.subject} ${problem}, and Terraform would refuse that.`,
        remedy: "Change that block first, or leave it out.",
        place: placeOfAny((old ?? item).syntax),
      };
    });
}
