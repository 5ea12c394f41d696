import { digestOf } from "../../analysis/index.ts";
import { allNodes, blockAt, type ModuleNode, moduleAt } from "../../config/index.ts";
import { renderMoved, renderRemoved } from "../../edits/index.ts";
import { type Evaluation, evaluatedBlockAt } from "../../evaluate/index.ts";
import {
  type Address,
  addressOf,
  configAddress,
  type Destroyed,
  type Finding,
  formatAddress,
  groupBy,
  patternOf,
  spellSymbolic,
} from "../../model/index.ts";
import { movedFile } from "../../project/index.ts";
import { type Replacement, sharedObjects, some } from "../../report/index.ts";
import { looksSecret } from "../../schema/index.ts";
import { andOthers, type CheckContext } from "./context.ts";
import { placeOfAddress } from "./places.ts";
import { spellingOf } from "./waivers.ts";

/** The deletions that fail the check: the guarded ones, or with `all` any that the user has not confirmed. */
export function destructionFindings(context: CheckContext, lost: readonly Destroyed[], all: boolean): Finding[] {
  if (lost.length === 0) return [];
  const { project, evaluator, pairing } = context.analysis;
  const stored = new Map(pairing.priorInstances.map(({ object, fate }) => [formatAddress(object.address), fate]));
  const unsettled = lost.filter(({ address, confirmed }) => !confirmed && stored.get(address) !== "destroyed");
  const findings: Finding[] = [];
  for (const [pattern, alike] of groupBy(unsettled, ({ address }) => patternOf(address))) {
    const address = addressOf(pattern);
    const guarded = isGuarded(evaluator.root, pairing.evaluation, address);
    const wasGuarded = isGuarded(project.baseConfig?.evaluator.root, project.baseConfig?.evaluation, address);
    if (!guarded && !wasGuarded && !all) continue;

    const addresses = alike.map((entry) => entry.address);
    const guard = guarded ? ", and prevent_destroy would fail the plan" : ", and had prevent_destroy at the base";
    const confirm = guarded
      ? "remove prevent_destroy in a separate change"
      : "say so with a removed block or --destroy";
    findings.push(
      context.finding(guarded || wasGuarded ? "protected-destroy" : "destroy", {
        place: placeOfAddress(context.analysis, address),
        message: `${andOthers(addresses[0] ?? pattern, addresses.length)} would be destroyed${guarded || wasGuarded ? guard : ""}.`,
        addresses,
        fix: {
          summary: `If it has a new address, add a moved block. If you mean to destroy it, ${confirm}.`,
          command: guarded ? undefined : confirmingCommand(context, addresses),
        },
      }),
    );
  }
  return findings;
}

/** With no state, a whole module may go whose instances were unknown. */
function isGuarded(
  root: ModuleNode | undefined,
  evaluation: Evaluation | undefined,
  { module, resource }: Address,
): boolean {
  if (resource) return evaluatedBlockAt(root, evaluation, { module, resource })?.preventDestroy ?? false;
  const node = moduleAt(root, { module });
  const resources = (node ? allNodes(node) : []).flatMap((each) => [...each.module.resources.values()]);
  return resources.some((block) => block.preventDestroy || block.computedPreventDestroy);
}

/** A longer command is of no use to read. The others come up once these are confirmed. */
const MAX_CONFIRMED = 10;

/** Among several roots an answer has to name its own, which takes more words than this deserves. */
export function confirmingCommand(
  { analysis, command }: CheckContext,
  addresses: readonly string[],
): string | undefined {
  const flags = addresses.slice(0, MAX_CONFIRMED).flatMap((address) => ["--destroy", address]);
  return analysis.scope.acrossRoots ? undefined : command(...flags, "--write");
}

/** One finding for the replaced instances of each block. */
export function replacementFindings(context: CheckContext, replacements: readonly Replacement[]): Finding[] {
  const { analysis } = context;
  const instances = new Map(analysis.pairing.evaluation.instances.map((instance) => [instance.id, instance]));
  // The same lines of code replace an object again when a variable takes yet another value.
  const valuesOf = ({ object, address, attributes }: Replacement) => {
    const { entries } = instances.get(formatAddress(address))?.arguments ?? object.attributes;
    const isSecret = (name: string) =>
      object.sensitive.includes(name) || looksSecret(object.attributes, name, address.resource.type);
    const plain = attributes.filter((name) => !isSecret(name));
    return [
      digestOf(object) ?? "",
      ...plain.flatMap((name) =>
        [object.attributes.entries.get(name), entries.get(name)].map((value = null) => spellSymbolic(value)),
      ),
    ];
  };
  const findingFor = (alike: readonly Replacement[]) => {
    const [first] = alike;
    if (!first) return [];
    const { object, address, attributes, source } = first;
    const [from, to] = [formatAddress(object.address), formatAddress(address)];
    const subject = andOthers(from === to ? to : `${from}, once moved to ${to},`, alike.length);
    const cause = attributes.length > 0 ? `: it has a different ${some(attributes)}` : "";
    const parts = {
      place: placeOfAddress(analysis, address),
      message: `${subject} ${source === "plan" ? "would" : "is likely to"} be replaced${cause}.`,
      addresses: alike.map((each) => formatAddress(each.object.address)),
      fix: { summary: "To keep it, restore the old values of those arguments." },
    };
    return context.finding("destroy", parts, [...spellingOf(analysis, address), ...alike.flatMap(valuesOf)]);
  };
  const blocks = groupBy(replacements, ({ address }) => configAddress(address));
  return [...blocks.values()].flatMap(findingFor);
}

/** The objects whose destruction would take with it what another address manages. */
export function sharedFindings(context: CheckContext): Finding[] {
  const { analysis } = context;
  const { project, pairing } = analysis;
  const priors = new Map(pairing.priorInstances.map((prior) => [prior.object, prior]));
  return sharedObjects(analysis).map(({ object, summary, remedy }) => {
    const { address = object.address, fate } = priors.get(object) ?? {};
    const from = formatAddress(address);
    // A `removed` block takes no key, so one instance goes to an address of its own first.
    const name = `${address.resource.name}_${digestOf(object)?.slice(0, 6) ?? "forgotten"}`;
    const isWhole = from === configAddress(address) && !blockAt(analysis.evaluator.root, address);
    const spare = isWhole ? from : `${address.resource.type}.${name}`;
    const file = movedFile(project, ".");
    const text = [...(isWhole ? [] : [renderMoved({ from, to: spare })]), renderRemoved({ file, from: spare })].join(
      "\n",
    );
    const parts = {
      place: placeOfAddress(analysis, address),
      message: summary,
      addresses: [formatAddress(object.address)],
      fix: fate === "open" ? { summary: remedy, blocks: { file, text } } : { summary: remedy },
    };
    return context.finding("shared-object", parts, [digestOf(object) ?? ""]);
  });
}
