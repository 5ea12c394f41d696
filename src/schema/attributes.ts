import type { AttributePath, Value } from "../model/index.ts";

// What a provider's schema would say of an attribute, guessed from its name and its value.

const CONTENT = /^(?:record|acl|filename|(?:\w+_)?(?:policy|document|json))$/;
const FREE_TEXT = /(?:name|title|label|slug|description|comment|^input|^triggers_replace)$/i;

/** Write-only arguments never reach a state, and `timeouts` only steer the provider. */
export function isStored(name: string): boolean {
  return !name.endsWith("_wo") && name !== "timeouts";
}

/** What a thing is called stands under `name` or `prefix`, or a word that ends so. */
export function isName(path: AttributePath): boolean {
  return /(?:name|prefix)$/i.test(path.at(-1) ?? "");
}

/** The whole name of the thing itself: no prefix, and no parent's name. */
export function isPlainName(path: AttributePath): boolean {
  return path.at(-1)?.toLowerCase() === "name";
}

/** `bucket` names a bucket, and `function_name` a function, where `vpc_id` and `group_name` name something else. */
export function namesType(path: AttributePath, type: string): boolean {
  return type.endsWith(`_${path.join().replace(/_name$/, "")}`) && !CONTENT.test(path.join());
}

/** Where an object may record the full form of a relative host name. */
export function isHostName(name: string): boolean {
  return /name$|fqdn/.test(name);
}

/** Whether a path leads to or into the tags, labels or annotations. */
export function isTag(path: AttributePath): boolean {
  return path.some((name) => /^(?:tags|labels|annotations)/.test(name));
}

/** Whether a number under this name is an identifier. */
export function isIdName(name: string): boolean {
  return /(?:^|_)ids?$/.test(name);
}

/** Whether an argument says what an object is attached to. */
export function isPointer(path: AttributePath): boolean {
  return path.length === 1 && /_(?:id|arn|name)$/.test(path[0] ?? "");
}

export function isPort(path: AttributePath): boolean {
  return /(?:^|_)port$/.test(path.join());
}

/** Whether a setting of a provider says where, or as whom, it acts. */
export function isProviderScope(setting: string): boolean {
  return (
    isServer(setting) ||
    /region|zone|location|project|subscription|account|tenant|host|profile|assume_role/.test(setting)
  );
}

/** Whether a setting of a provider says which server it talks to. */
export function isServer(setting: string): boolean {
  return /^(?:host|port|address|endpoint|url)$/.test(setting);
}

/** Numbers and booleans are plain settings, unless so long that they must be identifiers. */
export function isSetting(text: string): boolean {
  return text === "true" || text === "false" || (text.length < 10 && /^-?\d+(?:\.\d+)?$/.test(text));
}

/** `ENCRYPT_DECRYPT` is a provider's word, `30s` a setting, and punctuation nobody's. */
export function isConstant(text: string): boolean {
  if (/^[A-Z][A-Z\d_]*$/.test(text)) return text.length < 16 || text.includes("_");
  return /^\d{1,4}[a-z]{1,2}$/i.test(text) || !/[\p{L}\d]/u.test(text);
}

/** One plain word or a few digits, as an argument or a tag, may be one of a few choices. As free text, or in a map of the user's, it is data. */
export function mayBeChoice(path: AttributePath, text: string): boolean {
  const isData = (path.length > 1 && !isTag(path)) || FREE_TEXT.test(path.at(-1) ?? "");
  return !isData && /^(?:[a-z]+|\d{1,5})$/i.test(text);
}

/** Whether one type is for the parts of another, as a role's policies are. */
export function isChildType(type: string, parent: string): boolean {
  return type.startsWith(`${parent}_`);
}

/** Digits that are kept as a string, such as an account number, are a value of their own. */
export function isSerialNumber(value: Value): boolean {
  return typeof value === "string" && /^\d{4,}$/.test(value);
}

/** The start of a name that the provider completes, so that many objects can share it. */
export function isNamePrefix(path: AttributePath): boolean {
  return path.length === 1 && /^(?:name|bucket|identifier)_prefix$/.test(path[0] ?? "");
}

/** Whether an attribute is a string in nearly every provider. */
export function isScalarAttribute(name: string): boolean {
  return /(?:^|_)(?:id|arn|name)$/.test(name);
}

/**
 * Whether an argument is what the thing itself is called, as a whole. Users choose a dataset's `dataset_id`, and no two
 * subnets of a network have one range. A module that is not installed has no type to say which of its names that is.
 */
export function isOwnName(path: AttributePath, type: string): boolean {
  return (
    /^(?:(?:metadata\.)?name|identifier)$/.test(path.join(".")) ||
    namesType(path, type) ||
    (type === "" && /^\w+_name$/.test(path.join())) ||
    (/_(?:id|identifier)$/.test(path.join()) &&
      !isJoin(type) &&
      type.endsWith(`_${path.join().replace(/_[a-z]+$/, "")}`)) ||
    (type.endsWith("_subnet") && path.join() === "cidr_block")
  );
}

const ONE_FOR_EACH_OWNER = /_(?:policy|config|configuration|settings?)$/;

/** Whether an argument names the thing that a type configures, as `bucket` does for a bucket's versioning. */
export function namesOwner(path: AttributePath, type: string): boolean {
  // A parent that is given by its ID often has many of a type, such as rules.
  const owner = ONE_FOR_EACH_OWNER.test(type) ? path.join().replace(/_(?:id|arn|name)$/, "") : path.join();
  return type.includes(`_${owner}_`);
}

const DESCRIPTIVE = /(?:^|_)(?:description|comment|user_data)$/;
const CAPACITY = /(?:^|_)(?:(?:instance|machine|node)_(?:type|class)|size|sku|sku_name|tier|version|runtime)$/;
const OPERATION =
  /(?:^|_)(?:ami|image|handler|mode|collation|charset|schedule|schedule_expression|timeout|visibility|working_directory)$/;
const USED = /(?:^|_)(role|kms(?=\w*_key)|security_group|web_acl|certificate)(?:\w*_key)?(?:_(?:id|arn)s?|s)?$/;

/** Whether an object of a type is nothing but the things that it joins. */
export function isJoin(type: string): boolean {
  return /_(?:member|membership|binding|grant|permission(?!_set)|attachment|association|assignment)s?(?:_|$)/.test(
    type,
  );
}

/** Whether an argument is free text, such as a description. */
export function isDescriptive(path: AttributePath): boolean {
  return DESCRIPTIVE.test(path.at(-1) ?? "");
}

/** Whether an argument says how large or how recent a thing is. */
export function isCapacity(path: AttributePath): boolean {
  return CAPACITY.test(path.at(-1) ?? "");
}

/** Whether an argument says what a thing runs, or how. */
export function isOperational(path: AttributePath): boolean {
  return OPERATION.test(path.at(-1) ?? "");
}

/** Whether an argument gives a role, key, firewall or certificate that a thing works with, and is no part of. */
export function isMerelyUsed(path: AttributePath, type: string): boolean {
  const [, used] = USED.exec(path.at(-1) ?? "") ?? [];
  return used !== undefined && !type.includes(used) && !isJoin(type);
}

/** Whether an argument is a document or a file that a thing holds, or the answer that a DNS name gives. */
export function isContent(path: AttributePath, type: string): boolean {
  return CONTENT.test(path.join()) && !namesOwner(path, type) && !isJoin(type);
}
