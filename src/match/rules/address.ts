import { type Agreement, type Assessment, Strength } from "../../compare/index.ts";
import { isContents, memoize } from "../../model/index.ts";
import { isContent, isName } from "../../schema/index.ts";
import { isFree, type NewInstance, type OldObject } from "../entries.ts";
import type { Matching } from "../matching.ts";
import { mayPlace } from "../name-and-place.ts";
import type { Pool } from "../pool.ts";
import { keepsAddress, mayHaveShifted } from "../support.ts";
import { hasOwnName, isDistinguished, isUnrelated } from "../weights.ts";
import { claimantsByConsumer, heldByConsumers } from "./consumers.ts";

const hasNewcomers = memoize(({ instances }: Pool) => instances.some(({ atAddress }) => !atAddress));

/** An object stays at its address if it agrees there on a value of its own. A mere lookalike waits: its neighbours may have shifted. */
export function surelyStays(matching: Matching, target: NewInstance, atAddress: OldObject): boolean {
  const pool = matching.poolOf(target);
  const assessment = pool.assess(target, atAddress);
  if (!assessment.clean && !(atAddress.object.declared && keepsOwnPlace(pool, atAddress, assessment))) return false;
  // A value that only one object holds is not its own if a new twin has it too.
  const hasTwin = () => hasNewcomers(pool) && pool.groupOf(target).size > 1;
  const alone = pool.objects.length === 1 && pool.instances.length === 1;
  // The text around a hole fits its neighbours just as well, however rare the stored value is.
  return (alone && assessment.clean) || (isDistinguished(pool, assessment, Strength.partial) && !hasTwin());
}

/** Whether only its documents are edited, on a name or a parent that no other has, and nothing new could be it instead. */
function keepsOwnPlace(pool: Pool, old: OldObject, { agreements, conflicts }: Assessment): boolean {
  const isOwn = (found: Agreement) =>
    found.strength === Strength.exact && mayPlace(old, found.path) && pool.holderCount(found) === 1;
  return !hasNewcomers(pool) && conflicts.every(({ path }) => isContent(path, old.type)) && agreements.some(isOwn);
}

/** With nothing proved against it, an address is kept even through edits, unless another pairing looks better. */
export function staysByDefault(matching: Matching, target: NewInstance, atAddress: OldObject): boolean {
  // Two modules may read each other's outputs, so one that is not installed waits for no other.
  const undecided = (referent: NewInstance) =>
    !(isContents(target.instance.address) && isContents(referent.instance.address)) &&
    isFree(referent) &&
    referent.atAddress !== undefined &&
    isFree(referent.atAddress);
  if (target.awaits.some(undecided)) return false;
  if (consumersShowShift(matching, target, atAddress)) return false;
  const assessment = matching.poolOf(target).assess(target, atAddress);
  return assessment.clean || !hasBetterPairing(matching, target, atAddress, assessment);
}

function hasBetterPairing(matching: Matching, target: NewInstance, atAddress: OldObject, unmoved: Assessment): boolean {
  const pool = matching.poolOf(target);
  const texts = ({ agreements }: Assessment) => agreements.filter(({ strength }) => strength > Strength.setting).length;
  const agreesMore = (other: Assessment) =>
    other.conflicts.length < unmoved.conflicts.length && texts(other) > texts(unmoved);
  // One edit weighs as much as another, unless it is to the name.
  const keepsName = (other: Assessment) =>
    unmoved.conflicts.some(({ path }) => isName(path)) &&
    hasOwnName(pool, other) &&
    !other.conflicts.some(({ path }) => isName(path));
  const isBetter = (other: Assessment) => (agreesMore(other) || keepsName(other)) && !isUnrelated(pool, other);
  const group = pool.groupOf(target);
  return (
    pool
      .shortlist(group)
      .candidates.some(
        (old) => isFree(old) && isBetter(pool.assessGroup(group, old)) && !keepsAddress(matching, old.atAddress),
      ) ||
    pool
      .claimants(atAddress)
      .some(
        (rival) =>
          isBetter(pool.assessGroup(rival, atAddress)) &&
          [...rival.free].some((other) => !keepsAddress(matching, other)),
      )
  );
}

/** Whether a consumer holds the value of a neighbour in this list, for the instance or in place of its object. */
function consumersShowShift(matching: Matching, target: NewInstance, atAddress: OldObject): boolean {
  const others = claimantsByConsumer(atAddress).filter(
    (other) => isFree(other) && mayHaveShifted(matching, other, atAddress),
  );
  return (
    others.length > 0 ||
    [...heldByConsumers(matching, target).keys()].some((old) => mayHaveShifted(matching, target, old))
  );
}
