import { allNodes, type ModuleNode } from "../config/index.ts";
import { type Evaluation, type ModuleScope, PossibleInstances } from "../evaluate/index.ts";
import { entryOf, type Instance, realPathIn, type StoredObject } from "../model/index.ts";
import { type Configuration, Evaluator } from "../project/index.ts";
import type { Draft } from "./draft.ts";

/** A deployment that loads the module. */
export interface Deployed {
  readonly name: string;
  /** Its root module with its inputs, as a draft has the files. */
  configure(draft: Draft): Configuration;
  /** The file for the blocks that are its own. */
  readonly movedFile: string;
  /** What its state holds, if that is a local file. */
  stored(): readonly StoredObject[] | undefined;
  /** Why it may be given inputs that no file shows. */
  readonly unseenInputs: string | undefined;
}

/** A module as it is, and what is around it. */
export interface Setting {
  readonly draft: Draft;
  readonly deployments: readonly Deployed[];
  /** The folders of the modules that call the one in a folder, or whose tests run it. */
  callersOf(dir: string): readonly string[];
  /** Whether no module calls it, so that `path.module` is `.`. */
  readonly isRoot: boolean;
}

/** One deployment, evaluated on one draft. What is unknown has every instance that it may have. */
export interface Evaluated {
  readonly deployment: Deployed;
  readonly configuration: Configuration;
  readonly root: ModuleNode;
  readonly evaluation: Evaluation;
  /** With one for the contents of each module that is not installed. */
  readonly instances: readonly Instance[];
  /** Each instance of every module. */
  readonly scopes: readonly ModuleScope[];
  /** Where the draft's module is called. */
  readonly nodes: ReadonlySet<ModuleNode>;
}

const evaluations = new WeakMap<Draft, Map<Deployed, Evaluated>>();

export function evaluated(deployment: Deployed, draft: Draft): Evaluated {
  return entryOf(
    entryOf(evaluations, draft, () => new Map<Deployed, Evaluated>()),
    deployment,
    () =>
      draft.read(() => {
        const configuration = deployment.configure(draft);
        const evaluator = Evaluator.create(configuration);
        const supposition = new PossibleInstances({ keysOnly: false });
        let scopes: ModuleScope[] = [];
        const evaluation = evaluator.evaluate({
          lookup: (reference) => reference,
          supposition,
          onModule(scope) {
            // It starts over when it has found a module's source.
            if (!scope.caller) scopes = [];
            scopes.push(scope);
          },
        });
        const { root } = evaluator;
        return {
          deployment,
          configuration,
          root,
          evaluation,
          instances: [...evaluation.instances, ...Array.from(evaluation.contents.values(), (instance) => instance())],
          scopes,
          nodes: new Set(allNodes(root).filter(({ dir }) => realPathIn(configuration.files, dir) === draft.dir)),
        };
      }),
  );
}

/** One instance of the module in one deployment. */
export interface Site {
  readonly evaluated: Evaluated;
  readonly scope: ModuleScope;
}

export function sitesOf({ deployments, draft }: Setting): Site[] {
  return deployments.flatMap((deployment) => {
    const one = evaluated(deployment, draft);
    return one.scopes.flatMap((scope) => (one.nodes.has(scope.node) ? { evaluated: one, scope } : []));
  });
}
