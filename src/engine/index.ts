export type { VariableOption } from "../config/assignments.ts";
export { type Diagnostic, InputError } from "../model/diagnostic.ts";
export type { Report, Suggestion } from "../model/report.ts";
export type { Verification } from "../model/verification.ts";
export type { SuggestOptions } from "./options.ts";
export { suggest } from "./suggest.ts";
export type { Request } from "./targets.ts";
export { type VerifyOptions, verify } from "./verify.ts";
export { PlanError } from "./verify-plan.ts";
