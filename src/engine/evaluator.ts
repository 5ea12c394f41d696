import { resolve } from "node:path";
import type { ModuleNode } from "../config/tree.ts";
import { DataSources } from "../evaluate/data-sources.ts";
import type { Host } from "../evaluate/expression.ts";
import { type Evaluation, type EvaluationInputs, evaluateConfiguration } from "../evaluate/inventory.ts";
import { retiredProviders } from "../evaluate/providers.ts";
import type { Type } from "../evaluate/types.ts";
import { rootVariables, variableType } from "../evaluate/variables.ts";
import { parseTemplateFile } from "../hcl/expressions.ts";
import type { Expression } from "../hcl/syntax.ts";
import { InputError } from "../model/diagnostic.ts";
import { failure, missing, type Unknown } from "../model/unknown.ts";
import type { Value } from "../model/value.ts";
import { comparableTo } from "./base/stand-in.ts";
import { withPlan } from "./plan/complete.ts";
import type { Project } from "./project.ts";
import { withOwnership } from "./unit.ts";

/** What an evaluation needs of a project. */
export type Configuration = Pick<
  Project,
  "files" | "engine" | "loader" | "root" | "assignments" | "workspace" | "state"
> &
  Partial<Pick<Project, "plan" | "unit" | "configured" | "stateless" | "earlier">>;

/**
 * Evaluation is synchronous and parsing is not. So a template, or a module whose source is an expression,
 * is unknown when first met, is then loaded, and the evaluation runs again.
 */
export class Evaluator {
  root: ModuleNode;
  variables: ReadonlyMap<string, Value> = new Map();
  readonly #project: Configuration;
  readonly #templates = new Map<string, Expression | Unknown>();
  readonly #wanted = new Map<string, string>();
  readonly #host: Host;
  #sources: ReadonlyMap<string, string> = new Map();

  private constructor(project: Configuration) {
    this.#project = project;
    this.root = project.root;
    this.#host = {
      files: project.files,
      template: (text, name) => {
        if (!this.#templates.has(text)) this.#wanted.set(text, name);
        return this.#templates.get(text) ?? missing("file", name);
      },
    };
  }

  static async create(project: Configuration): Promise<Evaluator> {
    const evaluator = new Evaluator(project);

    evaluator.variables = await evaluator.variablesFrom(project.assignments);
    return evaluator;
  }

  typeOf(variable: string): Type | undefined {
    return variableType(this.root.module.variables.get(variable), this.#host);
  }

  variablesFrom(assignments: Project["assignments"]): Promise<Map<string, Value>> {
    return rootVariables(this.root.module.variables, assignments, this.#host);
  }

  async evaluate(
    inputs: Pick<EvaluationInputs, "lookup"> &
      Partial<Pick<EvaluationInputs, "variables" | "workspace" | "supposition">>,
  ): Promise<Evaluation> {
    const { engine, loader, plan, state, unit, workspace, stateless, earlier, configured = true } = this.#project;
    for (;;) {
      const dataSources = new DataSources(plan?.dataSources ?? state.dataSources, retiredProviders(this.root));
      const evaluation = evaluateConfiguration(this.root, engine, {
        host: this.#host,
        dataSources,
        workspace,
        variables: this.variables,
        ...inputs,
      });
      const newSources = [...evaluation.sources.keys()].some((path) => !this.#sources.has(path));
      if (newSources) {
        this.#sources = new Map([...evaluation.sources, ...this.#sources]);
        this.root = await loader.loadTree(this.#sources);
      }
      if ((await this.loadTemplates()) || newSources) continue;
      if (inputs.supposition) return evaluation;
      if (stateless && earlier) return comparableTo(earlier, this.#project, evaluation);
      const owned = unit ? withOwnership(evaluation, unit) : evaluation;
      return plan ? withPlan(owned, plan, configured) : owned;
    }
  }

  /** Parses the templates that were asked for in vain, and says whether there were any. */
  async loadTemplates(): Promise<boolean> {
    const wanted = [...this.#wanted];
    this.#wanted.clear();
    for (const [text, name] of wanted) {
      const parsed = await parseTemplateFile(text, { file: resolve(this.#project.files.root, name) }).catch(
        (error: unknown) => {
          if (error instanceof InputError) return failure(`the template ${name} has a syntax error`);
          throw error;
        },
      );
      this.#templates.set(text, parsed);
    }
    return wanted.length > 0;
  }
}
