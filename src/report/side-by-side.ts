import { Assessor, type Pairable, surePlacement } from "../analysis/index.ts";
import { isIgnored } from "../compare/index.ts";
import {
  type AttributePath,
  type AttributeRow,
  causes,
  formatKey,
  HIDDEN_VALUE,
  type Instance,
  isIdentifier,
  isMapping,
  isPrimitive,
  isSequence,
  isSymbolic,
  memoize,
  primitiveString,
  quote,
  type StoredObject,
  sortedEntries,
  spellSymbolic,
  structureOf,
  type Unknown,
  type Value,
  valuesAlong,
} from "../model/index.ts";
import { HarmlessValues } from "./redaction/harmless.ts";
import { Redactor } from "./redaction/redactor.ts";

const SENSITIVE = "(sensitive)";

export type SideBySide = (analysis: Pairable, object: StoredObject, instance: Instance) => AttributeRow[];

export interface ValueOptions {
  /** Also shows the values that are not known to be harmless. What is marked, or looks secret, stays hidden. */
  readonly showValues?: boolean;
}

/** Compares pairs for a terminal, differences first. `analysis` is the instance's, and a secret of any of them is hidden. */
export function sideBySide(analyses: readonly Pairable[], { showValues }: ValueOptions): SideBySide {
  const showsAll = showValues || analyses.every(({ project }) => project.state.marksSecrets);
  const harmlessOf = memoize((all: readonly Pairable[]) => new HarmlessValues(all));
  const redactorOf = memoize((all: readonly Pairable[]) => new Redactor(all));
  const viewOf = memoize((analysis: Pairable) => {
    const placement = surePlacement(analysis);
    const undecided = new Set(
      [
        ...analysis.pairing.proposal.candidates,
        ...[...analysis.assumed.values()].flatMap(({ pairs }) => pairs.map(({ instance }) => instance)),
      ].map(({ id }) => id),
    );
    return { placement, undecided, assessor: new Assessor(analysis, placement) };
  });

  return (analysis, object, instance) => {
    const { placement, undecided, assessor } = viewOf(analysis);
    const args = assessor.resolve(instance.arguments);
    const { conflicts, pendingReferences, hints, blind, agreements } = assessor.assess(instance, object);
    const hiddenAt = redactorOf(analyses).of(analysis, placement, object, instance, args);
    const readsNew = (value: Value) =>
      causes(value, 1, (cause) => cause.form === "reference" && !undecided.has(cause.instance)).length > 0;

    const rows = new Map<string, AttributeRow>();
    const seen = new Set<string>();
    const add = (verdict: AttributeRow["verdict"], findings: readonly { readonly path: AttributePath }[]) => {
      for (const { path: whole } of findings) {
        if (seen.has(whole.join("\0"))) continue;
        seen.add(whole.join("\0"));
        const hidden = hiddenAt(whole);
        const path = spellPath(hidden ?? whole);
        const shown = (side: Value) => {
          if (hidden) return SENSITIVE;
          const values = valuesAlong(side, whole);
          const isSafe = showsAll || values.every((value) => harmlessOf(analyses).has(value, whole));
          return isSafe ? spellAll(values) : HIDDEN_VALUE;
        };
        const configured = verdict === "stored" ? "" : shown(args);
        if (!rows.has(path)) rows.set(path, { path, verdict, stored: shown(object.attributes), configured });
      }
    };
    if (conflicts.some(({ kind }) => kind === "provider")) {
      const [stored, configured] = [quote(object.provider ?? "unknown"), quote(instance.provider)];
      rows.set("provider", { path: "provider", verdict: "differs", stored, configured });
    }
    add("differs", [...conflicts, ...pendingReferences.filter(({ value }) => readsNew(value))]);
    add("open", [...pendingReferences, ...blind]);
    add("same", agreements);
    const named = new Set(agreements.map(({ path }) => path[0]));
    const all = Array.from(args.entries.keys(), (name) => ({ path: [name] }));
    add(
      "ignored",
      [...hints, ...all.filter(({ path }) => !named.has(path[0]))].filter(({ path }) => isIgnored(instance, path)),
    );
    if (isPrimitive(object.attributes.entries.get("id") ?? null)) add("stored", [{ path: ["id"] }]);
    return [...rows.values()];
  };
}

function spellName(name: string): string {
  return isIdentifier(name) && !/\p{Cf}/u.test(name) ? name : quote(name);
}

function spellPath(path: AttributePath): string {
  return path.map(spellName).join(".");
}

function spellAll(values: readonly Value[]): string {
  return values.length === 0 ? "null" : values.map(spell).join(", ");
}

/** As HCL, on one line. `quote` spells out whatever a terminal would act on. */
function spell(value: Value): string {
  if (value === null) return "null";
  // With its keys in one order, a document shows where it really differs.
  const document = typeof value === "string" || isSymbolic(value) ? structureOf(value) : undefined;
  if (document !== undefined) return spell(document);
  if (typeof value === "string" || isSymbolic(value)) return quote(spellSymbolic(value));
  if (isPrimitive(value)) return primitiveString(value);
  if (isSequence(value)) return `[${value.items.map(spell).join(", ")}]`;
  if (!isMapping(value)) return spellUnknown(value);
  const entries = sortedEntries(value).filter(([, item]) => item !== null);
  return `{${entries.map(([key, item]) => `${spellName(key)} = ${spell(item)}`).join(", ")}}`;
}

function spellUnknown(unknown: Unknown): string {
  if (unknown.form === "reference") {
    return (
      unknown.instance +
      unknown.path.map((step) => (typeof step === "string" ? `.${spellName(step)}` : formatKey(step))).join("")
    );
  }
  return unknown.form === "template" ? `"${unknown.parts.map(spellPart).join("")}"` : "(not known yet)";
}

function spellPart(part: string | Unknown): string {
  if (typeof part === "string") return quote(part).slice(1, -1);
  return `\${${spellUnknown(part)}}`;
}
