import { type Evidence, mapDefined } from "../model/index.ts";
import { accept } from "./accept.ts";
import { isFree, isRuledOut, type NewInstance, type OldObject } from "./entries.ts";
import type { Decision, Matching } from "./matching.ts";
import { isNew } from "./plausible.ts";
import { staysByDefault, surelyStays } from "./rules/address.ts";
import { byConsumers } from "./rules/consumers.ts";
import { byDependants } from "./rules/dependants.ts";
import { byName } from "./rules/name.ts";
import { byCall, byElimination, byKey, byLabel, byModule } from "./rules/position.ts";
import { byResemblance } from "./rules/resemblance.ts";
import type { Rule } from "./rules/rule.ts";
import { byImport, byTrial, byValues, byValuesSoFar } from "./rules/values.ts";

interface Step {
  decide(matching: Matching, targets: readonly NewInstance[]): Decision[];
  /** It looks across all instances, so it waits for the next pass and does not follow each decision. */
  readonly oncePerPass?: boolean;
}

const BY_ADDRESS: readonly Evidence[] = [{ kind: "address" }];

/** Terraform leaves an object at its address by itself, so that takes no proof. */
function staying(stays: (matching: Matching, target: NewInstance, old: OldObject) => boolean): Step {
  return {
    decide: (matching, targets) =>
      mapDefined(targets, (target) => {
        const old = target.atAddress;
        return old && isFree(old) && stays(matching, target, old) ? { target, old, evidence: BY_ADDRESS } : undefined;
      }),
  };
}

function moving(rule: Rule, oncePerPass = false): Step {
  // A rule may also show that an object is where it was.
  const decisionOf = (claim: Decision): Decision =>
    claim.old === claim.target.atAddress ? { ...claim, evidence: [...BY_ADDRESS, ...claim.evidence] } : claim;
  return { decide: (matching, targets) => accept(matching, rule(matching, targets)).map(decisionOf), oncePerPass };
}

const CREATING: Step = {
  decide: (matching, targets) =>
    targets.filter((target) => isNew(matching, target)).map((target) => ({ target, old: undefined, evidence: [] })),
};

/** Strongest first. A step runs only when those before it have nothing to say, so no decision is ever taken back. */
const STEPS: readonly Step[] = [
  staying(surelyStays),
  moving(byImport),
  moving(byValues),
  moving(byValuesSoFar),
  moving(byResemblance),
  moving(byConsumers),
  moving(byName),
  moving(byTrial, true),
  moving(byModule, true),
  moving(byLabel, true),
  staying(staysByDefault),
  moving(byCall, true),
  moving(byDependants, true),
  moving(byKey, true),
  moving(byElimination, true),
  CREATING,
];

/** Makes every decision that the evidence allows. */
export function decideAll(matching: Matching): void {
  while (matching.objects.some(isFree) && pass(matching));
}

/** Shows every free instance to every step, following up each decision along references. Says whether any was made. */
function pass(matching: Matching): boolean {
  const free = matching.freeInstances();
  for (const target of free) target.refused = undefined;
  // A step sees every instance once, and after that those that a decision has told something new about.
  const agendas = STEPS.map((step) => ({ step, fresh: true, targets: new Set<NewInstance>() }));
  let progress = false;
  for (let next = agendas[0]; next; next = agendas.find(({ fresh, targets }) => fresh || targets.size > 0)) {
    // Nothing is judged new while the last decisions may yet free the way for a proof.
    if (next.step === CREATING && progress && next.fresh) return true;
    const targets = (next.fresh ? free : [...next.targets]).filter(isFree);
    next.fresh = false;
    next.targets.clear();
    if (targets.length === 0) continue;
    const decisions = next.step.decide(matching, targets).filter(({ target, old }) => !old || !isRuledOut(target, old));
    if (decisions.length === 0) continue;
    progress = true;
    for (const target of matching.commit(decisions)) {
      for (const agenda of agendas) if (!agenda.fresh && !agenda.step.oncePerPass) agenda.targets.add(target);
    }
  }
  return progress;
}
