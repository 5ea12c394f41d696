import { declarationOf, type ModuleNode, placeOf } from "../../config/index.ts";
import { evaluate, isFailure, isNamespace } from "../../evaluate/index.ts";
import {
  type Address,
  contentsOf,
  type Diagnostic,
  declaredAddress,
  type ExpandedConfig,
  formatAddress,
  formatModule,
  type InstanceKey,
  isContents,
  isKnown,
  isMapping,
  isPrimitive,
  isSequence,
  isUnknown,
  memoize,
  parseAddress,
  primitiveString,
  type Value,
} from "../../model/index.ts";
import {
  addressAt,
  applyMoves,
  destination,
  indexBy,
  instancePath,
  type Path,
  type PlacedBlock,
  pathId,
  samePath,
  simulate,
  statementsOf,
} from "../../moves/index.ts";
import { keysByRule } from "../keys.ts";
import { addressAlong, type Edited, type Relocation, relocatedSteps, stepsAlong } from "../relocation.ts";
import { type Deployed, type Evaluated, evaluated, type Setting } from "../setting.ts";

const RULES = {
  "still-exists": "its `from` would be declared",
  ambiguous: "another block would have the same `from` or `to`",
  redundant: "its `from` and `to` would be the same",
  cyclic: "the blocks would form a cycle",
  mismatched: "its `from` and `to` would be different kinds of address",
};

/** Whether two values agree wherever both are known. Their types are compared for every input, by other means. */
function agree(left: Value | undefined, right: Value | undefined): boolean {
  const [a = null, b = null] = [left, right];
  if (isUnknown(a) || isUnknown(b)) return isFailure(a) || !isFailure(b);
  if (isMapping(a) && isMapping(b))
    return [...a.entries.keys(), ...b.entries.keys()].every((key) => agree(a.entries.get(key), b.entries.get(key)));
  if (isSequence(a) && isSequence(b)) {
    if ((a.kind === "set" || b.kind === "set") && !(isKnown(a) && isKnown(b))) return true;
    return a.items.length === b.items.length && a.items.every((item, index) => agree(item, b.items[index]));
  }
  return a === null || b === null || !isPrimitive(a) || !isPrimitive(b)
    ? a === b
    : primitiveString(a) === primitiveString(b);
}

/** Terraform evaluates each local, variable and output, whether or not anything reads it. */
function errorsOf({ evaluation, scopes }: Evaluated) {
  for (const scope of scopes) {
    const { locals, outputs, variables } = scope.node.module;
    if (!scope.node.own) continue;
    for (const { origin, value } of [...locals.values(), ...outputs.values()])
      scope.attempt(origin)(() => evaluate(value, scope));
    const namespace = scope.symbol("var");
    if (isNamespace(namespace)) for (const name of variables.keys()) namespace.member(name);
  }
  return evaluation.errors;
}

/** The addresses that earlier states may have for these objects, in rounds that have at most one for each. */
function earlierStates(objects: readonly Path[], expanded: ExpandedConfig): Path[][] {
  const byTo = indexBy("to", statementsOf(expanded));
  const origins = objects.map((object) => {
    const found = new Map([[pathId(object), object]]);
    for (const path of found.values())
      for (const { from, to, scope } of found.size < 64 ? byTo.along(path) : []) {
        const earlier = destination({ from: to, to: from, scope }, path);
        found.set(pathId(earlier), found.get(pathId(earlier)) ?? earlier);
      }
    return [...found.values()];
  });
  const rounds = origins.reduce((most, { length }) => Math.max(most, length), 0);
  return Array.from({ length: rounds }, (_, round) => origins.flatMap((paths) => paths.slice(round, round + 1)));
}

/** Evaluates both versions with one deployment's inputs, and runs the moves as Terraform would. */
export function changesIn(deployment: Deployed, setting: Setting, { draft, relocations }: Edited): Diagnostic[] {
  const [before, after] = [evaluated(deployment, setting.draft), evaluated(deployment, draft)];
  const where = deployment.name === "." ? "" : `In ${deployment.name}, `;
  const about = (
    address: Address,
    summary: string,
    remedy = "Make the change by hand, and have `tfmoved suggest` write its moves.",
  ): Diagnostic => {
    const { origin } = declarationOf(before.root, declaredAddress(address))?.block ?? {};
    return {
      summary: where
        ? where + summary
        : summary.replace(/^(?:a state|the import)/, (start) => start.charAt(0).toUpperCase() + start.slice(1)),
      remedy,
      place: origin && placeOf(origin),
    };
  };

  const newKeys = memoize((relocation: Relocation) => {
    const {
      key: rule,
      from: [subject = ""],
    } = relocation;
    const own =
      typeof rule === "object"
        ? keysByRule(setting, subject, rule).filter(({ site }) => site.evaluated === before)
        : [];
    return new Map(own.map(({ site, keys }) => [formatModule(site.scope.address), keys.map(primitiveString)]));
  });
  const relocated = (address: Address): Address => {
    const steps = stepsAlong(declaredAddress(address));
    let depth = 0;
    let node: ModuleNode | undefined = before.root;
    while (node && !before.nodes.has(node)) node = node.children.get(address.module[depth++]?.name ?? "");
    if (!node) return address;
    const rekey = (relocation: Relocation, index: InstanceKey) =>
      typeof relocation.key === "string"
        ? relocation.key
        : newKeys(relocation).get(formatModule(address.module.slice(0, depth)))?.[Number(index)];
    const result = addressAlong([
      ...steps.slice(0, depth),
      ...relocatedSteps<InstanceKey>(relocations, steps.slice(depth), rekey),
    ]);
    return isContents(address) ? contentsOf(result.module) : result;
  };

  const found: Diagnostic[] = [];
  const unclaimed = new Map(after.instances.map((instance) => [instance.id, instance]));
  const targets = before.instances.map(({ address }) => relocated(address));
  for (const [index, { address, id, arguments: args }] of before.instances.entries()) {
    const target = formatAddress(targets[index] ?? address);
    const now = unclaimed.get(target);
    unclaimed.delete(target);
    if (!now) found.push(about(address, `${id} would be destroyed.`));
    else if (!agree(args, now.arguments)) found.push(about(address, `${id} would have other arguments.`));
  }
  for (const { id, address } of unclaimed.values()) found.push(about(address, `${id} would be created.`));
  for (const target of before.evaluation.imports.keys()) {
    const address = parseAddress(target);
    if (address && !after.evaluation.imports.has(formatAddress(relocated(address))))
      found.push(about(address, `the import of ${target} would lose its target.`));
  }
  const errors = draft.read(() => errorsOf(after));
  const known = new Set(errors.size > 0 ? errorsOf(before).values() : []);
  for (const [origin, message] of errors)
    if (!known.has(message))
      found.push({
        summary: `${where}${origin.argument ?? origin.labels.join(".")} would fail after the edit: ${message}.`,
        remedy: "Make the change by hand.",
        place: placeOf(origin),
      });
  if (found.length > 0) return found;

  const [older, newer] = [before.evaluation.expanded, after.evaluation.expanded];
  const spelled = ({ block }: PlacedBlock) => `from ${formatAddress(block.from)} to ${formatAddress(block.to)}`;
  const faulty = new Set(simulate([], older).refusals.map(spelled));
  for (const refusal of simulate([], newer).refusals)
    if (!faulty.has(spelled(refusal)))
      found.push(
        about(
          refusal.block.from,
          `Terraform would refuse the moved block ${spelled(refusal)}: ${RULES[refusal.rule]}.`,
          "If every state has applied the earlier blocks, delete them with `tfmoved prune`. Otherwise choose another name.",
        ),
      );
  if (found.length > 0) return found;

  const objects = before.instances.map(({ address }) => instancePath(address));
  const [oldStatements, newStatements] = [statementsOf(older), statementsOf(newer)];
  const targetOf = new Map(objects.map((object, index) => [pathId(object), targets[index]]));
  // A state at hand may count on an implied move, which any block that names the resource would suppress.
  const stored = deployment.stored()?.map(({ address }) => instancePath(address)) ?? [];
  for (const state of [...earlierStates(objects, older), stored]) {
    const arrivals = applyMoves(state, newStatements, newer).journeys;
    for (const [index, { path }] of applyMoves(state, oldStatements, older).journeys.entries()) {
      const target = targetOf.get(pathId(path));
      if (!target || samePath(arrivals[index]?.path ?? [], instancePath(target))) continue;
      const summary = `a state that has ${formatAddress(addressAt(state[index] ?? []))} would not bring it to ${formatAddress(target)}.`;
      found.push(
        about(
          addressAt(path),
          summary,
          "Apply what is pending in every state, and delete the earlier moved blocks with `tfmoved prune`.",
        ),
      );
    }
  }
  return found;
}
