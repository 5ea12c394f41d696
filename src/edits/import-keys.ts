import type { Analysis } from "../analysis/index.ts";
import { supports } from "../config/index.ts";
import {
  type Import,
  type Instance,
  isMapping,
  isSymbol,
  isUnknown,
  leavesOf,
  memoize,
  type StoredObject,
  scalarString,
  stringsIn,
  type Unknown,
  type Value,
} from "../model/index.ts";
import {
  collectSecretLooking,
  generatedSecrets,
  hasSecretId,
  importIdParts,
  isSecretName,
  isSecretString,
  providerOfType,
  survivesImport,
} from "../schema/index.ts";

// What an `import` block may say of an object.

/** The ways in which an object can be imported. With no state, an `id` may be a template of variables. */
export type ImportKeys = Partial<Record<Import["by"], Value>>;

/** An object that is to be imported at an instance. */
export interface Importing {
  readonly source: Analysis;
  readonly object: StoredObject;
  readonly destination: Analysis;
  readonly instance: Instance;
  /** Set where the instance is only a part of the object, and so has its ID but not its `identity`. */
  readonly attribute?: string;
}

/** Very short secrets would be found in every ID. */
const MIN_SECRET_LENGTH = 4;

/** Gives those of some secrets that a text holds, in time that does not grow with their number. */
function secretFinder(secrets: readonly string[]): (text: string) => string[] {
  const all = new Set(secrets.filter(({ length }) => length >= MIN_SECRET_LENGTH));
  const lengths = [...new Set(Array.from(all, ({ length }) => length))];
  return (text) =>
    lengths.flatMap((length) =>
      Array.from({ length: text.length - length + 1 }, (_, start) => text.slice(start, start + length)).filter((part) =>
        all.has(part),
      ),
    );
}

function markedIn({ attributes, sensitive }: StoredObject): string[] {
  return sensitive.flatMap((name) => stringsIn(attributes.entries.get(name)));
}

/** What a deployment's state marks as sensitive, and what its sensitive variables are given. */
const secretsOf = memoize(({ project: { state }, evaluator }: Analysis) => ({
  marked: secretFinder([...state.objects, ...state.dataSources].flatMap(markedIn)),
  given: secretFinder(
    [...evaluator.root.module.variables].flatMap(([name, { sensitive }]) =>
      sensitive ? stringsIn(evaluator.variables.get(name)) : [],
    ),
  ),
}));

/** Whether a key would give away a secret. A name that the configuration sets in the clear is none, wherever else it occurs. */
function holdsSecret(key: Value, { source, object, instance }: Importing): boolean {
  const { attributes, sensitive, address } = object;
  const looking = generatedSecrets(object);
  collectSecretLooking(attributes, looking, address.resource.type);
  const clear = [...attributes.entries].flatMap(([name, value]) =>
    instance.arguments.entries.has(name) && !sensitive.includes(name) && !looking.includes(value)
      ? stringsIn(value)
      : [],
  );
  const { marked, given } = secretsOf(source);
  const own = [...markedIn(object), ...looking.flatMap((value) => stringsIn(value))];
  return leavesOf(key).some((text) => {
    if (typeof text !== "string") return false;
    if (isSecretString(text) || given(text).length > 0) return true;
    const around = text.length >= 2 * MIN_SECRET_LENGTH ? own.filter((secret) => secret.includes(text)) : [];
    const shown = [...marked(text), ...secretFinder(own)(text), ...around];
    return !clear.includes(text) && shown.some((secret) => !clear.includes(secret));
  });
}

/** Whether a value can be written in the root module: it is known, or made of that module's plain variables. */
function isWritable(value: Value, destination: Analysis): boolean {
  if (!isUnknown(value)) return true;
  if (value.form === "template") return value.parts.every((part) => isWritable(part, destination));
  return (
    isSymbol(value) &&
    value.source === "variable" &&
    !value.wild &&
    value.path.length === 0 &&
    isPlainVariable(destination, value.name)
  );
}

/** Terraform refuses an import that reads a sensitive or ephemeral variable. */
export function isPlainVariable({ evaluator }: Analysis, name: string): boolean {
  const variable = evaluator.root.module.variables.get(name);
  return variable !== undefined && !variable.sensitive && !variable.ephemeral && !isSecretName(name);
}

function joined(parts: readonly Value[]): Value {
  const flat = parts.flatMap((part, index): (string | Unknown)[] => [
    ...(index > 0 ? ["/"] : []),
    ...(!isUnknown(part) ? [scalarString(part) ?? ""] : part.form === "template" ? part.parts : [part]),
  ]);
  return flat.some(isUnknown) ? { kind: "unknown", form: "template", parts: flat } : flat.join("");
}

/** The keys that import an object, or why it has none. */
export function importKeysOf(importing: Importing): ImportKeys | "no-import" | "no-id" | "no-state" | "secret" {
  const { object, instance, destination, attribute } = importing;
  const older = object.address.resource.type;
  if (!survivesImport(object)) return "no-import";
  if (hasSecretId(older)) return "secret";
  const parts = importIdParts(object, attribute ? older : instance.address.resource.type);
  if (!parts?.every((part) => isWritable(part, destination))) return object.declared ? "no-state" : "no-id";
  const id = joined(parts);
  const isOwn = !attribute && providerOfType(older) === providerOfType(instance.address.resource.type);
  const identity =
    isOwn && isMapping(object.identity) && supports(destination.project, "importByIdentity")
      ? object.identity
      : undefined;
  const keys = Object.entries({ id, identity }).filter(([, key]) => key !== undefined && !holdsSecret(key, importing));
  return keys.length > 0 ? Object.fromEntries(keys) : "secret";
}
