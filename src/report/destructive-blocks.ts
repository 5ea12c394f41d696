import { type Analysis, inputsBehindKeys, occupants, originsOf, type PriorInstance } from "../analysis/index.ts";
import type { Origin } from "../config/index.ts";
import { likeness } from "../match/index.ts";
import { formatAddress, groupBy, type Instance, type ResourceAddress, type StoredObject } from "../model/index.ts";
import { type Blame, blame, declarationsOf, isDeclared } from "../moves/index.ts";

/** A `moved` block of the user's that Terraform accepts, and that does harm. */
export interface Fault {
  readonly origin: Origin;
  readonly objects: readonly StoredObject[];
  /** It speaks of the first object. */
  readonly summary: string;
  readonly remedy: string;
  /** The remedy where there are blocks to show, which it leads up to. */
  readonly remedyByBlocks: string;
}

/** Only so many free addresses are searched for the one that was meant. */
const MAX_SEARCHED = 200;

/** The blocks that leave an object at an address that nothing declares. */
export function destructiveBlocks(analysis: Analysis): Fault[] {
  const { project, evaluator, pairing, assumed, sure } = analysis;
  const { expanded, instances } = pairing.evaluation;
  const isLost = ({ address, fate }: PriorInstance) => fate === "open" && isDeclared(address, expanded) === false;
  if (expanded.modules.every(({ moved }) => moved.length === 0) || !pairing.priorInstances.some(isLost)) return [];

  const blames = blame(occupants(project.state), expanded);
  const own = new Set(expanded.modules.flatMap(({ own, dir }) => (own ? dir : [])));
  const counterparts = new Map<StoredObject, Instance | undefined>([
    ...pairing.proposal.questions.map(({ object, candidates }) => [object, candidates[0]?.instance] as const),
    ...sure.map(({ object, instance }) => [object, instance] as const),
  ]);
  const taken = new Set(sure.map(({ instance }) => instance.id));
  const isCause = ({ object, address }: PriorInstance, found: Blame): boolean => {
    const counterpart = counterparts.get(object);
    if (found.cause === "suppresses") {
      const implied = formatAddress(found.implied);
      return taken.has(implied) ? counterpart?.id === implied : true;
    }
    if (found.cause === "occupied") return true;
    // The block was right when it was written. Its destination has since been renamed or deleted.
    if (project.baseConfig && !project.stateless && isDeclared(address, project.baseConfig.evaluation.expanded))
      return false;
    if (!found.keyOf || counterpart) return true;
    // The key may be there in another environment, and switched off in this one.
    const expansion = declarationsOf(expanded).expansionAt(found.keyOf);
    const varies = expansion?.keyedByInputs || [...inputsBehindKeys(evaluator.root, address)].length > 0;
    return !varies && (expansion?.keys?.size ?? 0) > 0;
  };
  const victims = pairing.priorInstances.flatMap((prior, index) => {
    const found = blames[index];
    const judged = found && own.has(found.dir) && isLost(prior) && !assumed.has(prior.object);
    return judged && isCause(prior, found) ? { ...prior, found } : [];
  });

  const free = groupBy(
    instances.filter(({ id }) => !taken.has(id)),
    ({ address }) => address.resource.type,
  );
  const origins = originsOf(evaluator.root);
  return [...groupBy(victims, ({ found }) => found.block)].flatMap(([block, all]) => {
    const [first, origin] = [all[0], origins.get(block)];
    if (!first || !origin) return [];
    const { object, address, found } = first;
    const nearest =
      found.cause === "suppresses"
        ? formatAddress(found.implied)
        : (
            counterparts.get(object) ??
            likest(address, free.get(address.resource.type) ?? free.get(object.address.resource.type))
          )?.id;
    const objects = all.map((victim) => victim.object);
    return { origin, objects, ...describe(first, found, nearest, objects.length - 1) };
  });
}

function likest(address: ResourceAddress, instances: readonly Instance[] = []): Instance | undefined {
  return instances
    .slice(0, MAX_SEARCHED)
    .map((instance) => ({ instance, score: likeness(address, instance.address) }))
    .sort((a, b) => b.score - a.score)[0]?.instance;
}

function describe({ object, address }: PriorInstance, found: Blame, nearest: string | undefined, others: number) {
  const [from, at] = [formatAddress(object.address), formatAddress(address)];
  const destroys = `so Terraform would destroy it${others > 0 ? ` and ${others.toLocaleString("en")} more` : ""}.`;
  const hint = nearest ? ` The closest valid address is ${nearest}.` : "";
  const otherwise = "If you mean to destroy the object, delete the block.";
  switch (found.cause) {
    case "undeclared":
      return {
        summary: `This block takes ${from} to ${at}, which is not declared, ${destroys}${hint}`,
        remedy: `Correct its destination. ${otherwise}`,
        remedyByBlocks: "Correct its destination or, if any state has applied the block, add:",
      };
    case "occupied":
      return {
        summary: `This block cannot move ${from}, because ${formatAddress(found.block.to)} is occupied, ${destroys}${hint}`,
        remedy: `Give it a free destination, or move the other object away first. ${otherwise}`,
        remedyByBlocks: "Give it a free destination, or add:",
      };
    case "suppresses":
      return {
        summary: `This block prevents Terraform's automatic move from ${at} to ${nearest}, which leaves ${from} undeclared, ${destroys}`,
        remedy: "Add a moved block for that move.",
        remedyByBlocks: "Add this block:",
      };
  }
}
