import { allNodes, declarationOf, isGiven, type ModuleNode, mentionsIn, moduleAt, reach } from "../config/index.ts";
import type { Evaluation } from "../evaluate/index.ts";
import { type Block, type Expression, meaningOf } from "../hcl/index.ts";
import { type Address, expansionAt, memoize, type Need, type ResourceAddress, stepsOf } from "../model/index.ts";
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

/** Whether a change may give other addresses to what a block that has no instances would hold. */
export function mayRekey(before: ModuleNode, after: ModuleNode, address: Address): boolean {
  const [was, is] = [decidersOf(before, address), decidersOf(after, address)];
  return was.length !== is.length || was.some((text, at) => text !== is[at]);
}

/** Its `count` or `for_each`, and the locals and inputs which that reads. For a call, the call and all the code inside too. */
function decidersOf(root: ModuleNode, address: Address): string[] {
  const declared = declarationOf(root, address);
  if (!declared) return [];
  const { node, block } = declared;
  const read = Array.from(
    reach(node, mentionsIn(block.repetition?.expression), () => false),
    ([home, { kind, name }]) =>
      kind === "local"
        ? home.module.locals.get(name)?.value
        : kind === "var"
          ? home.caller?.call.inputs.get(name)
          : undefined,
  );
  const called = address.resource ? undefined : moduleAt(root, address);
  return [
    block.repetition?.kind ?? "",
    spell(address.resource ? block.repetition?.expression : block.origin.block),
    ...read.map(spell),
    ...(called ? allNodes(called) : []).flatMap(({ module }) => module.files.map(({ file }) => file.text)),
  ];
}

/** Many blocks read the same locals. */
const meaningOfSome = memoize((syntax: Expression | Block) => meaningOf(syntax));

function spell(syntax: Expression | Block | undefined): string {
  return syntax ? meaningOfSome(syntax) : "";
}
