import { settingsWith } from "../../config/index.ts";
import {
  type Answer,
  type FromTo,
  formatAddress,
  groupBy,
  type ReportedMove,
  type Rewrite,
} from "../../model/index.ts";
import { settingsTree } from "../../project/index.ts";
import type { Analysis } from "../analysis.ts";
import { claimsIn, isAboutWholeBlock, resolvedAnswersIn } from "./bound.ts";
import { digestOf } from "./claims.ts";

const pairKey = ({ from, to }: FromTo) => `${from} ${to}`;

/**
 * Each root's `.tfmoved.json` with the answers that are not in it yet. A block is its own record, so of the `moves`
 * only those by script are kept.
 */
export function answerFiles(analyses: readonly Analysis[], moves: readonly ReportedMove[]): Rewrite[] {
  const scripted = new Set(moves.filter(({ via }) => via === "script").map(pairKey));
  return [...groupBy(analyses, ({ project }) => project.location.dir)].flatMap(([dir, own]): Rewrite[] => {
    const fresh = own.flatMap((analysis) => lasting(analysis, scripted));
    const [first] = own;
    return first ? settingsWith(settingsTree(first.project), dir, fresh) : [];
  });
}

/** An answer that acts is tied to each of its objects, so that it cannot act on a later one. */
function lasting(analysis: Analysis, scripted: ReadonlySet<string>): Answer[] {
  return analysis.answers.flatMap((given): Answer[] => {
    const claims = given.saved ? [] : claimsIn(analysis, given);
    const answer = { ...given, root: undefined };
    if (answer.kind === "not-move") return claims.length > 0 ? [answer] : [];
    if (answer.kind === "destroy" && !given.saved && isAboutWholeBlock(analysis, given)) return [answer];
    return claims.flatMap(({ entry: { object }, to }): Answer[] => {
      const digest = digestOf(object);
      // A digest holds in a run on that one state too, where the environment has no name.
      const environment = digest ? undefined : answer.environment;
      const tied = { from: formatAddress(object.address), object: digest, environment };
      if (answer.kind === "destroy")
        return resolvedAnswersIn(analysis)?.get(object)?.destroy ? [{ ...answer, ...tied }] : [];
      const moves = to.map((end) => ({ ...answer, ...tied, to: formatAddress(end) }));
      return moves.filter((move) => scripted.has(pairKey(move)));
    });
  });
}
