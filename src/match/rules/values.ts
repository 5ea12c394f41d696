import { type Assessment, pathsOf } from "../../compare/index.ts";
import { type Evidence, isPrimitive, only } from "../../model/index.ts";
import { IDENTIFIERS, identifiersOf } from "../../schema/index.ts";
import type { Claim } from "../accept.ts";
import { isFree, type NewInstance, type OldObject } from "../entries.ts";
import type { Matching } from "../matching.ts";
import { isSupported, keepsAddress } from "../support.ts";
import { leads, rankOf } from "../weights.ts";
import { hasOwnValues } from "./own-values.ts";
import { agreeing, eachAlone, type Rule } from "./rule.ts";

/** How many twins are tried each with each. */
const MAX_TWINS = 12;

/** An `import` block that was renamed along with its resource would import an object and destroy it in one plan. */
export const byImport = eachAlone((matching, target) => {
  const { importId = null, atAddress } = target;
  if (atAddress || importId === null || !isPrimitive(importId)) return undefined;
  const id = String(importId);
  const pool = matching.poolOf(target);
  const holders = new Set(IDENTIFIERS.flatMap((attribute) => pool.holders(attribute, id, 8)));
  const hasId = (other: OldObject) => identifiersOf(other.object).includes(id) && !other.atAddress;
  const old = only(
    [...holders].filter((other) => hasId(other) && !pool.standards.providers.differs(target.instance, other.object)),
  );
  return old && { target, old, level: "import", evidence: [{ kind: "import" }] };
});

/** An instance is the object that it agrees with best, on the name of the real thing or on values of its own. */
function claimByValues(matching: Matching, target: NewInstance): Claim | undefined {
  const pool = matching.poolOf(target);
  const group = pool.groupOf(target);
  if (group.free.size > 1) return undefined;
  const { candidates, exhaustive } = pool.shortlist(group);
  let best: { old: OldObject; assessment: Assessment } | undefined;
  for (const old of candidates) {
    if (!isFree(old)) continue;
    const assessment = pool.assessGroup(group, old);
    if (rankOf(pool, assessment) > 0 && (!best || leads(pool, assessment, best.assessment))) best = { old, assessment };
  }
  if (!best) return undefined;
  const { old, assessment } = best;

  const { confirmed } = assessment.identity;
  if (confirmed && !(assessment.clean && old === target.atAddress)) {
    const identity: Evidence = { kind: "identity", attribute: confirmed.path.join(".") };
    return { target, old, level: "identity", evidence: assessment.clean ? agreeing(assessment) : [identity] };
  }
  // With a twin, even one that is already paired, it would only be the last one left.
  const proves =
    exhaustive && group.size === 1 && old !== target.atAddress && hasOwnValues(matching, target, old, assessment);
  return proves ? { target, old, level: "values", evidence: agreeing(assessment) } : undefined;
}

export const byValues = eachAlone((matching, target) =>
  target.awaits.length === 0 ? claimByValues(matching, target) : undefined,
);

/** The same for an instance that still waits for others to be paired. */
export const byValuesSoFar = eachAlone((matching, target) =>
  target.awaits.length > 0 ? claimByValues(matching, target) : undefined,
);

/**
 * Instances that differ only inside a function of something unpaired, such as a hash of their key and an ID, look
 * like twins. Trying each with each object tells them apart.
 */
export const byTrial: Rule = (matching, targets) => {
  const waiting = targets.filter(({ awaits }) => awaits.length > 0);
  return [...new Set(waiting.map((target) => matching.poolOf(target).groupOf(target)))].flatMap((group) => {
    const pool = matching.poolOf(group.sample);
    const objects = pool.fits(group);
    if (
      group.free.size < 2 ||
      Math.max(group.free.size, objects.length) > MAX_TWINS ||
      !pool.shortlist(group).exhaustive
    )
      return [];
    const claims = [...group.free].flatMap((target): Claim[] => {
      const old = only(objects.filter((other) => isSupported(matching, target, other)));
      const attributes = old ? pathsOf(pool.assess(target, old).pendingReferences) : [];
      return old && attributes.length > 0 && old !== target.atAddress && !keepsAddress(matching, old.atAddress)
        ? [{ target, old, level: "consumer", evidence: [{ kind: "attributes", attributes }] }]
        : [];
    });
    // One alone may merely be the last that anything supports.
    return new Set(claims.map(({ old }) => old)).size > 1 ? claims : [];
  });
};
