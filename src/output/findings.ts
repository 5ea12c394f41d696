import type { Finding } from "../model/check.ts";
import { describeStakes } from "./stakes.ts";
import { printable } from "./terminal.ts";

/** GitHub cuts an annotation at 4,096 characters, and half of a set of blocks is worse than none. */
const MAX_BLOCKS_LENGTH = 3000;

/** A finding with its stakes and its fix, as lines of plain text that stand alone. */
export function findingLines({ message, environment, stakes, fix }: Finding): string[] {
  const { summary, blocks, command } = fix;
  const fits = blocks && blocks.text.length <= MAX_BLOCKS_LENGTH;
  return [
    environment ? `${environment}: ${message}` : message,
    ...describeStakes(stakes).map((phrase) => `At stake: ${phrase}.`),
    summary,
    ...(command ? [command] : []),
    ...(fits ? ["", `# In ${blocks.file}`, ...blocks.text.trimEnd().split("\n")] : []),
  ].map(printable);
}
