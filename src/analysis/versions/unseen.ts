import { moduleAt } from "../../config/index.ts";
import {
  type Address,
  type Answer,
  type ExpandedConfig,
  type Expansion,
  entryOf,
  formatAddress,
  type Instance,
  isContents,
  type StoredObject,
} from "../../model/index.ts";
import { indexBy, instancePath, statementsOf } from "../../moves/index.ts";
import type { BaseConfig, Evaluator, Project } from "../../project/index.ts";
import { mayRekey } from "../key-inputs.ts";
import type { Matcher } from "../pairing.ts";
import { ConfigComparison, type VersionComparison } from "./compare.ts";

// A block that these inputs switch off or leave unknown has instances under others, and renaming it destroys them just
// the same. Such blocks are compared as a module's are, for every input at once.

const comparisons = new WeakMap<BaseConfig, ConfigComparison>();

/** `undefined` where no such block has changed its address, which spares most runs the work. */
export async function compareUnseen(
  { baseConfig }: Project,
  evaluator: Evaluator,
  { expansions }: ExpandedConfig,
  match: Matcher,
  answers: readonly Answer[],
): Promise<VersionComparison | undefined> {
  if (!baseConfig) return undefined;
  const before = baseConfig.evaluation.expanded.expansions;
  const kindOf = ({ resource }: Address) => resource?.type ?? "module";
  const newAndUnseen = new Set(
    [...expansions].flatMap(([id, { address, keys }]) => (!keys?.size && !before.has(id) ? kindOf(address) : [])),
  );
  const mayHaveMoved = ([id, { address, keys, repetition }]: [string, Expansion]) => {
    const isOpaque = !address.resource && !moduleAt(baseConfig.evaluator.root, address);
    const now = expansions.get(id);
    if (!isOpaque && keys?.size)
      return now
        ? !now.keys && now.repetition !== repetition
        : [kindOf(address), "module"].some((kind) => newAndUnseen.has(kind));
    if (now?.repetition !== repetition) return true;
    if (keys?.size === 0)
      return address.resource?.mode !== "data" && mayRekey(baseConfig.evaluator.root, evaluator.root, address);
    // In a module that may be on, any key may have changed.
    return !address.resource && !isOpaque;
  };
  if (![...before].some(mayHaveMoved)) return undefined;
  const comparison = entryOf(comparisons, baseConfig, () => new ConfigComparison(baseConfig.evaluator, evaluator));
  return withoutPiecemeal(comparison.pair(match, answers));
}

/** Leaves out each call that is not installed, if the user's blocks take its members to the new call one by one. */
function withoutPiecemeal(comparison: VersionComparison): VersionComparison {
  const statements = statementsOf(comparison.expanded);
  const [sources, destinations] = [indexBy("from", statements), indexBy("to", statements)];
  const inside = (index: typeof sources, { module }: Address) =>
    index.matching(instancePath({ module })).flatMap(({ children }) => children.flatMap((child) => child.all()));
  const isPiecemeal = ({ address }: StoredObject, instance: Instance | undefined) => {
    if (!instance || !isContents(address) || formatAddress(address) === instance.id) return false;
    const arriving = new Set(inside(destinations, instance.address));
    return inside(sources, address).some((statement) => arriving.has(statement));
  };
  return {
    ...comparison,
    pairs: comparison.pairs.filter(({ object, instance }) => !isPiecemeal(object, instance)),
    questions: comparison.questions.filter(({ object, candidates }) => !isPiecemeal(object, candidates[0]?.instance)),
  };
}
