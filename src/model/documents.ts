import { unlessInvalid } from "./diagnostic.ts";
import { isTooDeep, type Json, valueOfJson } from "./json.ts";
import { scalarString } from "./symbol.ts";
import { template } from "./unknown.ts";
import { isMapping, isSequence, isUnknown, type Template, type Unknown, type Value } from "./value.ts";
import { yamlReader } from "./yaml/parse.ts";
import { invalid } from "./yaml/scalars.ts";

// The structure inside JSON and YAML strings.

/** The structure in a JSON text. */
export function documentOf(text: string): Value | undefined {
  if (!/^\s*[{[]/.test(text)) return undefined;
  if (text !== latest.text) latest = { text, document: parseDocument(text) };
  return latest.document;
}

/** An object's document is read several times in a row, and is mostly what its instance has too. */
let latest: { readonly text?: string; readonly document?: Value } = {};

function parseDocument(text: string): Value | undefined {
  try {
    // Long integers would be rounded into agreeing.
    const json: Json = JSON.parse(
      /\d{16}/.test(text) ? text.replace(/(?<=[:[,]\s*)-?\d{16,}(?=\s*[,\]}])/g, '"$&"') : text,
    );
    return isTooDeep(json) ? undefined : valueOfJson(json);
  } catch {
    return undefined;
  }
}

/** No scalar is given a type, since the program that reads the text may give it another. */
const readYaml = yamlReader({
  scalar: (text) => text.normalize(),
  key: (value) => (typeof value === "string" ? value : invalid()),
  takesAnyTag: true,
});

/** The structure in a string of several lines that is a YAML mapping. */
export function yamlOf(text: string): Value | undefined {
  if (!/^\s*"?[\w.-]+"?:\s/m.test(text) || !text.includes("\n")) return undefined;
  const document = unlessInvalid(() => readYaml(text)) ?? null;
  return isMapping(document) ? document : undefined;
}

/** The structure in a document written as a template, if its holes all lie inside strings. */
function documentWithHoles({ parts }: Template, parse: typeof documentOf): Value | undefined {
  const MARK = "\ue000";
  const marked = parts.map((part, index) => (typeof part === "string" ? part : `${MARK}${index}${MARK}`));
  const keyOf = (key: string) => scalarString(restore(key)) ?? key;
  const restore = (value: Value): Value => {
    if (isSequence(value)) return { kind: value.kind, items: value.items.map(restore) };
    if (isMapping(value))
      return {
        kind: value.kind,
        entries: new Map([...value.entries].map(([key, item]) => [keyOf(key), restore(item)])),
      };
    if (typeof value !== "string" || !value.includes(MARK)) return value;
    const pieces = value
      .split(MARK)
      .map((piece, index): string | Unknown => (index % 2 === 1 ? (parts[Number(piece)] ?? "") : piece));
    return template(pieces);
  };
  const document = parse(marked.join(""));
  return document === undefined ? undefined : restore(document);
}

/** Every known text in a value, those inside JSON documents included. */
export function stringsIn(value: Value | undefined, found: string[] = []): string[] {
  if (value === undefined || value === null || value === "") return found;
  if (isSequence(value) || isMapping(value)) {
    for (const item of isSequence(value) ? value.items : value.entries.values()) stringsIn(item, found);
    return found;
  }
  const document = structureOf(value);
  const string = document === undefined ? scalarString(value) : undefined;
  if (string !== undefined) found.push(string);
  return stringsIn(document, found);
}

/** The structure of a JSON string, which need not be wholly known. */
export function structureOf(value: Value): Value | undefined {
  return parsed(value, documentOf);
}

/** The structure that a parser finds in a string, which need not be wholly known. */
export function parsed(value: Value, parse: typeof documentOf): Value | undefined {
  if (!isUnknown(value)) return typeof value === "string" ? parse(value) : undefined;
  if (value.form === "template") return documentWithHoles(value, parse);
  if (value.form === "deferred") return value.operation === "jsonencode" ? value.operands[0] : undefined;
  const [encoded = null] = value.form === "symbol" && value.name === "jsonencode" ? value.operands : [];
  return isSequence(encoded) || isMapping(encoded) ? encoded : undefined;
}
