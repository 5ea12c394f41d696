import { posix, resolve } from "node:path";
import pMap from "p-map";
import {
  allNodes,
  isLocalSource,
  type LoadedConfig,
  loadConfig,
  type Origin,
  placeOf,
  writtenSource,
} from "../config/index.ts";
import { PossibleInstances, Symbolizer } from "../evaluate/index.ts";
import {
  append,
  compareStrings,
  type Diagnostic,
  type Engine,
  type FileTree,
  formatModule,
  type InstalledModule,
  type ModuleSource,
  rootedAt,
  spellSymbolic,
  unlessInvalid,
} from "../model/index.ts";
import { type Download, isWithin, type ModuleDownloads } from "../sources/index.ts";
import type { Evaluator } from "./evaluator.ts";
import { withMounted } from "./terragrunt/overlay.ts";

// `--fetch-modules`: the old and the new version of each call that has changed, laid out as `init` would.

/** The downloads of one side, by the dotted path of their calls. */
export type Fetched = ReadonlyMap<string, Download & ModuleSource>;

export interface FetchedModules {
  readonly before: Fetched;
  readonly after: Fetched;
  /** Of the downloads that failed. */
  readonly warnings: readonly Diagnostic[];
}

/** A call that leads out of the user's own code. */
interface OuterCall {
  readonly release: ModuleSource;
  readonly origin: Origin;
  readonly installed: boolean;
  /** The key and inputs of each instance, where it is not installed. */
  readonly instances: string;
}

const FETCHED_AT_ONCE = 4;
/** Modules may call each other in a circle. */
const MAX_NESTING = 6;

/** Downloads each call that only one side has, or whose source, version, keys or inputs differ. */
export async function fetchChangedModules(
  downloads: ModuleDownloads,
  older: Evaluator | undefined,
  newer: Evaluator | undefined,
): Promise<FetchedModules> {
  const [was, is] = [outerCallsOf(older), outerCallsOf(newer)];
  const warnings: Diagnostic[] = [];
  const fetch = async (side: Evaluator | undefined, own: typeof was, other: typeof was): Promise<Fetched> => {
    const fetched = await pMap(
      own,
      async ([key, { release, origin, installed, instances }]) => {
        const counterpart = other.get(key);
        const isKept = JSON.stringify(release) === JSON.stringify(counterpart?.release);
        // What `init` has installed is the new version, though it may meet the old constraint too.
        const isNeeded = installed ? side === older && !isKept : !isKept || instances !== counterpart?.instances;
        if (!side || !isNeeded) return [];
        const found = await withOwnCalls(downloads, side.engine, key, release);
        if (found.length > 0) return found;
        warnings.push({
          summary: `${side.engine} could not download module.${key.replaceAll(".", ".module.")}${side === older ? " as it was at the base" : ""}.`,
          remedy: `Run \`${side.engine} get\` with that source and version to see why.`,
          place: side === older ? undefined : placeOf(origin),
        });
        return [];
      },
      { concurrency: FETCHED_AT_ONCE },
    );
    return new Map(fetched.flat());
  };
  const [before, after] = [await fetch(older, was, is), await fetch(newer, is, was)];
  return { before, after, warnings: warnings.sort((a, b) => compareStrings(a.summary, b.summary)) };
}

/** A module and those that it calls in turn. One that cannot be had or read is left out, as if it were not installed. */
async function withOwnCalls(
  downloads: ModuleDownloads,
  engine: Engine,
  key: string,
  release: ModuleSource,
  depth = 0,
): Promise<[string, Download & ModuleSource][]> {
  const download = depth < MAX_NESTING ? await downloads.get(release, engine) : undefined;
  const loaded = download && unlessInvalid(() => loadConfig(rootedAt(download.files, download.dir), engine));
  if (!download || !loaded) return [];
  const found: [string, Download & ModuleSource][] = [[key, { ...download, ...release }]];
  for (const { path, module } of allNodes(loaded.root)) {
    for (const { name, source, version } of module.calls.values()) {
      if (source.kind !== "literal" || isLocalSource(String(source.value))) continue;
      const inner = { source: String(source.value), version };
      found.push(...(await withOwnCalls(downloads, engine, [key, ...path, name].join("."), inner, depth + 1)));
    }
  }
  return found;
}

function outerCallsOf(evaluator: Evaluator | undefined): Map<string, OuterCall> {
  if (!evaluator) return new Map();
  const supposition = new PossibleInstances({ keysOnly: true });
  const { sources, contents } = evaluator.evaluate({ lookup: (reference) => reference, supposition });
  const symbolizer = new Symbolizer(() => true, { keepsConditions: true });
  const instances = new Map<string, string[]>();
  for (const call of contents.values()) {
    const { address, arguments: inputs } = call();
    const key = address.module.map(({ name }) => name).join(".");
    append(instances, key, formatModule(address.module) + spellSymbolic(symbolizer.of(inputs)));
  }
  return new Map(
    allNodes(evaluator.root).flatMap(({ own, path, module, children }) =>
      Array.from(own ? module.calls.values() : []).flatMap((block) => {
        const { name, origin } = block;
        const key = [...path, name].join(".");
        const { source, version } = sources.get(key) ?? writtenSource(block);
        if (source === undefined || isLocalSource(source)) return [];
        const call = { release: { source, version }, origin, installed: children.has(name) };
        return [[key, { ...call, instances: instances.get(key)?.join() ?? "" }] as const];
      }),
    ),
  );
}

const MODULES = ".terraform/modules";

/** As `loadConfig`, with the downloads in place of what is installed for their calls. */
export function loadFetched(
  files: FileTree,
  engine: Engine,
  installed: readonly InstalledModule[],
  fetched: Fetched = new Map(),
): LoadedConfig {
  const folderOf = (key: string) => resolve(files.root, MODULES, key);
  const added = Array.from(
    fetched,
    ([key, { source, dir }]): InstalledModule => ({
      key,
      source,
      version: undefined,
      dir: posix.join(MODULES, key, dir),
      fetched: true,
    }),
  );
  const joined = [...fetched].reduce(
    (tree, [key, download]) => withMounted(tree, folderOf(key), download.files),
    files,
  );
  const isReplaced = ({ dir }: InstalledModule) =>
    added.some(({ key }) => isWithin(folderOf(key), resolve(files.root, dir)));
  return loadConfig(joined, engine, [...added, ...installed.filter((module) => !isReplaced(module))]);
}
