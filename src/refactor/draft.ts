import { basename, dirname, join, resolve } from "node:path";
import { type LoadedConfig, loadConfig, type ModuleNode, readSourceFile } from "../config/index.ts";
import { applyEdits, isJsonFile, type Range, type SourceFile, type TextEdit } from "../hcl/index.ts";
import { append, type Engine, type FileTree, type Rewrite, realPathIn, rootedAt } from "../model/index.ts";
import { withFiles } from "../project/index.ts";
import { GAP, layOut, lineEndOf } from "./layout.ts";
import { refusingInvalid } from "./refusal.ts";

/** Changes to the files of one draft, by absolute path. New text needs no indentation, and its lines end in LF. */
export class Edits {
  readonly ranges = new Map<string, TextEdit[]>();
  readonly appended = new Map<string, string[]>();
  readonly deleted = new Set<string>();

  replace({ path }: SourceFile, { start, end }: Range, text: string): void {
    append(this.ranges, path, { start, end, text });
  }

  insert(file: SourceFile, at: number, text: string): void {
    this.replace(file, { start: at, end: at }, text);
  }

  /** Takes out whole lines. */
  remove(file: SourceFile, lines: Range): void {
    this.replace(file, lines, GAP);
  }

  /** Adds a block at the end of a file, which need not exist. */
  append(path: string, block: string): void {
    append(this.appended, path, block);
  }
}

/** The repository's files with the edits made so far, seen from one module. Nothing is written. */
export class Draft {
  readonly files: FileTree;
  readonly engine: Engine;
  readonly #original: FileTree;
  /** By real path. `undefined` is a file that is deleted. */
  readonly #texts: ReadonlyMap<string, string | undefined>;
  #loaded: LoadedConfig | undefined;

  constructor(original: FileTree, engine: Engine, texts = new Map<string, string | undefined>()) {
    this.#original = original;
    this.#texts = texts;
    this.engine = engine;
    this.files = texts.size === 0 ? original : overlay(original, texts);
  }

  /** The module's folder. */
  get dir(): string {
    return this.files.root;
  }

  /** The module with the local ones that it calls. Those that `init` downloads stay closed. */
  get loaded(): LoadedConfig {
    this.#loaded ??= this.read(() => loadConfig(this.files, this.engine));
    return this.#loaded;
  }

  get root(): ModuleNode {
    return this.loaded.root;
  }

  /** Runs a job that reads these files. */
  read<T>(job: () => T): T {
    return this.#texts.size === 0 ? job() : refusingInvalid(job);
  }

  /** The same files, seen from another module. */
  at(dir: string): Draft {
    if (resolve(this.dir, dir) === this.dir) return this;
    return new Draft(rootedAt(this.#original, resolve(this.dir, dir)), this.engine, new Map(this.#texts));
  }

  pathIn({ dir }: ModuleNode, name = ""): string {
    return resolve(this.dir, dir, name);
  }

  with({ ranges, appended, deleted }: Edits): Draft {
    if (ranges.size + appended.size + deleted.size === 0) return this;
    const texts = new Map(this.#texts);
    const usualLineEnd = lineEndOf(this.root.module.files[0]?.file.text ?? "") ?? "\n";
    for (const path of new Set([...ranges.keys(), ...appended.keys()])) {
      const before = textIn(this.files, path);
      const edited = joinBlocks([applyEdits(before, ranges.get(path) ?? []), ...(appended.get(path) ?? [])]);
      const text = isJsonFile(path) ? edited : layOut(before, edited, lineEndOf(before) ?? usualLineEnd);
      texts.set(realPathIn(this.#original, path), text.trim() === "" && !appended.has(path) ? undefined : text);
    }
    for (const path of deleted) texts.set(join(realPathIn(this.#original, dirname(path)), basename(path)), undefined);
    return new Draft(this.#original, this.engine, texts);
  }

  /** What differs from the files as they were read. */
  rewrites(): Rewrite[] {
    return [...this.#texts.keys()].sort().flatMap((file): Rewrite[] => {
      const [was, text] = [textIn(this.#original, file), this.#texts.get(file)];
      if (text === undefined)
        return this.#original.read(file) ? [{ kind: "rewrite", file, was, text: "", deletes: true }] : [];
      return text === was ? [] : [{ kind: "rewrite", file, was, text }];
    });
  }
}

function textIn(files: FileTree, path: string): string {
  return readSourceFile(files, dirname(path), basename(path)).text;
}

function joinBlocks(texts: readonly string[]): string {
  const gapAfter = (text = "") => (text === "" || /\n\r?\n$/.test(text) ? "" : text.endsWith("\n") ? "\n" : "\n\n");
  return texts.map((text, index) => gapAfter(texts[index - 1]) + text).join("");
}

/** An edit shows through every link to its file. */
function overlay(files: FileTree, texts: ReadonlyMap<string, string | undefined>): FileTree {
  const written = new Map([...texts].flatMap(([path, text]) => (text === undefined ? [] : [[path, text] as const])));
  const edited = withFiles(files, () => written);
  const isDeleted = (path: string) => texts.has(path) && !written.has(path);
  return {
    ...edited,
    read(path) {
      const real = realPathIn(files, path);
      return isDeleted(real) ? undefined : edited.read(real);
    },
    list(path) {
      const real = realPathIn(files, path);
      return edited.list(real)?.filter(({ name }) => !isDeleted(join(real, name)));
    },
  };
}
