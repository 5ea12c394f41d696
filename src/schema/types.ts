import {
  type AttributePath,
  isMapping,
  type Mapping,
  type StoredObject,
  scalarString,
  stringsIn,
  type Value,
  valueAt,
} from "../model/index.ts";
import { isPlaceholderId } from "./identifiers.ts";

// What is known of resource types. None of it decides which objects are asked about: their values do.

/** A change of type that a provider itself foresees. */
interface Succession {
  readonly from: RegExp;
  readonly to: string;
  /** The first release of the new type's provider that takes a `moved` block for it. */
  readonly movedSince?: string;
}

const SUCCESSIONS: readonly Succession[] = [
  { from: /^null_resource$/, to: "terraform_data" },
  { from: /^random_string$/, to: "random_password" },
  { from: /^azurerm_/, to: "azapi_resource", movedSince: "2.1.0" },
  { from: /^cloudflare_record$/, to: "cloudflare_dns_record", movedSince: "5.19.0" },
];

export function successionOf(older: string, type: string): Succession | undefined {
  return SUCCESSIONS.find(({ from, to }) => to === type && from.test(older));
}

export function providerOfType(type: string): string {
  return type.split("_", 1)[0] ?? type;
}

/** Whether an object of one type could at all be managed as another. */
export function mayChangeType(older: string, type: string): boolean {
  return type !== older && (providerOfType(type) === providerOfType(older) || successionOf(older, type) !== undefined);
}

/** The words of a type, without its provider and its version. */
export function wordsOfType(type: string): string[] {
  return type
    .split("_")
    .slice(1)
    .filter((word) => !/^v\d+(?:(?:alpha|beta)\d+)?$/.test(word));
}

/** Whether a type is another version of the older one, or known to take its place. */
export function succeeds(type: string, older: string): boolean {
  if (!mayChangeType(older, type)) return false;
  return successionOf(older, type) !== undefined || wordsOfType(type).join() === wordsOfType(older).join();
}

/** Whether two types seem to name one kind of thing: they end in the same noun, or one only puts words around the other. */
export function isSimilarType(type: string, older: string): boolean {
  if (succeeds(type, older)) return true;
  if (!mayChangeType(older, type)) return false;
  const [was, is] = [wordsOfType(older), wordsOfType(type)];
  // Words that are only added at the end make a part of the thing, as in `bucket_policy`.
  const noun = (words: string[]) => words.at(-1)?.replace(/\d+$/, "");
  return noun(was) === noun(is) || (was[0] !== is[0] && was.every((word) => is.includes(word)));
}

export function isImportable(type: string): boolean {
  return type !== "null_resource";
}

/** Whether an import gives the object back. Some types have none, and it drops the `keepers` that would then replace it. */
export function survivesImport({ address: { resource }, attributes }: StoredObject): boolean {
  const isKept = (name: string) => stringsIn(attributes.entries.get(name)).length > 0;
  if (!isImportable(resource.type) || /^(?:tls_|local_|random_(?:pet|shuffle)$)/.test(resource.type)) return false;
  return !(/^(?:random|time)_/.test(resource.type) && ["keepers", "triggers"].some(isKept));
}

/** The triggers that a `null_resource` has stored as strings, and that its successor is given as numbers or booleans. */
export function retypedTriggers({ address }: StoredObject, args: Mapping): AttributePath[] {
  const triggers = address.resource.type === "null_resource" ? args.entries.get("triggers_replace") : undefined;
  if (triggers === undefined || !isMapping(triggers)) return [];
  return [...triggers.entries].flatMap(([name, value]) =>
    typeof value === "number" || typeof value === "boolean" ? [["triggers_replace", name]] : [],
  );
}

/** A random string's ID is the string. */
export function hasSecretId(type: string): boolean {
  return type === "random_string";
}

/**
 * The types whose import ID is made of attributes, with `/` between them. The first list for which the object has every
 * attribute counts. Any other type is taken to import by its `id`.
 */
const IMPORT_IDS: readonly (readonly [RegExp, ...string[]])[] = [
  [/^aws_s3_(?:bucket_)?object$/, "bucket", "key"],
  [/^aws_vpc_security_group_(?:in|e)gress_rule$/, "security_group_rule_id"],
  [/^cloudflare_(?!zone$)/, "zone_id", "id"],
  [/^cloudflare_(?!zone$)/, "account_id", "id"],
];

/** The same for an object that is known only from its configuration, and so has no `id`. */
const CONFIGURED_IDS: typeof IMPORT_IDS = [
  [
    /^kubernetes_(?:namespace|cluster_role|cluster_role_binding|persistent_volume|\w+_class)(?:_v\d+)?$/,
    "metadata.0.name",
  ],
  [/^kubernetes_/, "metadata.0.namespace", "metadata.0.name"],
  [/^aws_s3_bucket$/, "bucket"],
];

/** The parts of the ID by which an object is imported as a type. With no state, they may be symbols. */
export function importIdParts({ attributes, declared }: StoredObject, type: string): Value[] | undefined {
  const isGiven = (part: Value) => scalarString(part) !== undefined && !isPlaceholderId(part);
  return [...IMPORT_IDS, ...(declared ? CONFIGURED_IDS : [[/^/, "id"] as const])]
    .filter(([types]) => types.test(type))
    .map(([, ...paths]) => paths.map((path) => valueAt(attributes, path.split(".")) ?? null))
    .find((parts) => parts.every(isGiven));
}

/** Whether a type, such as `bucket_lifecycle_configuration`, is for what an attribute of its parent held: `lifecycle_rule`. */
export function isTypeForAttribute(type: string, parent: string, attribute: string): boolean {
  const stem = (name: string) => name.replace(/_(?:config|configuration|rules?)$/, "");
  return stem(type) === `${parent}_${stem(attribute)}`;
}
