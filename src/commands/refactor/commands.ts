import type { ModuleNode } from "../../config/index.ts";
import { InputError, only, parseAddress, type Refactoring, renamedBy, UNKNOWN_KEY } from "../../model/index.ts";
import {
  countToForEach,
  declaredItem,
  extractModule,
  inlineModule,
  itemsBySubject,
  kindOf,
  localChild,
  merge,
  move,
  nameOf,
  nativeItem,
  refuse,
  renamed,
  repetitionOf,
  requireName,
  type Setting,
  stepsAlong,
} from "../../refactor/index.ts";
import { checkOptions, EXTRACT_OPTIONS, FOR_EACH_OPTIONS, INLINE_OPTIONS, MV_OPTIONS } from "../options.ts";
import { editableBlocks, finishRenames, strayReferences } from "./outline.ts";
import { openModule, proved, type RefactorOptions } from "./setting.ts";

export interface MvOptions extends RefactorOptions {
  /** A resource, a data source or a module call. A `*` in a name stands for any part of one, and carries it to `to`. */
  readonly from: string;
  readonly to: string;
}

export interface ForEachOptions extends RefactorOptions {
  /** Single blocks to merge, or counted ones to give keys. */
  readonly addresses: readonly string[];
  readonly name?: string;
  /** The argument whose value is each instance's key. */
  readonly key?: string;
}

export interface ExtractOptions extends RefactorOptions {
  readonly addresses: readonly string[];
  /** The name of the call. */
  readonly module: string;
  /** The module's folder, from `dir`. The default is `./modules/` and the name. */
  readonly source?: string;
}

export interface InlineOptions extends RefactorOptions {
  /** As `module.NAME`. */
  readonly address: string;
}

/** The calls along an address, and then its block. */
function pathIn(text: string, folder: string): string[] {
  const address = parseAddress(text, { wildcards: true });
  if (!address)
    throw new InputError({
      summary: `${JSON.stringify(text)} is not the address of a resource, a data source or a module call.`,
      remedy: "Write it as aws_vpc.main, data.aws_ami.ubuntu or module.network.",
    });
  const steps = stepsAlong(address);
  if (steps.some(({ key }) => key !== undefined && key !== UNKNOWN_KEY))
    refuse(
      { file: folder },
      `${text} is one instance, and only a whole block can be edited.`,
      "Leave out the key. To change keys, use `tfmoved for-each`.",
    );
  return steps.map(({ subject }) => subject);
}

/** The blocks of the module itself that some addresses or patterns name. */
function subjectsIn({ draft }: Setting, addresses: readonly string[]): string[] {
  if (addresses.length === 0)
    throw new InputError({ summary: "No address is given.", remedy: "Name at least one block." });
  const subjects = addresses.flatMap((address) => {
    const [subject = "", inner] = pathIn(address, draft.dir);
    if (inner)
      throw new InputError({
        summary: `${address} is in another module.`,
        remedy: "Run the command in that module's folder, or give --dir.",
      });
    return matching(draft.root, subject);
  });
  return [...new Set(subjects)];
}

function matching(node: ModuleNode, pattern: string): string[] {
  if (!pattern.includes("*")) return [declaredItem(node.module, pattern).subject];
  const blocks = editableBlocks(node).map(({ subject }) => subject);
  const found = blocks.filter(
    (subject) =>
      (kindOf(subject) === "module") === pattern.startsWith("module.") && renamedBy(pattern, "", subject) !== undefined,
  );
  if (found.length > 0) return found;
  throw new InputError({
    summary: `${pattern} matches nothing that this module declares.`,
    remedy: "Correct the pattern.",
  });
}

/** Renames blocks, or moves them into or out of a local module. It writes nothing. */
export async function mv(options: MvOptions): Promise<Refactoring> {
  checkOptions(options, MV_OPTIONS, "from", "to");
  let draft = openModule(options.dir ?? ".", options);
  const [from, to] = [pathIn(options.from, draft.dir), pathIn(options.to, draft.dir)];
  const stars = (path: readonly string[]) => path.join().split("*").length;
  if (stars(from) < stars(to) || [...from.slice(0, -1), ...to.slice(0, -1)].some((call) => call.includes("*")))
    throw new InputError({
      summary: "Each * of the new address needs one in the old, and only the last name may have any.",
      remedy: "For example: tfmoved mv 'aws_*.old_*' 'aws_*.*'",
    });
  // What stays within a child is that module's own affair.
  while (from.length > 1 && to.length > 1 && from[0] === to[0]) {
    draft = draft.at(localChild(draft.root, declaredItem(draft.root.module, from.shift() ?? "")).dir);
    to.shift();
  }
  const [old, now] = [from.join("."), to.join(".")];
  if (
    !itemsBySubject(draft.root.module).has(old) &&
    strayReferences(draft).some(({ address, candidates }) => address === old && candidates.includes(now))
  )
    return finishRenames(draft, options, new Map([[old, now]]));
  return proved(draft, options, (setting) => {
    const [calls, pattern = ""] = [from.slice(0, -1), from.at(-1)];
    const home = calls.reduce((node, call) => localChild(node, declaredItem(node.module, call)), setting.draft.root);
    const moves = matching(home, pattern).map((subject) => {
      const target = renamedBy(pattern, to.at(-1) ?? "", subject) ?? subject;
      requireName(nameOf(target), `The new name of ${subject}`);
      if (renamed(target, "") !== renamed(subject, ""))
        refuse(
          declaredItem(home.module, subject).syntax,
          `${subject} and ${target} are of different types, so their arguments would differ.`,
          "Change the type by hand, and have `tfmoved suggest` write the move.",
        );
      return { from: [...calls, subject], to: [...to.slice(0, -1), target] };
    });
    const real = moves.filter((each) => `${each.from}` !== `${each.to}`);
    if (real.length === 0)
      throw new InputError({ summary: "The two addresses are the same.", remedy: "Give the new address second." });
    return move(setting, real);
  });
}

/** Merges blocks into one with `for_each`, or turns `count` into `for_each`. It writes nothing. */
export async function forEach(options: ForEachOptions): Promise<Refactoring> {
  checkOptions(options, FOR_EACH_OPTIONS, "addresses");
  const { name, key } = options;
  if (name !== undefined) requireName(name, "--name");
  return proved(openModule(options.dir ?? ".", options), options, (setting) => {
    const subjects = subjectsIn(setting, options.addresses);
    const items = subjects.map((subject) => nativeItem(setting.draft.root.module, subject));
    const kinds = items.map(({ block }) => repetitionOf(block)?.name);
    for (const [index, { subject, syntax }] of items.entries()) {
      if (kinds[index] === "for_each") refuse(syntax, `${subject} has \`for_each\` already.`, "Leave it out.");
      if (kinds[index] !== kinds[0] || (kinds[index] && index > 0 && name !== undefined))
        refuse(
          syntax,
          `${subject} and ${subjects[0]} cannot be merged, as at least one has \`count\`.`,
          "Give counted blocks a command of their own, without --name.",
        );
      if (!kinds[index] && items.length === 1 && name === undefined)
        refuse(syntax, `${subject} has no \`count\`, and nothing to be merged with.`, "Name the other blocks too.");
    }
    return (kinds[0] ? countToForEach : merge)(setting, subjects, name, key);
  });
}

/** Moves blocks into a new local module. It writes nothing. */
export async function extract(options: ExtractOptions): Promise<Refactoring> {
  checkOptions(options, EXTRACT_OPTIONS, "addresses", "module");
  const { module, source = `./modules/${module}` } = options;
  requireName(module, "--module");
  return proved(openModule(options.dir ?? ".", options), options, (setting) =>
    extractModule(setting, subjectsIn(setting, options.addresses), module, source),
  );
}

/** Puts the blocks of a local module in the place of its call. It writes nothing. */
export async function inline(options: InlineOptions): Promise<Refactoring> {
  checkOptions(options, INLINE_OPTIONS, "address");
  return proved(openModule(options.dir ?? ".", options), options, (setting) => {
    const subject = only(subjectsIn(setting, [options.address]));
    if (subject === undefined || kindOf(subject) !== "module")
      throw new InputError({
        summary: `${options.address} is not one module call.`,
        remedy: "Write it as module.NAME.",
      });
    return inlineModule(setting, subject);
  });
}
