export { contradictedBlocks } from "./contradicted-blocks.ts";
export { destructiveBlocks, type Fault } from "./destructive-blocks.ts";
export { withImpact } from "./impact/impact.ts";
export { type Replacement, replacementsOf } from "./impact/replacements.ts";
export { analysisAt, freeInstancesOf, priorInstanceAt, priorInstancesOf } from "./locate.ts";
export { describeDoubt, describeEvidence, describeManual, describeMove, describeNeeds, some } from "./phrases.ts";
export { PathRedactor } from "./redaction/paths.ts";
export { SecretStrings } from "./redaction/secret-strings.ts";
export { sharedObjects } from "./shared-objects.ts";
export { type SideBySide, sideBySide, type ValueOptions } from "./side-by-side.ts";
export {
  commandLine,
  counted,
  describeLabel,
  figure,
  isOfFlags,
  locatedFrom,
  type Paint,
  printable,
  renderDiagnostic,
  renderPlace,
  type Showable,
  shellWord,
  shownPath,
} from "./terminal.ts";
export { unmatched } from "./unmatched.ts";
export { staleDiagnostics, warningsOf } from "./warnings.ts";
