import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, vi } from "vitest";
import { parse } from "yaml";
import { describeWith } from "./binaries.ts";
import { commit, repositoryWith } from "./git.ts";
import { parseMarkdown } from "./markdown.ts";
import { folderWith } from "./workspace.ts";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));
export const ACTION = parse(readFileSync(join(REPOSITORY, "action.yml"), "utf8"));

/** A PATH on which `tfmoved` is the built command. */
export function pathWithTfmoved() {
  const dir = folderWith();
  symlinkSync(join(REPOSITORY, "bin/tfmoved.js"), join(dir, "tfmoved"));
  return dir + delimiter + process.env.PATH;
}

/** A repository of the sources as they are now, with nothing built. Building there leaves other tests their dist/. */
export function freshClone() {
  const dir = repositoryWith();
  for (const name of readdirSync(REPOSITORY)) {
    if (![".git", "node_modules", "dist", "fixtures", "test"].includes(name))
      cpSync(join(REPOSITORY, name), join(dir, name), { recursive: true });
  }
  commit(dir, {}, "v0.0.1");
  return dir;
}

/** The user's registry and cache, without what `npm test` says of this package. */
const NPM_ENVIRONMENT = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(?:npm_(?!config_)|npm_config_local_prefix|GIT_|NODE_ENV)/.test(name),
    ),
  ),
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
  npm_config_update_notifier: "false",
};

/** Runs a script as a pipeline would. */
export function shell(cwd, script, env = {}) {
  return spawnSync("bash", ["--noprofile", "--norc", "-eo", "pipefail", "-c", script], {
    cwd,
    encoding: "utf8",
    env: { ...NPM_ENVIRONMENT, ...env },
  });
}

export function succeeds(cwd, script, env = {}) {
  const { status, stdout, stderr } = shell(cwd, script, env);
  expect(status, `${script}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

/** A suite that installs packages, and so needs a registry. */
export function describeInstalling(name, suite) {
  vi.setConfig({ testTimeout: 300_000, hookTimeout: 120_000 });
  describeWith("npm", name, suite, { probe: ["view", "yaml", "name", "--prefer-offline", "--fetch-retries=0"] });
}

/** The code blocks of one language in a page. */
export function examples(page, language) {
  const nodes = parseMarkdown(readFileSync(join(REPOSITORY, page), "utf8"));
  return nodes("code").flatMap(({ lang, value }) => (lang === language ? value : []));
}
