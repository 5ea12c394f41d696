import {
  type Analysis,
  isOffByDefault,
  type PriorInstance,
  resolvedAnswersIn,
  splitsOf,
  storedBlocks,
  UnknownBlocks,
} from "../analysis/index.ts";
import { placeOf } from "../config/index.ts";
import type { Evaluation } from "../evaluate/index.ts";
import { likeness } from "../match/index.ts";
import {
  append,
  type Candidate,
  candidateOf,
  configAddress,
  distinctBy,
  expansionAt,
  formatAddress,
  groupBy,
  inAddressOrder,
  isContents,
  isImportTarget,
  listAddresses,
  listFates,
  MAX_CANDIDATES,
  only,
  type Report,
  type ReportedQuestion,
  type ResourceAddress,
  repeatAlike,
  type StoredObject,
  type UnknownBlock,
  wholeOf,
} from "../model/index.ts";
import { freeInstancesOf, surelyPaired } from "./locate.ts";

type Unmatched = Pick<Report, "questions" | "destroyed" | "created" | "forgotten" | "unknown" | "undetermined">;

/** A question about an object, as one root would ask it. */
type Asked = Omit<ReportedQuestion, "from"> & { readonly asker: Analysis };

/** The fate of each object and instance that is not in a sure pair. */
export async function unmatched(analyses: readonly Analysis[]): Promise<Unmatched> {
  const paired = surelyPaired(analyses);
  const asked = new Map<StoredObject, Asked[]>();
  for (const analysis of analyses)
    for (const [object, question] of questionsOf(analysis)) append(asked, object, question);

  const parts: Unmatched[] = [];
  for (const analysis of analyses) parts.push(await unmatchedIn(analysis, analyses, paired, asked));
  return {
    questions: parts.flatMap(({ questions }) => questions),
    destroyed: parts.flatMap(({ destroyed }) => destroyed),
    created: parts.flatMap(({ created }) => created),
    forgotten: parts.flatMap(({ forgotten }) => forgotten),
    unknown: parts.flatMap(({ unknown }) => unknown),
    undetermined: parts.flatMap(({ undetermined }) => undetermined),
  };
}

async function unmatchedIn(
  analysis: Analysis,
  analyses: readonly Analysis[],
  paired: ReadonlySet<StoredObject>,
  asked: ReadonlyMap<StoredObject, readonly Asked[]>,
): Promise<Unmatched> {
  const { evaluator, label, assumed } = analysis;
  const { evaluation, priorInstances, proposal } = analysis.pairing;
  const open = freeInstancesOf(analysis);

  const blocks = new UnknownBlocks(evaluator.root, evaluation, priorInstances);
  const questions: ReportedQuestion[] = [...aboutUnknownBlocks(analysis), ...aboutSwitchedOff(analysis, analyses)].map(
    (question) => ({ ...question, ...label }),
  );
  const fates = { destroyed: [] as string[], forgotten: [] as string[], undetermined: [] as string[] };
  const confirmed = new Set<string>();
  for (const prior of priorInstances.filter(({ object }) => !paired.has(object))) {
    const { object, address, fate } = prior;
    const from = formatAddress(object.address);
    const loss = prior.skipsDestroy ? "forgotten" : "destroyed";
    // With no other claim on its address, Terraform keeps an object there.
    const stays = open.delete(formatAddress(address)) || fate === "hidden";
    if (fate === "open" && !stays && resolvedAnswersIn(analysis)?.get(object)?.destroy) {
      fates[loss].push(from);
      confirmed.add(from);
      continue;
    }
    const question =
      merged(asked.get(object) ?? [], analysis) ??
      (stays || fate !== "open" ? undefined : fromUnknownBlock(prior, blocks));
    if (question) questions.push({ from, ...label, ...question });
    else if (fate === "open" && !stays) fates[blocks.mightHold(address) ? "undetermined" : loss].push(from);
    else if (fate === "destroyed" || fate === "forgotten") fates[fate].push(from);
  }

  for (const { pairs } of assumed.values()) for (const { instance } of pairs) open.delete(instance.id);
  const parts = new Set(splitsOf(analysis).map(({ instance }) => instance));
  const created = [...open.values()].flatMap((instance) =>
    proposal.candidates.has(instance) || isImportTarget(evaluation.imports, instance) || parts.has(instance)
      ? []
      : instance.id,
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
  return {
    questions: inAddressOrder(questions, ({ from }) => from),
    ...listFates({ ...fates, created }, confirmed, label),
    unknown: inAddressOrder(unknown, ({ address }) => address),
    undetermined: listAddresses(fates.undetermined, label),
  };
}

function* questionsOf(asker: Analysis): Generator<[StoredObject, Asked]> {
  const spelled = ({ instance, agreeing, differing }: Candidate) => ({ to: instance.id, agreeing, differing });
  for (const { object, doubt, candidates, candidateCount, lead, follows } of asker.pairing.proposal.questions) {
    if (!asker.assumed.has(object))
      yield [
        object,
        {
          asker,
          reason: doubt,
          needs: [],
          candidates: candidates.map(spelled),
          candidateCount,
          lead,
          follows: follows && formatAddress(follows.address),
        },
      ];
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
  const sorted = questions.length > 1 ? questions.toSorted((a, b) => conflicts(a) - conflicts(b)) : questions;
  const lists = sorted.map(({ asker, candidates }) =>
    asker === home ? candidates : candidates.map((candidate) => ({ ...candidate, toRoot: asker.label.root })),
  );
  const candidates = only(lists) ?? lists.flat();
  const candidateCount = sorted.reduce((sum, question) => sum + question.candidateCount, 0);
  const [first] = sorted;
  return (
    first && {
      reason: first.reason,
      needs: first.needs,
      candidates: candidates.slice(0, MAX_CANDIDATES),
      candidateCount,
      ...(questions.length === 1 && first.lead && { lead: first.lead }),
      ...(first.follows && { follows: first.follows }),
    }
  );
}

function fromUnknownBlock(
  { address }: PriorInstance,
  blocks: UnknownBlocks,
): Omit<ReportedQuestion, "from"> | undefined {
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

/** A block that the base left unknown has no objects to ask about. So it is asked about whole, if it may be a new such block. */
function aboutUnknownBlocks({ project, pairing, unseen }: Analysis): ReportedQuestion[] {
  const { baseConfig, stateless } = project;
  if (!unseen || !baseConfig || !stateless) return [];
  const unknownIn = ({ unexpanded }: Evaluation, address: ResourceAddress) =>
    unexpanded.get(formatAddress(address)) ??
    unexpanded.get(formatAddress(wholeOf(isContents(address) ? { module: address.module } : address)));
  const questions = unseen.questions.flatMap(({ object, candidates }): ReportedQuestion[] => {
    const block = unknownIn(baseConfig.evaluation, object.address);
    if (!block || expansionAt(unseen.expanded, block.address)) return [];
    const homes = candidates.flatMap(({ instance, agreeing, differing }) => {
      const home = unknownIn(pairing.evaluation, instance.address);
      return home ? { home, candidate: { to: formatAddress(home.address), agreeing, differing } } : [];
    });
    const offered = distinctBy(homes, ({ candidate }) => candidate.to).map(({ candidate }) => candidate);
    const [best] = homes;
    if (!best) return [];
    const needs = best.home.needs.slice(0, MAX_CANDIDATES);
    const from = formatAddress(block.address);
    return [{ from, reason: "unknown", needs, candidates: offered, candidateCount: offered.length }];
  });
  return distinctBy(questions, ({ from }) => from);
}

/** Nor has one that only a default switched off, though it may be on where the change is applied. */
function aboutSwitchedOff({ project, unseen }: Analysis, analyses: readonly Analysis[]): ReportedQuestion[] {
  const { baseConfig, stateless } = project;
  if (!unseen || !baseConfig || !stateless) return [];
  const { evaluator, evaluation } = baseConfig;
  const questions = unseen.questions.flatMap(({ object: { address }, doubt, candidates }): ReportedQuestion[] => {
    if (expansionAt(unseen.expanded, address) || !isOffByDefault(project, evaluator.root, evaluation, address))
      return [];
    // A deployment that has it switched on has more to go by.
    const hasBlock = (other: Analysis) =>
      other.project.location.dir === project.location.dir &&
      storedBlocks(other.project.state).has(configAddress(address));
    if (analyses.some(hasBlock)) return [];
    const homes = candidates.flatMap(({ instance: { address: to }, agreeing, differing }) =>
      repeatAlike(address, to) ? { to: formatAddress(wholeOf(to)), agreeing, differing } : [],
    );
    const offered = distinctBy(homes, ({ to }) => to);
    const from = formatAddress(wholeOf(address));
    return offered.length > 0
      ? [{ from, reason: doubt, needs: [], candidates: offered, candidateCount: offered.length }]
      : [];
  });
  return distinctBy(questions, ({ from }) => from);
}
