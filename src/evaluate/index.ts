export { lazyObject } from "./cells.ts";
export { convert } from "./convert.ts";
export { DataSources } from "./data-sources.ts";
export { attempt, fail, isFailure } from "./errors.ts";
export { evaluate } from "./expression.ts";
export { encodeJson } from "./functions/json.ts";
export {
  type Evaluation,
  type EvaluationInputs,
  evaluateConfiguration,
  evaluatedBlockAt,
  type Unexpanded,
} from "./inventory.ts";
export { asOneValue } from "./limits.ts";
export { ModuleScope } from "./module-scope.ts";
export { isProxy, passedProvider, retiredProviders } from "./providers.ts";
export { type Host, isNamespace, type Scope, withSymbols } from "./scope.ts";
export {
  ALWAYS,
  both,
  type Condition,
  conditionOf,
  exclude,
  newAttributesAtDefault,
  ofConsumer,
  without,
} from "./symbolic/conditions.ts";
export { PossibleInstances } from "./symbolic/instances.ts";
export { type Keys, knownKeys, SHIFTING, unknownKeys } from "./symbolic/keys.ts";
export { isNothing } from "./symbolic/possible.ts";
export { Symbolizer, variesByElement } from "./symbolic/symbolize.ts";
export { knownEntry } from "./traversal.ts";
export { ANY, type Attribute, BOOL, NUMBER, type ObjectType, STRING, type Type } from "./types.ts";
export { constantValue, rootVariables, variableType } from "./variables.ts";
