import { basename, join } from "node:path";
import type { Analysis } from "../analysis/index.ts";
import { describeStale, placeOf, supports } from "../config/index.ts";
import { configAddress, type Diagnostic, stepsOf } from "../model/index.ts";
import { originalFile, stalePlanWarnings } from "../project/index.ts";
import { blockWarnings } from "./block-warnings.ts";
import { sharedObjects } from "./shared-objects.ts";

const MAX_OF_A_KIND = 10;

/** What may have kept the run from seeing the configuration as Terraform will. `unsettled`: something was left unpaired. */
export function warningsOf(analysis: Analysis, unsettled: boolean): Diagnostic[] {
  const { project, label } = analysis;
  const { evaluation, priorInstances } = analysis.pairing;
  const warnings = [...project.warnings, ...stalePlanWarnings(project.plan, evaluation)];
  for (const [origin, message] of [...evaluation.errors].slice(0, MAX_OF_A_KIND)) {
    const remedy = "Its value is treated as unknown. Run `terraform validate` to check the expression.";
    warnings.push({
      summary: `An expression could not be evaluated: ${message}.`,
      remedy,
      place: placeOf(origin),
    });
  }
  warnings.push(...blockWarnings(analysis, MAX_OF_A_KIND));
  for (const { summary, remedy } of sharedObjects(analysis).slice(0, MAX_OF_A_KIND)) warnings.push({ summary, remedy });
  warnings.push(...staleDiagnostics(analysis));
  if (!supports(project, "moved")) {
    warnings.push({
      summary: "required_version allows only Terraform versions that do not support moved blocks.",
      remedy: "A script makes the moves. For blocks, allow 1.1 or later.",
    });
  }
  // A root that is split off has no state yet, nor may a workspace.
  if (priorInstances.length === 0 && !project.stateless && !label.root && !label.environment)
    warnings.push({
      summary: "The state holds no objects.",
      remedy: "Check that it is the right state and workspace.",
    });

  const unloaded = unsettled && project.root.module.variables.size > 0 ? project.unloadedVariableFiles() : [];
  if (unloaded.length > 0) {
    const names = unloaded
      .slice(0, MAX_OF_A_KIND)
      .map((name) => (label.root ? join(basename(label.root), name) : name));
    warnings.push({
      summary: `Not loaded${label.environment ? ` for ${label.environment}` : ""}: ${names.join(", ")}.`,
      remedy:
        "If you give Terraform a -var-file, give tfmoved the same with --var-file, or list it for its environment with `tfmoved deployments --write`.",
    });
  }
  return warnings;
}

/** Each reference to something that is gone, with the name that it has now. */
export function staleDiagnostics({ project, sure, pairing }: Analysis): ReturnType<typeof describeStale>[] {
  const { stale } = project.references;
  if (stale.length === 0) return [];
  const guesses = pairing.proposal.questions.flatMap(({ object, candidates: [best], lead }) =>
    best && lead ? { object, instance: best.instance } : [],
  );
  // Each step of an old address, and the step of the new one in the same module.
  const successors = new Map<string, string>();
  for (const { object, instance } of [...guesses, ...sure]) {
    const [before, after] = [stepsOf(object.address), stepsOf(instance.address)];
    const depth = before.findIndex((step, at) => configAddress(step) !== configAddress(after[at] ?? instance.address));
    const [from, to] = [before[depth], before[depth]?.resource ? instance.address : after[depth]];
    if (from && to) successors.set(configAddress(from), configAddress({ ...to, module: to.module.slice(depth) }));
  }
  return stale.map((reference) => {
    const path = reference.node.path.map((name) => `module.${name}.`).join("");
    const { place, ...rest } = describeStale(reference, successors.get(path + reference.name));
    return { ...rest, place: { ...place, file: originalFile(project, place.file) ?? place.file } };
  });
}
