import { resolve } from "node:path";
import { type Expression, isJsonFile, parseFile, parseFileIfValid, placeAt } from "../hcl/index.ts";
import {
  compareStrings,
  decodeFile,
  type FileEntry,
  type FileTree,
  InputError,
  isMapping,
  isSequence,
  isUnknown,
  MAX_CONFIGURATION_BYTES,
  missing,
  object,
  type Path,
  type Place,
  type Value,
} from "../model/index.ts";
import { environmentFlags, type VariableOption } from "./cli-args.ts";
import { VARIABLE_FILE_SCHEMA } from "./language.ts";

/** A flag, or assignments that are made already. */
export type VariableSource = VariableOption | Map<string, Assignment>;

/** A value for a root variable. Text from a flag or the environment is read by the variable's type. */
export interface Assignment {
  readonly value: Expression | string | { readonly kind: "value"; readonly value: Value };
  readonly place: Place;
  /** Set where its file is encrypted or absent. */
  readonly unreadable?: true;
  /** Set where it rests on the default of an environment variable that is not set here. */
  readonly guessed?: true;
}

/** Whether a variable has the value that it is applied with, and not just a default. */
export function isGiven(assignments: ReadonlyMap<string, Assignment>, name: string): boolean {
  return assignments.has(name) && !assignments.get(name)?.guessed;
}

const AUTOMATIC = ["terraform.tfvars", "terraform.tfvars.json"];

/** How git-crypt, transcrypt, age, PGP and Ansible Vault start a file, and a pointer of Git LFS. */
const UNREADABLE =
  /^(?:\0GITCRYPT|U2FsdGVk|age-encryption\.org|-----BEGIN (?:AGE|PGP) |\$ANSIBLE_VAULT|version https:\/\/git-lfs)/;
/** sops keeps its own data in the file, which is JSON whatever its name. */
const OF_SOPS = /"mac":\s*"ENC\[/;

/** The variable files that Terraform loads by itself, in its order. */
export function automaticFileNames(entries: readonly FileEntry[]): string[] {
  const names = entries.flatMap(({ name, kind }) => (kind === "file" ? [name] : []));
  const auto = names.filter((name) => /\.auto\.tfvars(?:\.json)?$/.test(name)).sort(compareStrings);
  return [...AUTOMATIC.filter((name) => names.includes(name)), ...auto];
}

function automaticFiles(files: FileTree): string[] {
  return automaticFileNames(files.list(".") ?? []).map((name) => resolve(files.root, name));
}

/** Each unknown in the value becomes a part of the variable, so that no two pass for the same. */
export function partlyKnown(name: string, value: Value, file: string): Assignment {
  const named = (part: Value, path: Path): Value => {
    if (isUnknown(part)) return { ...missing("variable", name), ...(path.length > 0 && { path }) };
    if (isSequence(part)) return { ...part, items: part.items.map((item, index) => named(item, [...path, index])) };
    return isMapping(part)
      ? object(Array.from(part.entries, ([key, item]) => [key, named(item, [...path, key])]))
      : part;
  };
  return { value: { kind: "value", value: named(value, []) }, place: { file } };
}

/** A file that cannot be read here may set any of the declared variables, which are then unknown. */
export function readVariableFile(
  files: FileTree,
  { file, mayBeAbsent }: Extract<VariableOption, { file: string }>,
  declared: ReadonlyMap<string, unknown>,
): [string, Assignment][] {
  const unknown = (names: Iterable<string>) =>
    Array.from(names, (name): [string, Assignment] => [
      name,
      { ...partlyKnown(name, missing("variable", name), file), unreadable: true },
    ]);
  const bytes = files.read(file);
  if (!bytes && mayBeAbsent) return unknown(declared.keys());
  if (!bytes)
    throw new InputError({
      summary: "There is no such variable file.",
      remedy: "Correct the path given to --var-file.",
      place: { file },
    });
  const source = { path: file, text: decodeFile(bytes, file, MAX_CONFIGURATION_BYTES) };
  if (UNREADABLE.test(source.text)) return unknown(declared.keys());
  if (OF_SOPS.test(source.text)) {
    // Of JSON it encrypts the values alone, and of any other file the whole, as `data`.
    const keys = isJsonFile(file) ? parseFileIfValid(source, VARIABLE_FILE_SCHEMA)?.body.arguments : undefined;
    return unknown(keys && !(keys.size === 2 && keys.has("data")) ? keys.keys() : declared.keys());
  }
  const { body } = parseFile(source, VARIABLE_FILE_SCHEMA);
  if (body.blocks[0])
    throw new InputError({
      summary: "A variable file cannot contain a block.",
      remedy: "Set each variable as `name = value`.",
      place: placeAt(source, body.blocks[0].start),
    });
  return Array.from(body.arguments, ([name, { value, start }]) => [name, { value, place: placeAt(source, start) }]);
}

/** The assignment that wins for each declared variable, in Terraform's order. Paths in `options` are absolute. */
export function readAssignments(
  files: FileTree,
  declared: ReadonlyMap<string, unknown>,
  environment: Readonly<Record<string, string | undefined>>,
  options: readonly VariableSource[],
): Map<string, Assignment> {
  const assignments = new Map<string, Assignment>();
  for (const name of declared.keys()) {
    const value = environment[`TF_VAR_${name}`];
    if (value !== undefined) assignments.set(name, { value, place: { file: `TF_VAR_${name}` } });
  }
  const automatic = automaticFiles(files).map((file) => ({ file, mayBeAbsent: true }));
  const added = environmentFlags(environment, files.root).filter((flag) => "file" in flag || declared.has(flag.name));
  for (const option of [...automatic, ...added, ...options]) {
    if (option instanceof Map || "file" in option) {
      const read = option instanceof Map ? option : readVariableFile(files, option, declared);
      for (const [name, assignment] of read) assignments.set(name, assignment);
    } else if (declared.has(option.name)) {
      assignments.set(option.name, { value: option.value, place: { file: `--var ${option.name}` } });
    } else {
      throw new InputError({
        summary: `--var sets "${option.name}", which the root module does not declare.`,
        remedy: "Correct the name.",
      });
    }
  }
  return assignments;
}

/** The variable files in the root module, or a folder just below it, that are loaded only when named. */
export function optionalVariableFiles(files: FileTree): string[] {
  const loaded = new Set(automaticFiles(files));
  const below = (dir: string, depth: number): string[] =>
    (files.list(dir || ".") ?? []).flatMap(({ name, kind }) => {
      if (kind === "file") return /\.tfvars(?:\.json)?$/.test(name) ? [dir + name] : [];
      return depth > 0 && !name.startsWith(".") ? below(`${dir}${name}/`, depth - 1) : [];
    });
  return below("", 1)
    .filter((path) => !loaded.has(resolve(files.root, path)))
    .sort(compareStrings);
}
