import { integer, isUnknown, type ScalarStyle, type Value, yamlReader } from "../../model/index.ts";
import { fail } from "../errors.ts";
import { infinity, parseNumber } from "../numbers.ts";
import { toStringValue } from "../primitives.ts";
import { fixed, string } from "./signature.ts";

const TIMESTAMP = /^(\d{4})-(\d\d?)-(\d\d?)(?:[Tt ](\d\d?):(\d\d?):(\d\d?)(?:\.\d+)?(Z|[+-]\d\d:\d\d)?)?$/;

function parseTimestamp(text: string): string | undefined {
  const match = TIMESTAMP.exec(text);
  // A time has a zone exactly when a `T` comes before it.
  if (!match || /t/i.test(text) !== (match[7] !== undefined)) return undefined;
  const [year, month, day, ...time] = match.slice(1, 7).map((part = "0") => part.padStart(2, "0"));
  const clock = `${year}-${month}-${day}T${time.join(":")}`;
  if (!new Date(`${clock}Z`).toJSON()?.startsWith(clock)) return undefined;
  return clock + (match[7] ?? "Z").replace(/[+-]00:00/, "Z");
}

const NULL = /^(?:|~|null|Null|NULL)$/;
const TRUE = /^(?:y|Y|yes|Yes|YES|on|On|ON|true|True|TRUE)$/;
const FALSE = /^(?:n|N|no|No|NO|off|Off|OFF|false|False|FALSE)$/;
const INTEGER = /^(?:0o[0-7]+|0x[\da-fA-F]+)$/;
const FLOAT = /^[+-]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][+-]?\d+)?$/;

function numberOf(text: string): Value {
  const digits = text.replaceAll("_", "");
  const [, sign, based] = /^([+-]?)(0x[\da-fA-F]+|0o[0-7]+|0b[01]+)$/.exec(digits) ?? [];
  if (!based) return parseNumber(digits) ?? fail("a number is not valid");
  const size = BigInt(based);
  return size < (sign ? 2n ** 63n : 2n ** 64n) ? integer(sign === "-" ? -size : size) : fail("a number is too large");
}

/** Terraform reads scalars by a mixture of YAML 1.1 and 1.2, in which a word or a number outranks most tags. */
function resolved(written: string, style: ScalarStyle, tag: string | undefined): Value {
  const text = written.normalize();
  if (tag && !/^!!(?:str|binary|int|float|bool|null|timestamp)$/.test(tag)) return fail("a tag is unsupported");
  if (tag === "!!str" || tag === "!!binary") return text;
  if (/^(?:$|[\d+.~yYnNtTfFoO-])/.test(text)) {
    if (style === "quoted") return text;
    if (NULL.test(text)) return null;
    if (TRUE.test(text) || FALSE.test(text)) return TRUE.test(text);
    if (/^[+-]?\.(?:inf|Inf|INF)$/.test(text)) return infinity();
    if (/^\.(?:nan|NaN|NAN)$/.test(text)) return fail("NaN is not a number");
    const time = !tag || tag === "!!timestamp" ? parseTimestamp(text) : undefined;
    if (time) return time;
    if (INTEGER.test(text) || FLOAT.test(text)) return numberOf(text);
  }
  if (!tag) return text;
  if (tag === "!!null") return null;
  return tag === "!!int" || tag === "!!float" ? numberOf(text) : fail("a value does not fit its tag");
}

/** The lines after `|` or `>` are resolved too, and then made a string again. */
function scalar(text: string, style: ScalarStyle, tag: string | undefined): Value {
  const value = resolved(text, style, tag);
  return style === "block" && !tag && value !== null && !isUnknown(value) ? toStringValue(value) : value;
}

const read = yamlReader({ scalar, key: toStringValue, takesAnyTag: false });

export const yamldecode = fixed([string], (text) => {
  const value = read(text);
  return value === undefined ? fail("the string is not valid YAML") : value;
});
