import { InputError, type Place } from "./diagnostic.ts";

// docs/limits.md states these and those of `evaluate/limits.ts`.

/** About the longest text that Node.js can hold. */
export const MAX_JSON_BYTES = 500_000_000;
export const MAX_CONFIGURATION_BYTES = 50_000_000;
export const MAX_YAML_LENGTH = 10_000_000;
export const MAX_YAML_VALUES = 2_000_000;
export const MAX_NESTING = 500;
export const MAX_INSTANCES = 500_000;
export const MAX_CALLS = 200_000;
export const MAX_CALL_DEPTH = 50;

export function moreThan(limit: number, what: string): string {
  return `more than ${limit.toLocaleString("en")} ${what}`;
}

/** Input that Terraform might accept, but that tfmoved will not work through. Unlike an error, `try` cannot catch it. */
export class LimitError extends InputError {
  constructor(excess: string, place?: Place) {
    super({
      summary: `This has ${excess}.`,
      remedy: "That exceeds tfmoved's limit: correct it, or split it up.",
      place,
    });
  }
}

export function checkLimit(amount: number, limit: number, what: string, place?: Place): void {
  if (amount > limit) throw new LimitError(moreThan(limit, what), place);
}
