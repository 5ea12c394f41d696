import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import type { Node, Parser } from "web-tree-sitter";

/** Says which top-level block of a file is meant, and perhaps which of its arguments. */
export interface BlockLocator {
  readonly type: string;
  readonly labels: readonly string[];
  /** Among the file's blocks of that type and labels. */
  readonly ordinal: number;
  readonly argument?: string;
}

let parser: Promise<Parser> | undefined;

async function loadParser(): Promise<Parser> {
  const { Language, Parser } = await import("web-tree-sitter");
  await Parser.init();
  const grammar = createRequire(import.meta.url).resolve("@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm");
  return new Parser().setLanguage(await Language.load(await readFile(grammar)));
}

function inBody(node: Node | undefined, type: string): Node[] {
  const body = node?.namedChildren.find((child) => child.type === "body");
  return body?.namedChildren.filter((child) => child.type === type) ?? [];
}

/** The line of a block in native syntax. HashiCorp's parser tells none, so a second one is loaded when a message needs it. */
export async function lineOf(text: string, locator: BlockLocator): Promise<number | undefined> {
  parser ??= loadParser();
  const tree = (await parser).parse(text);
  const header = [locator.type, ...locator.labels].join(" ");
  const block = inBody(tree?.rootNode, "block").filter((candidate) => {
    const words = candidate.namedChildren.filter(({ type }) => type === "identifier" || type === "string_lit");
    return words.map((word) => word.text.replaceAll('"', "")).join(" ") === header;
  })[locator.ordinal];
  const argument = inBody(block, "attribute").find((item) => item.firstNamedChild?.text === locator.argument);
  const row = (argument ?? block)?.startPosition.row;
  tree?.delete();
  return row === undefined ? undefined : row + 1;
}
