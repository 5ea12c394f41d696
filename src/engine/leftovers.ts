import { placeOf } from "../config/blocks.ts";
import { likeness } from "../match/likeness.ts";
import { configAddress, formatAddress, inAddressOrder } from "../model/address.ts";
import { append, groupBy } from "../model/collections.ts";
import type { Instance, StoredObject } from "../model/inventory.ts";
import { type Candidate, candidateOf, MAX_CANDIDATES } from "../model/proposal.ts";
import type { Addressed, Report, ReportedQuestion, UnknownBlock } from "../model/report.ts";
import type { Analysis } from "./analysis.ts";
import { rulingsIn } from "./answers/bound.ts";
import type { Standing } from "./existing.ts";
import { UnknownBlocks } from "./unknown-blocks.ts";

type Leftovers = Pick<Report, "questions" | "destroyed" | "created" | "forgotten" | "unknown" | "undetermined">;

/** A question about an object, as one root would ask it. */
type Asked = Omit<ReportedQuestion, "from"> & { readonly asker: Analysis };

/** The fate of each object and instance that is not in a sure pair. */
export async function leftovers(analyses: readonly Analysis[]): Promise<Leftovers> {
  const paired = new Set(analyses.flatMap(({ sure }) => sure.map(({ object }) => object)));
  const asked = new Map<StoredObject, Asked[]>();
  for (const analysis of analyses)
    for (const [object, question] of questionsOf(analysis)) append(asked, object, question);

  const parts: Leftovers[] = [];
  for (const analysis of analyses) parts.push(await leftoversOf(analysis, paired, asked));
  return {
    questions: parts.flatMap(({ questions }) => questions),
    destroyed: parts.flatMap(({ destroyed }) => destroyed),
    created: parts.flatMap(({ created }) => created),
    forgotten: parts.flatMap(({ forgotten }) => forgotten),
    unknown: parts.flatMap(({ unknown }) => unknown),
    undetermined: parts.flatMap(({ undetermined }) => undetermined),
  };
}

async function leftoversOf(
  analysis: Analysis,
  paired: ReadonlySet<StoredObject>,
  asked: ReadonlyMap<StoredObject, readonly Asked[]>,
): Promise<Leftovers> {
  const { evaluator, label, assumed, sure } = analysis;
  const { evaluation, standings, proposal } = analysis.pairing;
  const open = new Map(evaluation.instances.map((instance) => [instance.id, instance]));
  for (const { instance } of sure) open.delete(instance.id);

  const blocks = new UnknownBlocks(evaluator.root, evaluation, standings);
  const questions: ReportedQuestion[] = [];
  const fates = { destroyed: [] as string[], forgotten: [] as string[], undetermined: [] as string[] };
  const confirmed = new Set<string>();
  for (const standing of standings.filter(({ object }) => !paired.has(object))) {
    const { object, address, fate } = standing;
    const from = formatAddress(object.address);
    // With no other claim on its address, Terraform keeps an object there.
    const stays = open.delete(formatAddress(address)) || fate === "hidden";
    if (fate === "open" && !stays && rulingsIn(analysis)?.get(object)?.destroy) {
      fates.destroyed.push(from);
      confirmed.add(from);
      continue;
    }
    const question =
      merged(asked.get(object) ?? [], analysis) ??
      (stays || fate !== "open" ? undefined : fromUnknownBlock(standing, blocks));
    if (question) questions.push({ from, ...label, ...question });
    else if (fate === "open" && !stays) fates[blocks.mightHold(address) ? "undetermined" : "destroyed"].push(from);
    else if (fate === "destroyed" || fate === "forgotten") fates[fate].push(from);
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
      unknown.push({
        address,
        ...label,
        place: await placeOf(first.origin),
        needs: first.needs.slice(0, MAX_CANDIDATES),
      });
  }
  const listed = (addresses: readonly string[]): Addressed[] =>
    inAddressOrder(addresses, (address) => address).map((address) => ({ address, ...label }));
  return {
    questions: inAddressOrder(questions, ({ from }) => from),
    destroyed: listed(fates.destroyed).map((item) =>
      confirmed.has(item.address) ? { ...item, confirmed: true } : item,
    ),
    created: listed(created),
    forgotten: listed(fates.forgotten),
    unknown: inAddressOrder(unknown, ({ address }) => address),
    undetermined: listed(fates.undetermined),
  };
}

function* questionsOf(asker: Analysis): Generator<[StoredObject, Asked]> {
  const spelled = ({ instance, agreeing, differing }: Candidate) => ({ to: instance.id, agreeing, differing });
  for (const { object, doubt, candidates, candidateCount } of asker.pairing.proposal.questions) {
    if (!asker.assumed.has(object))
      yield [object, { asker, reason: doubt, needs: [], candidates: candidates.map(spelled), candidateCount }];
  }
  for (const [object, { pairs, needs }] of asker.assumed) {
    yield [
      object,
      {
        asker,
        reason: "assumed",
        needs,
        candidates: pairs.map(candidateOf).map(spelled),
        candidateCount: pairs.length,
      },
    ];
  }
}

/** One question from those of several roots, the candidates with the fewest conflicts first. */
function merged(questions: readonly Asked[], home: Analysis): Omit<ReportedQuestion, "from"> | undefined {
  const conflicts = ({ candidates: [best] }: Asked) => best?.differing.length ?? 0;
  const sorted = questions.toSorted((a, b) => conflicts(a) - conflicts(b));
  const candidates = sorted.flatMap(({ asker, candidates }) =>
    asker === home ? candidates : candidates.map((candidate) => ({ ...candidate, toRoot: asker.label.root })),
  );
  const candidateCount = sorted.reduce((sum, question) => sum + question.candidateCount, 0);
  const [first] = sorted;
  return (
    first && {
      reason: first.reason,
      needs: first.needs,
      candidates: candidates.slice(0, MAX_CANDIDATES),
      candidateCount,
    }
  );
}

function fromUnknownBlock({ address }: Standing, blocks: UnknownBlocks): Omit<ReportedQuestion, "from"> | undefined {
  const renamings = blocks.renamings(address).sort((a, b) => likeness(address, b.to) - likeness(address, a.to));
  const [best] = renamings;
  const candidates = renamings
    .slice(0, MAX_CANDIDATES)
    .map(({ to }) => ({ to: formatAddress(to), agreeing: [], differing: [] }));
  return (
    best && {
      reason: "unknown",
      needs: best.block.needs.slice(0, MAX_CANDIDATES),
      candidates,
      candidateCount: renamings.length,
    }
  );
}
