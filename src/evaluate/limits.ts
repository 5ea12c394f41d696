import { fail } from "./errors.ts";

/** Terraform's own limit on `range`. */
export const MAX_RANGE = 1024;
export const MAX_PRODUCT = 1_000_000;
/** For text that a small input can blow up: padding, indentation, decompression. */
export const MAX_TEXT = 16_000_000;
/** The largest decimal exponent of a number, and the most decimals that `format` writes. */
export const MAX_DIGITS = 4096;
export const MAX_TEMPLATE_DEPTH = 64;
/** How deep `fileset` looks, since links can make a folder contain itself. */
export const MAX_FOLDER_DEPTH = 32;
export const MAX_FOLDER_ENTRIES = 200_000;

export function checkLimit(amount: number, limit: number, what: string): void {
  if (amount > limit) fail(`more than ${limit} ${what}`);
}
