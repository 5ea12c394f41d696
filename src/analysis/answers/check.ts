import {
  type Answer,
  containingResource,
  type Diagnostic,
  formatAddress,
  InputError,
  nearest,
  type PairAnswer,
} from "../../model/index.ts";
import { isDeclared } from "../../moves/index.ts";
import type { Analysis } from "../analysis.ts";
import type { PriorInstance } from "../prior-instances.ts";
import { mayBeRetyped } from "../successor-types.ts";
import { type Bound, boundClaims, declaredEnd, indexOf, isAboutWholeBlock, isHeeded } from "./bound.ts";

/** Refuses a flag that names nothing, or a move that cannot be made. It has to hold in one environment only. */
export function checkAnswers(analyses: readonly Analysis[]): void {
  for (const { answer, claims } of boundClaims(analyses).values()) {
    const fault =
      answer.saved || (answer.kind === "move" && answer.accepted) ? undefined : faultOf(answer, claims, analyses);
    if (fault) throw new InputError({ ...fault, summary: `--${answer.kind}: ${fault.summary}` });
  }
}

function faultOf(answer: Answer, claims: readonly Bound[], analyses: readonly Analysis[]): Diagnostic | undefined {
  const [first] = claims;
  if (!first) {
    if (analyses.some((analysis) => isAboutWholeBlock(analysis, answer))) return undefined;
    return noSuchObject(
      answer,
      "state",
      analyses.flatMap(({ pairing }) => pairing.priorInstances),
    );
  }
  if (answer.kind === "destroy") {
    const remedy = "To recreate it, use `terraform apply -replace`.";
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

/** For an answer about an address that the old side does not have. */
export function noSuchObject({ from }: Answer, side: "state" | "base", priors: readonly PriorInstance[]): Diagnostic {
  const known = priors.map(({ object: { address } }) =>
    formatAddress(from.includes("[") ? address : containingResource(address)),
  );
  return { summary: `The ${side} has no object at ${from}.`, remedy: nearest(from, known) };
}

function keepsAddress({ source, entry }: Bound): boolean {
  return indexOf(source).holders.get(formatAddress(entry.address)) === entry.object;
}

function undeclared(
  answer: PairAnswer,
  { to: [to], destination, entry }: Bound,
  analyses: readonly Analysis[],
): Diagnostic {
  const id = to ? formatAddress(to) : answer.to;
  if (to && destination && isDeclared(to, destination.pairing.evaluation.expanded) === undefined) {
    return {
      summary: `${id} is in a block that could not be evaluated.`,
      remedy: "Run `tfmoved suggest` without this flag to see which input that block needs.",
    };
  }
  const elsewhere = analyses.find((other) => other.label.root && indexOf(other).declared.has(id));
  const instances = destination?.pairing.evaluation.instances ?? [];
  const alike = instances.filter(({ address }) => address.resource.type === entry.object.address.resource.type);
  return {
    summary: `The configuration does not declare ${id}.`,
    remedy: elsewhere
      ? `Another root module does. Put its folder first: ${elsewhere.label.root}:${id}`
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
  const instance = destination?.pairing.evaluation.instances.find(({ id }) => id === to);
  if (older !== type && !(instance && mayBeRetyped(entry.object, instance)))
    return {
      summary: `${from} and ${to} are of different types, and either belong to different providers or have nothing in common.`,
      remedy: "If they really are the same object, write removed and import blocks.",
    };
  if (entry.fate === "hidden")
    return {
      summary: `${from} is in a block that could not be evaluated.`,
      remedy: "Supply the input that the block needs.",
    };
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
    ? { summary: `Another answer contradicts ${from}=${to}.`, remedy: "Keep one of the two." }
    : { summary: `No block can take ${from} alone to another type.`, remedy: "Move its whole resource." };
}
