import { resolve } from "node:path";
import type { Analysis } from "../../analysis/index.ts";
import { isGiven } from "../../config/index.ts";
import { type Report, stringKeys } from "../../model/index.ts";

/** The inputs that were not given and that would settle something. */
export interface MissingInputs {
  /** Absolute paths. */
  readonly variableFiles: readonly string[];
  readonly variables: readonly { readonly name: string; readonly sensitive: boolean; readonly hasDefault: boolean }[];
  readonly workspace: boolean;
}

/** A flag's value goes to every root and environment, so only what they all lack is asked for. */
export function missingInputs(analyses: readonly Analysis[], { questions, unknown, destroyed }: Report): MissingInputs {
  const [first, second] = analyses.map(({ project }) => project);
  const needs = [...unknown, ...questions].flatMap((entry) => entry.needs);
  const names = new Set(needs.flatMap(({ kind, name }) => (kind === "variable" ? name : [])));
  const unset = [...(first?.root.module.variables ?? [])].filter(([name]) =>
    analyses.every(({ project }) => project.root.module.variables.has(name) && !isGiven(project.assignments, name)),
  );
  const variables = unset.flatMap(([name, variable]) =>
    names.has(name) ? { name, sensitive: variable.sensitive, hasDefault: variable.default !== undefined } : [],
  );
  // Files and workspaces are what tell environments apart.
  if (!first || second) return { variables, variableFiles: [], workspace: false };
  const unsettled = questions.length + unknown.length > 0 || destroyed.some(({ confirmed }) => !confirmed);
  const mayHelp = needs.some(({ kind }) => kind === "var-file") || (unsettled && unset.length > 0);
  return {
    variables,
    variableFiles: mayHelp ? first.unloadedVariableFiles().map((name) => resolve(first.files.root, name)) : [],
    workspace: needs.some(({ kind }) => kind === "workspace"),
  };
}

/** Secrets often go unmarked. So a value may be repeated only if it is a switch, or what the addresses show anyway. */
export function isShowable(analyses: readonly Analysis[], name: string, value: string): boolean {
  if (analyses.some(({ project }) => project.root.module.variables.get(name)?.sensitive)) return false;
  if (/^(?:true|false|\d{1,2})$/.test(value)) return true;
  const wordsOf = (text: string) => text.match(/[\p{L}\d]+/gu) ?? [];
  const instances = analyses.flatMap(({ pairing }) => pairing.evaluation.instances);
  const shown = new Set(instances.flatMap(({ address }) => stringKeys(address).flatMap(wordsOf)));
  return /^[\p{L}\d\s"_.,[\]-]+$/u.test(value) && wordsOf(value).every((word) => shown.has(word));
}
