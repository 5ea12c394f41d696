import {
  type Block,
  type BlockBody,
  blocksIn,
  constantExpression,
  type Expression,
  expressionsIn,
  type SyntaxTree,
  unquoted,
} from "../hcl/index.ts";
import { type Address, addressFromSteps, groupBy, isIdentifier, memoize, type Path } from "../model/index.ts";
import {
  bodyIn,
  computedIn,
  flagIn,
  keywordIn,
  referenceIn,
  referencesIn,
  stringIn,
  stringOf,
  valueIn,
} from "./arguments.ts";
import { decodeBody, ownArguments } from "./body.ts";
import type {
  Check,
  Condition,
  Import,
  Module,
  ModuleCall,
  Output,
  Provider,
  ProviderReference,
  Provisioner,
  Removed,
  Repetition,
  Resource,
  Variable,
} from "./module.ts";
import { BlockError, type Origin, originOf } from "./origin.ts";
import { applyOverrides, type MergedBlock } from "./overrides.ts";
import { decodeRequirements } from "./requirements.ts";
import { dottedName, stepsOf } from "./traversal.ts";

const REPEATING = ["count", "for_each", "depends_on", "lifecycle"];
const RESOURCE_META = new Set([...REPEATING, "provider", "provisioner", "connection"]);
const CALL_META = new Set([...REPEATING, "source", "version", "providers"]);
const PROVIDER_META = new Set(["alias", "for_each", "version"]);

const NULL = constantExpression(null);

/** Turns the files of a module, in the order in which they are loaded, into its declarations. */
export function decodeModule(files: readonly SyntaxTree[]): Module {
  const blocks = groupBy(applyOverrides(files.flatMap(({ body }) => body.blocks)), ({ origin }) => origin.type);
  const ofType = (type: string) => blocks.get(type) ?? [];
  const named = <T>(type: string, decode: (block: MergedBlock) => T, nameOf = labelsOf) =>
    new Map(ofType(type).map((block) => [nameOf(block), decode(block)]));

  return {
    files,
    resources: new Map([
      ...named("data", sharedResource, (block) => `data.${labelsOf(block)}`),
      ...named("resource", sharedResource),
    ]),
    ephemerals: named("ephemeral", decodeResource),
    calls: named("module", decodeCall),
    variables: named("variable", decodeVariable),
    locals: named(
      "locals",
      (local) => ({ origin: local.origin, value: valueIn(local.body, localName(local)) ?? NULL }),
      localName,
    ),
    outputs: named("output", decodeOutput),
    providers: named("provider", decodeProvider, providerName),
    checks: named("check", decodeCheck),
    moved: ofType("moved").map((block) => ({
      origin: block.origin,
      from: endpoint(block, "from"),
      to: endpoint(block, "to"),
    })),
    removed: ofType("removed").map(decodeRemoved),
    imports: ofType("import").map(decodeImport),
    ...decodeRequirements(ofType("terraform").map(({ body }) => body)),
  };
}

function labelsOf({ origin }: MergedBlock): string {
  return origin.labels.join(".");
}

function localName({ origin }: MergedBlock): string {
  return origin.argument ?? "";
}

function providerName(block: MergedBlock): string {
  const alias = stringIn(block.body, "alias");
  return alias ? `${labelsOf(block)}.${alias}` : labelsOf(block);
}

function validLabels(origin: Origin): readonly string[] {
  if (origin.labels.every((label) => isIdentifier(label))) return origin.labels;
  throw new BlockError(
    origin,
    `This ${origin.type} block has an invalid name.`,
    "Use letters, digits, `_` and `-`, and begin with a letter.",
  );
}

const writtenResource = memoize((block: Block) => decodeResource({ origin: originOf(block), body: block.body }));

/** The versions of a module, and the Terragrunt units that add files to it, have most of their blocks in common. */
function sharedResource(merged: MergedBlock): Resource {
  return merged.origin.overrides.length > 0 ? decodeResource(merged) : writtenResource(merged.origin.block);
}

function decodeResource({ origin, body }: MergedBlock): Resource {
  const [type = "", name = ""] = validLabels(origin);
  const lifecycle = bodyIn(body, "lifecycle");
  const provider = referenceIn(body, "provider");
  const replaceTriggeredBy = referencesIn(lifecycle, "replace_triggered_by");
  const provisioning = body.blocks.filter((block) => block.type === "provisioner" || block.type === "connection");
  return {
    origin,
    mode: origin.type === "data" ? "data" : "managed",
    type,
    name,
    repetition: decodeRepetition(origin, body),
    ordering: referencesIn(body, "depends_on").concat(
      provisioning.flatMap((block) => expressionsIn(block.body)),
      replaceTriggeredBy,
    ),
    provider: provider ? decodeProviderReference(provider) : { name: type.replace(/_.*/, "") },
    body: decodeBody(body, RESOURCE_META),
    ignoreChanges: decodeIgnoreChanges(lifecycle),
    preventDestroy: flagIn(lifecycle, "prevent_destroy") ?? false,
    computedPreventDestroy: computedIn(lifecycle, "prevent_destroy"),
    skipsDestroy: flagIn(lifecycle, "destroy") === false,
    createBeforeDestroy: flagIn(lifecycle, "create_before_destroy") ?? false,
    replaceTriggeredBy,
    provisioners: decodeProvisioners(body),
    preconditions: decodeConditions(lifecycle, "precondition"),
    postconditions: decodeConditions(lifecycle, "postcondition"),
  };
}

function decodeRepetition(origin: Origin, body: BlockBody): Repetition | undefined {
  const [first, second] = (["count", "for_each", "enabled"] as const).flatMap((kind) => {
    const expression = valueIn(kind === "enabled" ? bodyIn(body, "lifecycle") : body, kind);
    return expression ? { kind, expression } : [];
  });
  if (!first || !second) return first;
  throw new BlockError(origin, `This block has both \`${first.kind}\` and \`${second.kind}\`.`, "Keep one of them.");
}

function decodeProviderReference(expression: Expression): ProviderReference {
  if (expression.kind === "index") return { name: dottedName(expression.source), key: expression.key };
  return { name: dottedName(expression) };
}

function decodeIgnoreChanges(lifecycle: BlockBody | undefined): Path[] | "all" {
  const ignored = referencesIn(lifecycle, "ignore_changes");
  if (keywordIn(lifecycle, "ignore_changes") === "all" || ignored.some((item) => stringOf(item) === "*")) return "all";
  return ignored.flatMap((item) => {
    const steps = stepsOf(item);
    return steps ? [steps.map((step) => ("name" in step ? step.name : step.key))] : [];
  });
}

function decodeProvisioners(body: BlockBody): Provisioner[] {
  return blocksIn(body, "provisioner").map((block) => ({
    type: block.labels[0]?.value ?? "",
    when: keywordIn(block.body, "when") === "destroy" ? "destroy" : "create",
  }));
}

function decodeConditions(body: BlockBody | undefined, type: string): Condition[] {
  return (body ? blocksIn(body, type) : []).map((block) => ({
    origin: originOf(block),
    condition: valueIn(block.body, "condition") ?? NULL,
    errorMessage: valueIn(block.body, "error_message"),
  }));
}

function decodeCall({ origin, body }: MergedBlock): ModuleCall {
  const source = valueIn(body, "source");
  if (!source) throw new BlockError(origin, "This module block has no `source`.", "Add one.");
  const { file = origin.file, value: passed } = body.arguments.get("providers") ?? {};
  return {
    origin,
    name: validLabels(origin)[0] ?? "",
    source,
    version: stringIn(body, "version"),
    computedVersion: computedIn(body, "version"),
    repetition: decodeRepetition(origin, body),
    ordering: referencesIn(body, "depends_on"),
    inputs: ownArguments(body, CALL_META),
    providers: new Map(
      (passed?.kind === "object" ? passed.items : []).map(({ key, value }) => [
        stringOf(key) ?? dottedName(key),
        decodeProviderReference(unquoted(file, value)),
      ]),
    ),
  };
}

function decodeVariable({ origin, body }: MergedBlock): Variable {
  return {
    origin,
    type: referenceIn(body, "type"),
    default: valueIn(body, "default"),
    description: stringIn(body, "description"),
    nullable: flagIn(body, "nullable") ?? true,
    sensitive: flagIn(body, "sensitive") ?? false,
    ephemeral: flagIn(body, "ephemeral") ?? false,
    validations: decodeConditions(body, "validation"),
  };
}

function decodeOutput({ origin, body }: MergedBlock): Output {
  return {
    origin,
    value: valueIn(body, "value") ?? NULL,
    type: referenceIn(body, "type"),
    description: stringIn(body, "description"),
    sensitive: flagIn(body, "sensitive") ?? false,
    ephemeral: flagIn(body, "ephemeral") ?? false,
    dependsOn: referencesIn(body, "depends_on"),
    preconditions: decodeConditions(body, "precondition"),
  };
}

function decodeProvider({ origin, body }: MergedBlock): Provider {
  return { origin, forEach: valueIn(body, "for_each"), body: decodeBody(body, PROVIDER_META) };
}

function decodeCheck({ origin, body }: MergedBlock): Check {
  const [data] = blocksIn(body, "data");
  return {
    origin,
    data: data && writtenResource(data),
    asserts: decodeConditions(body, "assert"),
  };
}

function endpoint({ origin, body }: MergedBlock, argument: string): Address {
  const address = addressFromSteps(stepsOf(valueIn(body, argument) ?? NULL) ?? []);
  if (address) return address;
  const summary = `\`${argument}\` of this ${origin.type} block is not the address of a resource or a module.`;
  throw new BlockError({ ...origin, argument }, summary, "Write it unquoted, with literal keys only.");
}

function decodeRemoved(block: MergedBlock): Removed {
  const { origin, body } = block;
  return { origin, from: endpoint(block, "from"), destroy: flagIn(bodyIn(body, "lifecycle"), "destroy") };
}

function decodeImport({ origin, body }: MergedBlock): Import {
  const provider = referenceIn(body, "provider");
  return {
    origin,
    to: valueIn(body, "to") ?? NULL,
    id: valueIn(body, "id"),
    identity: valueIn(body, "identity"),
    forEach: valueIn(body, "for_each"),
    provider: provider && decodeProviderReference(provider),
  };
}
