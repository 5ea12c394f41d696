import type { Analysis } from "../../analysis/index.ts";
import {
  declarationOf,
  type Module,
  type ModuleCall,
  mentionsIn,
  mentionsOf,
  moduleAt,
  moduleNameOf,
  type Resource,
  sourceText,
} from "../../config/index.ts";
import { childrenOf, type Expression, expressionsIn } from "../../hcl/index.ts";
import type { Address } from "../../model/index.ts";

// A call of a module that is not installed has gone. Which new blocks are likely to be what it held?

/** Shorter strings, such as a region or a size, are in many unrelated blocks. */
const MIN_TELLING_LENGTH = 6;
const COMMON_WORDS = new Set(["module", "this", "main"]);

/** Tells whether a block takes over one of the call's values or readers or, if it is new, its package or its name. */
export function likelyContentsOf(analysis: Analysis, call: Address): (address: Address, isNew: boolean) => boolean {
  const { project, evaluator } = analysis;
  const before = project.baseConfig?.evaluator.root;
  const gone = before && declarationOf(before, call);
  if (!gone || !("source" in gone.block)) return () => false;

  const { node, block } = gone;
  const others = [...node.module.resources.values(), ...node.module.calls.values()].filter((each) => each !== block);
  const common = new Set(others.flatMap(literalsOf));
  const values = new Set(literalsOf(block).filter((value) => !common.has(value)));
  const label = wordsOf(block.name);
  const purpose = wordsOf(moduleNameOf(block));
  const formerly = readersOf(node.module);
  const now = readersOf(moduleAt(evaluator.root, { module: call.module.slice(0, -1) })?.module);
  const taken = new Set(
    [...formerly].flatMap(([reader, names]) =>
      names.includes(`module.${block.name}`) ? (now.get(reader) ?? []).filter((name) => !names.includes(name)) : [],
    ),
  );

  return (address, isNew) => {
    const found = declarationOf(evaluator.root, address);
    if (!found) return false;
    const added = found.block;
    const isCall = "source" in added;
    const words = wordsOf(added.name);
    const kind = isCall ? [] : wordsOf(added.type).slice(1);
    const isLikeIt =
      (isCall && packageOf(added) === packageOf(block)) ||
      (label.length > 0 && label.every((word) => words.includes(word) || kind.includes(word))) ||
      (kind.length > 0 && kind.every((word) => purpose.includes(word))) ||
      (purpose.length > 0 && purpose.every((word, at) => kind[at] === word));
    return (
      (isNew && isLikeIt) ||
      literalsOf(added).some((value) => values.has(value)) ||
      (found.node.dir === node.dir && taken.has(isCall ? `module.${added.name}` : `${added.type}.${added.name}`))
    );
  };
}

/** The modules of one repository are often wrapped in each other, but a local one has none. */
function packageOf(call: ModuleCall): string {
  return sourceText(call).replace(/(?<!:)\/\/.*/s, "");
}

function wordsOf(name: string): string[] {
  return (name.toLowerCase().match(/[a-z\d]+/g) ?? []).filter((word) => !COMMON_WORDS.has(word));
}

function literalsOf(block: Resource | ModuleCall): string[] {
  const expressions = "inputs" in block ? [...block.inputs.values()] : expressionsIn(block.origin.block.body);
  const strings = (expression: Expression): string[] => {
    if (expression.kind === "literal") return typeof expression.value === "string" ? [expression.value] : [];
    // The keys of an object are the names of settings.
    return (expression.kind === "object" ? expression.items.map(({ value }) => value) : childrenOf(expression)).flatMap(
      strings,
    );
  };
  return expressions.flatMap(strings).filter((value) => value.length >= MIN_TELLING_LENGTH);
}

/** The calls and resources that each block, local and output of a module reads. */
const readersOf = (module: Module | undefined): Map<string, string[]> => {
  const names = (mentions: ReturnType<typeof mentionsOf>) =>
    mentions.flatMap(({ kind, name }) => (kind === "module" ? `module.${name}` : kind === "resource" ? name : []));
  const named = <T>(
    kind: string,
    declared: ReadonlyMap<string, T> = new Map(),
    read: (each: T) => ReturnType<typeof mentionsOf>,
  ) => Array.from(declared, ([name, each]) => [`${kind} ${name}`, names(read(each))] as const);
  return new Map([
    ...named("resource", module?.resources, mentionsOf),
    ...named("module", module?.calls, mentionsOf),
    ...named("local", module?.locals, ({ value }) => mentionsIn(value)),
    ...named("output", module?.outputs, ({ value }) => mentionsIn(value)),
  ]);
};
