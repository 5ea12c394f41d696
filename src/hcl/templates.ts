import { stringLiteral } from "./literals.ts";
import type { Scanner } from "./scanner.ts";
import type { Expression, For, Range } from "./syntax.ts";

/** What a template needs of the grammar of expressions, which in turn holds templates. */
export interface Grammar {
  expression(scanner: Scanner): Expression;
  /** What follows the keyword `for`, up to the end of the collection. */
  loop(scanner: Scanner): Loop;
}

export type Loop = Pick<For, "keySymbol" | "valueSymbol" | "collection">;

/** At most one line, which is as far as a `~` strips. */
interface Text extends Range {
  readonly kind: "text";
  text: string;
}

type Sequence =
  | { readonly kind: "interpolation" | "if"; readonly expression: Expression }
  | { readonly kind: "for"; readonly loop: Loop }
  | { readonly kind: "else" | "endif" | "endfor" };

/** A template is first read as a flat row of these, since stripping and indentation ignore how directives nest. */
type Piece = Text | (Sequence & Range);

const SIMPLE_STRING = /"[^"\\$%\r\n]*"/y;
const QUOTED_RUN = /[^"\\$%\r\n]+/y;
const UNQUOTED_RUN = /[^$%\r\n]+/y;
const LINE_END = /\r?\n/y;
const WHOLE_LINE = /[^\r\n]*(?=\r?\n)/y;
const SIGIL = /\$\$\{|%%\{|[$%](?!\{)/y;
const ESCAPE = /\\(?:[nrt"\\]|u[\da-fA-F]{4}|U[\da-fA-F]{8})/y;
const ESCAPED: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", '"': '"', "\\": "\\" };

/** A string in quotes. */
export function quotedTemplate(scanner: Scanner, grammar: Grammar): Expression {
  const start = scanner.position;
  const simple = scanner.match(SIMPLE_STRING);
  if (simple) return stringLiteral(simple.slice(1, -1), start, scanner.end);
  scanner.advance();
  const pieces = readPieces(scanner, grammar, quotedText, () => scanner.text[scanner.position] === '"');
  scanner.advance();
  return assemble(scanner, pieces, start);
}

/** A string in quotes that may hold no interpolation, as a label is. */
export function quotedLabel(scanner: Scanner): string {
  scanner.advance();
  const text = quotedText(scanner);
  if (scanner.text[scanner.position] !== '"') scanner.fail("A label must be a plain string on one line");
  scanner.advance();
  return text;
}

export function heredocTemplate(scanner: Scanner, grammar: Grammar): Expression {
  const start = scanner.position;
  const indented = scanner.match(/<<-?/y) === "<<-";
  const marker = scanner.end > start ? scanner.identifier() : undefined;
  if (marker === undefined || !scanner.match(LINE_END)) return scanner.fail("Expected an expression", start);
  const takeMarker = () => {
    if (scanner.text[scanner.position - 1] !== "\n") return false;
    WHOLE_LINE.lastIndex = scanner.position;
    const line = WHOLE_LINE.exec(scanner.text)?.[0];
    if (line === undefined || trimEnd(trimStart(line)) !== marker) return false;
    scanner.advance(line.length);
    return true;
  };
  const pieces = readPieces(scanner, grammar, unquotedLine, takeMarker);
  if (indented) removeIndentation(pieces);
  return assemble(scanner, pieces, start);
}

/** All of the text, as `templatefile` reads a file and Terraform a string in JSON. */
export function bareTemplate(scanner: Scanner, grammar: Grammar): Expression {
  const pieces = readPieces(scanner, grammar, bareLine, () => scanner.position === scanner.text.length);
  return assemble(scanner, pieces, 0);
}

function quotedText(scanner: Scanner): string {
  let text = "";
  for (;;) {
    const run = scanner.match(QUOTED_RUN) ?? sigil(scanner) ?? escaped(scanner);
    if (run === undefined) return text;
    text += run;
  }
}

function unquotedLine(scanner: Scanner): string {
  let text = "";
  for (;;) {
    const run = scanner.match(UNQUOTED_RUN) ?? sigil(scanner);
    if (run === undefined) return text + (scanner.match(LINE_END) ?? "");
    text += run;
  }
}

/** After a carriage return that ends no line, Terraform takes all the rest as text. */
function bareLine(scanner: Scanner): string {
  return unquotedLine(scanner) || (scanner.match(/\r.*/sy)?.replace(/\$(\$\{)|%(%\{)/g, "$1$2") ?? "");
}

/** A `$` or `%` that opens no sequence. */
function sigil(scanner: Scanner): string | undefined {
  return scanner.match(SIGIL)?.slice(-2);
}

function escaped(scanner: Scanner): string | undefined {
  if (scanner.text[scanner.position] !== "\\") return undefined;
  const sequence = scanner.match(ESCAPE) ?? scanner.fail("This escape sequence is not valid");
  if (sequence.length === 2) return ESCAPED[sequence.charAt(1)];
  const code = Number.parseInt(sequence.slice(2), 16);
  if (code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
    scanner.fail("This escape sequence is not a valid character");
  return String.fromCodePoint(code);
}

function readPieces(
  scanner: Scanner,
  grammar: Grammar,
  readText: (scanner: Scanner) => string,
  hasEnded: () => boolean,
): Piece[] {
  const pieces: Piece[] = [];
  let stripsNext = false;
  while (!hasEnded()) {
    const start = scanner.position;
    const text = readText(scanner);
    if (text !== "") {
      pieces.push({ kind: "text", text: stripsNext ? trimStart(text) : text, start, end: scanner.end });
      stripsNext = false;
      continue;
    }
    const opening = scanner.match(/[$%]\{~?/y) ?? scanner.fail("This string is not closed");
    const previous = pieces.at(-1);
    if (opening.endsWith("~") && previous?.kind === "text") previous.text = trimEnd(previous.text);
    scanner.enter(false);
    const sequence: Sequence = opening.startsWith("$")
      ? { kind: "interpolation", expression: grammar.expression(scanner) }
      : directive(scanner, grammar);
    stripsNext = scanner.take("~}");
    if (!stripsNext) scanner.expect("}");
    scanner.leave();
    pieces.push(Object.assign(sequence, { start, end: scanner.end }));
  }
  return pieces;
}

function directive(scanner: Scanner, grammar: Grammar): Sequence {
  const kind = scanner.name();
  if (kind === "if") return { kind, expression: grammar.expression(scanner) };
  if (kind === "for") return { kind, loop: grammar.loop(scanner) };
  if (kind === "else" || kind === "endif" || kind === "endfor") return { kind };
  return scanner.fail("Expected `if`, `else`, `endif`, `for` or `endfor`");
}

/** Unicode's white space, which is not quite that of `String.trim`. */
const NOT_SPACE = /[^\t-\r \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]/;

function trimStart(text: string): string {
  const first = text.search(NOT_SPACE);
  return first < 0 ? "" : text.slice(first);
}

function trimEnd(text: string): string {
  let end = text.length;
  while (end > 0 && !NOT_SPACE.test(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

/** Takes the least indentation off every line that is not blank. */
function removeIndentation(pieces: readonly Piece[]): void {
  const lines: Text[] = [];
  let least = Number.POSITIVE_INFINITY;
  for (const [index, piece] of pieces.entries()) {
    const previous = pieces[index - 1];
    if (previous && !(previous.kind === "text" && previous.text.endsWith("\n"))) continue;
    if (piece.kind !== "text") return;
    const rest = trimStart(piece.text);
    if (rest === "" && piece.text.endsWith("\n")) continue;
    least = Math.min(least, piece.text.length - rest.length);
    lines.push(piece);
  }
  for (const line of lines) line.text = line.text.slice(least);
}

/** Nests the directives. The template runs from `start` to the last token that was taken. */
function assemble(scanner: Scanner, pieces: readonly Piece[], start: number): Expression {
  const { end } = scanner;
  const [first] = pieces;
  if (pieces.length === 1 && first?.kind === "interpolation")
    return Object.assign(first.expression, { outer: { start, end } });

  let next = 0;
  const take = (kind: Piece["kind"]) => (pieces[next]?.kind === kind ? pieces[next++] : undefined);
  const close = (kind: Piece["kind"], opening: Range) =>
    take(kind) ?? scanner.fail(`This directive has no \`${kind}\``, opening.start);

  /** The parts up to the directive that closes them. */
  const parts = (): Expression[] => {
    const found: Expression[] = [];
    for (let piece = pieces[next]; piece; piece = pieces[next]) {
      if (piece.kind === "else" || piece.kind === "endif" || piece.kind === "endfor") break;
      next++;
      if (piece.kind === "text") found.push(joined(piece));
      else if (piece.kind === "for") found.push(repeated(piece.loop, piece));
      else if ("expression" in piece)
        found.push(piece.kind === "if" ? chosen(piece.expression, piece) : piece.expression);
    }
    return found;
  };
  const joined = (line: Text): Expression => {
    let { text, end } = line;
    for (let more = pieces[next]; more?.kind === "text"; more = pieces[++next]) {
      text += more.text;
      end = more.end;
    }
    return stringLiteral(text, line.start, end);
  };
  const branch = (opening: Range): Expression => {
    scanner.enter();
    const inside = parts();
    scanner.leave();
    return templateOf(inside, opening.end, pieces[next]?.start ?? end);
  };
  const chosen = (condition: Expression, opening: Range): Expression => {
    const whenTrue = branch(opening);
    const whenFalse = branch(take("else") ?? whenTrue);
    const { end } = close("endif", opening);
    return { kind: "conditional", condition, whenTrue, whenFalse, start: opening.start, end };
  };
  const repeated = (loop: Loop, opening: Range): Expression => {
    const value = branch(opening);
    const range = { start: opening.start, end: close("endfor", opening).end };
    const tuple: For = { kind: "for", ...loop, key: undefined, value, condition: undefined, grouped: false, ...range };
    return { kind: "join", tuple, ...range };
  };

  const all = parts();
  if (next < pieces.length) scanner.fail("This directive closes nothing", pieces[next]?.start);
  return templateOf(all, start, end);
}

function templateOf(parts: readonly Expression[], start: number, end: number): Expression {
  const [only] = parts;
  if (!only) return { kind: "literal", value: "", start, end };
  const isText = parts.length === 1 && only.kind === "literal" && typeof only.value === "string";
  return isText ? { kind: "literal", value: only.value, start, end } : { kind: "template", parts, start, end };
}
