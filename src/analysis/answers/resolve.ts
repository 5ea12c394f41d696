import type { MatchInput } from "../../match/index.ts";
import {
  type Answer,
  formatAddress,
  groupBy,
  InputError,
  instancesById,
  memoize,
  onDemand,
  type ResolvedAnswer,
  type StoredObject,
} from "../../model/index.ts";
import { type Claim, claimFinder, digestOf } from "./claims.ts";

type Entry = MatchInput["objects"][number];
type Sides = Pick<MatchInput, "objects" | "instances"> & {
  /** The root module's absolute path, for answers that name one. */
  readonly root?: string;
};

/** An instance, and the root module that declares it. */
interface Destination {
  readonly root: string | undefined;
  readonly id: string;
}

/** What the answers come to for one stored object, among all root modules. */
export interface Decision extends Pick<ResolvedAnswer, "accepted" | "destroy"> {
  readonly is?: Destination;
  readonly isNot?: readonly Destination[];
}

/** A claim that stands as far as its own answer goes. The `id` of a destruction is `""`. */
interface ValidClaim extends Claim<Entry>, Destination {
  /** Whether it is surely about this object, and not an earlier one at its address. */
  readonly current: boolean;
}

const destinationOf = ({ root, id }: Destination) => JSON.stringify([root, id]);

export function seenFrom(root: string | undefined, decision: Decision | undefined): ResolvedAnswer | undefined {
  if (!decision) return undefined;
  const { is, isNot = [], accepted, destroy } = decision;
  return {
    is: is && (is.root === root ? is.id : null),
    isNot: new Set(isNot.flatMap((other) => (other.root === root ? other.id : []))),
    accepted,
    destroy,
  };
}

/** A flag goes before the file, and an address before a pattern. */
function rank({ answer, exact }: ValidClaim): number {
  return (answer.saved ? 0 : 2) + Number(exact);
}

/** The objects, each with what the answers say of it. */
export function withResolvedAnswers(sides: Sides, answers: readonly Answer[]): readonly Entry[] {
  if (answers.length === 0) return sides.objects;
  const resolvedAnswers = resolveAnswers(sides, answers);
  return sides.objects.map((entry) => {
    const resolvedAnswer = seenFrom(sides.root, resolvedAnswers.get(entry.object));
    return resolvedAnswer === entry.resolvedAnswer ? entry : { ...entry, resolvedAnswer };
  });
}

export function resolveAnswers(sides: Sides, answers: readonly Answer[]): Map<StoredObject, Decision> {
  const resolvedAnswers = new Map<StoredObject, Decision>();
  if (answers.length === 0) return resolvedAnswers;
  const moves: ValidClaim[] = [];
  for (const [object, own] of groupBy(validClaims(sides, answers), ({ entry }) => entry.object)) {
    const denials = own.filter(({ answer }) => answer.kind === "not-move");
    const isDenied = (claim: ValidClaim) =>
      denials.some(
        (denial) =>
          destinationOf(denial) === destinationOf(claim) &&
          strongest([denial, claim], ({ answer }) => answer.kind) !== claim,
      );
    const chosen = strongest(
      own.filter((claim) => claim.answer.kind !== "not-move" && !isDenied(claim)),
      destinationOf,
    );
    if (chosen?.answer.kind === "move") moves.push(chosen);
    const destroy = chosen?.answer.kind === "destroy" ? (chosen.current ? "always" : "unlessProved") : undefined;
    resolvedAnswers.set(object, { isNot: denials, destroy });
  }
  for (const rivals of groupBy(moves, destinationOf).values()) {
    const chosen = strongest(rivals, ({ entry }) => entry.object);
    if (chosen?.answer.kind === "move")
      resolvedAnswers.set(chosen.entry.object, { is: chosen, accepted: chosen.answer.accepted });
  }
  return resolvedAnswers;
}

/** Flags that contradict each other are an error. Saved answers that do so cancel out, as either may be stale. */
function strongest(claims: readonly ValidClaim[], outcomeOf: (claim: ValidClaim) => unknown): ValidClaim | undefined {
  const [first, ...others] = claims.toSorted((a, b) => rank(b) - rank(a));
  const rival = first && others.find((other) => rank(other) === rank(first) && outcomeOf(other) !== outcomeOf(first));
  if (!rival) return first;
  if (first.answer.saved) return undefined;
  const said = ({ answer, entry, id }: ValidClaim) =>
    `--${answer.kind} ${formatAddress(entry.object.address)}${id && `=${id}`}`;
  throw new InputError({
    summary: `${said(first)} contradicts ${said(rival)}.`,
    remedy: "Each object and each address can have only one answer. Keep one of the two.",
  });
}

function validClaims({ objects, instances, root }: Sides, answers: readonly Answer[]): ValidClaim[] {
  const declared = instancesById(instances);
  const occupied = onDemand(() => new Set(objects.map(({ address }) => formatAddress(address))));
  const digest = memoize(({ object }: Entry) => digestOf(object) ?? "");
  const namesakes = answers.some(({ object }) => object) ? groupBy(objects, digest) : undefined;
  return answers.flatMap(claimFinder(objects)).flatMap((claim): ValidClaim[] => {
    const { answer, entry, to } = claim;
    const own = answer.object && digest(entry);
    if (own && own !== answer.object) return [];
    const isPending = answer.kind === "move" && answer.pending;
    const current = !answer.saved || isPending || (own ? namesakes?.get(own)?.length === 1 : false);
    if (answer.kind === "destroy") return [{ ...claim, root, id: "", current }];

    const ids = to.map(formatAddress);
    const { toRoot = root } = answer;
    const id = toRoot !== root ? ids[0] : ids.find((other) => declared.has(other));
    if (id === undefined) return [];
    // After the apply of a swap or a shift, the same answer would fit the next object and move it wrongly.
    const mayBeDone = () => declared.has(formatAddress(entry.address)) || (toRoot === root && occupied().has(id));
    return answer.kind === "move" && !current && mayBeDone() ? [] : [{ ...claim, root: toRoot, id, current }];
  });
}
