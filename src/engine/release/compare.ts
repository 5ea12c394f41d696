import { findInstalled } from "../../config/installed.ts";
import { allNodes, ModuleLoader, type ModuleNode } from "../../config/tree.ts";
import type { Answer } from "../../model/answer.ts";
import type { Equivalence } from "../../model/equivalence.ts";
import type { FileTree } from "../../model/file-tree.ts";
import type { Engine } from "../../model/layout.ts";
import type { ModuleChanges } from "../../model/module-changes.ts";
import type { InstalledModule } from "../../model/working-directory.ts";
import { EMPTY_STATE } from "../../sources/state.ts";
import { type Environment, installedModules } from "../../sources/working-directory.ts";
import { movedFile } from "../block-files.ts";
import { Evaluator } from "../evaluator.ts";
import { supports } from "../features.ts";
import type { Matcher } from "../pairing.ts";
import { PathScreen } from "../secrets/paths.ts";
import { SecretTexts } from "../secrets/secret-texts.ts";
import { matchAcrossTypes } from "../successors.ts";
import { changesOf } from "../versions/changes.ts";
import { compareVersions, outlineVersions, type VersionComparison } from "../versions/compare.ts";

export interface ModuleVersions {
  readonly before: FileTree;
  readonly after: FileTree;
  readonly engine: Engine;
  readonly environment: Environment;
  readonly equivalences: readonly Equivalence[];
}

export interface ModuleComparison extends ModuleChanges {
  readonly before: ModuleNode;
  readonly after: ModuleNode;
  readonly versions: VersionComparison;
}

/** Reads and evaluates both versions of a module. The result compares them, for every consumer at once. */
export async function moduleComparer(
  versions: ModuleVersions,
): Promise<(answers: readonly Answer[]) => ModuleComparison> {
  const { engine, environment, equivalences } = versions;
  const open = async (files: FileTree, installed: readonly InstalledModule[]) => {
    const loader = new ModuleLoader(files, engine, installed);
    const root = await loader.loadTree(new Map());
    return Evaluator.create({ files, engine, loader, root, assignments: new Map(), workspace: "", state: EMPTY_STATE });
  };
  const older = await open(versions.before, []);
  const newer = await open(versions.after, newlyCalled(installedModules(versions.after, environment), older.root));
  const outlined = await outlineVersions(older, newer);

  const { root } = newer;
  const retypes = supports({ engine, root }, "movedFromNullResource");
  const match: Matcher = (input) =>
    matchAcrossTypes({ ...input, equivalences }, ({ address }) => retypes && address.resource.type === "null_resource");
  const screen = new PathScreen(new SecretTexts([]), [older.root, root]);
  return (answers) => {
    const comparison = compareVersions(outlined, match, answers);
    const changes = changesOf(comparison, (dir) => movedFile({ files: versions.after, engine, unit: undefined }, dir));
    return { ...screen.report(changes), before: older.root, after: root, versions: comparison };
  };
}

/** A module that both versions call is compared as a call, since only one version of it can be installed. */
function newlyCalled(installed: readonly InstalledModule[], before: ModuleNode): InstalledModule[] {
  const sources = allNodes(before).flatMap(({ module }) =>
    [...module.calls.values()].flatMap(({ source }) => (source.kind === "literal" ? String(source.value) : [])),
  );
  const unpinned = (source: string) => source.replace(/\?.*/s, "");
  return installed.filter((module) =>
    sources.every(
      (source) => !findInstalled([{ ...module, source: unpinned(module.source) }], "", unpinned(source), undefined),
    ),
  );
}
