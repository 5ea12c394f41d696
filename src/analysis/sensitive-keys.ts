import { posix } from "node:path";
import { BlockError, declarationOf, type ModuleNode, type Origin, sourcesOf } from "../config/index.ts";
import type { Evaluation, Unexpanded } from "../evaluate/index.ts";
import { stringKeys, stringsIn } from "../model/index.ts";
import type { Evaluator } from "../project/index.ts";
import { inputsBehindKeys } from "./key-inputs.ts";
import { isSensitive } from "./sensitive-arguments.ts";

interface Secret {
  readonly name: string;
  readonly origin: Origin;
  readonly text: string;
}

/** A report shows keys and the names of missing files, which are the two ways in for a sensitive value. */
export function withoutSecrets({ root, variables }: Evaluator, evaluation: Evaluation): Evaluation {
  const secrets = [...root.module.variables].flatMap(([name, { origin, sensitive }]) =>
    stringsIn(sensitive ? variables.get(name) : null).map((text) => ({ name, origin, text })),
  );
  const sources = sourcesOf(root);
  const isReleased = () => sources.some((text) => text.includes("nonsensitive("));
  if (secrets.length > 0 && !isReleased()) refuseAsKeys(root, evaluation, secrets);

  const inputs = [...sources, ...[...variables.values()].flatMap((value) => stringsIn(value))];
  const isSpelled = (path: string) =>
    path.split(/[^\p{L}\d]+/u).every((word) => inputs.some((text) => text.includes(word)));
  // Passing a file's contents where its path belongs is a common slip.
  const shownName = (block: Unexpanded, path: string) =>
    path.includes("\n") || secrets.some(({ text }) => path.includes(text)) || restsOnSecret(root, block)
      ? "(sensitive)"
      : ([path, posix.basename(path)].find((name) => name && isSpelled(name)) ?? "(computed)");
  const unexpanded = Array.from(evaluation.unexpanded, ([id, block]) => {
    const needs = block.needs.map((need) =>
      need.kind === "file" ? { ...need, name: shownName(block, need.name) } : need,
    );
    return [id, { ...block, needs }] as const;
  });
  return { ...evaluation, unexpanded: new Map(unexpanded) };
}

function refuseAsKeys(root: ModuleNode, { instances }: Evaluation, secrets: readonly Secret[]): void {
  for (const { address } of instances) {
    const keys = stringKeys(address);
    const secret = secrets.find(({ text }) => text.length > 3 && keys.some((key) => key.includes(text)));
    if (secret && [...inputsBehindKeys(root, address)].some(({ name }) => name === secret.name)) {
      const summary = `var.${secret.name} is sensitive, so Terraform refuses to use it for the keys of ${address.resource.type}.${address.resource.name}.`;
      throw new BlockError(secret.origin, summary, "Take the keys from another value, or wrap them in `nonsensitive`.");
    }
  }
}

function restsOnSecret(root: ModuleNode, { address }: Unexpanded): boolean {
  const { node, block } = declarationOf(root, address) ?? {};
  return node !== undefined && block?.repetition !== undefined && isSensitive(node, block.repetition.expression);
}
