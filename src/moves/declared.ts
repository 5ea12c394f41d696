import {
  type Address,
  type ExpandedConfig,
  type ExpandedModule,
  type Expansion,
  entryOf,
  memoize,
  UNKNOWN_KEY,
} from "../model/index.ts";
import { ANY_KEY, callName, instancePath, isDataName, lastName, namesOf, type Path, type Segment } from "./path.ts";
import { PathTree } from "./path-tree.ts";

type Repetition = Expansion["repetition"];

/**
 * Whether the configuration declares this instance (a last step without a key is the keyless one). `undefined` when an
 * unknown expansion or an uninstalled module hides the answer, and for a data source, which an expanded configuration does not list.
 */
export function isDeclared(address: Address, expanded: ExpandedConfig): boolean | undefined {
  return declarationsOf(expanded).has(instancePath(address));
}

export const declarationsOf = memoize((expanded: ExpandedConfig) => new Declarations(expanded));

/** An expanded configuration, indexed by path. */
export class Declarations {
  readonly #modules = new PathTree<ExpandedModule>();
  readonly #expansions = new PathTree<Expansion>();
  /** What any one instance of a module shows of its folder holds for all the others, even unknown ones. */
  readonly #folders = new Map<string, Map<Segment, Repetition>>();

  constructor(expanded: ExpandedConfig) {
    for (const module of expanded.modules) this.#modules.add(module.path.map(callName), module);
    for (const expansion of expanded.expansions.values()) {
      const path = instancePath(expansion.address).slice(0, -1);
      this.#expansions.add(path, expansion);
      const dir = this.moduleAt(path, path.length - 1)?.dir;
      if (dir === undefined) continue;
      entryOf(this.#folders, dir, () => new Map<Segment, Repetition>()).set(lastName(path), expansion.repetition);
    }
  }

  /** The module of the instance that a path, cut to a length, names. */
  moduleAt(path: Path, length = path.length): ExpandedModule | undefined {
    let node: PathTree<ExpandedModule> | undefined = this.#modules;
    for (let depth = 0; depth < length; depth += 2) node = node?.child(path[depth]);
    return node?.values[0];
  }

  expansionAt(whole: Path): Expansion | undefined {
    return this.#expansions.find(whole)?.values[0];
  }

  /** How a call or resource repeats, whether or not the module instance around it is still declared. */
  repetitionAt(whole: Path): Repetition | undefined {
    return this.#folderAt(whole, whole.length - 1)?.get(lastName(whole));
  }

  /** The instances that a module surely has. */
  instancesOf(module: Path): readonly Path[] {
    return namesOf(module).reduce<readonly Path[]>(
      (parents, name) =>
        parents.flatMap((parent) =>
          [...(this.expansionAt([...parent, name])?.keys ?? [])].map((key) => [...parent, name, key]),
        ),
      [[]],
    );
  }

  /** Whether anything that the path may name is declared. */
  has(path: Path): boolean | undefined {
    return this.#has(path, 0, this.#expansions);
  }

  #has(path: Path, depth: number, instance: PathTree<Expansion> | undefined): boolean | undefined {
    if (depth >= path.length) return true;
    const node = instance?.child(path[depth]);
    const expansion = node?.values[0];
    if (!expansion) return isDataName(path[depth]) || !this.moduleAt(path, depth) ? undefined : false;
    if (depth + 1 === path.length) return true;
    if (!expansion.keys) return this.#mayHave(path, depth) ? undefined : false;

    const key = path[depth + 1];
    if (key !== ANY_KEY) return expansion.keys.has(key) && this.#has(path, depth + 2, node.child(key));
    const answers = [...expansion.keys].map((each) => this.#has(path, depth + 2, node.child(each)));
    return answers.includes(true) || (answers.includes(undefined) ? undefined : false);
  }

  /** Without the keys, a name that its folder lacks or a key of the wrong kind still rules a path out. */
  #mayHave(path: Path, start: number): boolean {
    for (let depth = start; depth < path.length; depth += 2) {
      const folder = this.#folderAt(path, depth);
      if (!folder || isDataName(path[depth])) return true;
      const repetition = folder.get(path[depth]);
      if (!repetition || (depth + 1 < path.length && !takesKey(repetition, path[depth + 1]))) return false;
    }
    return true;
  }

  #folderAt(path: Path, length: number): ReadonlyMap<Segment, Repetition> | undefined {
    const module = this.moduleAt(path, length);
    return module && this.#folders.get(module.dir);
  }
}

const KEY_TYPES = { single: "undefined", enabled: "undefined", count: "number", for_each: "string" } as const;

function takesKey(repetition: Repetition, key: Segment): boolean {
  if (key === UNKNOWN_KEY) return repetition === "count" || repetition === "for_each";
  return key === ANY_KEY || typeof key === KEY_TYPES[repetition];
}
