import { BlockError, type Origin } from "../../config/blocks.ts";
import { allNodes, type ModuleNode } from "../../config/tree.ts";
import type { Evaluation, Unexpanded } from "../../evaluate/inventory.ts";
import { textsIn } from "../../match/spelling.ts";
import { wordKeys } from "../../model/address.ts";
import { inputsBehindKeys } from "../assumptions.ts";
import { blockAt, moduleAt } from "../declarations.ts";
import type { Evaluator } from "../evaluator.ts";
import { isSensitive } from "./arguments.ts";

interface Secret {
  readonly name: string;
  readonly origin: Origin;
  readonly text: string;
}

/** A report shows keys and the names of missing files, which are the two ways in for a sensitive value. */
export function withoutSecrets({ root, variables }: Evaluator, evaluation: Evaluation): Evaluation {
  const secrets = [...root.module.variables].flatMap(([name, { origin, sensitive }]) =>
    textsIn(sensitive ? variables.get(name) : null).map((text) => ({ name, origin, text })),
  );
  if (secrets.length > 0 && !callsNonsensitive(root)) refuseAsKeys(root, evaluation, secrets);
  const unexpanded = Array.from(
    evaluation.unexpanded,
    ([id, block]) => [id, withoutFileNames(root, block, secrets)] as const,
  );
  return { ...evaluation, unexpanded: new Map(unexpanded) };
}

function callsNonsensitive(root: ModuleNode): boolean {
  const declarations = allNodes(root).flatMap(({ module }) =>
    [module.resources, module.calls, module.locals, module.outputs].flatMap((kind) => [...kind.values()]),
  );
  return [...new Set(declarations.map(({ origin }) => origin.file))].some(({ text }) => text.includes("nonsensitive("));
}

function refuseAsKeys(root: ModuleNode, { instances }: Evaluation, secrets: readonly Secret[]): void {
  for (const { address } of instances) {
    const keys = wordKeys(address);
    const secret = secrets.find(({ text }) => text.length > 3 && keys.some((key) => key.includes(text)));
    if (secret && [...inputsBehindKeys(root, address)].some(({ name }) => name === secret.name)) {
      const summary = `var.${secret.name} is sensitive and gives ${address.resource.type}.${address.resource.name} its keys, which Terraform refuses.`;
      throw new BlockError(secret.origin, summary, "Take the keys from another value, or wrap them in `nonsensitive`.");
    }
  }
}

/** Passing a file's contents where its path belongs is a common slip. */
function withoutFileNames(root: ModuleNode, block: Unexpanded, secrets: readonly Secret[]): Unexpanded {
  if (!block.needs.some(({ kind }) => kind === "file")) return block;
  const { module, resource } = block.address;
  const node = moduleAt(root, { module: resource ? module : module.slice(0, -1) });
  const declaration = resource
    ? blockAt(root, { module, resource })
    : node?.module.calls.get(module.at(-1)?.name ?? "");
  const isDerived = node && declaration?.repetition && isSensitive(node, declaration.repetition.expression);
  const isSecret = (path: string) =>
    isDerived || path.includes("\n") || secrets.some(({ text }) => path.includes(text));
  const needs = block.needs.map((need) =>
    need.kind === "file" && isSecret(need.name) ? { ...need, name: "(sensitive)" } : need,
  );
  return { ...block, needs };
}
