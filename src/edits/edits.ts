import type { Analysis } from "../analysis/index.ts";
import { featuresOfMoves, supports, versionWarnings } from "../config/index.ts";
import {
  type Between,
  type Diagnostic,
  distinctBy,
  type FromTo,
  formatAddress,
  groupBy,
  inAddressOrder,
  type Move,
  type MovedBlock,
  type ReportedMove,
  type Suggestion,
} from "../model/index.ts";
import { changesType, type PlacedBlock, withBlocks } from "../moves/index.ts";
import { type Request, reportedDeployment } from "../project/index.ts";
import type { WrittenScript } from "../sources/index.ts";
import { blockFilesOf } from "./deployed.ts";
import { planImports } from "./imports.ts";
import { crossingsOf, isPaired, type MovePlan, moveOf, planMoves } from "./move-plan.ts";
import { isScriptable, scriptFor } from "./scripts.ts";
import { unseenMoves } from "./unseen.ts";

type Edits = Pick<
  Suggestion,
  | "moves"
  | "blocks"
  | "commands"
  | "removals"
  | "imports"
  | "importKeys"
  | "importBlocks"
  | "scripts"
  | "elsewhere"
  | "warnings"
>;

/**
 * The blocks and scripts that bring the sure pairs about, and do no harm in the `others`. With `out`, all blocks go in
 * that file of the root module.
 */
export function editsFor(
  analyses: readonly Analysis[],
  others: readonly Analysis[],
  request: Request,
  out: string | undefined,
): Edits {
  const blocksAllowed = !request.scriptOnly && analyses.every(({ project }) => supports(project, "moved"));
  const acrossRoots = analyses[0]?.scope.acrossRoots ?? false;
  const all = acrossRoots ? crossingsOf(analyses) : [];
  const crossings = all.filter(({ handedOver }) => !handedOver);
  const imports = planImports(analyses, others, crossings, { ...request, out, blocksAllowed });
  const { plans, blocks, unfinished } = planMoves(analyses, others, all, imports.pinned, { blocksAllowed, out });

  // Deployments are changed one at a time, and roots that trade objects together.
  const unhanded = crossings.filter((crossing) => imports.wayOf(crossing).via === "script");
  const scripts = acrossRoots
    ? scriptFor(analyses, plans, unhanded).map((each) => ({ ...each, label: undefined }))
    : analyses.flatMap((analysis, index) => {
        const own = takesScript(analysis) ? scriptFor([analysis], plans.slice(index, index + 1), []) : [];
        const { label, deployment } = analysis;
        return own.map((each) => ({ ...each, label, ...(label.root && { environment: deployment.name }) }));
      });

  const indices = new Map(analyses.map((analysis, index) => [analysis, index]));
  const unseen = [...groupBy(blocksAllowed ? analyses : [], ({ project }) => project.location.dir).values()].flatMap(
    (environments) => {
      const [first] = environments;
      if (!first) return [];
      const found = unseenMoves(
        environments,
        plans[indices.get(first) ?? 0]?.blocks ?? [],
        out !== undefined,
        request.acrossTypes,
      );
      const { fileFor } = blockFilesOf(first, out);
      return {
        ...found,
        warnings: refusedByOldest(environments, [...(plans[indices.get(first) ?? 0]?.blocks ?? []), ...found.blocks]),
        blocks: found.blocks.map((placed) => ({ file: fileFor(placed, false), block: placed.block })),
      };
    },
  );
  const written = [...blocks, ...unseen.flatMap((each) => each.blocks)].map(({ file, block }) => ({
    file,
    from: formatAddress(block.from),
    to: formatAddress(block.to),
  }));

  const between = (source: number, destination: number): Between => ({
    ...analyses[source]?.label,
    ...(source !== destination && { toRoot: analyses[destination]?.label.root }),
  });
  const across = crossings.flatMap((crossing) =>
    reported(crossing, { ...between(crossing.source, crossing.destination), ...imports.wayOf(crossing) }),
  );
  const imported = imports.retyped.flatMap(({ analysis, pair, ...way }) =>
    reported(moveOf(pair), { ...analysis.label, ...way }),
  );
  return {
    moves: [
      ...plans.flatMap((plan, index) => reportMovePlan(plan, between(index, index))),
      ...unseen.flatMap(({ moves }) => moves),
      ...inAddressOrder(imported, ({ from }) => from),
      ...inAddressOrder(across, ({ from }) => from),
    ],
    blocks: [...distinctBy(written, ({ file, from, to }) => `${file} ${from} ${to}`), ...imports.blocks],
    commands: scripts.flatMap(({ label, script }) =>
      script.steps.map(({ from, to }) => ({
        ...(label ?? between(from.state, to.state)),
        ...spell({ from: from.address, to: to.address }),
      })),
    ),
    removals: imports.removals,
    imports: [...imports.importKeys.keys()],
    importKeys: imports.importKeys,
    importBlocks: imports.importBlocks,
    scripts: scripts.map(({ environment, script }) => ({ environment, script })),
    elsewhere: [
      ...analyses.filter(
        (analysis, index) => !takesScript(analysis) && (plans[index]?.byScript.length || imports.leavesOut(analysis)),
      ),
      // A folder that only may be a root module, such as an example, is no deployment to send the user to.
      ...others
        .filter((other) => unfinished.includes(other) || imports.leavesOut(other))
        .filter(({ deployment, oldSide }) => deployment.signal !== "folder" || oldSide === "state"),
    ]
      .filter((analysis) => !hasScript(analysis))
      .map(reportedDeployment),
    warnings: [...imports.warnings, ...unseen.flatMap(({ warnings }) => warnings)],
  };
}

/** The user's own blocks count only while they move something, or every later run would say it again. */
function refusedByOldest(environments: readonly Analysis[], placed: readonly PlacedBlock[]): Diagnostic[] {
  const [first] = environments;
  const isMoving = environments.some(({ pairing }) => pairing.priorInstances.some(({ decided }) => decided));
  if (!first || (placed.length === 0 && !isMoving)) return [];
  const { root } = first.evaluator;
  const features = featuresOfMoves(root, withBlocks(first.pairing.evaluation.expanded, placed));
  const wayRound = features.some((feature) => feature === "movedAcrossTypes" || feature === "movedFromNullResource")
    ? "keep the old resource type"
    : "use a script in their place: --format script";
  return versionWarnings({ engine: first.project.engine, root }, features, wayRound);
}

/** A script knows its objects by their state. Where a commit stood in for that unasked, the state is read first. */
function takesScript({ oldSide, scope }: Analysis): boolean {
  return oldSide === "state" || scope.base !== undefined;
}

/** An earlier run, with that state at hand, has left one. */
function hasScript({ oldSide, scope, project: { location }, deployment: { name, environment } }: Analysis): boolean {
  const isOwn = (script: WrittenScript) =>
    script.deployment !== undefined &&
    [name, environment].includes(script.deployment) &&
    script.states.some((state) => state.location.dir === location.dir);
  return oldSide !== "state" && scope.scripts(location.dir).some(isOwn);
}

function spell({ from, to }: MovedBlock): FromTo {
  return { from: formatAddress(from), to: formatAddress(to) };
}

function reported(move: Move, way: Between & Pick<ReportedMove, "via" | "manual" | "conflicting">): ReportedMove[] {
  return isPaired(move)
    ? [
        {
          from: formatAddress(move.from),
          to: formatAddress(move.to),
          ...way,
          ...(changesType(move) && { retyped: true }),
          evidence: move.pair.evidence,
          differing: move.pair.differing,
        },
      ]
    : [];
}

function reportMovePlan({ byBlock, byScript, conflicting }: MovePlan, place: Between): ReportedMove[] {
  const scripted = byScript.flatMap((move) =>
    isScriptable(move)
      ? reported(move, { ...place, ...(conflicting?.has(move) && { conflicting: true }), via: "script" })
      : reported(move, { ...place, via: "manual", manual: "no-block" }),
  );
  const way = { ...place, via: "block" } as const;
  return inAddressOrder([...byBlock.flatMap((move) => reported(move, way)), ...scripted], ({ from }) => from);
}
