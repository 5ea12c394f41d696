import { moduleFileNames, refusingOverflow } from "../../config/index.ts";
import {
  type Answer,
  type Engine,
  type FileTree,
  InputError,
  parseEquivalence,
  type Release,
} from "../../model/index.ts";
import { type Environment, ModuleDownloads, realPath } from "../../sources/index.ts";
import { checkOptions, RELEASE_OPTIONS } from "../options.ts";
import { checkAnswers, settingsWithAnswers } from "./answers.ts";
import { type Comparisons, modulesComparer } from "./compare.ts";
import { type BaseChoice, type LastRelease, lastRelease } from "./last-release.ts";
import { isUntouched, type PublishedModule, publishedModules } from "./modules.ts";
import { reportOf } from "./report.ts";

/** Relative paths are taken from the current folder. */
export interface ReleaseOptions extends BaseChoice {
  /** The module. */
  readonly dir?: string;
  /** Whose rules apply. The default is `terraform`, unless only OpenTofu reads the module. It is run only for `fetchModules`. */
  readonly binary?: Engine;
  /** They go before those of `.tfmoved.json`. One that names nothing is an error. */
  readonly answers?: readonly Answer[];
  /** Equivalences, beside those of `.tfmoved.json`. */
  readonly ignore?: readonly string[];
  /** Deleting a block that was shipped is then no finding. It still calls for a breaking release. */
  readonly allowDeletedBlocks?: boolean;
  /** Has the binary download both versions of each called module that has changed, and compares what is inside. */
  readonly fetchModules?: boolean;
  /** For git and `TF_DATA_DIR`. The default is the process's. */
  readonly environment?: Environment;
}

/** Compares a module with its last release, for every consumer at once. It writes nothing. */
export async function release(options: ReleaseOptions = {}): Promise<Release> {
  const compare = await openRelease(options);
  return (await compare(options.answers ?? [])).release;
}

export interface ReleaseResult {
  readonly release: Release;
  readonly comparisons: Comparisons;
}

/** Reads both releases. The result gives the report for any answers. */
export function openRelease(options: ReleaseOptions): Promise<(answers: readonly Answer[]) => Promise<ReleaseResult>> {
  checkOptions(options, RELEASE_OPTIONS);
  return refusingOverflow(async () => {
    const { dir = ".", environment = process.env, allowDeletedBlocks = false } = options;
    const last = lastRelease(dir, options, environment);
    const folder = realPath(dir);
    const engine = options.binary ?? engineOf(last.base.after(folder));
    const modules = publishedModules(folder, last.base, engine, environment);
    requireModule(modules, folder, last);
    const equivalences = (options.ignore ?? []).map((rule) => parseEquivalence(rule));
    // Only a comparison finds a block that is refused for some consumers, so the module that was given always gets one.
    const touched = modules.filter((module) => module.dir === "." || !isUntouched(module, last.base, engine));
    const downloads = options.fetchModules ? new ModuleDownloads(environment) : undefined;
    const compare = modulesComparer(touched, { engine, environment, equivalences, downloads });
    return (answers) =>
      refusingOverflow(async () => {
        const comparisons = await compare(answers);
        checkAnswers(comparisons, answers);
        const report = reportOf({ folder, last, engine, modules, comparisons }, allowDeletedBlocks);
        return { release: { ...report, folder, settings: settingsWithAnswers(comparisons, answers) }, comparisons };
      });
  });
}

/** Blocks that suffice for Terraform suffice for OpenTofu, and a `.tofu` file with a `.tf` twin lets consumers run either. */
function engineOf(files: FileTree): Engine {
  const [tofu, terraform] = [moduleFileNames(files, ".", "tofu"), moduleFileNames(files, ".", "terraform")];
  return tofu.length > terraform.length ? "tofu" : "terraform";
}

/** A wrong folder on either side would make every module look new or deleted. */
function requireModule(modules: readonly PublishedModule[], folder: string, { base }: LastRelease): void {
  if (!modules.some(({ after }) => after)) {
    const summary = "This folder has no Terraform configuration.";
    throw new InputError({
      summary,
      remedy: "Name the module's folder: `tfmoved release DIR`.",
      place: { file: folder },
    });
  }
  if (base.commit === undefined && !modules.some(({ before }) => before)) {
    const summary = `The base ${base.name} has no Terraform configuration.`;
    throw new InputError({ summary, remedy: "Give --base the folder of the same module in its last release." });
  }
}
