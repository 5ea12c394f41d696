import type { StoredObject } from "../model/index.ts";
import { endsWithSegment, hasSegment, identifiersOf, isFullPath, segmentStarts } from "../schema/index.ts";
import { type Agreement, type ComparedValue, type Conflict, Strength } from "./comparison.ts";

/** What a comparison says of the real thing that an object's `id`, `arn` and `identity` name. */
export interface Identity {
  /** The agreement on the thing's own name, where nothing else in its identity is in doubt. */
  readonly confirmed: Agreement | undefined;
  /** A part of the identity is configured otherwise. */
  readonly differs: boolean;
  /** The thing's own name cannot be compared. */
  readonly unverified: boolean;
  /** Whether the identity is a full path to the thing. A bare name is unique only within a parent that it does not show. */
  readonly complete: boolean;
}

const SILENT: Identity = { confirmed: undefined, differs: false, unverified: false, complete: false };

/** `unseen` are the stored values that could not be compared. */
export function judgeIdentity(
  object: StoredObject,
  agreeing: readonly Agreement[],
  conflicts: readonly Conflict[],
  unseen: readonly ComparedValue[],
): Identity {
  const identifiers = identifiersOf(object);
  const inIdentity = ({ stored }: ComparedValue) => identifiers.some((whole) => hasSegment(whole, stored));
  const agreements = agreeing.filter((found) => found.strength > Strength.partial && inIdentity(found));
  if (agreements.length === 0 && !conflicts.some(inIdentity) && !unseen.some(inIdentity)) return SILENT;

  // `prod` in `logs_prod` belongs to the name. And of two attributes with one text, the deeper (a tag) is the copy.
  const owns = (value: ComparedValue, yieldsTo: (agreement: Agreement) => boolean) =>
    identifiers.some((whole) =>
      segmentStarts(whole, value.stored).some(
        (start) =>
          !agreements.some(
            (other) =>
              (other.stored !== value.stored || yieldsTo(other)) &&
              segmentStarts(whole, other.stored).some(
                (at) => at <= start && start + value.stored.length <= at + other.stored.length,
              ),
          ),
      ),
    );
  const surely = (value: ComparedValue) => owns(value, (other) => other.path.length <= value.path.length);
  const perhaps = (value: ComparedValue) => owns(value, (other) => other.path.length < value.path.length);

  const [id, arn] = identifiers;
  const isOwnName = ({ stored }: ComparedValue) =>
    (endsWithSegment(id, stored) || endsWithSegment(arn, stored)) && (arn === "" || hasSegment(arn, stored));
  const [named] = agreements.filter(isOwnName).sort((a, b) => a.path.length - b.path.length);
  // What names a thing stands at one level. A tag below it that says `user` is not that word of the ARN.
  const relevant = conflicts.filter(
    ({ kind, path }) => kind !== "provider" && !(named && path.length > named.path.length),
  );
  const confirmed = relevant.some(perhaps) ? undefined : named;
  return {
    confirmed,
    differs: relevant.some((conflict) => conflict.kind === "text" && !conflict.wraps && surely(conflict)),
    unverified: !confirmed && unseen.some(isOwnName),
    complete: isFullPath(identifiers),
  };
}
