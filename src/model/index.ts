export {
  type Address,
  addressFromSteps,
  addressOf,
  configAddress,
  containingResource,
  contentsOf,
  formatAddress,
  formatKey,
  formatModule,
  type InstanceKey,
  inAddressOrder,
  isContents,
  isIdentifier,
  isStringKey,
  type ModuleInstance,
  type ModuleStep,
  parseAddress,
  patternOf,
  perAddress,
  quote,
  type ResourceAddress,
  stringKeys,
  type TraversalStep,
  UNKNOWN_KEY,
} from "./address.ts";
export { type AddressPattern, covers, destinations, overlaps, parsePattern, renamedBy } from "./address-pattern.ts";
export { type Acceptance, ANSWER_KINDS, type Answer, type PairAnswer, type ResolvedAnswer } from "./answer.ts";
export {
  type Check,
  type CheckReport,
  FAIL_ON,
  type FailOn,
  type Finding,
  type Fix,
  type Replaced,
  RULES,
  type RuleName,
  refusalAt,
  type Severity,
  type Waiver,
} from "./check.ts";
export {
  append,
  distinctBy,
  entryOf,
  groupBy,
  inKeyOrder,
  keyedBy,
  mapDefined,
  memoize,
  NONE,
  onDemand,
  only,
  SharedResults,
  take,
  trimmed,
} from "./collections.ts";
export {
  type Deployment,
  type DeploymentList,
  isBackendSetting,
  isLocalBackend,
  type Signal,
  workingDirOf,
} from "./deployment.ts";
export { type Diagnostic, InputError, ignoringRefusal, type Place, unlessInvalid } from "./diagnostic.ts";
export { documentOf, parsed, stringsIn, structureOf, yamlOf } from "./documents.ts";
export { EQUIVALENCE_RULE, type Equivalence, parseEquivalence } from "./equivalence.ts";
export type { Engine, ExpandedConfig, ExpandedModule, Expansion, Move, MovedBlock } from "./expanded-config.ts";
export {
  type Account,
  type AttributeRow,
  type ComparedPair,
  type Explanation,
  HIDDEN_VALUE,
  type Obstacle,
  type Verdict,
} from "./explanation.ts";
export { type FileEntry, type FileTree, type Rewrite, realPathIn, rootedAt } from "./file-tree.ts";
export { fingerprintAt, identifierOf } from "./fingerprint.ts";
export {
  byConsequence,
  consequence,
  type Dependant,
  type Dependants,
  type Forecast,
  type Impact,
  MAX_DEPENDANTS,
  type PlanCounts,
  type WithImpact,
} from "./impact.ts";
export type { Destination, Matter, Round, Source, Topic } from "./interview.ts";
export { type Instance, isImportTarget, localProviderName, providerName, type StoredObject } from "./inventory.ts";
export {
  decodeFile,
  decodeText,
  isJsonObject,
  type Json,
  type JsonObject,
  parseJson,
  tooDeep,
  valueOfJson,
} from "./json.ts";
export { csv, iconv, ipaddr, picomatch, re2, zlib } from "./libraries.ts";
export {
  checkLimit,
  LimitError,
  MAX_CALL_DEPTH,
  MAX_CALLS,
  MAX_CONFIGURATION_BYTES,
  MAX_INSTANCES,
  MAX_NESTING,
  moreThan,
} from "./limits.ts";
export { formatLiteral } from "./literal.ts";
export { closest, nearest } from "./nearest.ts";
export { commonFolder, portablePath, portablePaths } from "./paths.ts";
export {
  type Candidate,
  candidateOf,
  type Doubt,
  type Evidence,
  isAnswered,
  isNamedByUser,
  type Lead,
  MAX_CANDIDATES,
  type Pair,
  type Proposal,
  type Question,
  questionOf,
  stays,
} from "./proposal.ts";
export type { KeepReason, KeptBlock, ListedBlock, Pruning } from "./pruning.ts";
export { type Refactoring, RefactoringError } from "./refactoring.ts";
export {
  type BlockMove,
  type Bump,
  type ConsumerMove,
  isOwn,
  type ModuleRelease,
  type Narrowed,
  type NestedRelease,
  type Rekeyed,
  type Release,
  type ReleaseFinding,
  type ReleaseReport,
  type Requirement,
} from "./release.ts";
export {
  type Addressed,
  type Between,
  type Destroyed,
  type FromTo,
  type Import,
  type ImportText,
  type Located,
  listAddresses,
  listFates,
  type ManualReason,
  type Need,
  type Removal,
  type Report,
  type ReportedBlock,
  type ReportedDeployment,
  type ReportedMove,
  type ReportedQuestion,
  type Suggestion,
  spellEnds,
  type UnknownBlock,
} from "./report.ts";
export {
  type Binary,
  type EarlyVariable,
  SCRIPT_HEADER,
  type Script,
  type ScriptHeader,
  type ScriptState,
  type ScriptStep,
  type Shell,
  type StateAddress,
  type StateIdentity,
  type StateLocation,
} from "./script.ts";
export {
  declaredAddress,
  expansionAt,
  lastKey,
  repeatAlike,
  stepsOf,
  surroundings,
  wholeOf,
  withKey,
  withoutKeys,
  withoutUnknownKeys,
} from "./steps.ts";
export {
  ANY_ELEMENT,
  attributeOf,
  ingredientsOf,
  isReworked,
  isSettled,
  isSymbol,
  isSymbolic,
  leavesOf,
  operation,
  scalarString,
  speller,
  spellSymbolic,
  splitAt,
  symbolsIn,
  variablesIn,
} from "./symbol.ts";
export {
  advance,
  awaitsPairing,
  causes,
  failure,
  hasWildcard,
  missing,
  partsOf,
  replaceUnknowns,
  substitute,
  symbol,
  template,
} from "./unknown.ts";
export {
  DEFAULT_ACTIONS,
  type DefaultEffect,
  type LeastImpact,
  UPGRADE_RULES,
  type UpgradeChange,
  type UpgradeRule,
  type UpgradeTopic,
  upgradeChange,
} from "./upgrade.ts";
export { type DataPath, validated } from "./validation.ts";
export {
  type AttributePath,
  compareStrings,
  type Deferred,
  fingerprint,
  integer,
  isKnown,
  isMapping,
  isPrimitive,
  isSequence,
  isUnknown,
  list,
  type Mapping,
  type Missing,
  type MissingInput,
  map,
  members,
  object,
  type Path,
  type PathStep,
  type Primitive,
  primitiveString,
  type Reference,
  type Sequence,
  type SymbolValue,
  set,
  sortedEntries,
  type Template,
  tuple,
  type Unknown,
  type Value,
  valueAt,
  valuesAlong,
} from "./value.ts";
export {
  type Fate,
  failsVerification,
  isAbandoned,
  isLost,
  type OtherLoss,
  type Verification,
  type VerifiedMove,
} from "./verification.ts";
export type { Backend, InstalledModule, ModuleSource } from "./working-directory.ts";
export { yamlReader } from "./yaml/parse.ts";
export type { ScalarStyle } from "./yaml/tokens.ts";
