import { allNodes, type ModuleCall, type ModuleNode, placeOf } from "../../config/index.ts";
import { type Diagnostic, distinctBy } from "../../model/index.ts";
import type { Comparisons } from "./compare.ts";

/** Unless both versions of a called module were fetched, what moves between them goes unseen. */
export function changedDownloads(comparisons: Comparisons): Diagnostic[] {
  const changed = [...comparisons.values()].flatMap(({ versions: { before, after } }) => {
    const earlier = downloadsOf(before.root);
    return [...downloadsOf(after.root)].flatMap(([path, call]) => {
      const was = earlier.get(path);
      return was && seriesOf(was) !== seriesOf(call) ? { was, call } : [];
    });
  });
  // Calls that make the same change are told of once.
  const distinct = new Map(changed.map(({ was, call }) => [`from ${pinOf(was)} to ${pinOf(call)}`, call]));
  const failed = [...comparisons.values()].flatMap(({ warnings }) => warnings);
  const unseen = Array.from(distinct, ([change, { name, origin }]) => ({
    summary: `module.${name} goes ${change}, and what moves inside it is not compared.`,
    remedy: `${failed.length > 0 ? "Read" : "Pass --fetch-modules, or read"} that module's upgrade notes.`,
    place: placeOf(origin),
  }));
  return [...distinctBy(failed, (warning) => JSON.stringify(warning)), ...unseen];
}

/** By dotted path, the calls in the author's own code that lead out of it, to a module that is not at hand. */
function downloadsOf(root: ModuleNode): Map<string, ModuleCall> {
  return new Map(
    allNodes(root).flatMap(({ own, path, module, children }) =>
      [...module.calls]
        .filter(([name]) => own && !children.has(name))
        .map(([name, call]) => [[...path, name].join("."), call] as const),
    ),
  );
}

/** Within one major version, or one minor below 1.0, a module is taken to ship its own moves. */
function seriesOf(call: ModuleCall): string {
  return pinOf(call).replace(/ [^\d]*(0\.\d+|\d+)\.\d.*/, " $1");
}

/** Without what stands before an `@` or beside `ref`, which may be a credential. */
function pinOf({ source, version }: ModuleCall): string {
  const text = source.kind === "literal" ? String(source.value) : "";
  const address = text.replace(/\?.*/s, "").replace(/(?<=\/\/)[^/]*@/, "");
  return `${address} ${version ?? /[?&]ref=([^&]*)/.exec(text)?.[1] ?? ""}`.trim();
}
