import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { InputError } from "./diagnostic.ts";
import { object, tuple, type Value } from "./value.ts";

export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  readonly [key: string]: Json;
}

export function isJsonObject(json: Json | undefined): json is JsonObject {
  return typeof json === "object" && json !== null && !Array.isArray(json);
}

/** UTF-8, or whatever a byte-order mark says. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, "utf-8");
}

const LONG_INTEGER = /[:[,]\s*-?\d{16,}\s*[,\]}]/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** An integer too long for a `number` comes back as its digits, which Terraform's conversions treat alike. */
export function parseJson(text: string, file: string, remedy: string): Json {
  const quoteLong = (token: string) => (/^-?\d+$/.test(token) && !Number.isSafeInteger(+token) ? `"${token}"` : token);
  try {
    return JSON.parse(LONG_INTEGER.test(text) ? text.replace(STRING_OR_NUMBER, quoteLong) : text);
  } catch {
    // The built-in message quotes the text, which may be secret, and gives no line.
    const errors: ParseError[] = [];
    parseTree(text, errors, { disallowComments: true });
    const [first] = errors;
    const cut = !first || errors.some(({ offset }) => offset >= text.trimEnd().length);
    const cause = cut
      ? "it ends too early"
      : printParseErrorCode(first.error)
          .replace(/\B[A-Z]/g, " $&")
          .toLowerCase();
    const line = text.slice(0, first?.offset).split("\n").length;
    throw new InputError({ summary: `Not valid JSON: ${cause}.`, remedy, place: { file, line } });
  }
}

export function valueOfJson(json: Json): Value {
  if (Array.isArray(json)) return tuple(json.map(valueOfJson));
  if (isJsonObject(json))
    return object(Object.entries(json).map(([key, item]) => [key.normalize(), valueOfJson(item)]));
  return typeof json === "string" ? json.normalize() : json;
}
