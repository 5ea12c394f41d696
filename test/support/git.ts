import { execFileSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { devNull } from "node:os";
import { folderWith, writeFiles } from "./workspace.ts";

/** Neither the user's settings nor those of a hook that runs the tests. */
export const GIT_ENVIRONMENT = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1" };

export function git(cwd, ...args) {
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  return execFileSync("git", [...author, ...args], {
    cwd,
    env: GIT_ENVIRONMENT,
    encoding: "utf8",
    stdio: "pipe",
  }).trim();
}

/** Writes the files, commits the whole work tree, and gives the commit. */
export function commit(dir, files = {}, tag = undefined) {
  writeFiles(dir, files);
  git(dir, "add", "--all");
  git(dir, "commit", "--allow-empty", "--message", "Change");
  if (tag) git(dir, "tag", tag);
  return git(dir, "rev-parse", "HEAD");
}

/** A repository on the branch `main`, with one commit if files are given. */
export function repositoryWith(files = undefined, tag = undefined) {
  const dir = realpathSync(folderWith());
  git(dir, "init", "--initial-branch", "main");
  if (files) commit(dir, files, tag);
  return dir;
}
