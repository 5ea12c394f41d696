import { resolve } from "node:path";
import { wordKeys } from "../../model/address.ts";
import type { Analysis } from "../analysis.ts";
import { listWorkspaces } from "../project.ts";
import { openTargets, type Request } from "../targets.ts";
import type { SuggestRound } from "./session.ts";

/** The inputs that were not given and that would settle something. */
export interface Lacking {
  /** Absolute paths. */
  readonly variableFiles: readonly string[];
  readonly variables: readonly { readonly name: string; readonly sensitive: boolean; readonly hasDefault: boolean }[];
  readonly workspace: boolean;
}

export function lackingIn({ analyses, suggestion: { questions, unknown, destroyed } }: SuggestRound): Lacking {
  const [first] = analyses;
  // One value would go to every root or environment.
  if (!first || analyses.length > 1) return { variableFiles: [], variables: [], workspace: false };
  const { root, files, assignments, unloadedVariableFiles } = first.project;
  const needs = [...unknown, ...questions].flatMap((entry) => entry.needs);
  const names = new Set(needs.flatMap(({ kind, name }) => (kind === "variable" ? name : [])));
  const unsettled = questions.length + unknown.length > 0 || destroyed.some(({ confirmed }) => !confirmed);
  const unset = [...root.module.variables].filter(([name]) => !assignments.has(name));
  const mayHelp = needs.some(({ kind }) => kind === "var-file") || (unsettled && unset.length > 0);
  return {
    variableFiles: mayHelp ? unloadedVariableFiles().map((name) => resolve(files.root, name)) : [],
    variables: unset.flatMap(([name, variable]) =>
      names.has(name) ? { name, sensitive: variable.sensitive, hasDefault: variable.default !== undefined } : [],
    ),
    workspace: needs.some(({ kind }) => kind === "workspace"),
  };
}

/** The workspaces to offer when the request leaves the choice to the selected one, and that has no objects. */
export async function otherWorkspaces(request: Request): Promise<string[]> {
  const { dir = ".", state = [], plan, base, workspace, allWorkspaces } = request;
  const [only, second] = [dir].flat();
  if (second || [state].flat().length > 0 || plan || base || workspace || allWorkspaces) return [];
  // Any other fault is reported by the run itself.
  const [target] = await openTargets({ ...request, allowMissingState: true }).catch(() => []);
  if (!target || target.label.environment || target.project.state.objects.length > 0) return [];
  const names = await listWorkspaces({ ...request, dir: only, state: undefined });
  return names.filter((name) => name !== target.project.workspace);
}

/** Secrets often go unmarked. So a value may be repeated only if it is a switch, or what the addresses show anyway. */
export function isShowable(analyses: readonly Analysis[], name: string, value: string): boolean {
  if (analyses.some(({ project }) => project.root.module.variables.get(name)?.sensitive)) return false;
  if (/^(?:true|false|\d{1,2})$/.test(value)) return true;
  const wordsOf = (text: string) => text.match(/[\p{L}\d]+/gu) ?? [];
  const instances = analyses.flatMap(({ pairing }) => pairing.evaluation.instances);
  const shown = new Set(instances.flatMap(({ address }) => wordKeys(address).flatMap(wordsOf)));
  return /^[\p{L}\d\s"_.,[\]-]+$/u.test(value) && wordsOf(value).every((word) => shown.has(word));
}
