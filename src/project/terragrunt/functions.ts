import { dirname, join, relative, resolve, sep } from "node:path";
import { encodeJson, fail, type Host } from "../../evaluate/index.ts";
import { type FileTree, isKnown, list, missing, type Value } from "../../model/index.ts";
import type { Environment } from "../../sources/index.ts";
import { valuesAt } from "../static-values.ts";

/** What Terragrunt's functions answer by. Paths are absolute. */
export interface UnitContext {
  readonly files: FileTree;
  readonly environment: Environment;
  /** The folder of the configuration being read, or of the one that includes it. */
  readonly dir: string;
  /** The unit's folder, also within `read_terragrunt_config`. */
  readonly original: string;
  /** The folders of the included files, by label. In an included file, only its own. */
  readonly included: ReadonlyMap<string, string>;
  /** What stands for an environment variable that is not set, given its default. */
  readonly guess?: (fallback: Value) => Value;
  /** A configuration as `read_terragrunt_config` gives it; `undefined` if there is no such file. */
  read(file: string): Value | undefined;
}

const NEED_VARIABLES = ["apply", "console", "destroy", "import", "plan", "push", "refresh"];
const NEED_LOCKING = ["apply", "destroy", "import", "plan", "refresh", "taint", "untaint"];

/** The top of the repository: the folder with `.git`, or the last that the tree can see. */
export function repositoryTop(files: FileTree, dir: string): string | undefined {
  const parent = dirname(dir);
  if (files.hides ? files.hides(parent) : files.list(join(dir, ".git")) || files.read(join(dir, ".git"))) return dir;
  return parent === dir ? undefined : repositoryTop(files, parent);
}

function slashed(path: string): string {
  return path.replaceAll(sep, "/") || ".";
}

/** The functions that need nothing but files. The rest, such as `run_cmd`, give unknowns. */
export function terragruntFunctions(context: UnitContext): NonNullable<Host["functions"]> {
  const { files, environment, dir, original, included, guess } = context;
  const exists = (path: string) => files.read(path) !== undefined || files.list(path) !== undefined;
  const fromTop = (give: (top: string) => string) => () => {
    const top = repositoryTop(files, dir);
    return top === undefined ? missing("function", "get_repo_root") : slashed(give(top));
  };
  const fromInclude = (give: (parent: string) => string) => (label?: Value) => {
    const parent = included.size > 1 ? included.get(String(label)) : ([...included.values()][0] ?? dir);
    return parent === undefined ? fail("the include must be named") : slashed(give(parent));
  };
  const findAbove = (names: readonly string[], below: string): string | undefined => {
    const parent = dirname(below);
    if (parent === below) return undefined;
    return names.map((name) => join(parent, name)).find(exists) ?? findAbove(names, parent);
  };

  const functions: Record<string, (...args: (Value | undefined)[]) => Value> = {
    find_in_parent_folders(name, fallback) {
      const found = findAbove(name ? [String(name)] : ["terragrunt.hcl", "terragrunt.hcl.json"], dir);
      return found ? slashed(found) : (fallback ?? fail("no parent folder has the file"));
    },
    read_terragrunt_config(path, fallback) {
      const file = resolve(dir, String(path));
      return (
        context.read(files.list(file) ? join(file, "terragrunt.hcl") : file) ??
        fallback ??
        fail("there is no such file")
      );
    },
    read_tfvars_file(path) {
      const values = valuesAt(files, resolve(original, String(path)));
      return isKnown(values) ? encodeJson(values) : missing("file", String(path));
    },
    get_env: (name, fallback) =>
      environment[String(name)] ||
      (fallback === undefined ? missing("variable", String(name)) : (guess?.(fallback) ?? fallback)),
    get_terragrunt_dir: () => slashed(dir),
    get_original_terragrunt_dir: () => slashed(original),
    get_parent_terragrunt_dir: fromInclude((parent) => parent),
    path_relative_to_include: fromInclude((parent) => relative(parent, dir)),
    path_relative_from_include: fromInclude((parent) => relative(dir, parent)),
    get_repo_root: fromTop((top) => top),
    get_path_to_repo_root: fromTop((top) => relative(dir, top)),
    get_path_from_repo_root: fromTop((top) => relative(top, dir)),
    get_platform: () => (process.platform === "win32" ? "windows" : process.platform),
    get_terraform_command: () => "plan",
    get_terraform_commands_that_need_vars: () => list(NEED_VARIABLES),
    get_terraform_commands_that_need_locking: () => list(NEED_LOCKING),
    get_terraform_commands_that_need_input: () => list(["apply", "import", "init", "plan", "refresh"]),
    get_terraform_commands_that_need_parallelism: () => list(["apply", "plan", "destroy"]),
    get_terragrunt_source_cli_flag: () => environment.TG_SOURCE ?? "",
    mark_as_read: (path) => path ?? null,
  };
  return new Map(Object.entries(functions));
}
