export { parseAnswerFlag, spellAnswer } from "./answers.ts";
export { bodyIn, flagIn, keywordIn, referencesIn, stringIn, stringOf, valueIn } from "./arguments.ts";
export {
  type Assignment,
  automaticFileNames,
  isGiven,
  optionalVariableFiles,
  partlyKnown,
  readAssignments,
  readVariableFile,
  type VariableSource,
} from "./assignments.ts";
export type { VariableOption } from "./cli-args.ts";
export { blockAt, declarationOf, moduleAt } from "./declarations.ts";
export { decodeModule } from "./decode.ts";
export {
  alwaysSupports,
  describeRequirement,
  type Feature,
  FIRST_RELEASE,
  featuresOfMoves,
  featuresOfRemovals,
  placeOfRequiredVersion,
  requirementOf,
  SINCE,
  supports,
  versionWarnings,
} from "./features.ts";
export { isConfigurationFile, isOverrideFile, moduleFileNames, parseModuleFile, readSourceFile } from "./files.ts";
export { findInstalled, moduleNameOf, sourceText } from "./installed.ts";
export { MODULE_SCHEMA, VARIABLE_FILE_SCHEMA } from "./language.ts";
export type {
  Body,
  Condition,
  Declaration,
  Import,
  Module,
  ModuleCall,
  NestedBlock,
  Output,
  Provider,
  ProviderReference,
  Provisioner,
  Repeatable,
  Repetition,
  RequiredProvider,
  Resource,
  Variable,
} from "./module.ts";
export { BlockError, type Origin, placeOf, refusingOverflow, syntaxOf } from "./origin.ts";
export { mergedBodyOf } from "./overrides.ts";
export {
  describeStale,
  mentionsIn,
  mentionsOf,
  reach,
  type Spelled,
  type StaleReference,
  spelledIn,
  staleReferences,
  wordsOfReference,
} from "./references.ts";
export { settingsWith, settingsWithEnvironments } from "./save-answers.ts";
export { readSettings, SETTINGS_FILE } from "./settings.ts";
export { dottedName, fixedTargetOf, importedBlockOf, stepsOf } from "./traversal.ts";
export {
  allNodes,
  isLocalSource,
  type LoadedConfig,
  loadConfig,
  loadConfigIfAny,
  type ModuleNode,
  readModule,
  sourcesOf,
  writtenSource,
} from "./tree.ts";
export { allowsMajorOf, noLongerAllowed } from "./versions.ts";
