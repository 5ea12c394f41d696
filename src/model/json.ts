import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { type ParseError, printParseErrorCode, visit } from "jsonc-parser";
import { InputError, type Place } from "./diagnostic.ts";
import { checkLimit, LimitError, MAX_JSON_BYTES, MAX_NESTING, moreThan } from "./limits.ts";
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

/** The text of a file that may be huge. */
export function decodeFile(bytes: Uint8Array, file: string, limit = MAX_JSON_BYTES): string {
  checkLimit(bytes.length, limit, "bytes", { file });
  return decodeText(bytes);
}

const LONG_INTEGER = /[:[,]\s*-?\d{16,}\s*[,\]}]/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

export function isLongInteger(token: string): boolean {
  return /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));
}

/** Whatever walks a value does so by recursion. */
export function isTooDeep(json: Json | undefined, room = MAX_NESTING): boolean {
  if (typeof json !== "object" || json === null) return false;
  if (room === 0) return true;
  if (Array.isArray(json)) return json.some((item) => isTooDeep(item, room - 1));
  for (const key in json) if (isTooDeep(json[key], room - 1)) return true;
  return false;
}

export function tooDeep(place: Place): LimitError {
  return new LimitError(moreThan(MAX_NESTING, "levels of nesting"), place);
}

/** An integer too long for a `number` comes back as its digits, which Terraform's conversions treat alike. */
export function parseJson(text: string, file: string, remedy: string): Json {
  const quoteLong = (token: string) => (isLongInteger(token) ? `"${token}"` : token);
  let json: Json;
  try {
    json = JSON.parse(LONG_INTEGER.test(text) ? text.replace(STRING_OR_NUMBER, quoteLong) : text);
  } catch {
    throw syntaxError(text, file, remedy);
  }
  if (isTooDeep(json)) throw tooDeep({ file });
  return json;
}

/** The built-in message quotes the text, which may be secret, and gives no line. */
function syntaxError(text: string, file: string, remedy: string): InputError {
  const errors: ParseError[] = [];
  try {
    visit(
      text,
      { onError: (error, offset, length) => errors.push({ error, offset, length }) },
      { disallowComments: true },
    );
  } catch (error) {
    if (error instanceof RangeError) return tooDeep({ file });
    throw error;
  }
  const [first] = errors;
  const end = text.trimEnd().length;
  const cause =
    !first || errors.some(({ offset }) => offset >= end)
      ? "it ends too early"
      : printParseErrorCode(first.error)
          .replace(/\B[A-Z]/g, " $&")
          .toLowerCase();
  const line = text.slice(0, first?.offset).split("\n").length;
  return new InputError({ summary: `Not valid JSON: ${cause}.`, remedy, place: { file, line } });
}

export function valueOfJson(json: Json): Value {
  if (Array.isArray(json)) return tuple(json.map(valueOfJson));
  if (isJsonObject(json)) return object(Object.entries(json).map(([key, item]) => [composed(key), valueOfJson(item)]));
  return typeof json === "string" ? composed(json) : json;
}

/** Terraform composes accents in whatever it reads. Most strings have none, which is far quicker to see. */
export function composed(text: string): string {
  return /[\u0300-\uffff]/.test(text) ? text.normalize() : text;
}
