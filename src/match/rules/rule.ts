import { type Assessment, pathsOf, Strength } from "../../compare/index.ts";
import { type Evidence, mapDefined } from "../../model/index.ts";
import type { Claim } from "../accept.ts";
import type { NewInstance } from "../entries.ts";
import type { Matching } from "../matching.ts";

/** Gives the evidence for some free instances, all against the same pairs, so that their order cannot matter. */
export type Rule = (matching: Matching, targets: readonly NewInstance[]) => Claim[];

export function eachAlone(claimFor: (matching: Matching, target: NewInstance) => Claim | undefined): Rule {
  return (matching, targets) => mapDefined(targets, (target) => claimFor(matching, target));
}

/** The agreeing attributes as evidence, the most telling first. */
export function agreeing({ agreements }: Assessment): Evidence[] {
  const texts = agreements.filter(({ strength }) => strength > Strength.setting);
  const attributes = pathsOf(texts.length > 0 ? texts : agreements);
  return attributes.length > 0 ? [{ kind: "attributes", attributes }] : [];
}
