import { isGiven, type ModuleNode, mentionsIn, reach } from "../config/index.ts";
import type { Evaluation } from "../evaluate/index.ts";
import { expansionAt, type Need, type ResourceAddress, stepsOf } from "../model/index.ts";
import type { Project } from "../project/index.ts";

/** The root variables, and the workspace, that the `count` or `for_each` of a resource or of a call around it reads. */
export function* inputsBehindKeys(root: ModuleNode, { module, resource }: ResourceAddress): Generator<Need> {
  let node: ModuleNode | undefined = root;
  for (const step of [...module, undefined]) {
    if (!node) return;
    const block = step
      ? node.module.calls.get(step.name)
      : node.module.resources.get(`${resource.type}.${resource.name}`);
    const mentions = mentionsIn(block?.repetition?.expression);
    for (const [home, { kind, name }] of reach(node, mentions, () => true)) {
      if (kind === "workspace") yield { kind, name };
      else if (kind === "var" && home === root) yield { kind: "variable", name };
    }
    node = step && node.children.get(step.name);
  }
}

/** Those of them that tfmoved was not given. */
export function guessesBehindKeys(project: Project, root: ModuleNode, address: ResourceAddress): Need[] {
  return [...inputsBehindKeys(root, address)].filter(({ kind, name }) =>
    kind === "workspace" ? project.workspaceAssumed : !isGiven(project.assignments, name),
  );
}

/** Whether a resource, or a call around it, has no instances, and might have some under inputs that were not given. */
export function isOffByDefault(
  project: Project,
  root: ModuleNode,
  { expanded }: Evaluation,
  address: ResourceAddress,
): boolean {
  const isOff = stepsOf(address).some((step) => expansionAt(expanded, step)?.keys?.size === 0);
  // No file lists all the workspaces that there are.
  const mayDiffer = ({ kind, name }: Need) => kind === "workspace" || !isGiven(project.assignments, name);
  return isOff && [...inputsBehindKeys(root, address)].some(mayDiffer);
}
