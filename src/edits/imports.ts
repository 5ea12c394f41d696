import { type Analysis, splitsOf } from "../analysis/index.ts";
import { type Diagnostic, formatAddress, only, type Pair, type ReportedMove, type Suggestion } from "../model/index.ts";
import type { Request } from "../project/index.ts";
import { handOver, inputsOf, isUnread } from "./handover.ts";
import type { Importing } from "./import-keys.ts";
import type { Crossing, MovePlanOptions } from "./move-plan.ts";
import { isScriptable } from "./scripts.ts";
import { typeChangesOf } from "./type-changes.ts";

/** What goes by `import`: objects that change their type or their root, and arguments that become resources. */
export interface ImportPlan
  extends Pick<Suggestion, "blocks" | "removals" | "importKeys" | "importBlocks" | "warnings"> {
  /** The changes of type within the run's own states. */
  readonly retyped: readonly (Way & { readonly analysis: Analysis; readonly pair: Pair })[];
  /** The objects of any deployment that no `moved` block may take away from their `removed` blocks. */
  readonly pinned: readonly Pair[];
  wayOf(crossing: Crossing): Way;
  /** Whether a deployment needs an import that these blocks do not give it, or may. */
  leavesOut(analysis: Analysis): boolean;
}

type Way = Pick<ReportedMove, "via" | "manual">;

export function planImports(
  analyses: readonly Analysis[],
  beyond: readonly Analysis[],
  crossings: readonly Crossing[],
  options: MovePlanOptions & Pick<Request, "acrossStates" | "acrossTypes">,
): ImportPlan {
  const standIns = new Set(analyses.flatMap((analysis) => standInFor(analysis, beyond) ?? []));
  const others = beyond.filter((other) => !standIns.has(other));
  const all = [...analyses, ...others];
  const changes = [...analyses, ...beyond].map((analysis) => ({
    analysis,
    ...typeChangesOf(analysis, options.acrossTypes),
  }));
  const retyped = changes.flatMap(({ analysis, byImport }) =>
    standIns.has(analysis) ? [] : byImport.map((pair) => ({ ...pair, pair, source: analysis, destination: analysis })),
  );
  const handed = new Map(
    crossings.flatMap((crossing): [Crossing, Importing][] => {
      const [source, destination] = [analyses[crossing.source], analyses[crossing.destination]];
      const byImport = (options.acrossStates === "import" && options.blocksAllowed) || !isScriptable(crossing);
      return byImport && source && destination ? [[crossing, { ...crossing.pair, source, destination }]] : [];
    }),
  );
  const parts = all.flatMap((analysis) =>
    splitsOf(analysis).map((split): Importing => ({ ...split, source: analysis, destination: analysis })),
  );
  const { refused, served, warnings, ...edits } = handOver(
    analyses,
    others,
    [...retyped, ...handed.values(), ...parts],
    options,
  );

  const wayFor = (item: Importing): Way =>
    refused.has(item) ? { via: "manual", manual: refused.get(item) } : { via: "import" };
  const wayOf = (crossing: Crossing): Way => {
    const item = handed.get(crossing);
    return !item || (refused.has(item) && isScriptable(crossing)) ? { via: "script" } : wayFor(item);
  };
  const own = new Set(analyses);
  const settled = new Set([
    ...standIns,
    ...changes.flatMap(({ analysis, written }) => (written.length > 0 ? analysis : [])),
  ]);
  const unimported = new Set(Array.from(refused.keys(), ({ destination }) => destination));
  const importing = new Set(retyped.map(({ destination }) => destination));
  return {
    ...edits,
    retyped: retyped.flatMap((item) =>
      own.has(item.source) ? { analysis: item.source, pair: item.pair, ...wayFor(item) } : [],
    ),
    pinned: changes.flatMap(({ byImport, written }) => [...byImport, ...written]),
    wayOf,
    leavesOut: (analysis) =>
      unimported.has(analysis) ||
      (importing.has(analysis)
        ? !served.has(analysis)
        : isUnread(analysis) && !settled.has(analysis) && retyped.length > 0),
    warnings: [
      ...warnings,
      ...([...handed.keys()].some((crossing) => wayOf(crossing).via === "script") ? [SCRIPTED_INSTEAD] : []),
      ...parts.filter((item) => own.has(item.source) && refused.has(item)).map(unimportedPart),
    ],
  };
}

/** A state that was given by hand, with the variable files of just one deployment that is not read, is that deployment's. */
function standInFor(analysis: Analysis, others: readonly Analysis[]): Analysis | undefined {
  const { deployment, project, scope } = analysis;
  const twins = others.filter(
    (other) =>
      other.project.location.dir === project.location.dir &&
      [...inputsOf(analysis)].every(([input, value]) => inputsOf(other).get(input) === value),
  );
  const twin = only(twins);
  if (!twin || !isUnread(twin) || twin.deployment.varFiles.length === 0) return undefined;
  return scope.repository.deploymentsOf(deployment.root).some(({ name }) => name === deployment.name)
    ? undefined
    : twin;
}

function unimportedPart({ instance, object, attribute }: Importing): Diagnostic {
  return {
    summary: `${instance.id} replaces the ${attribute} of ${formatAddress(object.address)}, but no import block can be written for it.`,
    remedy: "Import it yourself, or let the next apply create it.",
  };
}

const SCRIPTED_INSTEAD: Diagnostic = {
  summary:
    "Some objects cannot be moved with `removed` and `import` blocks: their ID is missing or secret, their address is still declared, the blocks would be wrong in another deployment, or required_version rules them out.",
  remedy: "The script moves those.",
};
