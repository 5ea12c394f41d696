import { createHash } from "node:crypto";
import {
  type Answer,
  containingResource,
  covers,
  destinations,
  formatAddress,
  groupBy,
  onDemand,
  parsePattern,
  type ResourceAddress,
  type StoredObject,
  stringsIn,
} from "../../model/index.ts";
import { IDENTIFIERS, isPlaceholderId } from "../../schema/index.ts";

/** What one answer says of one object. */
export interface Claim<Entry> {
  readonly answer: Answer;
  readonly entry: Entry;
  /** The destination, in each way that it can be read. None for a destruction. */
  readonly to: readonly ResourceAddress[];
  /** Whether the answer names this object alone. */
  readonly exact: boolean;
}

/** Gives the objects that an answer is about, without a search where it has no `*` and names a resource. */
export function claimFinder<Entry extends { readonly object: StoredObject }>(
  entries: readonly Entry[],
): (answer: Answer) => Claim<Entry>[] {
  const byAddress = groupBy(entries, ({ object }) => formatAddress(object.address));
  const byResource = onDemand(() =>
    groupBy(entries, ({ object }) => formatAddress(containingResource(object.address))),
  );
  return (answer) => {
    const [from, to] = [parsePattern(answer.from), answer.kind === "destroy" ? undefined : parsePattern(answer.to)];
    if (!from) return [];
    const literal = from.stars === 0 && from.resource !== undefined;
    const index = literal && (from.resource?.key === undefined ? byResource() : byAddress);
    return (index ? (index.get(formatAddress(from)) ?? []) : entries).flatMap((entry) => {
      const { address } = entry.object;
      const found = to ? destinations(from, to, address) : [];
      const exact = literal && from.resource?.key === address.resource.key;
      return (to ? found.length > 0 : covers(from, address)) ? { answer, entry, to: found, exact } : [];
    });
  };
}

/**
 * Six hex digits that tell an object from a later one at its address, or `undefined` where its ID cannot. The file
 * that holds them is committed, so they are too few to give an ID back, and a sensitive ID gets none.
 */
export function digestOf({ address, attributes, sensitive, declared }: StoredObject): string | undefined {
  const [id, arn] = IDENTIFIERS.map((name) => attributes.entries.get(name));
  if (declared || typeof id !== "string" || isPlaceholderId(id)) return undefined;
  const secrets = sensitive.flatMap((name) => stringsIn(attributes.entries.get(name)));
  if (secrets.some((secret) => secret !== "" && id.toLowerCase().includes(secret.toLowerCase()))) return undefined;
  const text = `${address.resource.type} ${id} ${typeof arn === "string" ? arn : ""}`;
  return createHash("sha256").update(text).digest("hex").slice(0, 6);
}
