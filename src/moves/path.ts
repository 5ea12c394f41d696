import {
  type Address,
  contentsOf,
  type InstanceKey,
  type ModuleStep,
  perAddress,
  type ResourceAddress,
  UNKNOWN_KEY,
} from "../model/index.ts";

/** Stands for every key of a call: a block applies in each instance of the module that holds it. */
export const ANY_KEY = Symbol("any key");

export type Segment = InstanceKey | typeof ANY_KEY;

/**
 * An address as names and keys in turn: `["module.a", 0, "aws_vpc.this", undefined]`. One that ends in a name is a
 * whole call or resource, one that ends in a key is an instance, and "is inside" is "starts with".
 */
export type Path = readonly Segment[];

const CALL = "module.";
const DATA = "data.";

export function callName(name: string): string {
  return CALL + name;
}

export function isCallName(name: Segment): boolean {
  return typeof name === "string" && name.startsWith(CALL);
}

export function isDataName(name: Segment): boolean {
  return typeof name === "string" && name.startsWith(DATA);
}

/** The path of one instance; a last step without a key is the keyless instance. */
export const instancePath = perAddress(({ module, resource }: Address): Path => {
  // An array that grows by `push` keeps room for 17, and there are many of these.
  const path = new Array<Segment>(2 * module.length + (resource ? 2 : 0));
  let end = 0;
  for (const { name, key } of module) {
    path[end++] = callName(name);
    path[end++] = key;
  }
  if (resource) {
    path[end++] = `${resource.mode === "data" ? DATA : ""}${resource.type}.${resource.name}`;
    path[end] = resource.key;
  }
  return path;
});

export function isWhole(path: Path): boolean {
  return path.length % 2 === 1;
}

export function lastName(path: Path): Segment {
  return path.at(isWhole(path) ? -1 : -2);
}

export function isModule(path: Path): boolean {
  return isCallName(lastName(path));
}

export function isData(path: Path): boolean {
  return isDataName(lastName(path));
}

/** The names alone, which all instances of one piece of configuration share. */
export function namesOf(path: Path): Path {
  return path.filter((_, position) => position % 2 === 0);
}

/** Two ends as Terraform reads them: with no last key on either, they mean the whole call or resource. */
export function asEnds(from: Path, to: Path): readonly [Path, Path] {
  const keyless = !isWhole(from) && from.at(-1) === undefined && to.at(-1) === undefined;
  return keyless ? [from.slice(0, -1), to.slice(0, -1)] : [from, to];
}

export function samePath(a: Path, b: Path): boolean {
  return a === b || (a.length === b.length && sharedLength(a, b) === a.length);
}

/** How many leading segments two paths have in common. */
export function sharedLength(a: Path, b: Path): number {
  let length = 0;
  while (length < a.length && length < b.length && a[length] === b[length]) length++;
  return length;
}

/** Text that tells paths without `ANY_KEY` apart, for use in a map. */
export function pathId(path: Path): string {
  return JSON.stringify(path);
}

export function addressAt(path: Path): Address {
  const module: ModuleStep[] = [];
  for (let position = 0; position < path.length; position += 2) {
    const segment = path[position + 1];
    const key = segment === ANY_KEY ? undefined : segment;
    const text = String(path[position]);
    const mode = isDataName(text) ? "data" : "managed";
    const dot = text.lastIndexOf(".");
    const type = text.slice(text.lastIndexOf(".", dot - 1) + 1, dot);
    const name = text.slice(dot + 1);
    if (type === "") return contentsOf(module);
    if (!isCallName(text)) return { module, resource: { mode, type, name, key } };
    module.push({ name, key });
  }
  return { module };
}

export function resourceAt(path: Path): ResourceAddress {
  const { module, resource } = addressAt(path);
  if (!resource) throw new Error(`${pathId(path)} is not the path of a resource`);
  return { module, resource };
}

/** Reading order: outer before inner, and `[2]` before `[10]`. */
export function comparePaths(a: Path, b: Path): number {
  const position = sharedLength(a, b);
  if (position === a.length || position === b.length) return a.length - b.length;
  const left = a[position] ?? -1;
  const right = b[position] ?? -1;
  if (typeof left !== typeof right) return typeof left === "number" || right === UNKNOWN_KEY ? -1 : 1;
  if (typeof left === "number" && typeof right === "number") return left - right;
  return String(left) < String(right) ? -1 : 1;
}
