import { resolve } from "node:path";
import type { Evaluation } from "../evaluate/index.ts";
import { type FileTree, InputError } from "../model/index.ts";
import type { ModuleDownloads } from "../sources/index.ts";
import type { StaticUnit } from "./terragrunt/unit.ts";

/** The user's own file behind one of a root module's. Under Terragrunt, one that is downloaded or generated has none. */
export function originalFile(
  { files, unit }: { files: FileTree; unit: StaticUnit | undefined },
  path: string,
): string | undefined {
  return unit ? unit.originalFile(path) : resolve(files.root, path);
}

/** A module that came with a downloaded source is not the user's own, although it is called by a local path. */
export function withOwnership(evaluation: Evaluation, unit: StaticUnit | undefined): Evaluation {
  if (!unit) return evaluation;
  const modules = evaluation.expanded.modules.map((module) => ({
    ...module,
    own: module.own && (module.dir === "." || unit.homeOf(module.dir) !== undefined),
  }));
  return { ...evaluation, expanded: { ...evaluation.expanded, modules } };
}

/** The unit with all its code. `undefined` for a remote source that cannot be had. */
export async function withSource(
  unit: StaticUnit,
  downloads: ModuleDownloads | undefined,
): Promise<StaticUnit | undefined> {
  return unit.remote ? downloads && unit.downloaded(downloads) : unit;
}

export async function requireSource(unit: StaticUnit, downloads: ModuleDownloads | undefined): Promise<StaticUnit> {
  const whole = await withSource(unit, downloads);
  if (whole) return whole;
  throw new InputError({
    summary: downloads
      ? "The source of this Terragrunt unit could not be downloaded."
      : "This Terragrunt unit runs code that is not in the work tree, and --base does not start Terragrunt.",
    remedy: remedyForSource(downloads !== undefined),
    place: { file: unit.dir },
  });
}

/** What to do about a unit whose source is missing, by whether a download was tried. */
export function remedyForSource(tried: boolean): string {
  return `${tried ? "Check" : "Run with --fetch-modules, or check"} it against its state, without --base.`;
}
