import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { findNodeAtLocation, parseTree } from "jsonc-parser";
import type { Node, Parser } from "web-tree-sitter";
import { append, memoize } from "../model/collections.ts";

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

interface BlockLines {
  readonly line: number;
  readonly arguments: ReadonlyMap<string | undefined, number>;
}

/** The top-level blocks of a file, by their type and labels and by their type alone. The file itself has the type `""`. */
type Outline = ReadonlyMap<string, readonly BlockLines[]>;

async function parseOutline(text: string): Promise<Outline> {
  parser ??= loadParser();
  const tree = (await parser).parse(text);
  const line = (node: Node) => node.startPosition.row + 1;
  const linesOf = (node: Node): BlockLines => ({
    line: line(node),
    arguments: new Map(inBody(node, "attribute").map((item) => [item.firstNamedChild?.text, line(item)])),
  });
  const outline = new Map<string, BlockLines[]>(tree ? [["", [linesOf(tree.rootNode)]]] : []);
  for (const block of inBody(tree?.rootNode, "block")) {
    const words = block.namedChildren.filter(({ type }) => type === "identifier" || type === "string_lit");
    const names = words.map((word) => word.text.replaceAll('"', ""));
    const lines = linesOf(block);
    for (const header of new Set([names.join(" "), names[0] ?? ""])) append(outline, header, lines);
  }
  tree?.delete();
  return outline;
}

/** One missing input can leave every block of a large file to be reported. */
const outlineOf = memoize(({ text }: { readonly text: string }) => parseOutline(text));

/** The line of a block in native syntax. HashiCorp's parser tells none, so a second one is loaded when a message needs it. */
export async function lineOf(file: { readonly text: string }, locator: BlockLocator): Promise<number | undefined> {
  const block = (await outlineOf(file)).get([locator.type, ...locator.labels].join(" "))?.[locator.ordinal];
  return block?.arguments.get(locator.argument) ?? block?.line;
}

const jsonTreeOf = memoize(({ text }: { readonly text: string }) => parseTree(text));

/** The same in JSON syntax. Where a list stands between the labels, it is the line of that list. */
export function lineInJson(
  file: { readonly text: string },
  { type, labels, argument }: BlockLocator,
): number | undefined {
  let node = jsonTreeOf(file);
  for (const name of [type, ...labels, argument]) node = (node && name && findNodeAtLocation(node, [name])) || node;
  return node && file.text.slice(0, node.offset).split("\n").length;
}
