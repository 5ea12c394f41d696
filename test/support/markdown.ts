import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";

/** Keys that mean something to Markdown, HTML, Mermaid, GitHub or a workflow command. */
export const AWKWARD_KEYS = [
  "a`b``c```",
  "a|b\\|c",
  "</details><img src=x>",
  "@someone #12 :tada: $x$",
  "line\n# heading\r\n::error::x%0A",
  "[link](//example.com) www.example.com a@example.com",
  "*b* _i_ ~s~ &amp; {0} \\",
  '"] --> x["%%{init}%% é😀',
];

function descendants(node) {
  return [node, ...(node.children ?? []).flatMap(descendants)];
}

export function textOf(node) {
  return node.value ?? (node.children ?? []).map(textOf).join("");
}

/** Parses GitHub's Markdown, and gives a function that lists the nodes of some types. */
export function parseMarkdown(text) {
  const nodes = descendants(fromMarkdown(text, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] }));
  return (...types) => nodes.filter(({ type }) => types.includes(type));
}
