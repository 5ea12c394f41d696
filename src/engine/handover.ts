import { textsIn } from "../match/spelling.ts";
import { configAddress, formatAddress, type ResourceAddress } from "../model/address.ts";
import { groupBy } from "../model/collections.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import type { StoredObject } from "../model/inventory.ts";
import type { Import, Removal, ReportedBlock } from "../model/report.ts";
import { isMapping, type Value } from "../model/value.ts";
import { isDeclared } from "../moves/declared.ts";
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

/** What would import an object, unless that is nothing, or something that may not be written into a file. */
function importKey(
  { project }: Analysis,
  { address, identity, attributes }: StoredObject,
  secrets: readonly string[],
): [Import["by"], Value] | undefined {
  const id = attributes.entries.get("id") ?? null;
  // A provider that has no ID to give stores a placeholder, and a random string's ID is the string.
  if (id === "" || id === "none" || /^(?:null_resource|random_string)$/.test(address.resource.type)) return undefined;
  const [by, key] =
    isMapping(identity) && supports(project, "importByIdentity")
      ? (["identity", identity] as const)
      : (["id", id] as const);
  const isSecret = (text: string) =>
    secrets.some((secret) => text.includes(secret) || (text.length >= 8 && secret.includes(text)));
  return key === null || textsIn(key).some(isSecret) ? undefined : [by, key];
}

/** The values that a root's state marks as sensitive. Very short ones would be found in every ID. */
function secretsOf({ project: { state } }: Analysis): string[] {
  const marked = [...state.objects, ...state.dataSources].flatMap(({ attributes, sensitive }) =>
    sensitive.flatMap((name) => textsIn(attributes.entries.get(name))),
  );
  return [...new Set(marked)].filter((text) => text.length > 3);
}

/** What cannot be handed over so is left out of `made`. */
export function handOver(analyses: readonly Analysis[], crossings: readonly Crossing[]): Handover {
  const handover: Handover = { made: new Set(), blocks: [], removals: [], importKeys: new Map(), warnings: [] };
  for (const [index, own] of groupBy(crossings, ({ source }) => source)) {
    const source = analyses[index];
    if (!source || !supports(source.project, "removedWithoutDestroy")) continue;
    const { standings, evaluation } = source.pairing;
    // No block can take an object away from an address that is still declared.
    const loose = new Map(
      standings.flatMap(({ object, address, fate }) =>
        isDeclared(address, evaluation.layout) === false ? [[object, fate]] : [],
      ),
    );
    const secrets = secretsOf(source);
    const leaving = new Set<StoredObject>();
    for (const crossing of own) {
      const { object } = crossing.pair;
      const destination = analyses[crossing.destination];
      const key = destination && loose.has(object) && importKey(destination, object, secrets);
      if (!key) continue;
      handover.made.add(crossing);
      handover.importKeys.set(
        { file: movedFile(destination.project, "."), to: formatAddress(crossing.to), by: key[0] },
        key[1],
      );
      if (loose.get(object) !== "forgotten") leaving.add(object);
    }
    forget(source, leaving, handover);
  }
  if (handover.made.size < crossings.length) {
    const summary =
      "Some objects cannot go by `removed` and `import`: their ID is missing or secret, their address is still declared, or required_version rules it out.";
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
