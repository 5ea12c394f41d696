import { type Agreement, type Assessment, outweighs, type PendingReference, Strength } from "../compare/index.ts";
import {
  type Doubt,
  type Evidence,
  formatAddress,
  groupBy,
  isMapping,
  isSequence,
  isStringKey,
  mapDefined,
  only,
  stringKeys,
  stringsIn,
  type Value,
  wholeOf,
} from "../model/index.ts";
import {
  generatesSecret,
  isDescriptive,
  isJoin,
  isName,
  isOwnName,
  isPartOfIdentity,
  isPlainName,
  isPointer,
  isTag,
} from "../schema/index.ts";
import { type Group, isFree, type NewInstance, type OldObject } from "./entries.ts";
import { isContradicted } from "./hypothesis.ts";
import { isRenamedAlike, keepsLabel } from "./likeness.ts";
import type { Matching } from "./matching.ts";
import { agreedName, hasNamesake, isRenamedOrRelocated, keepsPlace, mayPlace } from "./name-and-place.ts";
import { followsParent, isNamedWithinOpenParent, parentsOf } from "./parents.ts";
import type { Pool } from "./pool.ts";
import { consumerMayVouch, positionMayVouch } from "./related.ts";
import { isSupported, keepsAddress } from "./support.ts";
import { isRekeyedAround, looksReplaced, scopeOf, verdictOn } from "./verdict.ts";
import { isCosmeticallyEdited, leads, namesSameThing } from "./weights.ts";

/** What a claim rests on, strongest first. */
export type Level =
  "import" | "identity" | "values" | "resemblance" | "name" | "consumer" | "label" | "call" | "position";

/** A rule's evidence that an instance is an object. Only `refusal` decides whether that is enough. */
export interface Claim {
  readonly target: NewInstance;
  readonly old: OldObject;
  readonly level: Level;
  readonly evidence: readonly Evidence[];
  /** The evidence shows that addresses shifted together, so a lookalike at an unchanged address proves nothing. */
  readonly shifted?: boolean;
}

interface Subject extends Claim {
  readonly matching: Matching;
  readonly pool: Pool;
  readonly assessment: Assessment;
}

/** Every veto, for every claim. The first that applies is the reason that a question gives. */
const VETOES: readonly (readonly [Doubt, (subject: Subject) => boolean])[] = [
  ["provider", mayHaveAnotherProvider],
  ["edited", hasUnexplainedConflict],
  ["scope", ({ level, target, old }) => level !== "import" && leavesOutScope(target, old)],
  ["reference", restsOnOpenParent],
  ["tie", hasRival],
  ["occupied", isOccupied],
  ["siblings", siblingsSpeakAgainst],
  ["secret", mayBeRotation],
  ["reference", lacksSupport],
];

/** Why a claim does not make a move; `undefined` if it does. */
export function refusal(matching: Matching, claim: Claim): Doubt | undefined {
  const pool = matching.poolOf(claim.target);
  const assessment = pool.assessGroup(pool.groupOf(claim.target), claim.old);
  // Claims come in several shapes, and a spread of them is slow at this rate.
  const { target, old, level, evidence, shifted } = claim;
  const subject = { target, old, level, evidence, shifted, matching, pool, assessment };
  return VETOES.find((veto) => veto[1](subject))?.[0];
}

/** The claims that become moves. Two on one object cancel out. */
export function accept(matching: Matching, claims: readonly Claim[]): Claim[] {
  const standing = claims.filter((claim) => {
    const doubt = refusal(matching, claim);
    if (doubt) claim.target.refused = { old: claim.old, doubt };
    return !doubt;
  });
  return mapDefined(groupBy(standing, ({ old }) => old).values(), only);
}

/** A plan does not say which configuration served an object, so there the object or its parent has to show it. */
function mayHaveAnotherProvider({ matching, pool, target, old, level, assessment }: Subject): boolean {
  if (assessment.conflicts.some(({ kind }) => kind === "provider")) return true;
  if (level === "import" || !pool.standards.providers.mayDiffer(target.instance, old.object)) return false;
  const isServedAlike = ({ pairedWith }: OldObject) => pairedWith?.instance.provider === target.instance.provider;
  return !parentsOf(matching, target, assessment).some((namesakes) => namesakes.every(isServedAlike));
}

function hasUnexplainedConflict({ pool, target, old, level, assessment }: Subject): boolean {
  if (assessment.clean) return false;
  switch (level) {
    case "import":
      return assessment.identity.differs;
    case "identity":
      return !namesSameThing(assessment);
    case "values":
      return old.atAddress !== undefined || !isCosmeticallyEdited(pool, assessment);
    case "resemblance":
      return assessment.conflicts.some(
        ({ kind, path, byInputs }) =>
          (kind === "text" || kind === "setting") && !byInputs && !isTag(path) && !isDescriptive(path),
      );
    case "name":
      return !keepsPlace(old, assessment);
    case "consumer":
      return !consumerMayVouch(pool, target, old, assessment);
    case "label":
      return isRenamedOrRelocated(old, assessment);
    case "call":
      return false;
    case "position":
      return !positionMayVouch(pool, old, assessment);
  }
}

/** Whether a block that the instance sets held a part of the identity, such as a namespace, that it now leaves out. */
function leavesOutScope({ args }: NewInstance, { object }: OldObject): boolean {
  const first = (value: Value | undefined) =>
    (value !== undefined && isSequence(value) && value.items.length === 1 ? value.items[0] : undefined) ?? null;
  return [...args.entries.keys()].some((name) => {
    const configured = first(args.entries.get(name));
    if (!isMapping(configured) || !configured.entries.has("name")) return false;
    const stored = first(object.attributes.entries.get(name));
    if (!isMapping(stored)) return false;
    const named = stringsIn(configured);
    const left = [...stored.entries].flatMap(([key, text]) =>
      configured.entries.has(key) || typeof text !== "string" || text === "default" || named.includes(text)
        ? []
        : [text],
    );
    return isPartOfIdentity(left, object);
  });
}

function restsOnOpenParent({ matching, target, old, level }: Subject): boolean {
  const byValues = level === "identity" || level === "values" || level === "resemblance" || level === "name";
  return byValues && isNamedWithinOpenParent(matching, target, old);
}

/** Values prove a pair only if it clearly leads every other pairing of the object, and of the instance. */
function hasRival({ pool, target, old, level, assessment }: Subject): boolean {
  if (level === "name") return hasNamesake(pool, target, old);
  if (level !== "identity" && level !== "values") return false;
  const group = pool.groupOf(target);
  if (group.free.size > 1) return true;
  const otherObject = (other: OldObject) =>
    other !== old && isFree(other) && !leads(pool, assessment, pool.assessGroup(group, other));
  // Spelling out a default is no lead, so a setting decides only if the rival has somewhere else to go.
  const leadsBySetting = (rival: Group, theirs: Assessment) =>
    assessment.clean &&
    theirs.clean &&
    outweighs(assessment, theirs, Strength.setting) &&
    pool.fits(rival).length > rival.free.size;
  const otherInstance = (rival: Group) => {
    const theirs = pool.assessGroup(rival, old);
    return rival !== group && !leads(pool, assessment, theirs) && !leadsBySetting(rival, theirs);
  };
  return pool.shortlist(group).candidates.some(otherObject) || pool.claimants(old).some(otherInstance);
}

/** An unchanged address is overturned only where it conflicts. What an `import` block fills is not up for guessing. */
function isOccupied({ matching, pool, target, old, level, shifted }: Subject): boolean {
  if (level === "import" || old === target.atAddress) return false;
  if (target.importId !== undefined && level !== "identity") return true;
  if (shifted) return false;
  if (keepsAddress(matching, target) || keepsAddress(matching, old.atAddress)) return true;
  if (level === "name") return [old.atAddress, target.atAddress].some((other) => other && isFree(other));
  if (level === "resemblance") return old.atAddress !== undefined && isFree(old.atAddress);
  return level === "values" && mayBeEditedInPlace(pool, target, old);
}

/** One value changed at an address, beside a new instance with the old value, reads as an edit just as well as a move. */
function mayBeEditedInPlace(pool: Pool, target: NewInstance, old: OldObject): boolean {
  const { atAddress } = old;
  if (!atAddress || !isFree(atAddress) || target.atAddress || pool.hasFit(atAddress)) return false;
  const { agreements, conflicts, identity, clean } = pool.assess(atAddress, old);
  const changed = conflicts.filter(({ kind }) => kind === "text" || kind === "provider");
  const kept = agreements.filter(({ strength }) => strength > Strength.setting);
  return (
    !clean &&
    !identity.differs &&
    !changed.some(({ path }) => isName(path)) &&
    (changed.length * 2 <= kept.length || kept.some(({ path }) => isPlainName(path)))
  );
}

/** Only an identity, or what stands in for one, outweighs a different verdict. A twin's position counts only where nothing around it comes or goes. */
function siblingsSpeakAgainst({ matching, pool, target, old, level, assessment }: Subject): boolean {
  if (level === "import" || level === "identity" || isIdentifiedWithoutState(matching, old, assessment)) return false;
  const verdict = verdictOn(matching, target, old);
  if (verdict !== "unknown") return verdict === "different";
  const group = pool.groupOf(target);
  // The last instance of a list that has shrunk has no twin left, but its object had.
  const isFellow = (other: OldObject) =>
    other !== old && formatAddress(wholeOf(other.address)) === formatAddress(wholeOf(old.address));
  if (level !== "position" && level !== "label" && level !== "call") return false;
  const isTwin = group.size > 1 || pool.fits(group).some(isFellow);
  return isTwin && (isRekeyedAround(matching, target, old) || looksReplaced(matching, target, old));
}

/** Whether a declared object surely keeps its own name and its place, or is unedited and a join or on a parent that moved too. */
function isIdentifiedWithoutState(matching: Matching, old: OldObject, assessment: Assessment): boolean {
  const { clean, blind, pendingReferences } = assessment;
  if (!old.object.declared || [...blind, ...pendingReferences].some(({ path }) => mayPlace(old, path))) return false;
  const { path = [] } = agreedName(old, assessment) ?? {};
  return isOwnName(path, old.address.resource.type)
    ? keepsPlace(old, assessment)
    : clean && (isJoin(old.address.resource.type) || followsParent(matching, old, assessment));
}

/** A nameless secret that is deleted and added under another label may be a rotation, which a move would undo. */
function mayBeRotation({ matching, target, old, level, evidence, assessment }: Subject): boolean {
  const isHeld = evidence.some(({ kind }) => kind === "consumer" || kind === "dependant");
  if (level === "import" || isHeld || !isNamelessSecret(target, old, assessment)) return false;
  const [from, to] = [old.address, target.instance.address];
  const changesScope = scopeOf(from) !== scopeOf(to);
  // The key of a module that stays says nothing of a label inside it.
  const isKeyed = changesScope ? stringKeys(from).length > 0 : isStringKey(from.resource.key);
  const keptKey = isKeyed && stringKeys(from).join() === stringKeys(to).join();
  const wentAlong = changesScope && verdictOn(matching, target, old) === "same";
  const movedWithParent = parentsOf(matching, target, assessment)
    .flat()
    .some(({ address, pairedWith }) => {
      if (!pairedWith) return false;
      const move = { from: address, to: pairedWith.instance.address };
      const sameScopes = scopeOf(move.from) === scopeOf(from) && scopeOf(move.to) === scopeOf(to);
      return (changesScope && sameScopes) || isRenamedAlike({ from, to }, move);
    });
  return !(keepsLabel(from, to) || keptKey || wentAlong || movedWithParent);
}

export function isNamelessSecret({ instance }: NewInstance, { object }: OldObject, assessment: Assessment): boolean {
  const names = ({ path }: Agreement) => isName(path) && !isPointer(path);
  return !assessment.identity.confirmed && !assessment.agreements.some(names) && generatesSecret(instance, object);
}

/** What the instance refers to, and what refers to it, must bear the pair out. */
function lacksSupport({ matching, pool, target, old, level, assessment }: Subject): boolean {
  if (level === "import") return false;
  const { identity, pendingReferences } = assessment;
  if (level === "identity") {
    const mayLocate = ({ path, stored }: PendingReference) =>
      (!identity.complete && isPointer(path)) || isPartOfIdentity(stored, old.object);
    return pendingReferences.some(mayLocate) && !isSupported(matching, target, old, assessment.clean);
  }
  if (level !== "values" && isContradicted(matching, target, old)) return true;
  if (level === "name")
    return pendingReferences.some(({ path }) => mayPlace(old, path)) && !isSupported(matching, target, old, true);
  // Its open references set it apart from its paired twins, so what is known must do so without them.
  if (level === "values" && target.awaits.length > 0 && !pool.singlesOut(assessment.agreements)) return true;
  return !isSupported(matching, target, old, level === "values" || level === "resemblance");
}
