import { basename, dirname, resolve } from "node:path";
import { readSettings } from "../../config/settings.ts";
import { allNodes } from "../../config/tree.ts";
import type { Answer } from "../../model/answer.ts";
import { entryOf, groupBy } from "../../model/collections.ts";
import type { FileTree } from "../../model/file-tree.ts";
import type { ReportedBlock } from "../../model/report.ts";
import { realPath } from "../../sources/disk.ts";
import { answersFor } from "./answers.ts";
import { type ModuleComparison, type ModuleVersions, moduleComparer } from "./compare.ts";
import { folderOf, type PublishedModule } from "./modules.ts";

export type Comparisons = ReadonlyMap<PublishedModule, ModuleComparison>;

/** Each module sees the blocks of those that it calls as if they were written, so that none is proposed twice. */
export function modulesComparer(
  modules: readonly PublishedModule[],
  common: Pick<ModuleVersions, "engine" | "environment" | "equivalences">,
): (answers: readonly Answer[]) => Promise<Comparisons> {
  // After an answer, a module is read again only if those blocks have changed.
  const comparers = new Map<string, ReturnType<typeof moduleComparer>>();
  return async (answers) => {
    const comparisons = new Map<PublishedModule, ModuleComparison>();
    for (const module of modules) {
      const { before, after } = module;
      if (!before || !after) continue;
      const settings = readSettings(after.files);
      const folders = new Set(allNodes(after.root).map((node) => folderOf(module, node)));
      const pending = proposedBlocks(comparisons).filter((block) => folders.has(folderOfBlock(block)));
      const compare = await entryOf(comparers, JSON.stringify([module.dir, pending]), () =>
        moduleComparer({
          ...common,
          before: before.files,
          after: withBlocks(after.files, pending),
          equivalences: [...settings.equivalences, ...common.equivalences],
        }),
      );
      comparisons.set(module, compare([...settings.answers, ...answersFor(module, answers)]));
    }
    return comparisons;
  };
}

export function proposedBlocks(comparisons: Comparisons): ReportedBlock[] {
  return [...comparisons.values()].flatMap(({ blocks }) => blocks);
}

export function folderOfBlock({ file }: ReportedBlock): string {
  return realPath(dirname(file));
}

/** No pattern of a `fileset` is likely to match it. */
const PENDING = "tfmoved-pending-blocks.tf";

function withBlocks(files: FileTree, blocks: readonly ReportedBlock[]): FileTree {
  if (blocks.length === 0) return files;
  const byFolder = groupBy(blocks, folderOfBlock);
  const pendingIn = (dir: string) => byFolder.get(realPath(resolve(files.root, dir)));
  return {
    ...files,
    read(path) {
      const pending = basename(path) === PENDING ? pendingIn(dirname(path)) : undefined;
      if (!pending) return files.read(path);
      return Buffer.from(pending.map(({ from, to }) => `moved {\nfrom = ${from}\nto = ${to}\n}\n`).join(""));
    },
    list(path) {
      const entries = files.list(path);
      return entries && pendingIn(path) ? [...entries, { name: PENDING, kind: "file" }] : entries;
    },
  };
}
