import { styleText } from "node:util";
import type { Paint } from "../output/terminal.ts";

/** Colours only a terminal that wants them. */
export function painter(): Paint {
  const coloured = process.stdout.isTTY && process.stdout.hasColors();
  return (style, text) => (coloured ? styleText(style, text) : text);
}
