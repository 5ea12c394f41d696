import { isOverrideFile, keywordIn, type Module, referencesIn, type Spelled, spelledIn } from "../config/index.ts";
import {
  type Argument,
  type Block,
  type BlockBody,
  isJsonFile,
  type SourceFile,
  type SyntaxTree,
} from "../hcl/index.ts";
import { closest, groupBy, InputError, memoize } from "../model/index.ts";
import { refuse } from "./refusal.ts";

/** A top-level block, or one local, as it is written. */
export interface Item {
  /** As a reference spells it: `aws_vpc.main`, `var.name`, `local.name`. Otherwise the block's type and labels. */
  readonly subject: string;
  readonly syntax: Block | Argument;
  /** For a local, the `locals` block. */
  readonly block: Block;
  readonly tree: SyntaxTree;
}

/**
 * What a reference is for. `depends_on` and `replace_triggered_by` take few forms. An `address` is the target of an
 * import or of a test's override, and may reach into a module.
 */
export type Role = "value" | "depends_on" | "replace_triggered_by" | "address";

/** A reference where it stands. */
export interface Use extends Spelled {
  readonly role: Role;
  readonly argument: Argument;
  /** The blocks around it, from the top down. */
  readonly blocks: readonly Block[];
  readonly file: SourceFile;
  readonly start: number;
}

export function subjectOf({ type, labels }: Pick<Block, "type" | "labels">): string {
  const names = labels.map(({ value }) => value);
  return (type === "resource" ? names : [type === "variable" ? "var" : type, ...names]).join(".");
}

/** The last word of a subject. */
export function nameOf(subject: string): string {
  return subject.slice(subject.lastIndexOf(".") + 1);
}

export function renamed(subject: string, name: string): string {
  return subject.slice(0, subject.lastIndexOf(".") + 1) + name;
}

export type Kind = "var" | "local" | "module" | "data" | "ephemeral" | "resource" | "other";

export function kindOf(subject: string): Kind {
  const [first = ""] = subject.split(".");
  if (first === "var" || first === "local" || first === "module" || first === "data" || first === "ephemeral")
    return first;
  return /^(?:each|count|self|path|terraform|tofu|output|provider|check|action|run|import|moved|removed)$/.test(first)
    ? "other"
    : "resource";
}

export const itemsInFile = memoize((tree: SyntaxTree): Item[] =>
  tree.body.blocks.flatMap((block): Item[] =>
    block.type === "locals"
      ? Array.from(block.body.arguments, ([name, syntax]) => ({ subject: `local.${name}`, syntax, block, tree }))
      : [{ subject: subjectOf(block), syntax: block, block, tree }],
  ),
);

export const itemsOf = memoize((module: Module): Item[] => module.files.flatMap(itemsInFile));

/** Each declaration, followed by those of override files. */
export const itemsBySubject = memoize((module: Module) => {
  const isOverride = (item: Item) => Number(isOverrideFile(item.block.file.path));
  return groupBy(
    itemsOf(module).toSorted((a, b) => isOverride(a) - isOverride(b)),
    ({ subject }) => subject,
  );
});

export function declaredItem(module: Module, subject: string): Item {
  const all = itemsBySubject(module);
  const [item] = all.get(subject) ?? [];
  if (item) return item;
  const meant = closest(subject, [...all.keys()], 3);
  throw new InputError({
    summary: `This module does not declare ${subject}.`,
    remedy: meant
      ? `Did you mean ${meant}?`
      : "Run the command in the module that declares it, or name that module with --dir.",
  });
}

/** The one place that declares something whose text is to be reshaped. */
export function nativeItem(module: Module, subject: string): Item {
  const item = declaredItem(module, subject);
  const [, override] = itemsBySubject(module).get(subject) ?? [];
  if (override) refuse(override.syntax, `An override file changes ${subject}.`, "Merge the two declarations first.");
  if (isJsonFile(item.block.file.path))
    refuse(
      item.syntax,
      `${subject} is declared in JSON, where it can only be renamed.`,
      "Declare it in a .tf file first.",
    );
  return item;
}

const ROLES: Readonly<Record<string, Role | "none">> = {
  "resource depends_on": "depends_on",
  "data depends_on": "depends_on",
  "ephemeral depends_on": "depends_on",
  "module depends_on": "depends_on",
  "output depends_on": "depends_on",
  "lifecycle replace_triggered_by": "replace_triggered_by",
  "import to": "address",
  "run expect_failures": "address",
  "override_resource target": "address",
  "override_data target": "address",
  "override_module target": "address",
  "resource provider": "none",
  "data provider": "none",
  "ephemeral provider": "none",
  "action provider": "none",
  "import provider": "none",
  "module providers": "none",
  "run providers": "none",
  "lifecycle ignore_changes": "none",
  "required_providers configuration_aliases": "none",
  "removed from": "none",
  "moved from": "none",
  "moved to": "none",
};

/** `none` is for what looks like a reference and names no value, such as `aws.west`. */
export function roleOf(blocks: readonly Block[], argument: string): Role | "none" {
  const [top] = blocks;
  const { type } = blocks.at(-1) ?? {};
  // Deeper down, a provider may define a block of the same name.
  const isTerraforms =
    blocks.length === 1 || type === "lifecycle" || !/^(?:resource|data|provider)$/.test(`${top?.type}`);
  return top?.type === "terraform" ? "none" : (isTerraforms && ROLES[`${type} ${argument}`]) || "value";
}

function usesInArgument(argument: Argument, blocks: readonly Block[], bound: readonly string[]): Use[] {
  const role = roleOf(blocks, argument.name);
  const body = blocks.at(-1)?.body;
  const expressions = role === "value" ? [argument.value] : referencesIn(body, argument.name);
  return expressions
    .flatMap((expression) => spelledIn(expression, bound))
    .flatMap((spelled) => {
      const { expression, enclosing } = spelled;
      const isInKey = enclosing.some((outer) => outer.kind === "index" && outer.key.start <= expression.start);
      const own = isInKey ? "value" : role;
      return own === "none"
        ? []
        : { ...spelled, role: own, argument, blocks, file: argument.file, start: expression.start };
    });
}

export function iteratorOf(dynamic: Block): string {
  return keywordIn(dynamic.body, "iterator") ?? dynamic.labels[0]?.value ?? "";
}

function usesInBody(body: BlockBody, blocks: readonly Block[], bound: readonly string[]): Use[] {
  const holder = blocks.at(-1);
  const inner = holder?.type === "dynamic" ? [...bound, iteratorOf(holder)] : bound;
  return [
    ...[...body.arguments.values()].flatMap((argument) =>
      usesInArgument(argument, blocks, argument.name === "for_each" ? bound : inner),
    ),
    ...body.blocks.flatMap((block) => usesInBody(block.body, [...blocks, block], inner)),
  ];
}

/** In the order of the text. */
export const usesOf = memoize(({ syntax, block }: Item): Use[] =>
  ("body" in syntax ? usesInBody(syntax.body, [block], []) : usesInArgument(syntax, [block], [])).sort(
    (a, b) => a.start - b.start,
  ),
);

/** The uses of each subject, each with the item that holds it. */
export function usersOf(items: readonly Item[]): Map<string, { item: Item; use: Use }[]> {
  return groupBy(
    items.flatMap((item) => usesOf(item).map((use) => ({ item, use }))),
    ({ use }) => use.subject,
  );
}

/** `count` or `for_each`, if the block has one. */
export function repetitionOf({ body }: Pick<Block, "body">): Argument | undefined {
  return body.arguments.get("count") ?? body.arguments.get("for_each");
}

/** A destroy-time provisioner can read little but its own resource. */
export function isAtDestroy({ blocks }: Use): boolean {
  return blocks.some(({ type, body }) => type === "provisioner" && keywordIn(body, "when") === "destroy");
}
