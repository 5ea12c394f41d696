import type { Release } from "../../model/release.ts";
import type { Rewrite } from "../../model/rewrite.ts";
import { blocksByFile } from "../blocks.ts";
import type { FileEdit } from "../files.ts";

/** Everything that `release --write` writes. */
export function releaseEdits({ blocks, settings }: Release): (FileEdit | Rewrite)[] {
  const texts = blocksByFile({ blocks, removals: [], importKeys: new Map() });
  return [...Array.from(texts, ([file, text]): FileEdit => ({ file, kind: "blocks", text })), ...settings];
}
