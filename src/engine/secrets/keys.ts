import { BlockError } from "../../config/blocks.ts";
import { allNodes } from "../../config/tree.ts";
import type { Evaluation } from "../../evaluate/inventory.ts";
import { textsIn } from "../../match/spelling.ts";
import { wordKeys } from "../../model/address.ts";
import type { MissingInput } from "../../model/unknown.ts";
import { inputsBehindKeys } from "../assumptions.ts";
import type { Evaluator } from "../evaluator.ts";

/** A report shows keys and the names of missing files, which are the two ways in for a sensitive variable's value. */
export function withoutSecrets({ root, variables }: Evaluator, evaluation: Evaluation): Evaluation {
  const secrets = [...root.module.variables].flatMap(([name, { origin, sensitive }]) =>
    textsIn(sensitive ? variables.get(name) : null).map((text) => ({ name, origin, text })),
  );
  const declarations = allNodes(root).flatMap(({ module }) => [
    ...module.resources.values(),
    ...module.calls.values(),
    ...module.locals.values(),
    ...module.outputs.values(),
  ]);
  const released =
    secrets.length === 0 ||
    [...new Set(declarations.map(({ origin }) => origin.file))].some(({ text }) => text.includes("nonsensitive("));
  for (const { address } of released ? [] : evaluation.instances) {
    const keys = wordKeys(address);
    const secret =
      keys.length > 0
        ? secrets.find(({ text }) => text.length > 3 && keys.some((key) => key.includes(text)))
        : undefined;
    if (secret && [...inputsBehindKeys(root, address)].some(({ name }) => name === secret.name)) {
      const summary = `var.${secret.name} is sensitive and gives ${address.resource.type}.${address.resource.name} its keys, which Terraform refuses.`;
      throw new BlockError(secret.origin, summary, "Take the keys from another value, or wrap them in `nonsensitive`.");
    }
  }

  // Passing a file's contents where its path belongs is a common slip.
  const isSecret = (path: string) => path.includes("\n") || secrets.some(({ text }) => path.includes(text));
  const shown = (need: MissingInput) =>
    need.kind === "file" && isSecret(need.name) ? { ...need, name: "(sensitive)" } : need;
  const unexpanded = Array.from(
    evaluation.unexpanded,
    ([id, block]) => [id, { ...block, needs: block.needs.map(shown) }] as const,
  );
  return { ...evaluation, unexpanded: new Map(unexpanded) };
}
