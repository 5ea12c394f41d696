import levenshtein from "fast-levenshtein";
import { containingResource, formatAddress } from "../../model/address.ts";
import type { Answer, PairAnswer } from "../../model/answer.ts";
import { entryOf, memoize } from "../../model/collections.ts";
import { type Diagnostic, InputError } from "../../model/diagnostic.ts";
import { isDeclared } from "../../moves/declared.ts";
import type { Analysis } from "../analysis.ts";
import type { Standing } from "../existing.ts";
import { succeeds } from "../successors.ts";
import { type Claim, claimFinder } from "./claims.ts";
import { rulingsOf } from "./rulings.ts";

/** A claim, with the analysis that should hold its destination. */
interface Bound extends Claim<Standing> {
  readonly source: Analysis;
  readonly destination: Analysis | undefined;
}

const indexOf = memoize(({ pairing: { standings, evaluation }, sure, answers, project }: Analysis) => ({
  claims: claimFinder(standings),
  declared: new Set(evaluation.instances.map(({ id }) => id)),
  holders: new Map(sure.map(({ instance, object }) => [instance.id, object])),
  rulings: rulingsOf({ objects: standings, instances: evaluation.instances, root: project.location.dir }, answers),
}));

/** What the answers come to for each object of an analysis. */
export function rulingsIn(analysis: Analysis) {
  return analysis.answers.length > 0 ? indexOf(analysis).rulings : undefined;
}

export function claimsIn(analysis: Analysis, answer: Answer): Claim<Standing>[] {
  return indexOf(analysis).claims(answer);
}

function boundClaims(analyses: readonly Analysis[]): Map<string, { answer: Answer; claims: Bound[] }> {
  const all = new Map<string, { answer: Answer; claims: Bound[] }>();
  for (const source of analyses) {
    for (const answer of source.answers) {
      const toRoot = answer.kind === "destroy" ? undefined : answer.toRoot;
      const destination =
        toRoot && toRoot !== source.project.location.dir ? analyses.find(({ label }) => label.root === toRoot) : source;
      const key = JSON.stringify(answer);
      const claims = claimsIn(source, answer);
      const bound = entryOf(all, key, () => ({ answer, claims: [] })).claims;
      for (const claim of claims) bound.push({ ...claim, source, destination });
    }
  }
  return all;
}

function declaredEnd({ to, destination }: Bound) {
  return to.find((address) => destination && indexOf(destination).declared.has(formatAddress(address)));
}

function isHeeded({ to, destination, entry }: Bound): boolean {
  return to.some((address) => destination && indexOf(destination).holders.get(formatAddress(address)) === entry.object);
}

function keepsAddress({ source, entry }: Bound): boolean {
  return indexOf(source).holders.get(formatAddress(entry.address)) === entry.object;
}

/** Refuses a flag that names nothing, or a move that cannot be made. It has to hold in one environment only. */
export function checkAnswers(analyses: readonly Analysis[]): void {
  for (const { answer, claims } of boundClaims(analyses).values()) {
    const fault = answer.saved ? undefined : faultOf(answer, claims, analyses);
    if (fault) throw new InputError({ ...fault, summary: `--${answer.kind}: ${fault.summary}` });
  }
}

function faultOf(answer: Answer, claims: readonly Bound[], analyses: readonly Analysis[]): Diagnostic | undefined {
  const [first] = claims;
  if (!first) {
    const stored = analyses
      .flatMap(({ pairing }) => pairing.standings)
      .map(({ object: { address } }) =>
        formatAddress(answer.from.includes("[") ? address : containingResource(address)),
      );
    return { summary: `The state has no object at ${answer.from}.`, remedy: nearest(answer.from, stored) };
  }
  if (answer.kind === "destroy") {
    const remedy = "To have it made anew, use `terraform apply -replace`.";
    return claims.every(keepsAddress)
      ? { summary: `${answer.from} is still declared, so it stays.`, remedy }
      : undefined;
  }
  const landing = claims.filter(declaredEnd);
  if (landing.length === 0) return undeclared(answer, first, analyses);
  // A pattern gives way to other answers and to the user's blocks, as long as some of it is left.
  const unheeded = answer.kind === "move" ? landing.filter((claim) => !isHeeded(claim)) : [];
  const [culprit] = unheeded.length === landing.length ? unheeded : unheeded.filter(({ exact }) => exact);
  return culprit && obstacle(culprit);
}

export function nearest(wanted: string, addresses: readonly string[]): string {
  const [best] = [...new Set(addresses)]
    .map((address) => ({ address, distance: levenshtein.get(wanted, address) }))
    .sort((a, b) => a.distance - b.distance);
  return best ? `Did you mean ${best.address}?` : "Check that it is the right folder and state.";
}

function undeclared(
  answer: PairAnswer,
  { to: [to], destination, entry }: Bound,
  analyses: readonly Analysis[],
): Diagnostic {
  const id = to ? formatAddress(to) : answer.to;
  if (to && destination && isDeclared(to, destination.pairing.evaluation.layout) === undefined) {
    return {
      summary: `${id} lies in a block that could not be expanded.`,
      remedy: "Supply what that block needs; `tfmoved suggest` without this flag says what.",
    };
  }
  const elsewhere = analyses.find((other) => other.label.root && indexOf(other).declared.has(id));
  const instances = destination?.pairing.evaluation.instances ?? [];
  const alike = instances.filter(({ address }) => address.resource.type === entry.object.address.resource.type);
  return {
    summary: `The configuration does not declare ${id}.`,
    remedy: elsewhere
      ? `Another root does. Put its folder first: ${elsewhere.label.root}:${id}`
      : nearest(
          id,
          (alike.length > 0 ? alike : instances).map((instance) => instance.id),
        ),
  };
}

function obstacle(claim: Bound): Diagnostic {
  const { entry, destination } = claim;
  const end = declaredEnd(claim) ?? entry.address;
  const [from, to] = [formatAddress(entry.object.address), formatAddress(end)];
  const [older, type] = [entry.address.resource.type, end.resource.type];
  const holder = destination && indexOf(destination).holders.get(to);
  if (older !== type && !succeeds(type, older))
    return {
      summary: `${from} and ${to} are of different types.`,
      remedy: "A move keeps its type. Use removed and import blocks.",
    };
  if (entry.fate === "hidden")
    return { summary: `${from} lies in a block that could not be expanded.`, remedy: "Supply what that block needs." };
  if (entry.fate !== "open") return { summary: `A removed block covers ${from}.`, remedy: "Delete that block first." };
  if (entry.decided)
    return {
      summary: `A moved block already takes ${from} to ${formatAddress(entry.address)}.`,
      remedy: "Change that block.",
    };
  if (holder)
    return {
      summary: `${to} is taken by ${formatAddress(holder.address)}.`,
      remedy: "Change the moved block or the flag that says so.",
    };
  return older === type
    ? { summary: `Another answer stands against ${from}=${to}.`, remedy: "Keep one of the two." }
    : { summary: `No block can take ${from} alone to another type.`, remedy: "Move its whole resource." };
}

/** Saved answers that fit an object and were passed over, since nothing shows that they are about that one. */
export function answerWarnings(analyses: readonly Analysis[]): Diagnostic[] {
  if (!analyses.some(({ answers }) => answers.length > 0)) return [];
  const pairs = analyses.flatMap(({ sure }) => sure);
  const moved = new Set(
    pairs.flatMap(({ object, instance }) => (formatAddress(object.address) === instance.id ? [] : object)),
  );
  return [...boundClaims(analyses).values()].flatMap(({ answer, claims }): Diagnostic[] => {
    if (!answer.saved || answer.kind === "not-move") return [];
    if (answer.kind === "destroy") {
      const proved = claims.some(
        ({ entry: { object }, source }) => moved.has(object) && rulingsIn(source)?.get(object)?.destroy,
      );
      const summary = `.tfmoved.json says to destroy ${answer.from}, but what is there now has moved.`;
      return proved ? [{ summary, remedy: 'Delete that answer, or list the pair under "notMoves" as well.' }] : [];
    }
    const passedOver =
      !answer.object &&
      claims.some((claim) => declaredEnd(claim) && !isHeeded(claim) && !moved.has(claim.entry.object));
    const summary = `The move of ${answer.from} in .tfmoved.json is passed over, as it may have been made already.`;
    return passedOver ? [{ summary, remedy: "If it has, delete it. If not, give it with --move." }] : [];
  });
}
