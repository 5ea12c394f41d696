import {
  append,
  checkLimit,
  composed,
  decodeFile,
  type Engine,
  entryOf,
  InputError,
  isIdentifier,
  isJsonObject,
  type Json,
  type JsonObject,
  list,
  MAX_INSTANCES,
  MAX_NESTING,
  type Mapping,
  type ModuleInstance,
  NONE,
  object,
  parseAddress,
  parseJson,
  providerName,
  type ResourceAddress,
  type StoredObject,
  type Value,
} from "../model/index.ts";
import { atSensitivePaths, sensitiveOutputs, underMarks } from "./marks.ts";
import { fields, Malformed, record, records, strings } from "./shapes.ts";

export interface State {
  /** The current object of each managed resource instance. */
  readonly objects: readonly StoredObject[];
  readonly dataSources: readonly StoredObject[];
  /** Instances that hold nothing but deposed objects. They match nothing, but occupy their address. */
  readonly deposedOnly: readonly ResourceAddress[];
  /** Each value that is marked sensitive, in an object or an output. */
  readonly secrets: readonly Value[];
  /** Whether `secrets` has all that the providers call sensitive. */
  readonly marksSecrets: boolean;
  /** Which program wrote it, where its providers' registry tells. */
  readonly engine: Engine | undefined;
  /** Only a raw state has these two. */
  readonly lineage: string | undefined;
  readonly serial: number | undefined;
}

/** The minor version from which a state marks the attributes that a provider's schema calls sensitive. */
const MARKING_SINCE = { terraform: 8, tofu: 11 } as const;

export const EMPTY_STATE = assemble([]);

/** Only OpenTofu, with the key, can read it. */
export class EncryptedState extends InputError {}

export function engineOfRegistry(providerSources: readonly string[]): Engine | undefined {
  const uses = (registry: string) => providerSources.some((source) => source.includes(registry));
  return uses("registry.opentofu.org/") ? "tofu" : uses("registry.terraform.io/") ? "terraform" : undefined;
}

interface Entry {
  readonly object: StoredObject;
  readonly deposed: boolean;
  readonly providerSource: string;
  readonly secrets: readonly Value[];
}

const PULL = "Save it again with `terraform state pull > state.json`, and pass --state state.json.";

const AS_PLAN = "Give a plan to --plan.";

/** A binary plan is a zip file. */
export function isArchive(bytes: Uint8Array): boolean {
  return bytes[0] === 0x50 && bytes[1] === 0x4b;
}

/** Reads a raw state of version 4, or what `terraform show -json` prints for one. */
export function parseState(bytes: Uint8Array, file: string): State {
  const refuse = (summary: string, remedy = PULL) => new InputError({ summary, remedy, place: { file } });
  if (isArchive(bytes)) throw refuse("This is a plan file or another archive, not a state.", AS_PLAN);
  const text = decodeFile(bytes, file);
  const json = text.trim() === "" ? { version: 4, resources: [] } : parseJson(text, file, PULL);
  if (!isJsonObject(json)) throw refuse("This is not a Terraform state.");
  if ("encrypted_data" in json) {
    throw new EncryptedState({
      summary: "This state is encrypted.",
      remedy: "Leave out --state, and tfmoved reads it through `tofu state pull`.",
      place: { file },
    });
  }
  if ("planned_values" in json || "resource_changes" in json) throw refuse("This is a plan, not a state.", AS_PLAN);
  if ("backend" in json) throw refuse("This is the record of a backend's settings, not a state.");

  try {
    if (typeof json.format_version === "string" && !("provider_schemas" in json)) {
      checkFormatVersion(json, file);
      return shownState(json, file);
    }
    if (json.version === 4 && ("resources" in json || "lineage" in json)) {
      const resources = records(json.resources);
      checkCount(
        resources.reduce((count, { instances }) => count + records(instances).length, 0),
        file,
      );
      return assemble(rawEntries(resources), json);
    }
  } catch (error) {
    throw error instanceof Malformed ? refuse(`This state is damaged: ${error.message}.`) : error;
  }
  if (typeof json.version === "number" && ("serial" in json || "modules" in json)) {
    throw refuse(`This state has format version ${json.version}, and only version 4 (Terraform 0.12 on) can be read.`);
  }
  throw refuse("This is not a Terraform state.");
}

/** In what `show -json` prints, a new minor version only adds to the format, and a new major one may change any of it. */
export function checkFormatVersion({ format_version: version = "1" }: JsonObject, file: string): void {
  const major = /^\d{1,4}(?=\.|$)/.exec(String(version))?.[0];
  if (major === "0" || major === "1") return;
  throw new InputError({
    summary: `This has ${major ? `format version ${major}` : "no valid format version"}, and only 0 and 1 can be read.`,
    remedy: "Upgrade tfmoved, or let it read the state itself.",
    place: { file },
  });
}

/** A state as `show -json` prints it, alone or in a plan. */
export function shownState({ values, terraform_version = null }: JsonObject, file: string): State {
  const entries = values === undefined ? [] : shownEntries(record(record(values).root_module));
  checkCount(entries.length, file);
  return assemble(entries, { outputs: fields(values).outputs ?? null, terraform_version });
}

function checkCount(count: number, file: string): void {
  checkLimit(count, MAX_INSTANCES, "instances", { file });
}

function assemble(entries: readonly Entry[], { lineage, serial, outputs, terraform_version }: JsonObject = {}): State {
  const engine = engineOfRegistry([...new Set(entries.map(({ providerSource }) => providerSource))]);
  const [major = 0, minor = 0] = String(terraform_version).split(".").map(Number);
  const current = entries.filter(({ deposed }) => !deposed).map((entry) => entry.object);
  const deposed = new Map(
    entries.filter(({ deposed }) => deposed).map(({ object }) => [JSON.stringify(object.address), object.address]),
  );
  if (deposed.size > 0) for (const { address } of current) deposed.delete(JSON.stringify(address));
  return {
    objects: current.filter(({ address }) => address.resource.mode === "managed"),
    dataSources: current.filter(({ address }) => address.resource.mode === "data"),
    deposedOnly: [...deposed.values()],
    secrets: [...entries.flatMap(({ secrets }) => secrets), ...sensitiveOutputs(outputs)],
    marksSecrets: major > 1 || (major === 1 && minor >= MARKING_SINCE[engine ?? "terraform"]),
    engine,
    lineage: typeof lineage === "string" && lineage !== "" ? lineage : undefined,
    serial: typeof serial === "number" ? serial : undefined,
  };
}

function moduleOf(text: Json | undefined): ModuleInstance {
  if (text === undefined || text === "") return [];
  const address = typeof text === "string" ? parseAddress(text) : undefined;
  if (!address || address.resource) throw new Malformed("a module has no valid address");
  return address.module;
}

/** Names go into HCL as they are, so they are checked here. */
function addressOf(module: ModuleInstance, { mode, type, name }: JsonObject, key: Json | undefined): ResourceAddress {
  const named = typeof type === "string" && typeof name === "string" && isIdentifier(type) && isIdentifier(name);
  if (!named || (mode !== "managed" && mode !== "data"))
    throw new Malformed("a resource has no valid mode, type and name");
  if (key === undefined || key === null) return { module, resource: { mode, type, name, key: undefined } };
  if (typeof key !== "string" && typeof key !== "number") throw new Malformed(`a key of ${type}.${name} is not valid`);
  return { module, resource: { mode, type, name, key } };
}

const PROVIDER = /^(?:(.*?)\.)?provider\["(?:[^"]*\/)?([^"/]*)"\](?:\.(.*))?$/s;

function providerOf(source: string): string | undefined {
  const [, home = "", type, alias = ""] = PROVIDER.exec(source) ?? [];
  return type && providerName(home, type, alias);
}

function rawEntries(resources: readonly JsonObject[]): Entry[] {
  const [modules, providers] = [new Map<Json | undefined, ModuleInstance>(), new Map<string, string | undefined>()];
  const entry = (resource: JsonObject, instance: JsonObject): Entry => {
    const module = entryOf(modules, resource.module, () => moduleOf(resource.module));
    const providerSource = String(instance.provider ?? resource.provider);
    const attributes = instance.attributes ?? unflatten(record(instance.attributes_flat ?? {}));
    const stored: StoredObject = {
      address: addressOf(module, resource, instance.index_key),
      provider: entryOf(providers, providerSource, () => providerOf(providerSource)),
      attributes: storedMapping(record(attributes), "top"),
      identity: storedValue(instance.identity ?? null, "none"),
      dependencies: strings(instance.dependencies),
      sensitive: instance.sensitive_attributes ? markedAttributes(instance.sensitive_attributes) : NONE,
      ...(instance.skip_destroy === true && { skipsDestroy: true }),
    };
    const secrets = atSensitivePaths(stored.attributes, instance.sensitive_attributes);
    return { object: stored, deposed: Boolean(instance.deposed), providerSource, secrets };
  };
  return resources.flatMap((resource) => records(resource.instances).map((instance) => entry(resource, instance)));
}

function markedAttributes(paths: Json): string[] {
  const all = Array.isArray(paths) ? paths : [paths];
  return strings(all.map((path) => (Array.isArray(path) && isJsonObject(path[0]) ? (path[0].value ?? null) : null)));
}

function shownEntries(module: JsonObject): Entry[] {
  const path = moduleOf(module.address);
  const own = records(module.resources).map((resource) => {
    const stored: StoredObject = {
      address: addressOf(path, resource, resource.index),
      provider: undefined,
      attributes: storedMapping(record(resource.values ?? {}), "none"),
      identity: storedValue(resource.identity ?? null, "none"),
      dependencies: strings(resource.depends_on),
      sensitive: Object.entries(record(resource.sensitive_values ?? {})).flatMap(([name, marks]) =>
        JSON.stringify(marks).includes("true") ? name : [],
      ),
    };
    const secrets = underMarks(stored.attributes, resource.sensitive_values);
    return {
      object: stored,
      deposed: Boolean(resource.deposed_key),
      providerSource: String(resource.provider_name),
      secrets,
    };
  });
  return [...own, ...records(module.child_modules).flatMap(shownEntries)];
}

/** Where a value lies decides whether `{value, type}` can be the wrapper of a dynamic attribute. */
type Wrappers = "top" | "nested" | "none";

function storedMapping(json: JsonObject, wrappers: Wrappers): Mapping {
  const entries = new Map<string, Value>();
  for (const key of Object.keys(json)) entries.set(key, storedValue(json[key] ?? null, wrappers));
  return { kind: "object", entries };
}

function storedValue(json: Json, wrappers: Wrappers): Value {
  const inner = wrappers === "none" ? "none" : "nested";
  if (Array.isArray(json)) return list(json.map((item) => storedValue(item, inner)));
  if (!isJsonObject(json)) return typeof json === "string" ? composed(json) : json;
  if (wrappers !== "none" && json.value !== undefined && Object.keys(json).length === 2) {
    // Deeper down, `{type = "string", value = …}` is more likely a block of that shape.
    const primitive = wrappers === "top" && typeof json.type === "string" && /^(?:string|number|bool)$/.test(json.type);
    const structure = Array.isArray(json.type) && /^(?:object|tuple|list|map|set)$/.test(String(json.type[0]));
    if (primitive || structure) return storedValue(json.value, "none");
  }
  return Object.keys(json).length === 0 ? EMPTY : storedMapping(json, inner);
}

const EMPTY = object();

/** Objects last written by Terraform 0.11 are a map of dotted paths, where `#` marks a list and `%` a map. */
function unflatten(flat: JsonObject): Json {
  const groups = new Map<string, [string, Json][]>();
  const result: [string, Json][] = [];
  for (const [path, value] of Object.entries(flat)) {
    if (path.split(".").length > MAX_NESTING) throw new Malformed("an attribute is nested too deeply");
    const dot = "%" in flat ? -1 : path.indexOf(".");
    const head = path.slice(0, dot);
    if (dot >= 0) append(groups, head, [path.slice(dot + 1), value]);
    else if (path !== "#" && path !== "%") result.push([path, value]);
  }
  for (const [key, entries] of groups) result.push([key, unflatten(Object.fromEntries(entries))]);
  return "#" in flat ? result.map(([, value]) => value) : Object.fromEntries(result);
}
