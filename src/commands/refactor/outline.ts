import { type ModuleNode, staleReferences } from "../../config/index.ts";
import { closest, InputError, type Refactoring } from "../../model/index.ts";
import {
  beforeRenames,
  type Draft,
  type Item,
  itemsBySubject,
  itemsOf,
  kindOf,
  nameOf,
  rename,
  renamed,
  usersOf,
} from "../../refactor/index.ts";
import { checkOptions, MEND_OPTIONS, REFACTOR_OPTIONS } from "../options.ts";
import { openModule, proved, type RefactorOptions } from "./setting.ts";

/** What a module offers to refactor. */
export interface Outline {
  /** Its resources, data sources and module calls, in the order of its files. */
  readonly blocks: readonly {
    readonly address: string;
    readonly repetition: "count" | "for_each" | undefined;
    /** Whether it calls a module by a local path. */
    readonly isLocalCall: boolean;
  }[];
  /** What references name although nothing declares it, as after a rename by hand. */
  readonly strays: readonly {
    readonly address: string;
    readonly references: number;
    /** The blocks of its type, the likeliest new name first. */
    readonly candidates: readonly string[];
  }[];
}

export interface MendOptions extends RefactorOptions {
  /** The blocks that were renamed by hand. */
  readonly renames: readonly { readonly from: string; readonly to: string }[];
}

export function editableBlocks({ module }: ModuleNode): Item[] {
  return [...itemsBySubject(module).values()].flatMap(([item]) =>
    item && /^(?:resource|data|module)$/.test(item.block.type) ? item : [],
  );
}

export function strayReferences({ root }: Draft): Outline["strays"] {
  const users = usersOf(itemsOf(root.module));
  const blocks = editableBlocks(root).map(({ subject }) => subject);
  const stale = new Set(staleReferences(root).flatMap(({ node, name }) => (node === root ? name : [])));
  return [...stale].flatMap((address) => {
    if (!/^(?:resource|data|module)$/.test(kindOf(address))) return [];
    const alike = blocks.filter((subject) => renamed(subject, "") === renamed(address, ""));
    const nearest = closest(address, alike, address.length);
    // A block that was just renamed is seldom referred to yet.
    const rank = (subject: string) => (users.has(subject) ? 2 : 0) + (subject === nearest ? 0 : 1);
    return {
      address,
      references: users.get(address)?.length ?? 0,
      candidates: alike.toSorted((a, b) => rank(a) - rank(b)),
    };
  });
}

/** Lists what a module declares, and the references that lead nowhere. */
export async function outline(options: RefactorOptions = {}): Promise<Outline> {
  checkOptions(options, REFACTOR_OPTIONS);
  const draft = openModule(options.dir ?? ".", options);
  const blocks = editableBlocks(draft.root).map(({ subject, block }) => ({
    address: subject,
    repetition: (["count", "for_each"] as const).find((name) => block.body.arguments.has(name)),
    isLocalCall: block.type === "module" && draft.root.children.has(nameOf(subject)),
  }));
  return { blocks, strays: strayReferences(draft) };
}

/** The proof needs code that is valid, so it starts from what there was before the renames. */
export function finishRenames(
  draft: Draft,
  options: RefactorOptions,
  names: ReadonlyMap<string, string>,
): Promise<Refactoring> {
  return proved(beforeRenames(draft, names), options, (setting) => rename(setting.draft, names));
}

/** Points the references that renames by hand have left behind at the new names, and adds the moved blocks. It writes nothing. */
export async function mend(options: MendOptions): Promise<Refactoring> {
  checkOptions(options, MEND_OPTIONS, "renames");
  const draft = openModule(options.dir ?? ".", options);
  const strays = new Map(strayReferences(draft).map(({ address, candidates }) => [address, candidates]));
  for (const { from, to } of options.renames)
    if (!strays.get(from)?.includes(to))
      throw new InputError({
        summary: `There are no leftover references to update for a rename from ${from} to ${to}.`,
        remedy: "See `strays` of `outline`.",
      });
  return finishRenames(draft, options, new Map(options.renames.map(({ from, to }) => [from, to])));
}
