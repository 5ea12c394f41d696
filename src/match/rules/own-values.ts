import { type Agreement, type Assessment, isIgnored, isWaived, Strength } from "../../compare/index.ts";
import { isMapping, isSequence, onDemand, stringsIn, take, type Value } from "../../model/index.ts";
import { isConstant, isName, isNamePrefix, isPlainName, isPointer } from "../../schema/index.ts";
import type { NewInstance, OldObject } from "../entries.ts";
import type { Matching } from "../matching.ts";
import { objectsByName } from "../parents.ts";
import type { Pool } from "../pool.ts";
import { MAX_REFERENTS } from "../resolver.ts";
import { isSupported } from "../support.ts";
import { isChosenValue } from "../weights.ts";
import { dependantsGone } from "./dependants.ts";

/**
 * Whether what agrees is the object's own, rather than what any object of its type might have. Rarity cannot tell
 * that where the type has few objects: the only key in a state is not every new key of its algorithm.
 */
export function hasOwnValues(matching: Matching, target: NewInstance, old: OldObject, assessment: Assessment): boolean {
  const pool = matching.poolOf(target);
  const { agreements, blind, identity, incomplete } = assessment;
  if (identity.unverified) return false;
  const texts = agreements.filter(({ strength }) => strength > Strength.setting);
  const names = texts.filter((found) => isName(found.path) && !isPointer(found.path));
  if (names.some(({ path }) => isPlainName(path))) return true;
  if ((old.object.declared && incomplete) || drops(isMapping, pool, target, old)) return false;

  const chosen = texts.filter((found) => !isConstant(found.stored));
  const refers = ({ stored, bare }: Agreement) => bare === true || objectsByName(matching).has(stored);
  const borrowed = chosen.every((found) => refers(found) || found.inDocument || isNamePrefix(found.path));
  if (names.some(({ path }) => !isNamePrefix(path))) return true;
  if (names.length > 0) return !borrowed || !consumersAreNew(matching, target);
  if (blind.some(({ path, stored }) => stored !== "" && isPointer(path))) return false;
  if (incomplete && !(pool.singlesOut(agreements) && (chosen.length > 1 || pool.objects.length > 1))) return false;
  // Many objects have the same parent or a stock document. Then what the object held and served has to be there too.
  if (borrowed && (dependantsGone(matching, old) || drops(isBlocks, pool, target, old))) return false;

  const contrasts = (found: Agreement) => pool.objects.length > 1 && pool.holderCount(found) === 1;
  return chosen.length > 1 || chosen.some((found) => isChosenValue(found) || refers(found) || contrasts(found));
}

/** Whether an instance has consumers, and no stored object can be any of them. */
function consumersAreNew(matching: Matching, target: NewInstance): boolean {
  const consumers = take(matching.waitingFor(target), MAX_REFERENTS);
  const mayBeStored = (user: NewInstance) =>
    user.pairedWith ||
    matching
      .poolOf(user)
      .fitsOf(user)
      .some((old) => isSupported(matching, user, old));
  return consumers.length > 0 && !consumers.some(mayBeStored);
}

/** Blocks that hold an address or a path, where a provider's defaults would hold words and numbers. */
function isBlocks(value: Value): boolean {
  return isSequence(value) && value.items.some(isMapping) && stringsIn(value).some((text) => text.includes("/"));
}

/** A provider fills in plain attributes, but a structure is usually the user's: tags, keepers, rules. Is one now unset? */
function drops(
  isStructure: (value: Value) => boolean,
  pool: Pool,
  { instance, args }: NewInstance,
  { object }: OldObject,
): boolean {
  // Unless it only repeats what is configured, as the provider's merge of tags with its defaults does.
  const configured = onDemand(() => {
    const texts: string[] = [];
    for (const name of args.entries.keys()) stringsIn(object.attributes.entries.get(name), texts);
    return new Set(texts);
  });
  for (const [name, value] of object.attributes.entries) {
    if (!isStructure(value) || args.entries.has(name)) continue;
    if (isIgnored(instance, [name]) || isWaived(pool.standards.rules, [name])) continue;
    const texts = stringsIn(value);
    if (texts.some((text) => configured().has(text))) continue;
    if (texts.some((text) => !pool.standards.providers.supplies(instance, text))) return true;
  }
  return false;
}
