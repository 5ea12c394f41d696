import { configAddress, formatAddress, type ResourceAddress } from "../model/address.ts";
import { groupBy } from "../model/collections.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import type { StoredObject } from "../model/inventory.ts";
import type { Import, Removal, ReportedBlock } from "../model/report.ts";
import { isMapping, type Value } from "../model/value.ts";
import type { Analysis } from "./analysis.ts";
import { movedFile } from "./block-files.ts";
import { supports } from "./features.ts";
import type { Crossing } from "./shares.ts";

/** Objects handed from root to root by `removed` and `import` blocks, with no script. */
export interface Handover {
  readonly made: Set<Crossing>;
  readonly blocks: ReportedBlock[];
  readonly removals: Removal[];
  readonly importKeys: Map<Import, Value>;
  readonly warnings: Diagnostic[];
}

function importKey({ project }: Analysis, { identity, attributes }: StoredObject): [Import["by"], Value] | undefined {
  if (isMapping(identity) && supports(project, "importByIdentity")) return ["identity", identity];
  const id = attributes.entries.get("id");
  // A provider that has no ID to give stores a placeholder.
  return typeof id === "string" && id !== "" && id !== "none" ? ["id", id] : undefined;
}

/** What cannot be handed over so is left out of `made`. */
export function handOver(analyses: readonly Analysis[], crossings: readonly Crossing[]): Handover {
  const handover: Handover = { made: new Set(), blocks: [], removals: [], importKeys: new Map(), warnings: [] };
  for (const crossing of crossings) {
    const [source, destination] = [analyses[crossing.source], analyses[crossing.destination]];
    const key =
      source &&
      supports(source.project, "removedWithoutDestroy") &&
      destination &&
      importKey(destination, crossing.pair.object);
    if (!key) continue;
    handover.made.add(crossing);
    handover.importKeys.set(
      { file: movedFile(destination.project, "."), to: formatAddress(crossing.to), by: key[0] },
      key[1],
    );
  }
  for (const [index, source] of analyses.entries()) {
    const leaving = [...handover.made].filter((crossing) => crossing.source === index);
    if (leaving.length > 0) forget(source, new Set(leaving.map(({ pair }) => pair.object)), handover);
  }
  if (handover.made.size < crossings.length) {
    const summary = "Some objects have no ID to import by, or required_version allows no `removed` block.";
    handover.warnings.push({ summary, remedy: "The script moves those." });
  }
  return handover;
}

/** `removed` takes no keys. So where some of a resource stays or is still declared, each instance first gets a name of its own. */
function forget(
  { project, pairing }: Analysis,
  leaving: ReadonlySet<StoredObject>,
  { blocks, removals }: Handover,
): void {
  const file = movedFile(project, ".");
  const declared = new Set(
    Array.from(pairing.evaluation.layout.expansions.values(), ({ address }) => configAddress(address)),
  );
  const resources = groupBy(pairing.standings, ({ address }) => configAddress(address));
  const used = new Set([
    ...declared,
    ...resources.keys(),
    ...project.root.module.removed.map(({ from }) => configAddress(from)),
  ]);
  const spareName = ({ resource }: ResourceAddress): string => {
    let serial = 1;
    while (used.has(`${resource.type}.${resource.name}_handed_over_${serial}`)) serial++;
    const name = `${resource.type}.${resource.name}_handed_over_${serial}`;
    used.add(name);
    return name;
  };
  for (const [from, standings] of resources) {
    const own = standings.filter(({ object }) => leaving.has(object));
    if (own.length === standings.length && !declared.has(from)) removals.push({ file, from });
    else {
      for (const { address } of own) {
        const to = spareName(address);
        blocks.push({ file, from: formatAddress(address), to });
        removals.push({ file, from: to });
      }
    }
  }
}
