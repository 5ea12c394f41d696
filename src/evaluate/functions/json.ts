import { isMapping, isSequence, object, sortedEntries, tuple, type Value } from "../../model/index.ts";
import { orFail } from "../errors.ts";
import { toNumber } from "../numbers.ts";
import { toStringValue } from "../primitives.ts";
import { type Builtins, fixed, string, whollyKnown } from "./signature.ts";

/** Go also escapes what is unsafe in HTML. */
function quoteJson(text: string): string {
  return JSON.stringify(text).replace(
    /[<>&\u2028\u2029]/g,
    (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function encodeJson(value: Value): string {
  if (typeof value === "string") return quoteJson(value);
  if (isSequence(value)) return `[${value.items.map(encodeJson)}]`;
  if (isMapping(value))
    return `{${sortedEntries(value).map(([key, item]) => `${quoteJson(key)}:${encodeJson(item)}`)}}`;
  return value === null ? "null" : toStringValue(value);
}

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** `JSON.parse` would round numbers, so they pass through it as strings; a first letter tells the two apart. */
function decodeJson(text: string): Value {
  return orFail("the string is not valid JSON", () => {
    JSON.parse(text);
    const tagged = text.replace(STRING_OR_NUMBER, (token) =>
      token[0] === '"' ? `"s${token.slice(1)}` : `"n${token}"`,
    );
    return untag(JSON.parse(tagged));
  });
}

function untag(json: unknown): Value {
  if (typeof json === "string") return json[0] === "n" ? toNumber(json.slice(1)) : json.slice(1).normalize();
  if (Array.isArray(json)) return tuple(json.map(untag));
  if (typeof json !== "object" || json === null) return typeof json === "boolean" ? json : null;
  return object(Object.entries(json).map(([key, item]) => [key.slice(1).normalize(), untag(item)]));
}

export const jsonFunctions: Builtins = {
  jsondecode: fixed([string], decodeJson),
  jsonencode: fixed([whollyKnown], encodeJson),
};
