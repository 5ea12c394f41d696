export { type Analysis, analyse } from "./analysis.ts";
export { resolvedAnswersIn } from "./answers/bound.ts";
export { checkAnswers, noSuchObject } from "./answers/check.ts";
export { digestOf } from "./answers/claims.ts";
export { seenFrom, withResolvedAnswers } from "./answers/resolve.ts";
export { answerFiles } from "./answers/save.ts";
export { answerWarnings } from "./answers/warnings.ts";
export { Assessor, type Placement, surePlacement } from "./assessor.ts";
export { restingOnDefaults } from "./assumptions.ts";
export { type ContradictedBlock, contradictionsIn } from "./contradictions.ts";
export { analyseOthers, withProvedRenames } from "./deployments.ts";
export { checkIgnoreRules } from "./ignore-rules.ts";
export { guessesBehindKeys, inputsBehindKeys, isOffByDefault, mayRekey } from "./key-inputs.ts";
export type { Pairable } from "./pairable.ts";
export type { Matcher } from "./pairing.ts";
export {
  applyExistingBlocks,
  occupants,
  originsOf,
  type PriorInstance,
  type RefusedBlock,
  RefusedBlocks,
  refusedBlocks,
  removalsOf,
  storedBlocks,
} from "./prior-instances.ts";
export { analyseAcrossRoots } from "./roots.ts";
export { isSensitive, sensitiveArguments } from "./sensitive-arguments.ts";
export { splitsOf } from "./splits.ts";
export { mayBeRetyped } from "./successor-types.ts";
export { matchAcrossTypes } from "./successors.ts";
export { UnknownBlocks } from "./unknown-blocks.ts";
export { withLookalikes } from "./upgrade/lookalikes.ts";
export { upgradeOf } from "./upgrade/upgrade.ts";
export { isUnsafe } from "./versions/block-changes.ts";
export { publishableBlocks } from "./versions/blocks.ts";
export { type AddressChanges, movesOf } from "./versions/changes.ts";
export { ConfigComparison, type VersionComparison } from "./versions/compare.ts";
export { remoteHomesOf } from "./versions/questions.ts";
export { commonConfig } from "./versions/symbolic-config.ts";
export type { Turnover } from "./versions/turnover.ts";
