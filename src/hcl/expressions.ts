import { trimmed } from "../model/index.ts";
import { isNumber, numberLiteral, stringLiteral } from "./literals.ts";
import type { Scanner } from "./scanner.ts";
import { type BinaryOperator, type Expression, type ObjectItem, SPLAT_ELEMENT } from "./syntax.ts";
import { bareTemplate, type Grammar, heredocTemplate, type Loop, quotedTemplate } from "./templates.ts";

const GRAMMAR: Grammar = { expression, loop };

/** A higher one binds tighter. */
const PRECEDENCE: Readonly<Record<BinaryOperator, number>> = {
  "||": 1,
  "&&": 2,
  "==": 3,
  "!=": 3,
  "<": 4,
  "<=": 4,
  ">": 4,
  ">=": 4,
  "+": 5,
  "-": 5,
  "*": 6,
  "/": 6,
  "%": 6,
};

const KEYWORDS = new Map([
  ["true", true],
  ["false", false],
  ["null", null],
]);

/** HCL takes all of `1.2.3` as one token, and then refuses it. */
const NUMBER_TOKEN = /\d+(?:\.*(?:[eE][+-]?)?\d+){0,3}/y;

export function template(scanner: Scanner): Expression {
  return bareTemplate(scanner, GRAMMAR);
}

export function expression(scanner: Scanner): Expression {
  const start = scanner.start();
  const condition = operation(scanner, 1);
  if (!scanner.take("?")) return condition;
  scanner.enter();
  const whenTrue = expression(scanner);
  scanner.expect(":");
  const whenFalse = expression(scanner);
  scanner.leave();
  return { kind: "conditional", condition, whenTrue, whenFalse, start, end: scanner.end };
}

/** Operands joined by operators that bind at least this tightly, grouped from the left. */
function operation(scanner: Scanner, precedence: number): Expression {
  const start = scanner.start();
  let left = operand(scanner);
  for (;;) {
    const operator = nextOperator(scanner);
    if (!operator || PRECEDENCE[operator] < precedence) return left;
    scanner.advance(operator.length);
    const right = operation(scanner, PRECEDENCE[operator] + 1);
    left = { kind: "binary", operator, left, right, start, end: scanner.end };
  }
}

function nextOperator(scanner: Scanner): BinaryOperator | undefined {
  const first = scanner.peek();
  const second = scanner.text[scanner.position + 1];
  switch (first) {
    case "+":
    case "-":
    case "*":
    case "/":
    case "%":
      return first;
    case "<":
    case ">":
      return second === "=" ? `${first}=` : first;
    case "=":
    case "!":
      return second === "=" ? `${first}=` : undefined;
    case "&":
      return second === "&" ? "&&" : undefined;
    case "|":
      return second === "|" ? "||" : undefined;
    default:
      return undefined;
  }
}

function operand(scanner: Scanner): Expression {
  const operator = scanner.peek();
  const start = scanner.position;
  if (operator !== "-" && operator !== "!") return steps(scanner, term(scanner), start);
  scanner.advance();
  scanner.enter();
  const inner = operand(scanner);
  scanner.leave();
  return { kind: "unary", operator, operand: inner, start, end: scanner.end };
}

function term(scanner: Scanner): Expression {
  const first = scanner.peek();
  const start = scanner.position;
  if (first === '"') return quotedTemplate(scanner, GRAMMAR);
  if (first === "<") return heredocTemplate(scanner, GRAMMAR);
  if (first === "[") return tuple(scanner, start);
  if (first === "{") return object(scanner, start);
  if (first === "(") return parenthesized(scanner, start);
  const name = scanner.identifier();
  if (name === undefined) return number(scanner) ?? scanner.fail("Expected an expression");
  const { end } = scanner;
  if (scanner.sees("(") || scanner.sees("::")) return call(scanner, name, start);
  const value = KEYWORDS.get(name);
  return value === undefined ? { kind: "symbol", name, start, end } : { kind: "literal", value, start, end };
}

function number(scanner: Scanner): Expression | undefined {
  const start = scanner.position;
  const digits = scanner.match(NUMBER_TOKEN);
  if (digits === undefined) return undefined;
  return isNumber(digits) ? numberLiteral(digits, start, scanner.end) : scanner.fail("This is not a number", start);
}

function open(scanner: Scanner): void {
  scanner.advance();
  scanner.enter(false);
}

function close(scanner: Scanner, bracket: string): void {
  scanner.expect(bracket);
  scanner.leave();
}

function parenthesized(scanner: Scanner, start: number): Expression {
  open(scanner);
  const inner = expression(scanner);
  close(scanner, ")");
  return Object.assign(inner, { outer: { start, end: scanner.end } });
}

/** Expressions with commas between them, and perhaps one after the last. */
function list(scanner: Scanner, bracket: string): Expression[] {
  const items: Expression[] = [];
  while (!scanner.sees(bracket)) {
    items.push(expression(scanner));
    if (!scanner.take(",")) break;
  }
  return items;
}

function call(scanner: Scanner, first: string, start: number): Expression {
  let name = first;
  while (scanner.take("::")) name += `::${scanner.name()}`;
  scanner.expect("(");
  scanner.enter(false);
  const args = list(scanner, ")");
  const expandFinal = scanner.take("...");
  close(scanner, ")");
  return { kind: "call", name, args, expandFinal, start, end: scanner.end };
}

function tuple(scanner: Scanner, start: number): Expression {
  open(scanner);
  if (scanner.keyword("for")) return forExpression(scanner, "]", start);
  const items = list(scanner, "]");
  close(scanner, "]");
  return { kind: "tuple", items, start, end: scanner.end };
}

function object(scanner: Scanner, start: number): Expression {
  open(scanner);
  if (scanner.keyword("for")) return forExpression(scanner, "}", start);
  scanner.leave();
  scanner.enter(true);
  const items: ObjectItem[] = [];
  while (scanner.peek(false) !== "}") {
    const key = objectKey(expression(scanner));
    if (!scanner.take(":")) scanner.expect("=");
    items.push({ key, value: expression(scanner) });
    if (!scanner.take(",") && !scanner.sees("\n")) break;
  }
  close(scanner, "}");
  return { kind: "object", items: trimmed(items), start, end: scanner.end };
}

/** A word stands for itself, even `null`, unless it is in parentheses. */
function objectKey(key: Expression): Expression {
  if (key.outer) return key;
  if (key.kind === "symbol") return stringLiteral(key.name, key.start, key.end);
  const isKeyword = key.kind === "literal" && (key.value === null || typeof key.value === "boolean");
  return isKeyword ? stringLiteral(String(key.value), key.start, key.end) : key;
}

function loop(scanner: Scanner): Loop {
  const first = scanner.name();
  const second = scanner.take(",") ? scanner.name() : undefined;
  if (!scanner.keyword("in")) scanner.fail("Expected `in`");
  return { keySymbol: second && first, valueSymbol: second ?? first, collection: expression(scanner) };
}

function forExpression(scanner: Scanner, bracket: "]" | "}", start: number): Expression {
  const head = loop(scanner);
  scanner.expect(":");
  const key = bracket === "}" ? expression(scanner) : undefined;
  if (key) scanner.expect("=>");
  const value = expression(scanner);
  const grouped = key !== undefined && scanner.take("...");
  const condition = scanner.keyword("if") ? expression(scanner) : undefined;
  close(scanner, bracket);
  return { kind: "for", ...head, key, value, condition, grouped, start, end: scanner.end };
}

/** The attributes, indexes and splats that follow a term. */
function steps(scanner: Scanner, first: Expression, start: number): Expression {
  let source = first;
  for (;;) {
    const stepStart = scanner.start();
    if (takeDot(scanner)) {
      source = scanner.take("*")
        ? splat(scanner, source, start, stepStart, dottedSteps)
        : dottedStep(scanner, source, start, stepStart);
    } else if (!scanner.take("[")) return source;
    else if (scanner.take("*")) {
      scanner.expect("]");
      source = splat(scanner, source, start, stepStart, steps);
    } else {
      scanner.enter(false);
      const key = expression(scanner);
      close(scanner, "]");
      source = { kind: "index", source, key, stepStart, start, end: scanner.end };
    }
  }
}

function takeDot(scanner: Scanner): boolean {
  return !scanner.sees("...") && scanner.take(".");
}

/** `.name`, or `.0` for `[0]`. */
function dottedStep(scanner: Scanner, source: Expression, start: number, stepStart: number): Expression {
  const nameStart = scanner.start();
  const name = scanner.identifier();
  if (name !== undefined) return { kind: "attribute", source, name, nameStart, stepStart, start, end: scanner.end };
  const key = number(scanner) ?? scanner.fail("Expected the name of an attribute");
  if (scanner.text.slice(key.start, key.end).includes(".")) scanner.fail("Write these indexes in brackets", nameStart);
  return { kind: "index", source, key, stepStart, start, end: scanner.end };
}

/** `.*` takes only the steps with a dot. An index after them applies to the whole result. */
function dottedSteps(scanner: Scanner, first: Expression, start: number): Expression {
  let source = first;
  for (let stepStart = scanner.start(); takeDot(scanner); stepStart = scanner.start())
    source = dottedStep(scanner, source, start, stepStart);
  return source;
}

function splat(scanner: Scanner, source: Expression, start: number, stepStart: number, rest: typeof steps): Expression {
  scanner.enter();
  const each = rest(scanner, { kind: "symbol", name: SPLAT_ELEMENT, start: stepStart, end: scanner.end }, stepStart);
  scanner.leave();
  return { kind: "splat", source, each, stepStart, start, end: scanner.end };
}
