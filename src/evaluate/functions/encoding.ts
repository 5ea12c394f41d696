import { isUtf8 } from "node:buffer";
import { csv, iconv, list, missing, object, type Value, zlib } from "../../model/index.ts";
import { fail, orFail } from "../errors.ts";
import { MAX_PADDING } from "../limits.ts";
import { type Builtins, fixed, string } from "./signature.ts";

export function fromBase64(text: string): Buffer {
  const joined = text.replace(/[\r\n]/g, "");
  if (joined.length % 4 !== 0 || !/^[A-Za-z\d+/]*={0,2}$/.test(joined)) fail("the string is not valid Base64");
  return Buffer.from(joined, "base64");
}

export function fromUtf8(bytes: Uint8Array): string {
  return isUtf8(bytes) ? Buffer.from(bytes).toString().normalize() : fail("the bytes are not valid UTF-8");
}

function urlencode(text: string): string {
  return encodeURIComponent(Buffer.from(text).toString())
    .replace(/[!'()*]/g, (found) => `%${found.charCodeAt(0).toString(16).toUpperCase()}`)
    .replaceAll("%20", "+");
}

function csvdecode(text: string): Value {
  const { parse } = csv();
  const options = { skip_empty_lines: true, record_delimiter: "\n" };
  const [header, ...rows] = orFail("the string is not valid CSV", () =>
    parse(text.replace(/\r(\n|$)/g, "\n"), options),
  );
  if (!header) return fail("the CSV text has no header line");
  if (new Set(header).size < header.length) fail("two CSV columns have the same name");
  return list(rows.map((row) => object(header.map((name, index) => [name, row[index] ?? ""]))));
}

/** With no byte order named, Terraform's UTF-16 is big-endian and starts with a mark. */
function isUnorderedUtf16(encoding: string): boolean {
  return encoding.toUpperCase() === "UTF-16";
}

/** The library follows browsers, for which Latin-1 means Windows-1252. */
function codec(encoding: string): string {
  return /^(iso.8859-1|latin1|l1)$/i.test(encoding) ? "binary" : encoding;
}

function textencodebase64(text: string, encoding: string): Value {
  if (isUnorderedUtf16(encoding)) return textencodebase64(`\ufeff${text}`, "UTF-16BE");
  const library = iconv();
  if (!library.encodingExists(encoding)) return missing("function", "textencodebase64");
  const message = "the string cannot be represented in that encoding";
  const bytes = orFail(message, () => library.encode(text, codec(encoding)));
  if (library.decode(bytes, codec(encoding), { stripBOM: false }) !== text) fail(message);
  return Buffer.from(bytes).toString("base64");
}

function textdecodebase64(encoded: string, encoding: string): Value {
  const bytes = fromBase64(encoded);
  const library = iconv();
  if (!library.encodingExists(encoding)) return missing("function", "textdecodebase64");
  const message = "the bytes are not valid in that encoding";
  const unordered = isUnorderedUtf16(encoding);
  const named = unordered ? `UTF-16${bytes[0] === 0xff && bytes[1] === 0xfe ? "LE" : "BE"}` : codec(encoding);
  const text = orFail(message, () => library.decode(bytes, named, { stripBOM: unordered }));
  return text.includes("\ufffd") ? fail(message) : text;
}

export const encodingFunctions: Builtins = {
  base64decode: fixed([string], (text) => fromUtf8(fromBase64(text))),
  base64encode: fixed([string], (text) => Buffer.from(text).toString("base64")),
  base64gunzip: fixed([string], (text) => {
    const bytes = fromBase64(text);
    return fromUtf8(orFail("the bytes are not gzip", () => zlib().gunzipSync(bytes, { maxOutputLength: MAX_PADDING })));
  }),
  csvdecode: fixed([string], csvdecode),
  textdecodebase64: fixed([string, string], textdecodebase64),
  textencodebase64: fixed([string, string], textencodebase64),
  urldecode: fixed([string], (text) =>
    orFail("the string is not URL-encoded", () => decodeURIComponent(text.replaceAll("+", " "))),
  ),
  urlencode: fixed([string], urlencode),
};
