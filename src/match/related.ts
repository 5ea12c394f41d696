import {
  type Assessment,
  type ComparedValue,
  type Conflict,
  NOT_CREATED,
  pathsOf,
  Strength,
} from "../compare/index.ts";
import { formatKey, formatModule, memoize, only, type ResourceAddress } from "../model/index.ts";
import { isConstant, isDescriptive, isJoin, isName, isPointer, isPort, isTag, namesType } from "../schema/index.ts";
import type { NewInstance, OldObject } from "./entries.ts";
import { isNamesake, isRewording, wordsOfAddress, wordsOfName } from "./likeness.ts";
import { mayKeepNameAndPlace } from "./name-and-place.ts";
import { keysOf } from "./patterns.ts";
import type { Pool } from "./pool.ts";
import { isDistinguished, isLightlyEdited, isUnrelated } from "./weights.ts";

/**
 * Whether an object from a configuration is another thing than an instance. With no ID to show it, and often no other
 * object of its type to show what is common, the conventions of attribute names have to.
 */
function isAnotherDeclaration({ address: { resource } }: OldObject, { agreements, conflicts }: Assessment): boolean {
  const names = (found: ComparedValue) => isName(found.path) && !isPointer(found.path) && !isTag(found.path);
  const isOwnName = ({ path }: ComparedValue) => namesType(path, resource.type);
  const texts = agreements.filter((found) => found.strength > Strength.setting && !isConstant(found.stored));
  const exact = texts.filter((found) => found.strength > Strength.partial && !found.inDocument);
  const edits = conflicts.filter(
    (conflict) =>
      (conflict.kind === "text" || conflict.kind === "setting") && !conflict.byInputs && !isTag(conflict.path),
  );
  const joinsAnother = (edit: Conflict) => edit.path.length === 1 && !isDescriptive(edit.path) && !hangsOnNew(edit);
  if (isJoin(resource.type) && !exact.some(names) && edits.some(joinsAnother)) return true;
  if (exact.some(names) || (exact.some(isOwnName) && !edits.some(hangsOnNew))) return false;
  if (edits.some((edit) => names(edit) || isOwnName(edit))) return true;

  // What it is attached to counts twice, since that is all there is to an attachment or a rule.
  const attaches = (edit: Conflict) => isPointer(edit.path) || isPort(edit.path) || hangsOnNew(edit);
  return pathsOf(edits).length + Number(edits.some(attaches)) > pathsOf(texts.filter(isOwn)).length;
}

function hangsOnNew({ configured = "" }: Conflict): boolean {
  return configured.includes(NOT_CREATED);
}

/** Not a parent, a tag that is no name, or a short word such as `tcp`. */
function isOwn(found: ComparedValue): boolean {
  return isTag(found.path) ? isName(found.path) : !isPointer(found.path) && !/^[a-z]{1,4}$/.test(found.stored);
}

/** Whether two addresses suggest one object all the same. The members of two modules share their names by design. */
function isAlike(from: ResourceAddress, to: ResourceAddress): boolean {
  const acrossModules =
    from.module.length > 0 && to.module.length > 0 && formatModule(from.module) !== formatModule(to.module);
  const label = (address: ResourceAddress) =>
    acrossModules ? { ...address, resource: { ...address.resource, name: "", key: undefined } } : address;
  return isNamesake(label(from), label(to)) || isRewording(label(from), label(to));
}

/** With no more words than this in the addresses that stay, a convention need not show among them. */
const FEW_WORDS = 8;

/** The words in the addresses that a type has on both sides. They follow a convention, and are no one object's. */
const commonWords = memoize(
  ({ objects }: Pool) =>
    new Set(objects.flatMap(({ address, atAddress }) => (atAddress ? wordsOfAddress(address) : []))),
);

/** Whether a block, call or key may have been renamed along with its object: it keeps half of its words, and one of its own. */
function isRenamedThroughout(pool: Pool, from: ResourceAddress, to: ResourceAddress, assessment: Assessment): boolean {
  const [before, after] = [from, to].map(({ module, resource }) =>
    [...module, resource].flatMap(({ name, key }) => [name, formatKey(key)]),
  );
  if (!before || !after || before.length !== after.length) return false;
  const at = only([...before.keys()].filter((index) => before[index] !== after[index]));
  if (at === undefined) return false;
  const [was = [], is = []] = [before, after].map((labels) => wordsOfName(labels[at] ?? ""));
  // Keys count up by design, as dates and versions do.
  const isNumber = (word: string) => /^\d/.test(word);
  if (keysOf(from) !== keysOf(to) && (was.some(isNumber) || is.some(isNumber))) return false;
  const kept = was.filter((word) => is.includes(word));
  const isOwnWord = (word: string) => !commonWords(pool).has(word) && !from.resource.type.includes(word);
  // One word is all that `user_alice` and `user_bob` share, and it takes other users to show that it is a convention.
  const isEnough =
    kept.length > 1 ||
    (commonWords(pool).size > FEW_WORDS && keysOf(from) === keysOf(to)) ||
    (pool.objects.length > 1 && isDistinguished(pool, assessment, Strength.respelled));
  return isEnough && 2 * kept.length >= Math.min(was.length, is.length) && kept.some(isOwnWord);
}

/** Whether the values allow that this is the instance, edited. */
export function isRelated(pool: Pool, old: OldObject, assessment: Assessment): boolean {
  return !isUnrelated(pool, assessment) && !(old.object.declared && isAnotherDeclaration(old, assessment));
}

/** Whether a person might say that these are one object, by their values or else by their addresses. */
export function mayBeSame(pool: Pool, target: NewInstance, old: OldObject, assessment: Assessment): boolean {
  const [from, to] = [old.address, target.instance.address];
  if (assessment.identity.differs) return false;
  if (old.object.declared && isAnotherDeclaration(old, assessment))
    return isAlike(from, to) || isRenamedThroughout(pool, from, to, assessment);
  return (
    !isUnrelated(pool, assessment) ||
    isNamesake(from, to) ||
    (old.object.declared !== undefined && isRenamedThroughout(pool, from, to, assessment))
  );
}

/** Whether so little was edited that a consumer which holds the object shows it to be the instance. */
export function consumerMayVouch(pool: Pool, target: NewInstance, old: OldObject, assessment: Assessment): boolean {
  return isLightlyEdited(pool, assessment) || isRedescribed(target, old, assessment);
}

/** Whether so little was edited that keeping its place among its siblings shows an object to be the instance. */
export function positionMayVouch(pool: Pool, old: OldObject, assessment: Assessment): boolean {
  return isLightlyEdited(pool, assessment) || mayKeepNameAndPlace(old, assessment);
}

/** Whether a block went into or out of a module under its own name, and only its description was rewritten on the way. */
function isRedescribed({ instance }: NewInstance, { address, object }: OldObject, assessment: Assessment): boolean {
  return (
    object.declared !== undefined &&
    address.resource.name === instance.address.resource.name &&
    address.module.length !== instance.address.module.length &&
    assessment.telling &&
    assessment.conflicts.every(({ path }) => isDescriptive(path))
  );
}
