//   module "app" {                       →   resource "aws_eip" "nat" {
//     source = "./app"                         tags = local.tags
//     tags   = local.tags                    }
//   }
//   ip = module.app.ip                       ip = aws_eip.nat.public_ip

import { basename } from "node:path";
import { type Condition, isOverrideFile, type ModuleNode, placeOf, valueIn } from "../config/index.ts";
import { isProxy } from "../evaluate/index.ts";
import { applyEdits, isJsonFile, type SyntaxTree } from "../hcl/index.ts";
import { configAddress, type Diagnostic, formatAddress, formatKey, realPathIn } from "../model/index.ts";
import { leastConverted } from "./attempts.ts";
import { Edits } from "./draft.ts";
import { leadsInto, movedFileOf } from "./history.ts";
import { InlinedScope } from "./inlined-scope.ts";
import { type Item, itemsInFile, itemsOf, kindOf, nameOf, nativeItem, renamed, repetitionOf } from "./items.ts";
import { presentKeys } from "./keys.ts";
import { GAP, withoutGaps } from "./layout.ts";
import { localChild, otherCaller } from "./move-in.ts";
import { Names } from "./names.ts";
import { withTerms } from "./proof/term.ts";
import { providerEdits, sourceEdits, takeProviders } from "./providers.ts";
import { refuse } from "./refusal.ts";
import type { Edited } from "./relocation.ts";
import { rewriteItems } from "./rewrite.ts";
import type { Setting } from "./setting.ts";
import { asLines, commentsIn, linesOf, localsText, movedText, removeItems, renaming } from "./source.ts";
import { referringItems, testsIn } from "./tests.ts";

/** These move into the parent. The others become expressions, or have no use there. */
function isHoisted({ block }: Item): boolean {
  return !/^(?:variable|output|terraform|provider|moved|removed)$/.test(block.type);
}

/** Puts the blocks of a local module in the place of its call. */
export function inlineModule(setting: Setting, subject: string): Edited {
  const { root } = setting.draft;
  const call = nativeItem(root.module, subject);
  const child = localChild(root, call);
  const items = itemsOf(child.module);
  for (const item of items) requireInlinable(item, call, child);

  const taken = Names.in(root.module, [subject]);
  for (const { from } of root.module.removed) taken.reserve(configAddress(from));
  for (const { from } of root.module.moved) if (!leadsInto(root, from, subject)) taken.reserve(formatAddress(from));
  const hoisted = items.filter(isHoisted);
  // Those that clash choose last, so that they take no name of a sibling's.
  const clashes = (item: Item) => Number(taken.has(item.subject));
  const names = new Map(
    hoisted
      .toSorted((a, b) => clashes(a) - clashes(b))
      .map(({ subject: own }) => {
        const name = nameOf(own);
        return [own, renamed(own, taken.take(renamed(own, ""), name, `${nameOf(subject)}_${name}`))];
      }),
  );
  const relocations = hoisted.flatMap(({ subject: own }) =>
    kindOf(own) === "local" ? [] : { from: [subject, own], to: [names.get(own) ?? own] },
  );

  return leastConverted(setting, child, (levels) =>
    withTerms(() => {
      const edits = new Edits();
      const scope = new InlinedScope(setting, call, child, names, taken.copy(), levels);
      const providerName = takeProviders(edits, setting.draft, child, hoisted);
      const files = child.module.files.filter((tree) => itemsInFile(tree).some(isHoisted));
      const texts = files
        .toSorted((a, b) => Number(isMain(b)) - Number(isMain(a)))
        .map((tree) => {
          const inFile = new Edits();
          removeItems(
            inFile,
            itemsInFile(tree).filter((item) => !isHoisted(item)),
          );
          const changes = itemsInFile(tree)
            .filter(isHoisted)
            .flatMap((item) => [
              ...renaming(item, nameOf(names.get(item.subject) ?? "")),
              ...(item.block === item.syntax
                ? [
                    ...providerEdits(child, item, providerName, scope.repetitionLine()),
                    ...sourceEdits(item, child, root, setting.draft),
                  ]
                : []),
              ...scope.editsOf(item),
            ]);
          return asLines([
            withoutGaps(applyEdits(tree.file.text, [...changes, ...(inFile.ranges.get(tree.file.path) ?? [])])).trim(),
          ]);
        });
      rewriteItems(
        edits,
        referringItems(setting.draft).filter((item) => item !== call),
        scope.parentRule(),
      );

      const body = [localsText(scope.localsBefore()), ...texts, localsText(scope.localsAfter())]
        .filter(Boolean)
        .join("\n");
      const lines = linesOf(call.tree, call.block);
      const comments = commentsIn(call.tree, lines).filter((comment) => !body.includes(comment));
      edits.replace(call.block.file, lines, body || comments.length > 0 ? asLines(comments) + body : GAP);
      carryHistory(edits, setting, call, child);
      const warnings = [...droppedConditions(child), ...dropFolder(edits, setting, child)];
      return { draft: setting.draft.with(edits), relocations, warnings };
    }),
  );
}

function isMain({ file }: SyntaxTree): boolean {
  return basename(file.path).startsWith("main.");
}

function requireInlinable(item: Item, call: Item, child: ModuleNode): void {
  const { subject, block, syntax } = item;
  if (isJsonFile(block.file.path) || isOverrideFile(block.file.path))
    refuse(
      syntax,
      `The module of ${call.subject} has a JSON file or an override file.`,
      "Put its blocks in ordinary .tf files first.",
    );
  const configures = [...child.module.providers.values()].some(
    (provider) => provider.origin.block === block && !isProxy(child, provider),
  );
  if (configures || block.type === "import")
    refuse(
      syntax,
      `The module of ${call.subject} has a ${block.type} block of its own.`,
      "Move that block to the root module first.",
    );
  if (
    repetitionOf(call.block) &&
    isHoisted(item) &&
    block === syntax &&
    (repetitionOf(block) || block.type === "check")
  )
    refuse(
      syntax,
      `${call.subject} and its ${subject} both use count or for_each, and their keys cannot be combined.`,
      "Make the change by hand, and have `tfmoved suggest` write its moves.",
    );
}

/** Without the child's own blocks, an older state would lose its objects. They go on naming the call that is gone. */
function carryHistory(edits: Edits, setting: Setting, call: Item, { module }: ModuleNode): void {
  const blocks = itemsOf(module).filter(({ block }) => block.type === "moved" || block.type === "removed");
  const keys =
    blocks.length > 0 && repetitionOf(call.block)
      ? new Set(presentKeys(setting, call.subject, true).flatMap((site) => site.keys))
      : [undefined];
  for (const item of blocks)
    for (const key of item.block.type === "moved" ? keys : [undefined]) {
      const ends = ["from", "to"].flatMap((end) => valueIn(item.block.body, end) ?? []);
      const prefixes = ends.map(({ start }) => ({ start, end: start, text: `${call.subject}${formatKey(key)}.` }));
      edits.append(movedFileOf(setting.draft), movedText(item, prefixes));
    }
}

function droppedConditions({ module }: ModuleNode): Diagnostic[] {
  const dropped = (what: string, conditions: readonly Condition[]) =>
    conditions.map(({ origin }) => ({
      summary: `This ${what} is dropped.`,
      remedy: "If it is still wanted, make it a precondition of the resource that it guards.",
      place: placeOf(origin),
    }));
  return [
    ...[...module.variables].flatMap(([name, { validations }]) => dropped(`validation of var.${name}`, validations)),
    ...[...module.outputs].flatMap(([name, { preconditions }]) =>
      dropped(`precondition of the output "${name}"`, preconditions),
    ),
  ];
}

/** A module that lies elsewhere, or has tests, may have users that no file here shows. */
function dropFolder(edits: Edits, setting: Setting, child: ModuleNode): Diagnostic[] {
  const { draft } = setting;
  const dir = draft.pathIn(child);
  if (otherCaller(setting, draft, child)) return [];
  const isTested = testsIn(draft).some(({ about }) => about === dir) || testsIn(draft.at(dir)).length > 0;
  const links = draft.files.list(dir)?.some(({ link }) => link) || realPathIn(draft.files, dir) !== dir;
  if (isTested || links || child.dir.startsWith(".."))
    return [
      {
        summary: "No module of this repository calls this one any more.",
        remedy: "Delete it, unless something else uses it.",
        place: { file: dir },
      },
    ];
  for (const { file } of child.module.files) edits.deleted.add(file.path);
  return [];
}
