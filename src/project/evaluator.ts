import type { Assignment, LoadedConfig, ModuleNode } from "../config/index.ts";
import {
  DataSources,
  type Evaluation,
  type EvaluationInputs,
  evaluateConfiguration,
  type Host,
  retiredProviders,
  rootVariables,
  type Type,
  variableType,
} from "../evaluate/index.ts";
import { type Expression, parseTemplate } from "../hcl/index.ts";
import { type Engine, entryOf, failure, InputError, missing, type Unknown, type Value } from "../model/index.ts";
import type { State } from "../sources/index.ts";

/** A root module with its inputs. */
export interface Configuration extends LoadedConfig {
  readonly assignments: ReadonlyMap<string, Assignment>;
  readonly workspace: string;
  /** The variables that count as unknown, whatever their defaults. */
  readonly withheld?: readonly string[];
  /** The results of data sources, where a state or a plan has them. */
  readonly dataSources?: State["dataSources"];
  /** Adds to an evaluation what the files cannot tell. */
  readonly complete?: (evaluation: Evaluation) => Evaluation;
}

/** A module whose source is an expression is unknown when first met, is then loaded, and the evaluation runs again. */
export class Evaluator {
  root: ModuleNode;
  variables: ReadonlyMap<string, Value> = new Map();
  readonly #configuration: Configuration;
  readonly #templates = new Map<string, Expression | Unknown>();
  readonly #host: Host;
  #sources: Evaluation["sources"] = new Map();

  private constructor(configuration: Configuration) {
    this.#configuration = configuration;
    this.root = configuration.root;
    this.#host = {
      files: configuration.files,
      template: (text, name) => entryOf(this.#templates, text, () => templateOf(text, name)),
    };
  }

  static create(configuration: Configuration): Evaluator {
    const evaluator = new Evaluator(configuration);

    evaluator.variables = evaluator.variablesFrom(configuration.assignments);
    return evaluator;
  }

  withholding(withheld: readonly string[]): Evaluator {
    return Evaluator.create({ ...this.#configuration, withheld });
  }

  get engine(): Engine {
    return this.#configuration.engine;
  }

  typeOf(variable: string): Type | undefined {
    return variableType(this.root.module.variables.get(variable), this.#host);
  }

  variablesFrom(assignments: Configuration["assignments"]): Map<string, Value> {
    const values = rootVariables(this.root.module.variables, assignments, this.#host);
    for (const name of this.#configuration.withheld ?? [])
      if (values.has(name)) values.set(name, missing("variable", name));
    return values;
  }

  evaluate(
    inputs: Pick<EvaluationInputs, "lookup"> &
      Partial<Pick<EvaluationInputs, "variables" | "workspace" | "supposition" | "only" | "onModule">>,
  ): Evaluation {
    const { engine, loader, workspace, dataSources: stored = [], complete } = this.#configuration;
    for (;;) {
      // Only one side of a comparison has stored results, which would make the two differ.
      const dataSources = new DataSources(inputs.supposition ? [] : stored, retiredProviders(this.root));
      const evaluation = evaluateConfiguration(this.root, engine, {
        host: this.#host,
        dataSources,
        workspace,
        variables: this.variables,
        ...inputs,
      });
      const newSources = [...evaluation.sources.keys()].some((path) => !this.#sources.has(path));
      if (!newSources) return complete && !inputs.supposition ? complete(evaluation) : evaluation;
      this.#sources = new Map([...evaluation.sources, ...this.#sources]);
      this.root = loader.loadTree(this.#sources);
    }
  }
}

function templateOf(text: string, name: string): Expression | Unknown {
  try {
    return parseTemplate({ path: name, text });
  } catch (error) {
    if (error instanceof InputError) return failure(`the template ${name} has a syntax error`);
    throw error;
  }
}

/** What a configuration declares, with no object to read a reference from. */
export function evaluationOf(configuration: Configuration): Evaluation {
  return Evaluator.create(configuration).evaluate({ lookup: (reference) => reference });
}
