import type { Body, NestedBlock, Resource } from "../config/index.ts";
import {
  isMapping,
  isSequence,
  type Mapping,
  memoize,
  type Path,
  type Reference,
  tuple,
  type Value,
} from "../model/index.ts";
import { type Cell, lazyObject } from "./cells.ts";
import { whenKnown } from "./defer.ts";
import { evaluate } from "./expression.ts";
import { iterator } from "./repetition.ts";
import { type Scope, withSymbols } from "./scope.ts";
import { elements } from "./traversal.ts";

/** Runs an evaluation, and gives an unknown if it fails. */
export type Attempt = (compute: () => Value) => Value;

/** The arguments and nested blocks that a body sets. Null is the same as not set. */
export function evaluateBody(body: Body, scope: Scope, attempt: Attempt): Mapping {
  const entries = new Map<string, Value>();
  for (const [name, expression] of body.arguments) {
    const value = attempt(() => evaluate(expression, scope));
    if (value !== null) entries.set(name, value);
  }
  for (const [type, blocks] of body.blocks) {
    const value = attempt(() => evaluateBlocks(blocks, scope, attempt));
    // No block at all leaves the provider to fill in its own.
    if (!isSequence(value) || value.items.length > 0) entries.set(type, value);
  }
  return { kind: "object", entries };
}

function evaluateBlocks(blocks: readonly NestedBlock[], scope: Scope, attempt: Attempt): Value {
  const collections = blocks.map(({ dynamic }) => (dynamic ? evaluate(dynamic.forEach, scope) : null));
  return whenKnown("dynamic", collections, (known) =>
    tuple(
      blocks.flatMap(({ body, dynamic }, index) => {
        if (!dynamic) return [evaluateBody(body, scope, attempt)];
        return elements(known[index] ?? null).map(([key, value]) => {
          return evaluateBody(body, withSymbols(scope, iterator(dynamic.iterator, key, value)), attempt);
        });
      }),
    ),
  );
}

const allNames = memoize((body: Body) => new Set([...body.arguments.keys(), ...body.blocks.keys()]));

function namesIn(body: Body): Body["arguments"] | ReadonlySet<string> {
  return body.blocks.size === 0 ? body.arguments : allNames(body);
}

/** What an expression sees of a resource instance: the arguments that it sets, and references for all else. */
export function instanceValue(instance: string, resource: Resource, args: Cell<Mapping>): Reference {
  const { ignoreChanges } = resource;
  const reference = (path: Path): Reference => ({ kind: "unknown", form: "reference", instance, path });

  const open = (path: Path, body: Body, values: () => Mapping): Reference => ({
    kind: "unknown",
    form: "reference",
    instance,
    path,
    configured: lazyObject(namesIn(body), (name) => {
      const inner = [...path, name];
      // Terraform keeps the stored value of what is ignored.
      const ignored = ignoreChanges === "all" || ignoreChanges.some((rule) => rule[0] === inner[0]);
      const value = ignored ? undefined : values().entries.get(name);
      if (value === undefined) return reference(inner);
      const blocks = body.blocks.get(name);
      if (!blocks || !isSequence(value)) return value;
      // A nested block has computed attributes too.
      const merged = mergedBody(blocks);
      return tuple(
        value.items.map((item, index) => (isMapping(item) ? open([...inner, index], merged, () => item) : item)),
      );
    }),
  });
  return open([], resource.body, () => args.get());
}

/** A body with every name that any of the blocks sets. */
function mergedBody(blocks: readonly NestedBlock[]): Body {
  return {
    arguments: new Map(blocks.flatMap(({ body }) => [...body.arguments])),
    blocks: new Map(blocks.flatMap(({ body }) => [...body.blocks])),
  };
}
