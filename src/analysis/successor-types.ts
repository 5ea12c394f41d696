import { readReference } from "../match/index.ts";
import {
  type AttributePath,
  append,
  entryOf,
  groupBy,
  type Instance,
  isMapping,
  isSequence,
  type Mapping,
  memoize,
  only,
  type Pair,
  type StoredObject,
  scalarString,
  stringsIn,
  substitute,
  type Value,
} from "../model/index.ts";
import {
  endsWithSegment,
  hasSegment,
  identifiersOf,
  isFullPath,
  isPlainName,
  isProviderScope,
  isSetting,
  isSimilarType,
  isTag,
  mayChangeType,
  namesType,
  succeeds,
  wordsOfType,
} from "../schema/index.ts";

// Which other type an object that is left over may now have. Which instance of it is for the matcher to say.

export interface SuccessorType {
  readonly type: string;
  /** The instance whose values suggest it. Without one, only the names of the two types do. */
  readonly sample?: Likeness;
}

/** How an instance of another type compares with an object, by their plain values. */
interface Likeness {
  readonly instance: Instance;
  readonly args: Mapping;
  /** Whether it has the object's own name. */
  readonly named: boolean;
  readonly agreeing: number;
  readonly differing: number;
  /** The strings that it is given, and that the object holds nowhere. */
  readonly foreign: number;
}

interface Scalar {
  readonly path: AttributePath;
  readonly text: string;
}

/** Of the instances of one type that share a value, so many are compared. */
const SAMPLES = 4;

/** The plain values at the top and in maps or single blocks, such as `metadata`, by path. */
const scalarsOf = memoize(({ entries }: Mapping) => {
  const scalars = new Map<string, Scalar>();
  const add = (path: AttributePath, value: Value) => {
    const text = scalarString(value);
    if (text && !isTag(path)) scalars.set(path.join(), { path, text });
  };
  for (const [name, value] of entries) {
    const block = isSequence(value) ? (only(value.items) ?? null) : value;
    if (isMapping(block)) for (const [inner, item] of block.entries) add([name, inner], item);
    else add([name], value);
  }
  return scalars;
});

const stringsOf = memoize(
  (values: Mapping) => new Set([...stringsIn(values), ...Array.from(scalarsOf(values).values(), ({ text }) => text)]),
);

function isOwnName(object: StoredObject, { path, text }: Scalar): boolean {
  if (isSetting(text)) return false;
  const [id, arn] = identifiersOf(object);
  const isNamed = isPlainName(path) && (path.length === 1 || path[0] === "metadata");
  return (
    isNamed || namesType(path, object.address.resource.type) || [id, arn].some((each) => endsWithSegment(each, text))
  );
}

function likenessOf(object: StoredObject, instance: Instance, args: Mapping): Likeness {
  const stored = scalarsOf(object.attributes);
  const names = [...stored.values()].flatMap((scalar) => (isOwnName(object, scalar) ? scalar.text : []));
  let [named, agreeing, differing, foreign] = [false, 0, 0, 0];
  for (const [at, { path, text }] of scalarsOf(args)) {
    const was = stored.get(at)?.text;
    const isRenamed = was === undefined && !isSetting(text) && stringsOf(object.attributes).has(text);
    const isOwn = was === text || isPlainName(path) || namesType(path, instance.address.resource.type);
    named ||= isOwn && names.includes(text);
    if (was === text || isRenamed) agreeing++;
    else if (was !== undefined) differing++;
    else if (path.length === 1 && !isSetting(text)) foreign++;
  }
  return { instance, args, named, agreeing, differing, foreign };
}

/** Whether an ARN, a path or an `identity` says what kind of thing this is, in a word that the new type lacks. */
function isAnotherKind(object: StoredObject, type: string): boolean {
  const words = wordsOfType(object.address.resource.type);
  const values = new Set(Array.from(scalarsOf(object.attributes).values(), ({ text }) => text.toLowerCase()));
  const segments = identifiersOf(object)
    .flatMap((identifier) => identifier.toLowerCase().split(/[/:]/))
    .filter((segment) => !values.has(segment));
  return [...words, words.join("")].some(
    (word) => !wordsOfType(type).join("").includes(word) && segments.some((each) => [word, `${word}s`].includes(each)),
  );
}

/** Whether a bare ID such as `role:name` has a part that the instance has no place for. */
function lacksPartOfId(object: StoredObject, { args }: Likeness): boolean {
  const identifiers = identifiersOf(object);
  const [id] = identifiers;
  return (
    !isFullPath([id]) &&
    [...scalarsOf(object.attributes)].some(
      ([name, { path, text }]) =>
        path.length === 1 &&
        text !== id &&
        hasSegment(id, text) &&
        !(args.entries.has(name) || isProviderScope(name) || stringsOf(args).has(text)),
    )
  );
}

/** Whether the object has at least half of the instance's arguments, by name or by value. */
function sharesSchema({ attributes }: StoredObject, args: Mapping): boolean {
  const shared = [...args.entries].filter(
    ([name, value]) => attributes.entries.has(name) || stringsOf(attributes).has(scalarString(value) ?? ""),
  );
  return shared.length > 0 && 2 * shared.length >= args.entries.size;
}

/** Whether the instance has several arguments, and the object has each. They may be lists or references, as subnets are. */
function keepsArguments({ attributes }: StoredObject, args: Mapping): boolean {
  const names = [...args.entries.keys()].filter((name) => !isTag([name]));
  return names.length > 1 && names.every((name) => attributes.entries.has(name));
}

/** The less alike two types are called, the more their values have to show. */
function isPlausible(object: StoredObject, likeness: Likeness, isGone: boolean): boolean {
  const { instance, args, named, agreeing, differing, foreign } = likeness;
  const [from, to] = [object.address.resource, instance.address.resource];
  if (succeeds(to.type, from.type)) return true;
  if (isAnotherKind(object, to.type) || lacksPartOfId(object, likeness)) return false;
  const isEqual = agreeing > 1 && differing + foreign === 0;
  const replaces = isGone || (from.name === to.name && agreeing > 1);
  if (isSimilarType(to.type, from.type)) return replaces ? named || isEqual : named && isEqual;
  const isBacked = agreeing > 1 || !object.declared || keepsArguments(object, args);
  return replaces && sharesSchema(object, args) && (isEqual || (named && isBacked));
}

function rank(object: StoredObject, { instance, named, agreeing, differing, foreign }: Likeness): number {
  const [older, type] = [object.address.resource.type, instance.address.resource.type];
  const kinship = Number(succeeds(type, older)) + Number(isSimilarType(type, older));
  return 4 * kinship + 4 * Number(named) + (agreeing - differing - foreign) / (1 + agreeing + differing + foreign);
}

/** Whether the types and the values together leave no doubt of what kind of thing the instance is. */
export function isEvident(object: StoredObject, { type, sample }: SuccessorType): boolean {
  return isSimilarType(type, object.address.resource.type) || (sample?.foreign === 0 && sample.agreeing > 1);
}

/** Whether a user's word may make an object this instance of another type. With nothing in common, it is a slip. */
export function mayBeRetyped(object: StoredObject, instance: Instance): boolean {
  const [older, type] = [object.address.resource.type, instance.address.resource.type];
  if (!mayChangeType(older, type)) return false;
  const keepsLabel = object.address.resource.name === instance.address.resource.name;
  return keepsLabel || isSimilarType(type, older) || likenessOf(object, instance, instance.arguments).agreeing > 0;
}

/** Finds successor types among the instances that the pairs leave free. */
export class SuccessorTypes {
  readonly #declared: ReadonlySet<string>;
  readonly #free: ReadonlyMap<string, readonly Instance[]>;
  readonly #argumentsOf: (instance: Instance) => Mapping;
  readonly #typesFor = new Map<string, string[]>();
  readonly #indexes = new Map<string, Map<string, Instance[]>>();

  constructor(instances: readonly Instance[], pairs: readonly Pair[]) {
    const paired = new Map(pairs.map(({ instance, object }) => [instance.id, object]));
    this.#declared = new Set(instances.map(({ address }) => address.resource.type));
    this.#free = groupBy(
      instances.filter(({ id }) => !paired.has(id)),
      ({ address }) => address.resource.type,
    );
    this.#argumentsOf = memoize((instance: Instance) => {
      const args = substitute(instance.arguments, (reference) => {
        const object = paired.get(reference.instance);
        return object ? readReference(reference, object) : reference;
      });
      return isMapping(args) ? args : instance.arguments;
    });
  }

  of(object: StoredObject): SuccessorType | undefined {
    const older = object.address.resource.type;
    const types = entryOf(this.#typesFor, older, () =>
      [...this.#free.keys()].filter((type) => mayChangeType(older, type)),
    );
    const isGone = !this.#declared.has(older);
    const [sample] = types
      .flatMap((type) => this.#sharingValues(object, type))
      .map((instance) => this.#compare(object, instance))
      .filter((likeness) => isPlausible(object, likeness, isGone))
      .sort((a, b) => rank(object, b) - rank(object, a));
    if (sample) return { type: sample.instance.address.resource.type, sample };

    // What only refers to other objects, as a listener does, has no value to be found by.
    const fits = (type: string) =>
      isSimilarType(type, older) &&
      this.#free
        .get(type)
        ?.slice(0, 1)
        .some((instance) => {
          const likeness = this.#compare(object, instance);
          return (
            sharesSchema(object, likeness.args) && !isAnotherKind(object, type) && !lacksPartOfId(object, likeness)
          );
        });
    const type = types.find((each) => succeeds(each, older)) ?? (isGone ? only(types.filter(fits)) : undefined);
    return type ? { type } : undefined;
  }

  /** The type of an instance that the user has named. */
  as(object: StoredObject, instance: Instance): SuccessorType {
    return { type: instance.address.resource.type, sample: this.#compare(object, instance) };
  }

  #compare(object: StoredObject, instance: Instance): Likeness {
    return likenessOf(object, instance, this.#argumentsOf(instance));
  }

  #sharingValues(object: StoredObject, type: string): Instance[] {
    const index = entryOf(this.#indexes, type, () => {
      const byValue = new Map<string, Instance[]>();
      for (const instance of this.#free.get(type) ?? []) {
        for (const { text } of scalarsOf(this.#argumentsOf(instance)).values())
          if (!isSetting(text) && (byValue.get(text)?.length ?? 0) < SAMPLES) append(byValue, text, instance);
      }
      return byValue;
    });
    return [...new Set([...scalarsOf(object.attributes).values()].flatMap(({ text }) => index.get(text) ?? []))];
  }
}
