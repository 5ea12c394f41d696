import { trimmed } from "../model/index.ts";
import { expression } from "./expressions.ts";
import { Scanner } from "./scanner.ts";
import type { Argument, Block, Name, SourceFile, SyntaxTree } from "./syntax.ts";
import { quotedLabel } from "./templates.ts";

interface Items {
  readonly arguments: Map<string, Argument>;
  readonly blocks: Block[];
}

/** Reads a file in the native syntax. */
export function nativeTree(file: SourceFile): SyntaxTree {
  const scanner = new Scanner(file.text, true);
  scanner.match(/\ufeff/y);
  const items = lines(scanner, file, "");
  return { file, body: { ...items, start: 0, end: file.text.length }, comments: scanner.comments };
}

/** An argument or a block on each line, up to the closing brace or the end of the file. */
function lines(scanner: Scanner, file: SourceFile, closing: "}" | ""): Items {
  const items: Items = { arguments: new Map(), blocks: [] };
  while (scanner.peek(false) !== closing) {
    const start = scanner.position;
    const name = scanner.identifier() ?? scanner.fail("Expected an argument or a block");
    if (!scanner.sees("=")) items.blocks.push(block(scanner, file, name, start));
    else if (items.arguments.has(name)) scanner.fail("This argument is already set", start);
    else items.arguments.set(name, argument(scanner, file, name, start));
    if (!scanner.sees("\n") && scanner.peek() !== "") scanner.fail("Expected the end of the line");
  }
  return items;
}

/** A block that closes on the line that it opens on holds at most one argument. */
function oneLine(scanner: Scanner, file: SourceFile): Items {
  const items: Items = { arguments: new Map(), blocks: [] };
  if (scanner.sees("}")) return items;
  const start = scanner.position;
  const name = scanner.name();
  items.arguments.set(name, argument(scanner, file, name, start));
  return items;
}

function argument(scanner: Scanner, file: SourceFile, name: string, start: number): Argument {
  scanner.expect("=");
  const value = expression(scanner);
  return { file, name, nameEnd: start + name.length, value, start, end: scanner.end };
}

function block(scanner: Scanner, file: SourceFile, type: string, start: number): Block {
  const labels: Name[] = [];
  while (!scanner.sees("{")) {
    const labelStart = scanner.position;
    const value = scanner.sees('"') ? quotedLabel(scanner) : scanner.identifier();
    labels.push({ value: value ?? scanner.fail("Expected `=`, a label or `{`"), start: labelStart, end: scanner.end });
  }
  const bodyStart = scanner.position;
  scanner.advance();
  scanner.enter();
  const items = scanner.sees("\n") ? lines(scanner, file, "}") : oneLine(scanner, file);
  scanner.expect("}");
  scanner.leave();
  const { end } = scanner;
  const body = { arguments: items.arguments, blocks: items.blocks, start: bodyStart, end };
  return { file, type, typeRange: { start, end: start + type.length }, labels: trimmed(labels), body, start, end };
}
