import { placeOf } from "../config/blocks.ts";
import type { ModuleNode } from "../config/tree.ts";
import { likeness } from "../match/likeness.ts";
import { configAddress, formatAddress, inAddressOrder } from "../model/address.ts";
import { groupBy } from "../model/collections.ts";
import type { Instance, StoredObject } from "../model/inventory.ts";
import { MAX_CANDIDATES, type Question } from "../model/proposal.ts";
import type { Addressed, Report, ReportedQuestion, UnknownBlock } from "../model/report.ts";
import type { Assumed } from "./assumptions.ts";
import type { Standing } from "./existing.ts";
import type { Pairing } from "./pairing.ts";
import { UnknownBlocks } from "./unknown-blocks.ts";

type Leftovers = Pick<Report, "questions" | "destroyed" | "created" | "forgotten" | "unknown" | "undetermined">;

/** The fate of each object and instance that is not in a sure pair. */
export async function leftovers(
  root: ModuleNode,
  pairing: Pairing,
  assumed: ReadonlyMap<StoredObject, Assumed>,
): Promise<Leftovers> {
  const { evaluation, standings, proposal } = pairing;
  const questions = [
    ...proposal.questions.filter(({ object }) => !assumed.has(object)).map(fromMatching),
    ...Array.from(assumed, ([object, assumption]) => fromAssumption(object, assumption)),
  ];
  const paired = new Set(proposal.pairs.map(({ object }) => object));
  const asked = new Set([...proposal.questions.map(({ object }) => object), ...assumed.keys()]);
  const taken = new Set(proposal.pairs.map(({ instance }) => instance.id));
  const open = new Map(
    evaluation.instances.flatMap((instance) => (taken.has(instance.id) ? [] : [[instance.id, instance]])),
  );

  const blocks = new UnknownBlocks(root, evaluation, standings);
  const fates = { destroyed: [] as string[], forgotten: [] as string[], undetermined: [] as string[] };
  for (const standing of standings) {
    const { object, address, fate } = standing;
    // With no other claim on its address, Terraform keeps an object there.
    if (paired.has(object) || open.delete(formatAddress(address)) || asked.has(object) || fate === "hidden") continue;
    const question = fate === "open" ? fromUnknownBlock(standing, blocks) : undefined;
    if (question) questions.push(question);
    else
      fates[fate !== "open" ? fate : blocks.mightHold(address) ? "undetermined" : "destroyed"].push(
        formatAddress(object.address),
      );
  }

  for (const { pairs } of assumed.values()) for (const { instance } of pairs) open.delete(instance.id);
  const imported = ({ id, address }: Instance) =>
    evaluation.imports.has(id) || evaluation.imports.has(configAddress(address));
  const created = [...open.values()].flatMap((instance) =>
    proposal.candidates.has(instance) || imported(instance) ? [] : instance.id,
  );
  const unknown: UnknownBlock[] = [];
  // The same block in each instance of a module lacks the same input, so the first speaks for all.
  for (const [address, [first]] of groupBy(evaluation.unexpanded.values(), (block) => configAddress(block.address))) {
    if (first)
      unknown.push({ address, place: await placeOf(first.origin), needs: first.needs.slice(0, MAX_CANDIDATES) });
  }
  return {
    questions: inAddressOrder(questions, ({ from }) => from),
    destroyed: listed(fates.destroyed),
    created: listed(created),
    forgotten: listed(fates.forgotten),
    unknown: inAddressOrder(unknown, ({ address }) => address),
    undetermined: listed(fates.undetermined),
  };
}

function listed(addresses: readonly string[]): Addressed[] {
  return inAddressOrder(addresses, (address) => address).map((address) => ({ address }));
}

function fromMatching({ object, doubt, candidates, candidateCount }: Question): ReportedQuestion {
  return {
    from: formatAddress(object.address),
    reason: doubt,
    needs: [],
    candidates: candidates.map(({ instance, agreeing, differing }) => ({ to: instance.id, agreeing, differing })),
    candidateCount,
  };
}

function fromAssumption({ address }: StoredObject, { pairs, needs }: Assumed): ReportedQuestion {
  const candidates = pairs.map(({ instance, evidence, differing }) => ({
    to: instance.id,
    agreeing: evidence.flatMap((item) => (item.kind === "attributes" ? item.attributes : [])),
    differing,
  }));
  return { from: formatAddress(address), reason: "assumed", needs, candidates, candidateCount: candidates.length };
}

function fromUnknownBlock({ object, address }: Standing, blocks: UnknownBlocks): ReportedQuestion | undefined {
  const renamings = blocks.renamings(address).sort((a, b) => likeness(address, b.to) - likeness(address, a.to));
  const [best] = renamings;
  const candidates = renamings
    .slice(0, MAX_CANDIDATES)
    .map(({ to }) => ({ to: formatAddress(to), agreeing: [], differing: [] }));
  return (
    best && {
      from: formatAddress(object.address),
      reason: "unknown",
      needs: best.block.needs.slice(0, MAX_CANDIDATES),
      candidates,
      candidateCount: renamings.length,
    }
  );
}
