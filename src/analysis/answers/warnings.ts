import { type Answer, type Diagnostic, formatAddress, type StoredObject } from "../../model/index.ts";
import type { Analysis } from "../analysis.ts";
import { type Bound, boundClaims, declaredEnd, indexOf, isHeeded, resolvedAnswersIn } from "./bound.ts";

/** Saved answers that fit an object, where nothing shows that they are about that one and not an earlier one. */
export function answerWarnings(analyses: readonly Analysis[]): Diagnostic[] {
  if (!analyses.some(({ answers }) => answers.some(({ saved }) => saved))) return [];
  const pairs = analyses.flatMap(({ sure }) => sure);
  const places = new Map(pairs.map(({ object, instance }) => [object, instance.id]));
  return [...boundClaims(analyses).values()].flatMap(({ answer, claims }) =>
    answer.saved && claims.some((claim) => isDoubtful(claim, places)) ? warningOf(answer) : [],
  );
}

function isDoubtful(claim: Bound, places: ReadonlyMap<StoredObject, string>): boolean {
  const { answer, entry, source, destination } = claim;
  const place = places.get(entry.object);
  const isMoved = place !== undefined && place !== formatAddress(entry.object.address);
  const isCondemned = resolvedAnswersIn(source)?.get(entry.object)?.destroy !== undefined;
  if (answer.kind === "destroy") return isMoved && isCondemned;
  const end = declaredEnd(claim);
  if (!end || !destination) return false;
  if (answer.kind === "move") return !answer.object && !isHeeded(claim) && !isMoved;
  return !place && !isCondemned && entry.fate === "open" && !indexOf(destination).holders.has(formatAddress(end));
}

function warningOf(answer: Answer): Diagnostic {
  switch (answer.kind) {
    case "destroy":
      return {
        summary: `.tfmoved.json says to destroy ${answer.from}, but what is there now has moved.`,
        remedy: 'Delete that answer, or list the pair under "notMoves" as well.',
      };
    case "move":
      return {
        summary: `The move of ${answer.from} in .tfmoved.json is skipped, as it may have been made already.`,
        remedy: "If it has, delete it. If not, give it with --move.",
      };
    case "not-move":
      return {
        summary: `.tfmoved.json says that ${answer.from} is not ${answer.to}, which leaves it to be destroyed.`,
        remedy: "If that was about an earlier object, delete the answer. If not, give this one to --move or --destroy.",
      };
  }
}
