import { type MatchInput, match } from "../match/match.ts";
import type { ResourceAddress } from "../model/address.ts";
import type { StoredObject } from "../model/inventory.ts";
import { candidateOf, type Pair, type Proposal, type Question } from "../model/proposal.ts";
import { object } from "../model/value.ts";

/** An address that nothing declares, for an object that comes from another type or state. Each origin is a module of its own. */
export function abroad({ module, resource }: ResourceAddress, origin: number, type = resource.type): ResourceAddress {
  return { module: [{ name: "~".repeat(origin + 1), key: undefined }, ...module], resource: { ...resource, type } };
}

function succeeds(type: string, older: string): boolean {
  const unversioned = (name: string) => name.replace(/_v\d+(?:(?:alpha|beta)\d+)?$/, "");
  if (type === older) return false;
  if (older === "null_resource") return type === "terraform_data";
  if (older === "random_string") return type === "random_password";
  return unversioned(type) === unversioned(older) || (older.startsWith("azurerm_") && type === "azapi_resource");
}

/** The object as its successor would hold it. Only Terraform's own conversion is known; other attributes keep their names. */
function converted(stored: StoredObject): StoredObject {
  const { entries } = stored.attributes;
  if (stored.address.resource.type !== "null_resource") return { ...stored, provider: undefined };
  const attributes = object(
    Object.entries({ id: entries.get("id") ?? null, triggers_replace: entries.get("triggers") ?? null, input: null }),
  );
  return { ...stored, provider: undefined, attributes };
}

/**
 * Matches, and then again with each object that was left over standing in for one of a type that succeeds its own.
 * Whether a provider supports such a move cannot be told offline, so it is a question unless `isSure`.
 */
export function matchAcrossTypes(input: MatchInput, isSure: (type: string) => boolean): Proposal {
  const first = match(input);
  const settled = new Set([...first.pairs, ...first.questions].map((entry) => entry.object));
  const taken = new Set(first.pairs.map(({ instance }) => instance));
  const wanting = [
    ...new Set(input.instances.flatMap((instance) => (taken.has(instance) ? [] : instance.address.resource.type))),
  ];
  const originals = new Map<StoredObject, StoredObject>();
  const objects = input.objects.map((entry) => {
    const type = settled.has(entry.object)
      ? undefined
      : wanting.find((other) => succeeds(other, entry.address.resource.type));
    if (!type) return entry;
    const standIn = converted(entry.object);
    originals.set(standIn, entry.object);
    return { object: standIn, address: abroad(entry.address, 0, type), decided: false };
  });
  if (originals.size === 0) return first;

  const second = match({ ...input, objects });
  const pairs: Pair[] = [];
  const questions = second.questions.map((question): Question => {
    const original = originals.get(question.object);
    return original
      ? { ...question, object: original, doubt: isSure(original.address.resource.type) ? question.doubt : "type" }
      : question;
  });
  const candidates = new Set(second.candidates);
  for (const pair of second.pairs) {
    const original = originals.get(pair.object);
    if (!original || isSure(original.address.resource.type)) pairs.push({ ...pair, object: original ?? pair.object });
    else {
      questions.push(typeQuestion({ ...pair, object: original }));
      candidates.add(pair.instance);
    }
  }
  return { pairs, questions, candidates };
}

function typeQuestion(pair: Pair): Question {
  return { object: pair.object, doubt: "type", candidates: [candidateOf(pair)], candidateCount: 1 };
}
