import { type MatchInput, match } from "../match/index.ts";
import {
  configAddress,
  type ExpandedConfig,
  instancesById,
  isAnswered,
  isImportTarget,
  isNamedByUser,
  type Move,
  object,
  type Pair,
  type Proposal,
  pairedObjects,
  type Question,
  questionOf,
  type ResourceAddress,
  type StoredObject,
  scalarString,
  stays,
  type Value,
} from "../model/index.ts";
import { changesType, unsayableTypeChanges } from "../moves/index.ts";
import { isImportable, isPointer, isSetting, providerOfType, succeeds, wordsOfType } from "../schema/index.ts";
import { isEvident, mayBeRetyped, type SuccessorType, SuccessorTypes } from "./successor-types.ts";

type Entry = MatchInput["objects"][number];

export interface TypeMatchInput extends MatchInput {
  readonly expanded: ExpandedConfig;
  /** The objects that a `removed` block lets go of. One may still be imported as another type. */
  readonly forgotten?: readonly Entry[];
}

export interface TypeRules {
  /** Whether a change of an object's type needs no yes. */
  isSure(object: StoredObject): boolean;
  /** Whether `import` blocks may be written. A `moved` block cannot say every change of type. */
  readonly imports: boolean;
}

/** A type that serves for every kind of thing leaves it to the name to say which. */
function addressAs({ module, resource }: ResourceAddress, type: string): ResourceAddress {
  const name = type === "azapi_resource" ? [resource.name, ...wordsOfType(resource.type)].join(" ") : resource.name;
  return { module, resource: { ...resource, type, name } };
}

/** The object as its successor would hold it. An argument that it lacks takes the attribute that seems to have been renamed. */
function converted(stored: StoredObject, { type, sample }: SuccessorType): StoredObject {
  const older = stored.address.resource.type;
  const entries = new Map(stored.attributes.entries);
  if (older === "null_resource") {
    const held = { id: entries.get("id") ?? null, triggers_replace: entries.get("triggers") ?? null, input: null };
    return { ...stored, provider: undefined, attributes: object(Object.entries(held)) };
  }
  if (providerOfType(older) !== providerOfType(type)) return { ...stored, provider: undefined, declared: undefined };

  const args = sample?.args.entries ?? new Map<string, Value>();
  for (const [name, value] of args) {
    if ((entries.get(name) ?? null) !== null) continue;
    const text = scalarString(value);
    const holdsValue = (was: Value) => text !== undefined && !isSetting(text) && scalarString(was) === text;
    const isSpelledAlike = (other: string) => isPointer([name]) && other.endsWith(`_${name}`);
    const [former, was] =
      [...entries].find(([other, held]) => !args.has(other) && (holdsValue(held) || isSpelledAlike(other))) ?? [];
    if (former === undefined) continue;
    entries.set(name, was ?? null);
    if (stored.declared) entries.delete(former);
  }
  return { ...stored, attributes: object(entries), baseArguments: undefined };
}

/** Matches with some objects standing in for ones of their successor types. The proposal speaks of the originals. */
function matchAs(input: TypeMatchInput, successors: ReadonlyMap<StoredObject, SuccessorType>): Proposal {
  const originals = new Map<StoredObject | undefined, StoredObject>();
  const forgotten = input.forgotten?.filter((entry) => successors.has(entry.object)) ?? [];
  const objects = [...input.objects, ...forgotten].map((entry): Entry => {
    const successor = successors.get(entry.object);
    if (!successor) return entry;
    const standIn = converted(entry.object, successor);
    originals.set(standIn, entry.object);
    return { ...entry, object: standIn, address: addressAs(entry.address, successor.type), retyped: true };
  });
  const { pairs, questions, candidates } = match({ ...input, objects });
  const original = <T extends Pair | Question>(found: T): T =>
    originals.has(found.object) ? { ...found, object: originals.get(found.object) } : found;
  return {
    pairs: pairs.map(original),
    questions: questions.map((each) => ({ ...original(each), follows: originals.get(each.follows) ?? each.follows })),
    candidates,
  };
}

/** The objects that a proposal has no good place for, each with the type that it may now have. */
function successorsAfter({ pairs, questions }: Proposal, input: TypeMatchInput): Map<StoredObject, SuccessorType> {
  const successors = new Map<StoredObject, SuccessorType>();
  if (pairs.length === input.objects.length && !input.forgotten) return successors;
  const paired = pairedObjects(pairs);
  const left = [...input.objects, ...(input.forgotten ?? [])].filter((entry) => !paired.has(entry.object));
  if (left.length === 0) return successors;
  const types = new SuccessorTypes(input.instances, pairs);
  const instances = instancesById(input.instances);
  const asked = new Map(questions.map((question) => [question.object, question.candidates[0]]));
  const successorOf = ({ object, resolvedAnswer }: Entry) => {
    const named = resolvedAnswer?.is && instances.get(resolvedAnswer.is);
    if (named) return mayBeRetyped(object, named) ? types.as(object, named) : undefined;
    const [found, rival] = [types.of(object), asked.get(object)];
    return !rival || (rival.differing.length > 0 && found?.sample?.named) ? found : undefined;
  };
  for (const entry of left) {
    // A block of the user's may have changed its type already.
    const successor = entry.address.resource.type === entry.object.address.resource.type && successorOf(entry);
    if (successor) successors.set(entry.object, successor);
  }
  return successors;
}

/** Matches, and then again with each object that was left over standing in for one of the type that it may now have. */
export function matchAcrossTypes(input: TypeMatchInput, rules: TypeRules): Proposal {
  const first = match(input);
  const successors = successorsAfter(first, input);
  if (successors.size === 0) return first;

  let supposed = matchAs(input, successors);
  // The names of two types are too little for a question, and nothing is asked of what the user's blocks settle.
  const forgotten = new Set(input.forgotten?.map((entry) => entry.object));
  const idle = supposed.questions.filter(({ object, candidates: [best] }) => {
    const { type, sample } = successors.get(object) ?? {};
    if (forgotten.has(object) && best && isImportTarget(input.imports, best.instance)) return true;
    return type && !sample && !succeeds(type, object.address.resource.type);
  });
  for (const { object } of idle) successors.delete(object);
  if (idle.length > 0) supposed = matchAs(input, successors);

  const open = unconfirmed(supposed.pairs, input, rules);
  const doubted = [...open, ...supposed.questions].filter(({ object }) => successors.has(object));
  if (doubted.length === 0) return supposed;

  // What only a change of type that is in question would prove has to wait for the answer.
  const confirmed = new Map(successors);
  for (const { object } of doubted) confirmed.delete(object);
  const proved = new Map(
    (confirmed.size > 0 ? matchAs(input, confirmed) : first).pairs.map((pair) => [pair.object, pair.instance]),
  );
  const asked = new Set(supposed.pairs.filter((pair) => !stays(pair) && proved.get(pair.object) !== pair.instance));
  const holders = new Map(open.map((pair) => [configAddress(pair.instance.address), pair.object]));
  const questionOn = (pair: Pair): Question => {
    const [follows] = pair.instance.dependencies.flatMap((block) => holders.get(block) ?? []);
    return successors.has(pair.object)
      ? questionOf(pair, "type")
      : { ...questionOf(pair, "reference"), lead: undefined, follows };
  };
  const ofType = (question: Question): Question => {
    const successor = successors.get(question.object);
    if (!successor || (rules.isSure(question.object) && question.doubt !== "type")) return question;
    return {
      ...question,
      doubt: "type",
      lead: isEvident(question.object, successor) ? question.lead : question.lead && "clear",
    };
  };
  return {
    pairs: supposed.pairs.filter((pair) => !asked.has(pair)),
    questions: [...supposed.questions, ...Array.from(asked, questionOn)].map(ofType),
    candidates: new Set([...supposed.candidates, ...Array.from(asked, ({ instance }) => instance)]),
  };
}

/** The pairs that change a type, and need a yes or cannot be made. A yes for one object goes for its whole type. */
function unconfirmed(pairs: readonly Pair[], input: TypeMatchInput, rules: TypeRules): Pair[] {
  const moves = pairs.map((pair) => ({ pair, from: pair.object.address, to: pair.instance.address }));
  const stored = input.objects.map((entry) => entry.object.address);
  const unsayable = unsayableTypeChanges(moves, stored, input.expanded);
  const typesOf = ({ from, to }: Move) => `${from.resource.type} ${to.resource.type}`;
  const vouched = new Set(moves.filter(({ pair }) => isNamedByUser(pair)).map(typesOf));
  return moves.flatMap((move) => {
    const { pair, from } = move;
    if (!changesType(move) || stays(pair)) return [];
    const mayImport = rules.imports && isImportable(from.resource.type);
    const isConfirmed =
      rules.isSure(pair.object) ||
      isAnswered(pair) ||
      vouched.has(typesOf(move)) ||
      isImportTarget(input.imports, pair.instance);
    return isConfirmed && (mayImport || !unsayable.has(move)) ? [] : pair;
  });
}
