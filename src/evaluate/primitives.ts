import type { Unknown } from "../model/unknown.ts";
import { isPrimitive, isUnknown, primitiveText, type Value } from "../model/value.ts";
import { defer } from "./defer.ts";
import { fail } from "./errors.ts";

export function toText(value: Value): string {
  if (!isPrimitive(value)) return fail("a string is required");
  return typeof value === "number" ? primitiveText(value) : String(value);
}

export function toBool(value: Value): boolean {
  if (value === true || value === "true" || value === "1") return true;
  if (value === false || value === "false" || value === "0") return false;
  return fail("a bool is required");
}

/** Converts to a string, or null, without hiding what an unknown stands for. */
export function toTextLater(value: Value): string | Unknown | null {
  if (!isUnknown(value)) return value === null ? null : toText(value);
  if (value.form !== "deferred") return value;
  return defer(value.operation, value.operands, (operands) => toTextLater(value.resume(operands)));
}

/** A text, or the hole that stands for it in a template. */
export function toPiece(value: Value): string | Unknown {
  return toTextLater(value) ?? fail("null cannot be part of a string");
}
