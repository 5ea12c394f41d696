import type { Expression, ObjectItem } from "../hcl/index.ts";
import { inKeyOrder, isUnknown, object, template, tuple, type Value } from "../model/index.ts";
import { choose } from "./conditional.ts";
import { once, waitFor } from "./defer.ts";
import { fail } from "./errors.ts";
import { evaluateFor } from "./for-expression.ts";
import { evaluateCall } from "./functions/index.ts";
import { made } from "./limits.ts";
import { toNumber } from "./numbers.ts";
import { applyBinary, applyLogical, applyUnary } from "./operators.ts";
import { toPiece, toStringValue } from "./primitives.ts";
import { isNamespace, type Namespace, type Scope } from "./scope.ts";
import { evaluateSplat } from "./splat.ts";
import { elements, getAttribute, getIndex } from "./traversal.ts";

/** The other kinds only pass on a value that is there, or give a number or a bool. */
const MAKERS = new Set<Expression["kind"]>(["template", "join", "tuple", "object", "call", "for", "splat"]);

export function evaluate(expression: Expression, scope: Scope): Value {
  const result = resolve(expression, scope);
  return isNamespace(result) ? fail("a reference is incomplete: it must go on to name an attribute") : result;
}

function resolve(expression: Expression, scope: Scope): Value | Namespace {
  const result = compute(expression, scope);
  return MAKERS.has(expression.kind) && !isNamespace(result) ? made(result) : result;
}

function compute(expression: Expression, scope: Scope): Value | Namespace {
  switch (expression.kind) {
    case "literal":
      return expression.digits === undefined ? expression.value : toNumber(expression.digits);
    case "symbol":
      return scope.symbol(expression.name);
    case "attribute": {
      const source = resolve(expression.source, scope);
      return isNamespace(source) ? source.member(expression.name) : getAttribute(source, expression.name);
    }
    case "index": {
      const source = resolve(expression.source, scope);
      const key = evaluate(expression.key, scope);
      if (!isNamespace(source)) return getIndex(source, key);
      const isOutright = expression.key.kind === "literal" && typeof key === "string";
      return isOutright ? source.member(key) : fail("a reference must name its attribute literally");
    }
    case "splat":
      return evaluateSplat(evaluate(expression.source, scope), expression.each, scope, evaluate);
    case "template":
      return template(expression.parts.map((part) => toPiece(evaluate(part, scope))));
    case "join":
      return once("join", evaluate(expression.tuple, scope), (parts) =>
        template(elements(parts).map(([, part]) => toPiece(part))),
      );
    case "tuple":
      return tuple(expression.items.map((item) => evaluate(item, scope)));
    case "object":
      return evaluateObject(expression.items, scope);
    case "call":
      return evaluateCall(expression, { scope, evaluate, resolve });
    case "unary":
      return applyUnary(expression.operator, evaluate(expression.operand, scope));
    case "binary": {
      const { operator } = expression;
      const left = () => evaluate(expression.left, scope);
      const right = () => evaluate(expression.right, scope);
      if (operator === "&&" || operator === "||") return applyLogical(operator, [left, right]);
      return applyBinary(operator, left(), right());
    }
    case "conditional":
      return choose(
        evaluate(expression.condition, scope),
        () => evaluate(expression.whenTrue, scope),
        () => evaluate(expression.whenFalse, scope),
      );
    case "for":
      return evaluateFor(expression, scope, evaluate);
  }
}

function evaluateObject(items: readonly ObjectItem[], scope: Scope): Value {
  const keysAndValues: Value[] = [];
  for (const { key, value } of items) keysAndValues.push(evaluate(key, scope), evaluate(value, scope));
  return waitFor(
    "object",
    keysAndValues,
    (operand, index) => index % 2 === 0 && isUnknown(operand),
    (known) =>
      object(
        inKeyOrder(items.map((_, index) => [toStringValue(known[2 * index] ?? null), known[2 * index + 1] ?? null])),
      ),
  );
}
