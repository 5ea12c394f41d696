import { basename, join, relative, resolve } from "node:path";
import { type Assignment, moduleFileNames, type VariableOption } from "../../config/index.ts";
import { isJsonFile, parseFile } from "../../hcl/index.ts";
import {
  type Engine,
  type FileTree,
  isKnown,
  missing,
  only,
  realPathIn,
  rootedAt,
  type Value,
} from "../../model/index.ts";
import {
  type Download,
  type Environment,
  isOnPath,
  isWithin,
  type ModuleDownloads,
  type ResolvedUnit,
} from "../../sources/index.ts";
import { entryIn, knownStart, stringIn, textAt } from "../static-values.ts";
import { lacksValues, readConfig, UNIT_FILES, type UnitConfig, withRendered } from "./config.ts";
import { generatedFiles } from "./generate.ts";
import { extraArguments, extraEnvironment, NULLS_FILE, nullInputs, unitAssignments } from "./inputs.ts";
import { withCopy, withFiles, withMounted } from "./overlay.ts";
import { asModuleSource, isGenerated, type SourceFolder, sourceFolder } from "./source.ts";
import { stackPartAt } from "./stack.ts";

/** A Terragrunt unit as its files alone tell it. Each part is read when first asked for. Paths are absolute. */
export class StaticUnit {
  readonly dir: string;
  /** The files that it includes. */
  readonly includes: readonly string[];
  /** The folder of the stack that generates it. */
  readonly stack: string | undefined;
  /** The folder that its stack copies to make it. */
  readonly template: string | undefined;
  readonly #given: FileTree;
  readonly #files: FileTree;
  readonly #file: string;
  readonly #environment: Environment;
  readonly #config: UnitConfig;
  readonly #resolved: ResolvedUnit | undefined;
  readonly #download: Download | undefined;
  /** Whether anything read so far took the default of a `get_env`. */
  #hasGuessed = false;
  #source: SourceFolder | null | undefined;
  #generated: Map<string, string | undefined> | undefined;
  #assembled: FileTree | undefined;

  constructor(files: FileTree, dir: string, environment: Environment, resolved?: ResolvedUnit, download?: Download) {
    const part = stackPartAt(files, dir, environment);
    this.dir = dir;
    this.stack = part?.stack;
    this.template = part?.template;
    this.#given = files;
    this.#files = part?.files ?? files;
    this.#file =
      UNIT_FILES.map((name) => join(dir, name)).findLast((file) => this.#files.read(file)) ??
      join(dir, "terragrunt.hcl");
    this.#environment = environment;
    const { config, includes } = readConfig(this.#files, this.#file, environment, (fallback) => {
      this.#hasGuessed = true;
      return fallback;
    });
    this.includes = includes;
    this.#config = resolved ? withRendered(config, resolved.rendered) : config;
    this.#resolved = resolved;
    this.#download = download;
  }

  /** The same unit with its remote source in `files`. `undefined` where that is not known, or the download fails. */
  async downloaded(downloads: ModuleDownloads): Promise<StaticUnit | undefined> {
    const source = this.#sourceValue();
    const download = typeof source === "string" && (await downloads.get(asModuleSource(source), this.engine));
    return download ? new StaticUnit(this.#given, this.dir, this.#environment, undefined, download) : undefined;
  }

  /** Discovery takes a file with a syntax error for unknown. To open the unit, the error has to be named. */
  checkSyntax(): void {
    for (const path of [this.#file, ...this.includes]) {
      const text = textAt(this.#files, path);
      if (text !== undefined && !isJsonFile(path)) parseFile({ path, text });
    }
  }

  /** The folder of its root module's code: the source, if that is in the repository, or else its own. */
  get root(): string {
    return this.#sourceFolder()?.dir ?? this.dir;
  }

  /** Whether the code that runs is not at hand: a download, another commit of `root`, or a source that is unknown. */
  get remote(): boolean {
    return this.#sourceFolder()?.pinned ?? (this.#sourceValue() !== null || !this.#files.read(this.#file));
  }

  /** Whether there is anything to run. A file that is only there to be included or copied has nothing. */
  get hasCode(): boolean {
    if (this.stack) return true;
    if (lacksValues(this.#files, this.#file)) return false;
    if (this.#sourceValue() !== null) return true;
    return (
      moduleFileNames(this.#files, this.dir, "tofu").length > 0 ||
      [...this.generated.values()].some((text) => /^\s*(?:resource|module)\b/m.test(text))
    );
  }

  /**
   * The root module as Terragrunt would assemble it: the unit's own files over the source's, and the generated ones over
   * both. If the unit is `remote`, the source's files are there only once it is downloaded.
   */
  get files(): FileTree {
    this.#assembled ??= withFiles(this.#withDataDir(this.#copied()), () => this.generated);
    return this.#assembled;
  }

  /** The texts of the generated files, by their paths in `files`. One that is not known is empty. */
  get generated(): ReadonlyMap<string, string> {
    return new Map(
      Array.from(this.#generatedFiles(), ([file, text]) => [file, text ?? (isJsonFile(file) ? "{}" : "")]),
    );
  }

  /** The generated files whose text is not known. They may declare anything. */
  get unknownFiles(): string[] {
    return [...this.#generatedFiles()].flatMap(([file, text]) => (text === undefined ? file : []));
  }

  /** Its own `terraform_binary`. */
  get program(): string | undefined {
    return stringIn(this.#config, "terraform_binary") || undefined;
  }

  /** Whether its `remote_state` has OpenTofu encrypt the state. */
  get encrypts(): boolean {
    return stringIn(entryIn(entryIn(this.#config, "remote_state"), "encryption"), "key_provider") !== undefined;
  }

  /** Unless the unit or the environment chooses a program, Terragrunt prefers OpenTofu. */
  get engine(): Engine {
    const { TG_TF_PATH, TERRAGRUNT_TFPATH } = this.#environment;
    const program = TG_TF_PATH || TERRAGRUNT_TFPATH || this.program || this.#resolved?.program;
    if (program) return basename(program).includes("tofu") ? "tofu" : "terraform";
    const hasTofuFiles = () => moduleFileNames(this.files, ".", "tofu").some((name) => /\.tofu(?:\.json)?$/.test(name));
    return isOnPath("tofu", this.#environment) || hasTofuFiles() ? "tofu" : "terraform";
  }

  get workspace(): string {
    const chosen = extraEnvironment(this.#config).get("TF_WORKSPACE");
    return typeof chosen === "string" && chosen !== "" ? chosen : "default";
  }

  /** Those that `extra_arguments` name. `assignments` has their values already. */
  get varFiles(): string[] {
    const files = this.#copied();
    return extraArguments(this.#config, files).flatMap((argument) =>
      argument !== "unknown" && "file" in argument ? realPathIn(files, argument.file) : [],
    );
  }

  get remoteState(): { readonly type: string; readonly settings: Value } | undefined {
    const state = entryIn(this.#config, "remote_state");
    const type = stringIn(state, "backend");
    return type ? { type, settings: entryIn(state, "config") } : undefined;
  }

  /** The value that wins for each variable, with the user's own flags last. */
  assignments(declared: ReadonlyMap<string, unknown>, options: readonly VariableOption[]): Map<string, Assignment> {
    const file = realPathIn(this.#files, this.#file);
    const unknown = this.unknownFiles.filter((generated) => /\.tfvars(?:\.json)?$/.test(generated));
    // A variable file whose text is not known is read as one that is absent.
    const files = withFiles(
      { ...this.files, read: (path) => (unknown.includes(path) ? undefined : this.files.read(path)) },
      () => new Map([[join(this.files.root, NULLS_FILE), nullInputs(this.#config)]]),
    );
    const assignmentsBy = (config: UnitConfig) =>
      unitAssignments({ config, files, file, environment: this.#environment }, declared, options);
    const found = assignmentsBy(this.#config);
    if (!this.#hasGuessed) return found;

    // The pipeline that applies may well set what is not set here.
    const { config } = readConfig(this.#files, this.#file, this.#environment, () => missing("function", "get_env"));
    for (const [name, { value }] of assignmentsBy(config)) {
      const assignment = found.get(name);
      if (assignment && typeof value !== "string" && value.kind === "value")
        found.set(name, { ...assignment, guessed: true });
    }
    return found;
  }

  /** Whether Terragrunt itself could tell no more of the root module and its inputs. */
  get isComplete(): boolean {
    const settings = [entryIn(this.#config, "inputs"), entryIn(entryIn(this.#config, "terraform"), "extra_arguments")];
    return !this.remote && this.unknownFiles.length === 0 && settings.every(isKnown);
  }

  /** The unit's own folder, where its settings are. */
  get ownFiles(): FileTree {
    return rootedAt(this.#files, this.dir);
  }

  /** The user's own file behind one of `files`. One that is downloaded or generated has none. */
  originalFile(path: string): string | undefined {
    if (this.#generatedFiles().has(resolve(this.files.root, path))) return undefined;
    return this.#originals(path).find((file) => this.#files.read(file));
  }

  /**
   * The folder where a module's blocks last, for a `dir` relative to the root module; `undefined` for a download.
   * The root's go beside terragrunt.hcl, since its keys come from this unit's inputs and other units share the source.
   */
  homeOf(dir: string): string | undefined {
    const folders = this.#originals(dir);
    // A template reaches its units only when the stack is generated again, and the source does at once.
    if (dir === ".") return this.stack ? folders.at(-1) : folders[0];
    return folders.find((folder) => moduleFileNames(this.#files, folder, "tofu").length > 0);
  }

  /** Whether a path lies in a copy that Terragrunt makes anew. */
  isInCopy(path: string): boolean {
    const copies = [this.#resolved?.cacheDir, this.stack && this.dir];
    return isGenerated(path) || copies.some((copy) => copy && isWithin(copy, path));
  }

  /** Where a path of `files` may have been copied from, with the one that wins first. */
  #originals(path: string): string[] {
    const { root: base } = this.files;
    const copy = resolve(base, path);
    if (!isWithin(base, copy) && !this.isInCopy(copy)) return [copy];
    const own = this.stack ? this.template : this.dir;
    const folders = [...(own && isWithin(base, copy) ? [own] : []), ...(this.remote ? [] : [this.root])];
    return folders.map((folder) => join(folder, relative(base, copy))).filter((original) => !this.isInCopy(original));
  }

  /** With the modules that `init` installed in Terragrunt's cache, if that has one copy. */
  #withDataDir(files: FileTree): FileTree {
    if (this.#resolved) return files;
    const below = (dir: string) => (files.list(dir) ?? []).map(({ name }) => join(dir, name));
    const inner = /[^:]\/\/+([^?]*)/.exec(knownStart(this.#sourceValue()))?.[1] ?? "";
    const copies = below(join(this.dir, ".terragrunt-cache")).flatMap(below);
    const dataDir = only(copies.map((copy) => join(copy, inner, ".terraform")).filter((dir) => files.list(dir)));
    return dataDir ? withCopy(files, dataDir, join(files.root, ".terraform")) : files;
  }

  #sourceValue(): Value {
    // An override of the source leaves no telling where the code comes from.
    if (this.#environment.TG_SOURCE || this.#environment.TG_SOURCE_MAP) return missing("variable", "TG_SOURCE");
    return entryIn(entryIn(this.#config, "terraform"), "source");
  }

  #sourceFolder(): SourceFolder | null {
    if (this.#source === undefined) this.#source = sourceFolder(this.#files, this.dir, this.#sourceValue()) ?? null;
    return this.#source;
  }

  #copied(): FileTree {
    if (this.#resolved) return rootedAt(this.#files, this.#resolved.workingDir);
    if (this.#download) {
      const copy = join(this.dir, ".terragrunt-cache", "source");
      const root = join(copy, this.#download.dir);
      return rootedAt(withCopy(withMounted(this.#files, copy, this.#download.files), this.dir, root), root);
    }
    if (this.remote || this.root === this.dir) return rootedAt(this.#files, this.dir);
    return rootedAt(withCopy(this.#files, this.dir, this.root), this.root);
  }

  #generatedFiles(): ReadonlyMap<string, string | undefined> {
    this.#generated ??= generatedFiles(this.#config, this.#copied());
    return this.#generated;
  }
}

/** Reads a unit and starts nothing. What would take a command, a dependency's outputs or a missing file is unknown. */
export function readUnit(files: FileTree, dir: string, environment: Environment): StaticUnit {
  return new StaticUnit(files, dir, environment);
}
