import { locatingErrors } from "../../config/blocks.ts";
import { ModuleLoader, type ModuleNode } from "../../config/tree.ts";
import { InputError } from "../../model/diagnostic.ts";
import { commitsOf } from "../../sources/git.ts";
import { commitBase, repositoryOf } from "../../sources/git-base.ts";
import type { Environment } from "../../sources/working-directory.ts";
import type { Project } from "../project.ts";

/** The root module at git's last commit, where a deleted block still has its guard. Nobody asked for it, so it may fail. */
export async function committedRoot(
  { files, engine }: Project,
  environment: Environment,
): Promise<ModuleNode | undefined> {
  try {
    const repository = repositoryOf(files.root, environment);
    if (!repository) return undefined;
    const before = commitBase(repository, "HEAD", commitsOf(repository, ["HEAD"])[0]).before(files.root);
    return await locatingErrors(() => new ModuleLoader(before, engine, []).loadTree(new Map()));
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
