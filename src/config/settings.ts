import { resolve } from "node:path";
import { type Equivalence, parseEquivalence } from "../model/equivalence.ts";
import type { FileTree } from "../model/file-tree.ts";
import { decodeText, parseJson } from "../model/json.ts";
import { Setting } from "./setting.ts";

export interface Settings {
  readonly equivalences: readonly Equivalence[];
  readonly environments: readonly EnvironmentSettings[];
}

/** It has a state or a workspace. Paths are absolute. */
export interface EnvironmentSettings {
  readonly name: string;
  readonly state?: string;
  readonly workspace?: string;
  readonly varFiles: readonly string[];
}

const SETTINGS_FILE = ".tfmoved.json";
const VERSION = 1;
/** A name becomes part of the names of script files. */
const ENVIRONMENT_NAME = /^[\w.-]+$/;

/** Reads the root module's settings. `tfmoved.schema.json` says the same for editors, and a test keeps the two alike. */
export function readSettings(files: FileTree): Settings {
  const bytes = files.read(SETTINGS_FILE);
  if (!bytes) return { equivalences: [], environments: [] };
  const [text, file] = [decodeText(bytes), resolve(files.root, SETTINGS_FILE)];
  const json = parseJson(text, file, "Write plain JSON, without comments or trailing commas.");
  const root = new Setting(json, [], { text, file });
  const version = root.optional("version");
  // First, since a later version may well have keys that this one does not know.
  if (version) checkVersion(version);
  root.allowOnly(["$schema", "version", "ignore", "environments"]);
  if (!version) throw root.error('"version" is missing.', `Add "version": ${VERSION}.`);
  root.optional("$schema")?.text();
  return {
    equivalences: (root.optional("ignore")?.items() ?? []).map((rule) => parseEquivalence(rule.text(), rule.place())),
    environments: (root.optional("environments")?.members() ?? []).map(([name, setting]) =>
      readEnvironment(name, setting, files.root),
    ),
  };
}

function checkVersion(version: Setting): void {
  const { json } = version;
  if (json === VERSION) return;
  if (typeof json === "number" && Number.isInteger(json) && json > VERSION)
    throw version.error(`It has version ${json}, and this release reads up to ${VERSION}.`, "Please upgrade tfmoved.");
  throw version.error('"version" is not valid.', `Write "version": ${VERSION}.`);
}

function readEnvironment(name: string, setting: Setting, root: string): EnvironmentSettings {
  if (!ENVIRONMENT_NAME.test(name))
    throw setting.error(`"${name}" cannot name an environment.`, "Use only letters, digits, _, - and . in the name.");
  setting.allowOnly(["state", "workspace", "varFiles"]);
  const [state, workspace] = [setting.optional("state")?.text(), setting.optional("workspace")?.text()];
  const varFiles = (setting.optional("varFiles")?.items() ?? []).map((path) => resolve(root, path.text()));
  if (state && !workspace) return { name, state: resolve(root, state), varFiles };
  if (workspace && !state) return { name, workspace, varFiles };
  const has = state ? 'both "state" and' : 'neither "state" nor';
  throw setting.error(`The environment "${name}" has ${has} "workspace".`, "Give it one of them.");
}
