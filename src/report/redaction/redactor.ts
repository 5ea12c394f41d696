import { type Pairable, type Placement, sensitiveArguments } from "../../analysis/index.ts";
import { blockAt, moduleAt } from "../../config/index.ts";
import { readReference } from "../../match/index.ts";
import {
  type AttributePath,
  causes,
  documentOf,
  type Instance,
  isMapping,
  isPrimitive,
  isSequence,
  isSymbolic,
  isUnknown,
  leavesOf,
  type StoredObject,
  spellSymbolic,
  structureOf,
  type Value,
  valuesAlong,
} from "../../model/index.ts";
import { isGenerator, isSecretString, looksSecret } from "../../schema/index.ts";
import { markedValues, secretLookingValues } from "./known.ts";
import { SecretStrings } from "./secret-strings.ts";

/** Decides which values a terminal may show. */
export class Redactor {
  readonly #texts: SecretStrings;
  /** The collections that are secret as a whole, keys and all. */
  readonly #wholes: ReadonlySet<Value>;

  constructor(analyses: readonly Pairable[]) {
    const secrets = [...markedValues(analyses), ...secretLookingValues(analyses)];
    this.#texts = new SecretStrings(secrets);
    this.#wholes = new Set(secrets.filter((value) => value !== null && !isPrimitive(value)));
  }

  /** Gives, for an attribute of a pair, the part of its path that may be shown if its values may not. */
  of(
    { evaluator: { root } }: Pairable,
    placement: Placement,
    object: StoredObject,
    instance: Instance,
    resolved: Value,
  ): (path: AttributePath) => AttributePath | undefined {
    const [node, block] = [moduleAt(root, instance.address), blockAt(root, instance.address)];
    const sensitive = node && block ? sensitiveArguments(node, block) : [];
    const at = (path: AttributePath) => [object.attributes, resolved].flatMap((side) => valuesAlong(side, path));
    const readsSecret = (value: Value) =>
      causes(value).some((cause) => {
        const source = cause.form === "reference" && placement.get(cause.instance);
        return source && this.#holdsSecret(readReference(cause, source));
      });
    const isSealed = (path: AttributePath) =>
      sensitive.some((other) => other.length === path.length && startsWith(path, other)) ||
      at(path).some((value) => this.#wholes.has(value)) ||
      valuesAlong(instance.arguments, path).some(
        (value) => !isMapping(value) && !isSequence(value) && readsSecret(value),
      ) ||
      at(path.slice(0, -1))
        .flatMap((parent) => (isSequence(parent) ? parent.items : parent))
        .some(
          (parent) =>
            isMapping(parent) &&
            looksSecret(parent, path.at(-1) ?? "", path.length === 1 ? instance.address.resource.type : ""),
        );

    return (path) => {
      for (const [depth, step] of path.entries()) {
        if (depth > 0 && this.#texts.areIn(step)) return path.slice(0, depth);
        if (isSealed(path.slice(0, depth + 1))) return path.slice(0, depth + 1);
      }
      const isMarked = object.sensitive.includes(path[0] ?? "");
      // A mark on an unset attribute covers the value that it is about to get.
      const isUnset = () => valuesAlong(object.attributes, path).every((value) => value === null || value === "");
      const hidden =
        (isMarked && isUnset()) ||
        (path[0] === "id" && isGenerator(object.address.resource.type)) ||
        sensitive.some((other) => startsWith(other, path)) ||
        valuesAlong(instance.arguments, path).some(readsSecret) ||
        at(path).some((value) => (isMarked && typeof value === "boolean") || this.#holdsSecret(value));
      return hidden ? path : undefined;
    };
  }

  #holdsSecret(value: Value): boolean {
    if (value === null) return false;
    if (isPrimitive(value)) {
      const text = String(value);
      return isSecretString(text) || this.#texts.areIn(text) || this.#holdsSecret(documentOf(text) ?? null);
    }
    if (this.#wholes.has(value)) return true;
    if (isSequence(value)) return value.items.some((item) => this.#holdsSecret(item));
    if (isMapping(value))
      return [...value.entries].some(
        ([key, item]) =>
          (item !== null && looksSecret(value, key)) || this.#texts.areIn(key) || this.#holdsSecret(item),
      );
    if (isSymbolic(value))
      return (
        [spellSymbolic(value), ...leavesOf(value)].some((part) => !isUnknown(part) && this.#holdsSecret(part)) ||
        this.#holdsSecret(structureOf(value) ?? null)
      );
    return value.form === "template" && value.parts.some((part) => this.#holdsSecret(part));
  }
}

function startsWith(path: AttributePath, start: AttributePath): boolean {
  return start.every((step, index) => path[index] === step);
}
