import { dirname, relative, resolve } from "node:path";
import {
  allNodes,
  describeStale,
  loadConfig,
  moduleFileNames,
  optionalVariableFiles,
  readAssignments,
  refusingOverflow,
  staleReferences,
  type VariableOption,
} from "../../config/index.ts";
import {
  type Deployment,
  type Engine,
  entryOf,
  InputError,
  isLocalBackend,
  memoize,
  type Refactoring,
  rootedAt,
  unlessInvalid,
  workingDirOf,
} from "../../model/index.ts";
import { type Configuration, movedFile, type Repository, repositoryAround } from "../../project/index.ts";
import { completed, type Deployed, Draft, type Edited, type Setting } from "../../refactor/index.ts";
import {
  backendAsInitialized,
  detectBinary,
  diskTree,
  type Environment,
  installedModules,
  localStatePath,
  parseState,
  realPath,
  requireFolder,
} from "../../sources/index.ts";

/** Relative paths are taken from the current folder, not from `dir`. */
export interface RefactorOptions {
  /** The module that declares the addresses. */
  readonly dir?: string;
  /** They fill in what a deployment's own variable files leave open. In order: a later one wins. */
  readonly variables?: readonly VariableOption[];
  /** Whose rules apply. Without it, the files tell. */
  readonly binary?: Engine;
  /** For `TF_VAR_*` and `TF_DATA_DIR`. The default is the process's. */
  readonly environment?: Environment;
}

/** A module as it is on the disk. */
export function openModule(folder: string, { binary, environment = process.env }: RefactorOptions): Draft {
  requireFolder(folder);
  const files = diskTree(realPath(folder));
  const engine = binary ?? (detectBinary(files, environment) === "tofu" ? "tofu" : "terraform");
  if (moduleFileNames(files, ".", engine).length > 0) return new Draft(files, engine);
  throw new InputError({
    summary: "This folder has no Terraform configuration.",
    remedy: "Name the module's folder with --dir.",
    place: { file: files.root },
  });
}

/** A module, and the deployments that load it. Nothing is started, and no backend is asked. */
class Surroundings {
  readonly setting: Setting;
  readonly #repository: Repository;
  readonly #options: RefactorOptions;
  readonly #environment: Environment;
  readonly #deployments = new Map<string, Deployed[]>();
  readonly #repositoryIn = memoize((draft: Draft) => this.#repository.at(draft.files));

  constructor(draft: Draft, options: RefactorOptions) {
    const { environment = process.env } = options;
    const { dir } = draft;
    this.#options = options;
    this.#environment = environment;
    this.#repository = repositoryAround([dir], environment);

    const callers = new Map<string, string[]>();
    const callersOf = (called: string) => entryOf(callers, called, () => this.#repository.callersOf(called));
    const loading = this.#repository.loading([dir]);
    const deployments = (loading.length > 0 ? loading : this.#repository.deploymentsOf(dir)).flatMap((one) =>
      this.#opened(one, draft),
    );
    this.setting = {
      draft,
      deployments,
      isRoot: callersOf(dir).length === 0,
      callersOf: (called) => [
        ...new Set([
          ...callersOf(called),
          ...this.#repository
            .loading([called])
            .flatMap(({ root, terragrunt }) => (root === called && terragrunt ? terragrunt : [])),
        ]),
      ],
    };
    const stale = deployments
      .flatMap((one) => staleReferences(one.configure(draft).root))
      .find(({ misleads }) => misleads);
    if (stale) throw new InputError(describeStale(stale));
    for (const option of options.variables ?? [])
      if ("name" in option && !deployments.some((one) => one.configure(draft).root.module.variables.has(option.name)))
        throw new InputError({
          summary: `--var sets "${option.name}", which no root module declares.`,
          remedy: "Correct the name.",
        });
  }

  /** The same setting, with the deployments that load any of these files by a link. */
  widenedTo(files: readonly string[]): Setting {
    const { draft, deployments } = this.setting;
    const others = this.#repository.loading(files).flatMap((one) => this.#opened(one, draft));
    return { ...this.setting, deployments: [...new Set([...deployments, ...others])] };
  }

  /** A variable file that no deployment is known to load is an environment too, and so is a value that one overrides. */
  #opened(deployment: Deployment, draft: Draft): Deployed[] {
    return entryOf(this.#deployments, deployment.name, () => {
      const own = deployment.varFiles.map((file) => ({ file }));
      const siblings = this.#repository.deploymentsOf(workingDirOf(deployment));
      const given = (this.#options.variables ?? [])
        .map((option) => ("file" in option ? { file: realPath(option.file) } : option))
        .filter((option) => !("file" in option && siblings.some(({ varFiles }) => varFiles.includes(option.file))));
      const isFirst = siblings[0]?.name === deployment.name;
      return [
        this.#deployed(deployment, [...given, ...own], draft),
        ...(isFirst && own.length > 0 && given.length > 0
          ? [
              {
                ...this.#deployed(deployment, [...own, ...given], draft),
                name: "the flags' environment",
                stored: () => undefined,
              },
            ]
          : []),
      ];
    });
  }

  #deployed(deployment: Deployment, variables: readonly VariableOption[], draft: Draft): Deployed {
    const { name, root, terragrunt, workspace } = deployment;
    const environment = this.#environment;
    const unitIn = (seen: Draft) => (terragrunt ? this.#repositoryIn(seen).unit(terragrunt) : undefined);
    const configure = memoize((seen: Draft): Configuration => {
      const unit = unitIn(seen);
      const files = unit?.files ?? rootedAt(seen.files, root);
      const installed = installedModules(files, environment);
      const isTheModule = !unit && root === seen.dir && installed.length === 0;
      const loaded = isTheModule ? seen.loaded : loadConfig(files, seen.engine, installed);
      const declared = loaded.root.module.variables;
      const options = variables.filter((option) => "file" in option || declared.has(option.name));
      return {
        ...loaded,
        workspace,
        assignments: unit?.assignments(declared, options) ?? readAssignments(files, declared, environment, options),
      };
    });
    const {
      files,
      engine,
      root: { module },
      assignments,
    } = configure(draft);
    const backend = this.#repository.backendOf(deployment);
    const unset = [...module.variables].find(
      ([variable, { default: otherwise }]) => !otherwise && !assignments.has(variable),
    )?.[0];
    const hasOwnInputs = variables.some((option) => "file" in option) || terragrunt !== undefined;
    const doubts = [
      unset !== undefined && `some of its variables are set outside any file, such as var.${unset}`,
      (backend?.type === "cloud" || backend?.type === "remote") && "its workspace may set variables",
      !hasOwnInputs && !isLocalBackend(backend) && "the pipeline that applies it may set another value",
      !hasOwnInputs && optionalVariableFiles(files).length > 0 && "a variable file may set another value",
      deployment.signal === "folder" &&
        /(?:^|[/\\])(?:modules|terraform-[^/\\]+)(?:[/\\]|$)/.test(relative(dirname(this.#repository.top), root)) &&
        "each caller may set another value",
    ];
    return {
      name,
      configure,
      movedFile: movedFile({ files, engine, unit: unitIn(draft) }, "."),
      unseenInputs: doubts.find((doubt) => doubt !== false),
      stored() {
        const isLocal = !terragrunt && isLocalBackend(backend);
        // The folder may be initialized for another deployment.
        const own = deployment.backendConfig.length > 0 ? backend : backendAsInitialized(files, environment, backend);
        const path = deployment.state ?? (isLocal ? resolve(root, localStatePath(own, workspace)) : undefined);
        const bytes = path === undefined ? undefined : files.read(path);
        return path && bytes ? unlessInvalid(() => parseState(bytes, path).objects) : undefined;
      },
    };
  }
}

export function proved(
  draft: Draft,
  options: RefactorOptions,
  edit: (setting: Setting) => Edited,
): Promise<Refactoring> {
  return refusingOverflow(() => {
    const surroundings = new Surroundings(draft, options);
    const edited = edit(surroundings.setting);
    const setting = surroundings.widenedTo(edited.draft.rewrites().map(({ file }) => file));
    const { draft: result, moves, warnings = [] } = completed(setting, edited);
    const calls = ({ root }: Draft) =>
      allNodes(root).flatMap(({ path, module }) => Array.from(module.calls.keys(), (name) => `${path} ${name}`));
    const known = new Set(calls(draft));
    return {
      formatVersion: 1,
      moves,
      rewrites: result.rewrites(),
      deployments: setting.deployments.map(({ name }) => name),
      warnings,
      needsInit: calls(result).some((call) => !known.has(call)),
    };
  });
}
