import { dirname, join, resolve } from "node:path";
import { type Block, BlockError, moduleFileNames, readBlocks } from "../../config/blocks.ts";
import { append } from "../../model/collections.ts";
import { InputError } from "../../model/diagnostic.ts";
import type { FileTree } from "../../model/file-tree.ts";
import { decodeText } from "../../model/json.ts";
import { realPath } from "../../sources/disk.ts";

/** A folder that holds configuration files or a Terragrunt unit. Its paths are real ones. */
interface Folder {
  readonly configured: boolean;
  readonly unit: boolean;
  /** Whether a backend or a state shows that it is run by itself, whoever else calls it. */
  readonly standalone: boolean;
  readonly calls: readonly string[];
  /** The targets of its files that are links. */
  readonly links: readonly string[];
  /** The files and folders above it that its text names, as `file()` would. */
  readonly reads: readonly string[];
}

const UNIT_FILES = ["terragrunt.hcl", "terragrunt.hcl.json"];
const SKIPPED = /^(?:\.|node_modules$|terraform\.tfstate\.d$)/;

/** The modules in and below some folders, and how they depend on each other. */
export class Monorepo {
  readonly #files: FileTree;
  readonly #folders = new Map<string, Folder>();
  readonly #found: string[] = [];

  private constructor(files: FileTree) {
    this.#files = files;
  }

  static async survey(files: FileTree, dirs: readonly string[]): Promise<Monorepo> {
    const monorepo = new Monorepo(files);
    for (const dir of dirs) monorepo.#walk(dir);
    const queue = new Set(monorepo.#found);
    for (const dir of queue) {
      const folder = await monorepo.#read(dir);
      monorepo.#folders.set(dir, folder);
      for (const called of folder.calls) queue.add(called);
    }
    return monorepo;
  }

  #walk(dir: string): void {
    const entries = this.#files.list(dir) ?? [];
    // What `init` downloads, under whatever name TF_DATA_DIR gives it.
    if (entries.some(({ name }) => name === "modules.json")) return;
    const isUnit = entries.some(({ name }) => UNIT_FILES.includes(name));
    if (isUnit || moduleFileNames(this.#files, dir, "tofu").length > 0) this.#found.push(dir);
    for (const { name, kind } of entries) {
      const path = join(dir, name);
      if (kind === "directory" && !SKIPPED.test(name) && realPath(path) === path) this.#walk(path);
    }
  }

  async #read(dir: string): Promise<Folder> {
    const files = this.#files;
    const present = (files.list(dir) ?? []).flatMap(({ name, kind }) => (kind === "file" ? name : []));
    const names = moduleFileNames(files, dir, "tofu");
    const blocks: Block[][] = [];
    const reads: string[][] = [];
    for (const name of names) {
      const text = decodeText(files.read(join(dir, name)) ?? new Uint8Array());
      // Parsing is most of the cost, and few files have a local call.
      const mayCall = /\bsource"?\s*[=:]\s*"\.\.?[/\\"]/.test(text);
      if (mayCall || /\b(?:backend|cloud)\b/.test(text)) blocks.push(await blocksIfValid(files, dir, name));
      reads.push(
        Array.from(text.matchAll(OUTSIDE), ([, path = "", rest]) => resolve(dir, rest ? dirname(`${path}x`) : path)),
      );
    }
    const hasBackend = blocks
      .flat()
      .some(({ origin, body }) => origin.type === "terraform" && (body.backend || body.cloud));
    return {
      configured: names.length > 0,
      unit: present.some((name) => UNIT_FILES.includes(name)),
      standalone: hasBackend || present.includes("terraform.tfstate"),
      calls: blocks
        .flat()
        .flatMap(({ origin, body: { source } }) =>
          origin.type === "module" && typeof source === "string" && /^\.\.?(?:[/\\]|$)/.test(source)
            ? realPath(resolve(dir, source.replaceAll("\\", "/")))
            : [],
        ),
      links: present.map((name) => realPath(join(dir, name))).filter((path) => dirname(path) !== dir),
      reads: reads.flat(),
    };
  }

  /** The folders that nothing calls or links to. With `units`, Terragrunt's too, but for the files that they include. */
  roots(units: boolean): string[] {
    const all = [...this.#folders];
    const called = new Set(all.flatMap(([dir, { calls }]) => calls.filter((other) => other !== dir)));
    const linked = new Set(all.flatMap(([, { links }]) => links));
    const included = new Set(all.flatMap(([dir, { unit }]) => (unit ? ancestorsOf(dir) : [])));
    return [...new Set(this.#found)].sort().filter((dir) => {
      const { configured, unit, standalone } = this.#folders.get(dir) ?? {};
      if (!configured) return units && unit && !included.has(dir);
      const isShared = moduleFileNames(this.#files, dir, "tofu").every((name) => linked.has(join(dir, name)));
      return !isShared && (standalone || !called.has(dir));
    });
  }

  /** The modules that a change to these files may alter: their own, those that read them, and the callers of either. */
  affectedBy(changed: readonly string[]): Set<string> {
    const dependants = new Map<string, string[]>();
    const readers = new Map<string, string[]>();
    for (const [dir, { calls, links, reads }] of this.#folders) {
      for (const called of calls) append(dependants, called, dir);
      for (const path of [...links, ...reads]) append(readers, path, dir);
    }
    const affected = new Set<string>();
    for (const file of changed) {
      const around = ancestorsOf(file);
      // Configuration is its own folder's alone, where templates and variable files lie in folders below.
      const owners = CONFIGURATION.test(file) ? around.slice(0, 1) : around.filter((dir) => this.#folders.has(dir));
      const read = (CONFIGURATION.test(file) ? [file] : [file, ...around]).flatMap((path) => readers.get(path) ?? []);
      for (const dir of [...owners.slice(0, 1), ...read]) affected.add(dir);
    }
    for (const dir of affected) for (const caller of dependants.get(dir) ?? []) affected.add(caller);
    return affected;
  }
}

export const CONFIGURATION = /\.(?:tf|tofu)(?:\.json)?$/;

/** A path that leads upwards and is no module's source, with a mark where an interpolation or a pattern cuts it short. */
const OUTSIDE = /(?<!\bsource"?\s{0,40}[=:]\s{0,40})(?:"|\}\/)(?:\.\/)?(\.\.\/[^"$*\n]*)([$*])?/g;

/** A file that does not parse is reported by the check of each root that loads it. */
async function blocksIfValid(files: FileTree, dir: string, name: string): Promise<Block[]> {
  try {
    return await readBlocks(files, dir, name);
  } catch (error) {
    if (error instanceof InputError || error instanceof BlockError) return [];
    throw error;
  }
}

/** The nearest first. */
function ancestorsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...ancestorsOf(parent)];
}
