import {
  append,
  awaitsPairing,
  fingerprint,
  formatAddress,
  isKnown,
  isMapping,
  isPrimitive,
  isSequence,
  isUnknown,
  localProviderName,
  type Mapping,
  members,
  missing,
  object,
  type ResourceAddress,
  type StoredObject,
  tuple,
  type Unknown,
  type Value,
  valueAt,
} from "../model/index.ts";
import { convert } from "./convert.ts";
import { defer } from "./defer.ts";
import { getAttribute, getIndex } from "./traversal.ts";

/** Whether a stored value is the configured one, but for what the provider filled in. */
function covers(stored: Value | undefined, configured: Value): boolean {
  if (configured === null) return true;
  if (stored === undefined || stored === null)
    return !isPrimitive(configured) && !isUnknown(configured) && members(configured).length === 0;
  if (isPrimitive(configured)) return isPrimitive(stored) && String(stored) === String(configured);
  if (isMapping(configured)) {
    if (isSequence(stored)) return stored.items.length === 1 && covers(stored.items[0], configured);
    return (
      isMapping(stored) && [...configured.entries].every(([name, value]) => covers(stored.entries.get(name), value))
    );
  }
  if (!isSequence(configured)) return false;
  const items = isSequence(stored) ? stored.items : [stored];
  return (
    configured.items.every((item, index) => covers(items[index], item) || items.some((other) => covers(other, item))) &&
    items.every(
      (other, index) =>
        covers(other, configured.items[index] ?? "") || configured.items.some((item) => covers(other, item)),
    )
  );
}

function* texts(value: Value): Generator<string> {
  if (value === null || isUnknown(value)) return;
  if (isPrimitive(value)) yield String(value);
  else for (const item of members(value)) yield* texts(item);
}

type Setting = (name: string) => Value | undefined;

/** The attributes of a data source that only repeat a setting of its provider, and so need no state. */
function repeatedSettings(type: string, args: Mapping, setting: Setting): [string, Value][] {
  if (args.entries.size > 0) return [];
  const region = type === "aws_region" ? setting("region") : undefined;
  if (region) return ["id", "name", "region"].map((name) => [name, region]);
  const tags = type === "aws_default_tags" ? valueAt(setting("default_tags") ?? null, [0, "tags"]) : undefined;
  return tags ? [["tags", convert(tags, { kind: "map", element: { kind: "string" } })]] : [];
}

/** An unread result that is sure to have what was configured. A nested block has computed attributes too. */
function withConfigured(result: Unknown, configured: Mapping): Unknown {
  const opened = (name: string, value: Value): Value => {
    if (!isSequence(value) || value.kind !== "tuple" || !value.items.some(isMapping)) return value;
    const blocks = value.items.map((item, index) => {
      const block = getIndex(getAttribute(result, name), index);
      return isMapping(item) && isUnknown(block) ? withConfigured(block, item) : item;
    });
    return tuple(blocks);
  };
  return {
    ...result,
    configured: object(Array.from(configured.entries, ([name, value]) => [name, opened(name, value)])),
  };
}

/** The results that a state holds, found by type, provider and arguments, wherever the data source now lives. */
export class DataSources {
  readonly #byAddress: ReadonlyMap<string, StoredObject>;
  /** By type alone, and by type and each text held. */
  readonly #byText = new Map<string, StoredObject[]>();
  readonly #found = new Map<string, readonly StoredObject[]>();
  readonly #isRetired: (provider: string) => boolean;

  constructor(stored: readonly StoredObject[], isRetired: (provider: string) => boolean) {
    this.#isRetired = isRetired;
    this.#byAddress = new Map(stored.map((data) => [formatAddress(data.address), data]));
    for (const data of stored) {
      const { type } = data.address.resource;
      for (const key of [type, ...Array.from(new Set(texts(data.attributes)), (text) => `${type} ${text}`)]) {
        append(this.#byText, key, data);
      }
    }
  }

  read(address: ResourceAddress, provider: string, args: Mapping, setting: Setting): Value {
    const id = formatAddress(address);
    const { type } = address.resource;
    // Read through another alias, it is another account's.
    const source = [type, ...localProviderName(provider).split(".").slice(1)].join(".");
    const unread = { ...missing("data", id), type: source, clues: args };
    const absent = withConfigured(unread, args);
    if (!isKnown(args)) {
      if (!awaitsPairing(args)) return absent;
      const resume = ([known = null]: readonly Value[]) =>
        isMapping(known) ? this.read(address, provider, known, setting) : absent;
      return withConfigured(defer("data", [args, source], resume), args);
    }

    const fits = (data: StoredObject) =>
      data.provider === undefined || data.provider === provider || this.#isRetired(data.provider);
    const here = this.#byAddress.get(id);
    if (here && fits(here) && covers(here.attributes, args)) return here.attributes;

    const key = `${type} ${provider} ${fingerprint(args)}`;
    const found = this.#found.get(key) ?? this.#withArguments(type, args).filter(fits);
    this.#found.set(key, found);
    const [first, ...others] = found.slice(0, 50).map(({ attributes }) => attributes);
    if (!first) return withConfigured(unread, object([...args.entries, ...repeatedSettings(type, args, setting)]));
    // Several may fit, having had further arguments. Only what they agree on is known.
    const agreed = [...first.entries].filter(([name, value]) =>
      others.every((other) => fingerprint(other.entries.get(name) ?? null) === fingerprint(value)),
    );
    return agreed.length === first.entries.size
      ? first
      : { ...unread, configured: object([...(absent.configured?.entries ?? []), ...agreed]) };
  }

  #withArguments(type: string, args: Mapping): StoredObject[] {
    let fewest = this.#byText.get(type) ?? [];
    for (const text of texts(args)) {
      const holders = this.#byText.get(`${type} ${text}`) ?? [];
      if (holders.length < fewest.length) fewest = holders;
    }
    return fewest.filter(({ attributes }) => covers(attributes, args));
  }
}
