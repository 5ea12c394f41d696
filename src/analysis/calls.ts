import type { ModuleNode } from "../config/index.ts";
import type { Evaluation } from "../evaluate/index.ts";
import type { MatchInput } from "../match/index.ts";
import {
  attributeOf,
  formatAddress,
  isContents,
  isMapping,
  type Pair,
  type Proposal,
  type Question,
  type Reference,
  substitute,
} from "../model/index.ts";
import { EMPTY_STATE } from "../sources/index.ts";
import { applyExistingBlocks } from "./prior-instances.ts";

// With no state, a resource that reads a module which is not installed knows only the call's address. So when calls
// change their addresses, they are matched along with the resources, and each tells of the other.

/**
 * Matches the changed calls too, and gives the rest as if their outputs had been known all along. The calls' own blocks
 * come from the comparison for every input.
 */
export function matchWithCalls(
  evaluation: Evaluation,
  root: ModuleNode,
  match: (sides: Evaluation & Pick<MatchInput, "objects">) => Proposal,
): { readonly evaluation: Evaluation; readonly proposal: Proposal } {
  const { gone = [], added = [] } = evaluation.changedCalls ?? {};
  if (added.length === 0) return { evaluation, proposal: match({ ...evaluation, objects: [] }) };

  const homes = new Map(added.map(({ id, address }) => [id, address]));
  const objects = applyExistingBlocks({ ...EMPTY_STATE, objects: gone }, root, evaluation.expanded).filter(
    ({ address, fate }) => fate === "open" || homes.has(formatAddress(address)),
  );
  const found = match({ ...evaluation, objects, instances: [...evaluation.instances, ...added] });
  const isCall = ({ object }: Pair | Question) => isContents(object.address);

  for (const { instance, object } of found.pairs.filter(isCall)) homes.set(instance.id, object.address);
  const outputOf = (reference: Reference) => {
    const home = homes.get(reference.instance);
    return home ? attributeOf(home, reference.path) : reference;
  };
  const instances = new Map(
    evaluation.instances.map((instance) => {
      const args = substitute(instance.arguments, outputOf);
      return [instance, isMapping(args) ? { ...instance, arguments: args } : instance];
    }),
  );
  const settled = <T extends Pick<Pair, "instance">>(each: T): T => ({
    ...each,
    instance: instances.get(each.instance) ?? each.instance,
  });
  const proposal = {
    pairs: found.pairs.flatMap((pair) => (isCall(pair) ? [] : settled(pair))),
    questions: found.questions.flatMap((question) =>
      isCall(question) ? [] : { ...question, candidates: question.candidates.map(settled) },
    ),
    candidates: new Set([...found.candidates].flatMap((instance) => instances.get(instance) ?? [])),
  };
  return { evaluation: { ...evaluation, instances: [...instances.values()] }, proposal };
}
