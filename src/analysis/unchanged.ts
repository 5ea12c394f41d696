import { ProviderCheck } from "../compare/index.ts";
import { readReference } from "../match/index.ts";
import {
  configAddress,
  formatAddress,
  type Instance,
  isImportTarget,
  isMapping,
  isSequence,
  isUnknown,
  type Pair,
  type Proposal,
  type Reference,
  type StoredObject,
  stays,
  substitute,
  type Unknown,
  type Value,
} from "../model/index.ts";
import type { Matcher } from "./pairing.ts";

// Most changes to a configuration edit a few blocks and move nothing. An instance that has exactly the arguments that
// it had speaks only for things staying where they are, so it takes no matching to see that nothing has moved.

type Input = Parameters<Matcher>[0];

/** The proposal in which every object of an older configuration stays. `undefined` where it takes a whole matching to tell. */
export function allStaying(input: Input, match: Matcher): Proposal | undefined {
  if (input.forgotten?.length) return undefined;
  const placed = new Map(input.objects.map(({ address, object }) => [formatAddress(address), object]));
  const kept = input.instances.flatMap((instance) => {
    const object = placed.get(instance.id);
    return object ? { object, instance } : [];
  });
  if (kept.length < input.objects.length) return undefined;

  const lookup = (reference: Reference) => {
    const object = placed.get(reference.instance);
    return object ? readReference(reference, object) : reference;
  };
  const isSame = sameness(lookup);
  const providers = new ProviderCheck(input.providers);
  const isUnchanged = ({ object, instance }: Pick<Pair, "object" | "instance">) =>
    object.provider === instance.provider &&
    isSame(object.attributes, instance.arguments) &&
    !providers.differs(instance, object);
  const edited = new Set(kept.filter((pair) => !isUnchanged(pair)));

  // What an edited object refers to, or did, may have moved though it looks the same.
  const referents = new Set(
    [...edited].flatMap((pair) => [...pair.object.dependencies, ...pair.instance.dependencies]),
  );
  const suspects = [
    ...Array.from(edited, ({ instance }) => instance),
    ...input.instances.filter((each) => !placed.has(each.id) && isImportTarget(input.imports, each)),
    ...(referents.size > 0 ? input.instances.filter(({ address }) => referents.has(configAddress(address))) : []),
  ];
  const differing = editsAmong(new Set(suspects.map(({ address }) => address.resource.type)), input, lookup, match);
  if (!differing) return undefined;
  const pairs = kept.map(
    (pair): Pair => ({
      ...pair,
      evidence: [{ kind: "address" }],
      differing: differing.get(pair.object) ?? [],
      unchanged: !edited.has(pair),
    }),
  );
  return { pairs, questions: [], candidates: new Set() };
}

/** Matches some types alone, with all others in place. Gives what differs of each object, unless one does not stay. */
function editsAmong(
  types: ReadonlySet<string>,
  input: Input,
  lookup: (reference: Reference) => Value,
  match: Matcher,
): Map<StoredObject, Pair["differing"]> | undefined {
  if (types.size === 0) return new Map();
  const objects = input.objects.filter(({ address }) => types.has(address.resource.type));
  const own = input.instances.filter(({ address }) => types.has(address.resource.type));
  const ids = new Set(own.map(({ id }) => id));
  const instances = own.map((instance): Instance => {
    const args = substitute(instance.arguments, (each) => (ids.has(each.instance) ? each : lookup(each)));
    return isMapping(args) ? { ...instance, arguments: args } : instance;
  });
  const { pairs } = match({ ...input, objects, instances });
  if (pairs.length < objects.length || !pairs.every(stays)) return undefined;
  return new Map(pairs.map(({ object, differing }) => [object, differing]));
}

/** Tells whether an old symbolic value and a new one are the same, once `lookup` has settled the new one's references. */
function sameness(lookup: (reference: Reference) => Value): (was: Value, is: Value) => boolean {
  // Locals that build on each other share their parts, which would be visited exponentially often.
  const equals = new Map<Unknown, Unknown>();
  const areSame = (was: readonly Value[], is: readonly Value[]) =>
    was.length === is.length && was.every((item, index) => isSame(item, is[index] ?? null));
  const isSameUnknown = (was: Unknown, is: Value) => {
    if (!isUnknown(is)) return false;
    if (was.form === "template") return is.form === "template" && areSame(was.parts, is.parts);
    if (was.form !== "symbol" || is.form !== "symbol") return false;
    const isAlike = was.source === is.source && was.name === is.name && was.wild === is.wild;
    return isAlike && areSame(was.path, is.path) && areSame(was.operands, is.operands);
  };
  const isSame = (was: Value, is: Value): boolean => {
    if (was === is) return true;
    if (isSequence(was)) return isSequence(is) && was.kind === is.kind && areSame(was.items, is.items);
    if (isMapping(was)) {
      if (!isMapping(is) || was.entries.size !== is.entries.size) return false;
      for (const [name, item] of was.entries)
        if (!is.entries.has(name) || !isSame(item, is.entries.get(name) ?? null)) return false;
      return true;
    }
    if (!isUnknown(was) || !isUnknown(is)) return false;
    if (equals.get(is) !== was && isSameUnknown(was, is.form === "reference" ? lookup(is) : is)) equals.set(is, was);
    return equals.get(is) === was;
  };
  return isSame;
}
