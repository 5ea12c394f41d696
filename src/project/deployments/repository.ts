import { dirname, resolve } from "node:path";
import {
  type Backend,
  type Deployment,
  type FileTree,
  memoize,
  missing,
  portablePath,
  realPathIn,
  unlessInvalid,
} from "../../model/index.ts";
import { type Environment, isWithin } from "../../sources/index.ts";
import { bodyAt, stringIn, valueIn } from "../static-values.ts";
import { UNIT_FILES } from "../terragrunt/config.ts";
import type { StaticUnit } from "../terragrunt/unit.ts";
import { backendOf, backendWith, completed, type DeclaredBackend, placeOfStates } from "./backend.ts";
import { Calls } from "./calls.ts";
import { listedEnvironments, type Variant } from "./declared.ts";
import { environmentFiles } from "./environment-files.ts";
import { Folder, Folders } from "./folder.ts";
import { Roots } from "./roots.ts";
import { earlyScope, type Inputs, inputsFrom, UNKNOWN_INPUTS, variablesOf } from "./scope.ts";
import { Units } from "./units.ts";
import { variantsOf } from "./variants.ts";

/**
 * A repository's deployments, from its files alone. Nothing is read until it is asked for, and nothing twice.
 * Paths are absolute and real.
 */
export class Repository {
  readonly files: FileTree;
  readonly top: string;
  readonly #environment: Environment;
  readonly #folders: Folders;
  readonly #calls: Calls;
  readonly #roots: Roots;
  readonly #units: Units;

  constructor(files: FileTree, top: string, environment: Environment) {
    this.files = files;
    this.top = realPathIn(files, top);
    this.#environment = environment;
    this.#folders = new Folders(files, this.top);
    this.#calls = new Calls(this.#folders);
    this.#roots = new Roots(this.#folders, this.#calls);
    this.#units = new Units(this.#folders, environment);
  }

  /** All whose root module or unit lies in or below a folder. */
  deployments(under = this.top): Deployment[] {
    const folder = realPathIn(this.files, under);
    const roots = this.#folders.all().filter((root) => isWithin(folder, root.dir) && this.#isRoot(root));
    const units = this.#units.all().filter(({ dir, root }) => isWithin(folder, dir) || isWithin(folder, root));
    return [...roots.flatMap(this.#ofRoot), ...units.flatMap(this.#ofUnit)];
  }

  /** Of one root module, or of one unit's folder. The folder is taken for a root module even if nothing says so. */
  deploymentsOf(dir: string): Deployment[] {
    const folder = this.#folders.at(realPathIn(this.files, dir));
    if (this.#units.isAt(folder.dir)) return this.#ofUnit(this.#units.at(folder.dir));
    if (this.#hasOwnState(folder) || !this.#units.runs(folder.dir)) return this.#ofRoot(folder);
    return this.#units.all().flatMap((unit) => (unit.root === folder.dir ? this.#ofUnit(unit) : []));
  }

  /**
   * Each deployment whose module tree loads, or may load, any of some modules' folders or files, which need not exist yet.
   * A folder that may be a root module counts here, although `deployments` leaves it out. `among` are the only root
   * modules and units to look at.
   */
  loading(paths: readonly string[], among?: ReadonlySet<string>): Deployment[] {
    const real = [...new Set(paths)].map((path) => realPathIn(this.files, path));
    const dirs = new Set(real.filter((path) => this.files.list(path) !== undefined));
    const files = new Set(real.filter((path) => !dirs.has(path)));
    const homes = new Set([...dirs, ...Array.from(files, (file) => dirname(file))]);
    if (homes.size === 0) return [];
    const holds = memoize(
      ({ dir, links }: Folder) => homes.has(dir) || links.some((link) => files.has(link) || dirs.has(dirname(link))),
    );
    const isAsked = ({ dir }: Folder | StaticUnit) => among?.has(dir) ?? true;
    const mayLoad = (root: Folder) => this.#calls.mayReach(root, holds);
    const loadsWith = (root: Folder, inputs: () => Inputs) =>
      [...this.#calls.loadedBy(root, this.#calls.computesSources(root) ? inputs() : UNKNOWN_INPUTS)].some(holds);

    const ofRoots = this.#folders
      .all()
      .filter((root) => root.isModule && isAsked(root) && mayLoad(root) && this.#isRoot(root) !== false)
      .flatMap((root) =>
        this.#ofRoot(root).filter(({ workspace, varFiles }) =>
          loadsWith(root, () => inputsFrom(root, workspace, varFiles, this.#environment)),
        ),
      );
    const ofUnits = this.#units
      .all()
      .filter(isAsked)
      .filter((unit) => {
        if (holds(this.#folders.at(unit.dir)) || homes.has(unit.template ?? "")) return true;
        const root = this.#assembled(unit);
        return mayLoad(root) && loadsWith(root, () => inputsOfUnit(unit, root));
      });
    return [...ofRoots, ...ofUnits.flatMap(this.#ofUnit)];
  }

  /** The module folders in or below a folder that nothing calls or runs: examples, and modules for other repositories. */
  uncalled(under = this.top): string[] {
    const folder = realPathIn(this.files, under);
    return this.#folders
      .all()
      .filter((one) => one.isModule && !one.hasUnitFile && isWithin(folder, one.dir) && !this.#isRoot(one))
      .filter((one) => !this.#roots.isCalled(one) && !this.#units.runs(one.dir) && !this.#roots.holdsOriginals(one))
      .map(({ dir }) => dir);
  }

  /** False for an example, or for a folder among modules. */
  mayBeRoot(dir: string): boolean {
    return this.#isRoot(this.#folders.at(dir)) !== false;
  }

  /** The files that did not parse, of those read so far. What they would have revealed is missed. */
  invalidFiles(under = this.top): string[] {
    const folder = realPathIn(this.files, under);
    return this.#folders
      .all()
      .filter(({ dir }) => isWithin(folder, dir) || isWithin(dir, folder))
      .flatMap((one) => {
        const units = UNIT_FILES.filter((name) => one.has(name) && !bodyAt(this.files, resolve(one.dir, name)));
        return [...one.invalid, ...units].map((name) => resolve(one.dir, name));
      });
  }

  /** The name of a folder's deployment. At the top of the repository, the environment alone is clear enough. */
  nameOf(dir: string, environment: string | undefined): string {
    const folder = portablePath(this.top, dir);
    if (environment === undefined) return folder;
    return folder === "." && !this.holdsCode(resolve(dir, environment)) ? environment : `${folder}@${environment}`;
  }

  /** The same repository with other files, as a commit has them. */
  at(files: FileTree): Repository {
    return new Repository(files, this.top, this.#environment);
  }

  /** The folders of the modules that call the one in a folder. */
  callersOf(dir: string): string[] {
    const called = this.#folders.at(realPathIn(this.files, dir));
    return this.#folders.all().flatMap((folder) => (this.#calls.calledBy(folder).includes(called) ? folder.dir : []));
  }

  unit(dir: string): StaticUnit {
    return this.#units.at(dir);
  }

  /** Whether a folder has a root module's or a unit's files. */
  holdsCode(dir: string): boolean {
    return this.#folders.at(dir).isModule || this.#units.isAt(dir);
  }

  /** Its backend, with the settings that are known of the block and of `backendConfig`. */
  backendOf({ root, terragrunt, workspace, varFiles, backendConfig }: Deployment): Backend | undefined {
    const folder = this.#folders.at(root);
    const declared = terragrunt
      ? this.#backendOfUnit(terragrunt)
      : backendWith(folder, inputsFrom(folder, workspace, varFiles, this.#environment));
    return declared ? completed(declared, backendConfig, this.files) : undefined;
  }

  /** Where the states of a root module or a unit are, if its backend says, as a string that is equal for the same place. */
  placeOfStates(dir: string): string | undefined {
    const backend = this.#units.isAt(dir) ? this.#backendOfUnit(dir) : backendOf(this.#folders.at(dir));
    // A relative path moves with its folder.
    const path = backend?.type === "local" ? stringIn(backend.settings, "path") : undefined;
    if (path !== undefined) return isWithin(dir, resolve(dir, path)) ? undefined : resolve(dir, path);
    return placeOfStates(backend);
  }

  /** Whether it runs without Terragrunt, whatever units run it too. */
  #hasOwnState(folder: Folder): boolean {
    if (folder.hasState || listedEnvironments(folder).length > 0 || placeOfStates(backendOf(folder))) return true;
    return backendOf(folder) !== null && environmentFiles(this.#folders, folder).backends.size > 0;
  }

  #backendOfUnit(dir: string): DeclaredBackend | null {
    const { remoteState, files } = this.#units.at(dir);
    return remoteState ?? backendOf(new Folder(files, files.root));
  }

  #isRoot(folder: Folder): boolean | undefined {
    const isRoot = !folder.hasUnitFile && this.#roots.isRoot(folder);
    return isRoot === false || (!this.#hasOwnState(folder) && this.#units.runs(folder.dir)) ? false : isRoot;
  }

  /** A unit's own and generated files may call modules too. */
  readonly #assembled = memoize((unit: StaticUnit) => {
    const adds =
      this.#folders.at(unit.dir).isModule ||
      unit.template ||
      [...unit.generated.values()].some((text) => /\bmodule\b/.test(text));
    return adds && !unit.remote ? new Folder(unit.files, unit.root) : this.#folders.at(unit.root);
  });

  readonly #ofRoot = memoize((root: Folder) =>
    this.#named(root.dir, variantsOf(this.#folders, root, this.#environment)).map((one) => ({
      ...one,
      root: root.dir,
    })),
  );

  readonly #ofUnit = memoize((unit: StaticUnit): Deployment[] => {
    const { dir, root, workspace, varFiles, stack } = unit;
    const listed = listedEnvironments(this.#folders.at(dir));
    const own: Variant = {
      name: "",
      workspace,
      varFiles,
      backendConfig: [],
      signal: stack ? "terragrunt-stack" : "terragrunt",
    };
    return this.#named(dir, listed.length > 0 ? listed : [own]).map((one) => ({ ...one, root, terragrunt: dir }));
  });

  #named(dir: string, variants: readonly Variant[]): Omit<Deployment, "root">[] {
    const counts = new Map<string, number>();
    return variants.map((variant) => {
      if (variants.length === 1 && variant.signal !== "settings")
        return { ...variant, name: this.nameOf(dir, undefined), environment: undefined };
      // It becomes part of the names of script files.
      const plain = variant.name.replace(/[^\w.-]/g, "_");
      const count = (counts.get(plain) ?? 0) + 1;
      counts.set(plain, count);
      const environment = count > 1 ? `${plain}-${count}` : plain;
      return { ...variant, name: this.nameOf(dir, environment), environment };
    });
  }
}

function inputsOfUnit(unit: StaticUnit, root: Folder): Inputs {
  const assignments = unlessInvalid(() => unit.assignments(variablesOf(root), []));
  const scope = earlyScope(root, UNKNOWN_INPUTS);
  return {
    workspace: unit.workspace,
    variable(name) {
      if (!assignments) return missing("variable", name);
      const given = assignments.get(name)?.value;
      if (given === undefined || typeof given === "string") return given;
      return given.kind === "value" ? given.value : valueIn(scope, given);
    },
  };
}
