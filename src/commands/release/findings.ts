import { basename, join } from "node:path";
import lt from "semver/functions/lt.js";
import type { ContradictedBlock, RefusedBlock } from "../../analysis/index.ts";
import { placeOf } from "../../config/index.ts";
import {
  type Bump,
  type Diagnostic,
  distinctBy,
  formatAddress,
  isOwn,
  type NestedRelease,
  type ReleaseFinding,
  type ReportedBlock,
  refusalAt,
  type UpgradeChange,
} from "../../model/index.ts";
import type { LastRelease } from "./last-release.ts";
import type { Lineage, Link } from "./lineage.ts";
import type { Missed } from "./older-releases.ts";

const named = ({ block: { from, to } }: Link) => `from ${formatAddress(from)} to ${formatAddress(to)}`;

/** A block that several modules reach is reported once. */
function distinct<T extends Link>(links: readonly T[]): T[] {
  return distinctBy(links, ({ id }) => id);
}

/** A caller's block may lead on from that of a module it calls, so a block has to fail in all that reach it. */
function everywhere(lineages: readonly Lineage[], failing: (lineage: Lineage) => readonly Link[]): Link[] {
  const serving = lineages.flatMap((lineage) => {
    const failed = new Set(failing(lineage));
    return lineage.links.filter((link) => !failed.has(link));
  });
  const served = new Set(serving.map(({ id }) => id));
  return distinct(lineages.flatMap(failing)).filter(({ id }) => !served.has(id));
}

export function missingMoves(blocks: readonly ReportedBlock[]): ReleaseFinding[] {
  return blocks.map(({ file, from, to }) => ({
    rule: "missing-move",
    place: { file },
    message: `No block moves ${from} to ${to}.`,
    fix: { summary: "Add it with --write." },
  }));
}

export function openQuestions(folder: string, modules: readonly NestedRelease[]): ReleaseFinding[] {
  return modules.flatMap(({ dir, questions }) =>
    questions.filter(isOwn).map(({ from, candidates: [best] }) => ({
      rule: "open-question",
      place: { file: join(folder, dir) },
      message: `${from} may have become ${best?.to}.`,
      fix: { summary: "Answer with --move or --destroy, and --write." },
    })),
  );
}

export function blockFindings(
  lineages: readonly Lineage[],
  refused: readonly RefusedBlock[],
  contradicted: readonly ContradictedBlock[],
  missed: readonly Missed[],
): ReleaseFinding[] {
  const findings = new Map<string, ReleaseFinding>();
  const add = (finding: ReleaseFinding) => findings.set(JSON.stringify(finding), finding);
  for (const block of refused) add(refusalAt(placeOf(block.origin), block));
  // A caller finds the same block again, at its own addresses.
  for (const { origin, summary, remedy } of distinctBy(contradicted.toReversed(), ({ origin }) =>
    JSON.stringify(placeOf(origin)),
  ))
    add({ rule: "contradicted-block", place: placeOf(origin), message: summary, fix: { summary: remedy } });
  for (const link of everywhere(lineages, ({ dead }) => dead)) {
    add({
      rule: "dead-block",
      place: link.place,
      message: `The block ${named(link)} points to an address that the module does not declare, so the object would be destroyed.`,
      fix: { summary: "Correct its destination, or delete it if you mean to destroy the object." },
    });
  }
  for (const link of distinct(missed)) {
    add({
      rule: "deleted-block",
      place: { file: join(link.folder, basename(link.origin?.file.path ?? "")) },
      message: `The block ${named(link)} was shipped in ${link.shippedIn} and is gone, so a consumer who skips releases loses that object.`,
      fix: { summary: "Put it back, or pass --allow-deleted-blocks and make this a breaking release." },
    });
  }
  return [...findings.values()];
}

/** Neither harms a consumer of the last release, and either may be meant. */
export function blockWarnings(lineages: readonly Lineage[]): Diagnostic[] {
  const warn = (failing: (lineage: Lineage) => readonly Link[], fault: string, remedy: string) =>
    everywhere(lineages, failing).map((link) => ({
      summary: `The block ${named(link)} ${fault}.`,
      remedy,
      place: link.place,
    }));
  return [
    ...warn(
      ({ longDead }) => longDead,
      "points to an undeclared address, as it did at the base",
      "Correct its destination, or delete it.",
    ),
    ...warn(
      ({ idle }) => idle,
      "is new, and the base has nothing at its source",
      "Correct the source, unless the block is for an older release.",
    ),
  ];
}

/** A pre-release of the right version is no fault. */
export function lowVersion(
  { tagged }: LastRelease,
  { version, impact }: Bump,
  changes: readonly UpgradeChange[],
): ReleaseFinding[] {
  const cause = changes.find((change) => change.impact === impact);
  if (!tagged || !version || !cause || !lt(tagged.replace(/-.*/, ""), version)) return [];
  const message = `HEAD is tagged ${tagged}, and its changes call for ${version}. ${cause.message}`;
  const summary =
    "Consumers' version constraints could pick up this release unexpectedly. Tag it with the higher version.";
  return [{ rule: "low-version", place: cause.place, message, fix: { summary } }];
}
