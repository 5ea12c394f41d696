import { paragraphs } from "./layout.ts";

/** GitHub refuses a comment of more than 65,536 characters. This counts bytes, and leaves room for a bot's own lines. */
const MAX_BYTES = 60_000;
const MAX_ITEMS = 512;

/** Renders as many of the items as there is room for, and says how many are left out. */
export type Cut = <T>(items: readonly T[], render: (shown: readonly T[]) => string) => string;

/** A document that fits a comment, provided that all of the user's text goes through `cut`. Each list is cut alike. */
export function fitted(render: (cut: Cut) => string): string {
  for (let limit = MAX_ITEMS; ; limit = Math.floor(limit * 0.7)) {
    const document = render((items, renderItems) =>
      paragraphs(
        limit > 0 && items.length > 0 ? renderItems(items.slice(0, limit)) : "",
        items.length > limit ? `… and ${(items.length - limit).toLocaleString("en")} more.` : "",
      ),
    );
    if (limit === 0 || Buffer.byteLength(document) < MAX_BYTES) return `${document}\n`;
  }
}
