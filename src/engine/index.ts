export type { VariableOption } from "../config/assignments.ts";
export { type Diagnostic, InputError } from "../model/diagnostic.ts";
export type { Report } from "../model/report.ts";
export type { SuggestOptions } from "./options.ts";
export { suggest } from "./suggest.ts";
