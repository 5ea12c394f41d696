import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import {
  allNodes,
  blockAt,
  declarationOf,
  type ModuleCall,
  type ModuleNode,
  moduleAt,
  type Resource,
  refusingOverflow,
} from "../config/index.ts";
import {
  type Address,
  configAddress,
  distinctBy,
  groupBy,
  InputError,
  isAnswered,
  type ModuleStep,
  mapDefined,
  memoize,
  only,
  type Pair,
  type ResourceAddress,
  stays,
  stepsOf,
} from "../model/index.ts";
import { changesType } from "../moves/index.ts";
import { movedFile, originalFile, withAnswers } from "../project/index.ts";
import { isName } from "../schema/index.ts";
import { realPath } from "../sources/index.ts";
import { type Analysis, analyse } from "./analysis.ts";
import { splitsOf } from "./splits.ts";

// What the deployments of one piece of code tell of each other.

/** The calls and the resource along an address, the resource first. */
function stepsFromEnd({ module, resource }: ResourceAddress): ModuleStep[] {
  return [{ name: `${resource.type}.${resource.name}`, key: resource.key }, ...module.toReversed()];
}

/** The steps of `to`, from the root, down to the last that the move changes. Each is declared in code that has changed. */
function changedSteps(from: ResourceAddress, to: ResourceAddress): Address[] {
  const steps = stepsOf(to);
  const { type, name, key } = from.resource;
  if (type !== to.resource.type || name !== to.resource.name || key !== to.resource.key) return steps;
  const keptCalls = to.module.toReversed().findIndex((step, at) => {
    const before = from.module.at(-1 - at);
    return step.name !== before?.name || step.key !== before.key;
  });
  return steps.slice(0, keptCalls < 0 ? 1 : -1 - keptCalls);
}

/** The files that declare what has moved or may have, and the files that would take its blocks. */
function changedFiles({ project, scope, evaluator, pairing: { proposal }, unseen }: Analysis): string[] {
  const moves = [
    ...[...proposal.pairs, ...(unseen?.pairs ?? [])].filter((pair) => !stays(pair)),
    ...mapDefined(proposal.questions, ({ object, candidates: [best] }) => best && { object, instance: best.instance }),
  ];
  // Each instance of a block leads to the same files, and so does each block of a file.
  const declarations = new Map<Resource | ModuleCall, ModuleNode>();
  for (const { object, instance } of moves) {
    for (const step of changedSteps(object.address, instance.address)) {
      const declared = declarationOf(evaluator.root, step);
      if (declared?.node.own) declarations.set(declared.block, declared.node);
    }
  }
  const files = new Set(Array.from(declarations.keys(), ({ origin }) => origin.file.path));
  const dirs = new Set([...(scope.acrossRoots ? ["."] : []), ...Array.from(declarations.values(), ({ dir }) => dir)]);
  return [
    ...[...files].flatMap((path) => originalFile(project, path) ?? []),
    ...Array.from(dirs, (dir) => movedFile(project, dir)),
  ];
}

/** Under other inputs, an edit to these may move what it leaves alone here: a block is switched off, or a list is short. */
function editedWithInputs({ project, scope, evaluator, pairing }: Analysis): string[] {
  const keyed = [...pairing.evaluation.expanded.expansions.values()].filter(({ keyedByInputs }) => keyedByInputs);
  const nodes = distinctBy(keyed, ({ address }) => configAddress(address)).flatMap(
    ({ address }) => declarationOf(evaluator.root, address)?.node ?? [],
  );
  const shared = [...new Set(nodes.flatMap(allNodes))].filter(({ own, dir }) => own && (dir !== "." || project.unit));
  const files = shared.flatMap(({ module }) =>
    module.files.flatMap(({ file }) => originalFile(project, file.path) ?? []),
  );
  return files.filter((file) => scope.wasEdited(file));
}

/** An `import` or `removed` block goes in the root module's own file, though nothing else there has changed. */
function importFiles(analysis: Analysis): string[] {
  return analysis.scope.acrossRoots || splitsOf(analysis).length > 0 ? [movedFile(analysis.project, ".")] : [];
}

/** The deployments beyond those of the run that load the code that has changed, so that its blocks would act in them. */
export async function analyseOthers(analyses: readonly Analysis[]): Promise<Analysis[]> {
  const files = [
    ...new Set(analyses.flatMap((each) => [...changedFiles(each), ...editedWithInputs(each), ...importFiles(each)])),
  ];
  const others: Analysis[] = [];
  for (const target of (files.length > 0 && (await analyses[0]?.scope.others(files))) || []) {
    try {
      const alike = analyses.filter(({ deployment }) => deployment.root === target.deployment.root);
      const answers = alike[0]?.answers.filter(({ saved, environment }) => !saved && !environment) ?? [];
      others.push(await refusingOverflow(() => analyse(withAnswers(target, answers))));
    } catch (error) {
      // Terraform would not plan it either.
      if (!(error instanceof InputError)) throw error;
    }
  }
  return withProvedRenames([...analyses, ...others]).slice(analyses.length);
}

/** Names a move that keeps every key by the code that it is about: the deepest module that holds both ends, and the two blocks. */
function renameOf({ deployment, evaluator }: Analysis, from: ResourceAddress, to: ResourceAddress): string | undefined {
  const keysOf = (address: ResourceAddress) => stepsFromEnd(address).flatMap(({ key }) => key ?? []);
  if (!isDeepStrictEqual(keysOf(from), keysOf(to))) return undefined;
  let depth = 0;
  while (from.module[depth] && from.module[depth]?.name === to.module[depth]?.name) depth++;
  const node = moduleAt(evaluator.root, { module: to.module.slice(0, depth) });
  const ends = [from, to].map((end) => configAddress({ ...end, module: end.module.slice(depth) }));
  return node && ends[0] !== ends[1] ? [resolve(deployment.root, node.dir), ...ends].join(" ") : undefined;
}

/**
 * A block has one name in every deployment. So where one of them proves a rename, that settles the same question in the
 * others, whose evidence may be thinner, as it is with no state.
 */
export function withProvedRenames(analyses: readonly Analysis[]): Analysis[] {
  if (analyses.length === 1 || analyses.every(({ pairing }) => pairing.proposal.questions.length === 0))
    return [...analyses];
  const proofs = new Map<string | undefined, { name: string; differing: readonly string[] }>();
  for (const analysis of analyses) {
    for (const pair of analysis.sure) {
      // A yes to a change of type is about the code, and holds wherever the values lead the same way.
      if (!stays(pair) && (!isAnswered(pair) || changesType({ from: pair.object.address, to: pair.instance.address })))
        proofs.set(renameOf(analysis, pair.object.address, pair.instance.address), {
          name: analysis.deployment.name,
          differing: pair.differing,
        });
    }
  }
  proofs.delete(undefined);

  return analyses.map((analysis) => {
    const { proposal } = analysis.pairing;
    const settled = proposal.questions.flatMap(({ object, candidates, doubt, lead }): Pair[] => {
      if (doubt === "type" && !lead) return [];
      const best = candidates.filter(({ differing }) => differing.length <= (candidates[0]?.differing.length ?? 0));
      const proved = best.flatMap(({ instance, differing }) => {
        const proof = proofs.get(renameOf(analysis, object.address, instance.address));
        if (!proof || proof.name === analysis.deployment.name) return [];
        // A name that changes only here is another object's.
        const isOther = differing.some((path) => isName(path.split(".")) && !proof.differing.includes(path));
        return isOther
          ? []
          : { object, instance, differing, evidence: [{ kind: "deployment", name: proof.name } as const] };
      });
      return proved.length === 1 && doubt !== "occupied" && !analysis.assumed.has(object) ? proved : [];
    });
    const pairs = [...groupBy(settled, ({ instance }) => instance).values()].flatMap((rivals) => only(rivals) ?? []);
    if (pairs.length === 0) return analysis;

    const [objects, taken] = [
      new Set(pairs.map(({ object }) => object)),
      new Set(pairs.map(({ instance }) => instance)),
    ];
    const questions = proposal.questions.flatMap((question) => {
      const candidates = question.candidates.filter(({ instance }) => !taken.has(instance));
      const candidateCount = question.candidateCount - (question.candidates.length - candidates.length);
      return objects.has(question.object) || candidates.length === 0 ? [] : { ...question, candidates, candidateCount };
    });
    const revised = { ...proposal, pairs: [...proposal.pairs, ...pairs], questions };
    return { ...analysis, pairing: { ...analysis.pairing, proposal: revised }, sure: [...analysis.sure, ...pairs] };
  });
}

const blocksOf = memoize(({ pairing: { evaluation }, sure }: Analysis) => ({
  declared: new Set(Array.from(evaluation.expanded.expansions.values(), ({ address }) => configAddress(address))),
  kept: new Set(sure.filter(stays).map(({ object }) => configAddress(object.address))),
}));

/**
 * Tells which objects of one root the other cannot have taken, as the two are deployments of the same code. What one
 * environment switches off and another switches on has not moved.
 */
export function ofSameCode(one: Analysis, other: Analysis): (address: ResourceAddress) => boolean {
  const [left, right] = [blocksOf(one), blocksOf(other)];
  const common = [...left.declared].filter((block) => right.declared.has(block)).length;
  const areCopies =
    2 * common > Math.max(left.declared.size, right.declared.size) &&
    [...left.kept].some((block) => right.kept.has(block));
  const fileOf = ({ project, evaluator }: Analysis, address: ResourceAddress) => {
    const block = blockAt(evaluator.root, address);
    const file = block && originalFile(project, block.origin.file.path);
    return file && realPath(file);
  };
  return (address) => {
    const file = fileOf(one, address);
    return areCopies || (file !== undefined && file === fileOf(other, address));
  };
}
