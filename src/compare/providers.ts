import {
  fingerprint,
  type Instance,
  isKnown,
  isMapping,
  isPrimitive,
  isSequence,
  localProviderName,
  type Mapping,
  members,
  object,
  type StoredObject,
  stringsIn,
  type Value,
} from "../model/index.ts";
import { hasSegment, identifiersOf, isBeyond, isProviderScope, isServer } from "../schema/index.ts";
import { isEmpty, isRespelling } from "./spelling.ts";

const UNSET = object();

/** Tells whether an instance is served by another provider configuration (a region, an account) than an object was. */
export class ProviderCheck {
  readonly #settings: ReadonlyMap<string, Mapping>;
  /** The settings in which two configurations of one provider differ, such as the region. */
  readonly #varying = new Set<string>();

  constructor(settings: ReadonlyMap<string, Mapping>) {
    this.#settings = settings;
    const firstOfType = new Map<string, Mapping>();
    for (const [name, own] of settings) {
      const type = typeOf(name);
      const first = firstOfType.get(type) ?? own;
      firstOfType.set(type, first);
      for (const setting of differing(first, own)) this.#varying.add(setting);
    }
  }

  /** Whether the provider's own settings, such as its default tags, hold this text or may do so. */
  supplies(instance: Instance, text: string): boolean {
    const settings = this.#settings.get(instance.provider) ?? UNSET;
    const mayHold = (setting: Value) => (isSequence(setting) || isMapping(setting)) && !isKnown(setting);
    return stringsIn(settings).includes(text) || members(settings).some(mayHold);
  }

  /** Whether an argument that only one of two configurations sets, such as `project`, repeats the other's provider. */
  isRepeated(name: string, instance: Instance, args: Mapping, { declared, attributes }: StoredObject): boolean {
    const was = attributes.entries.get(name) ?? declared?.providerSettings?.entries.get(name);
    const is = args.entries.get(name) ?? this.#settings.get(instance.provider)?.entries.get(name);
    return declared !== undefined && typeof was === "string" && was === is;
  }

  /** Whether an object whose configuration is not known, as in a plan, may have had one that differs. */
  mayDiffer(instance: Instance, stored: StoredObject): boolean {
    if (stored.provider !== undefined) return false;
    const type = typeOf(instance.provider);
    return [...this.#settings.keys()].some(
      (provider) => typeOf(provider) === type && this.differs(instance, { ...stored, provider }),
    );
  }

  /** Whether the instance names another alias than the object had, and both are declared, for different places. */
  isSentElsewhere(instance: Instance, { provider = "" }: StoredObject): boolean {
    if (provider === instance.provider) return false;
    const [before, now] = [provider, instance.provider].map((name) =>
      localProviderName(name).includes(".") ? this.#settings.get(name) : undefined,
    );
    return before !== undefined && now !== undefined && differing(before, now).some(isServer);
  }

  /** An alias is only a name, so what the object itself records of a setting counts for more. */
  differs(instance: Instance, stored: StoredObject): boolean {
    const renamed = stored.provider !== undefined && stored.provider !== instance.provider;

    const now = this.#settings.get(instance.provider) ?? UNSET;
    if (stored.declared)
      return isRelocated(
        stored.declared.providerSettings ?? UNSET,
        now,
        renamed && localProviderName(stored.provider) !== localProviderName(instance.provider),
      );
    if (!renamed && now.entries.size === 0) return false;
    const recorded = (setting: string): boolean | undefined => {
      const wanted = instance.arguments.entries.get(setting) ?? now.entries.get(setting) ?? null;
      if (wanted === null || !isPrimitive(wanted)) return undefined;
      const found = stored.attributes.entries.get(setting) ?? null;
      if (found !== null && isPrimitive(found) && !isEmpty(found)) return isRespelling(String(wanted), String(found));
      const holds = (whole: string) => hasSegment(whole, String(wanted)) || isBeyond(setting, whole);
      return identifiersOf(stored).some(holds) || undefined;
    };
    // With one configuration, an attribute may share a setting's name by chance, but not if the identity holds it.
    const locates = (setting: string) => {
      const found = stored.attributes.entries.get(setting);
      return typeof found === "string" && identifiersOf(stored).some((whole) => hasSegment(whole, found));
    };
    for (const setting of now.entries.keys()) {
      if (instance.arguments.entries.has(setting) || !stored.attributes.entries.has(setting)) continue;
      if (recorded(setting) === false && (renamed || this.#varying.has(setting) || locates(setting))) return true;
    }

    if (!renamed || stored.provider === undefined) return false;
    // A default configuration needs no block. An alias that is gone has been renamed, for all we know.
    const before = this.#settings.get(stored.provider) ?? (stored.provider.includes(".") ? now : UNSET);
    return differing(before, now).some((setting) => recorded(setting) !== true);
  }
}

/** Between two configurations, both settings are at hand. What only one of them sets may be what the other was given. */
function isRelocated(before: Mapping, now: Mapping, realiased: boolean): boolean {
  const compared = (setting: string) => realiased || (before.entries.has(setting) && now.entries.has(setting));
  // A reusable module has no settings, only the aliases under which its caller passes providers in.
  if (realiased && before.entries.size + now.entries.size === 0) return true;
  return differing(before, now).some((setting) => isProviderScope(setting) && compared(setting));
}

function differing(left: Mapping, right: Mapping): string[] {
  const spelled = (value: Value | undefined) =>
    fingerprint(value ?? null, (unknown) => (unknown.form === "missing" ? unknown.input.name : "?"));
  const names = new Set([...left.entries.keys(), ...right.entries.keys()]);
  return [...names].filter((name) => spelled(left.entries.get(name)) !== spelled(right.entries.get(name)));
}

function typeOf(provider: string): string {
  return localProviderName(provider).replace(/\..*/s, "");
}
