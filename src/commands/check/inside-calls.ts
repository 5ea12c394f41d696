import { type Analysis, remoteHomesOf, type Turnover } from "../../analysis/index.ts";
import type { Unexpanded } from "../../evaluate/index.ts";
import {
  type Address,
  addressOf,
  configAddress,
  formatAddress,
  groupBy,
  type Pair,
  stays,
  stepsOf,
  withoutKeys,
} from "../../model/index.ts";
import type { Suspect } from "./suspicion.ts";

// A call whose keys are unknown has no instances, and so neither have the blocks inside it. What has become of those
// shows only in the comparisons that suppose some key.

/** What is known of the change to a configuration, by block. */
export interface Surroundings {
  readonly unknownBefore: ReadonlyMap<string, readonly Unexpanded[]>;
  readonly unknownNow: ReadonlyMap<string, readonly Unexpanded[]>;
  /** The blocks without instances whose keys are in doubt. */
  readonly doubted: ReadonlyMap<string, Omit<Suspect, "address" | "unknown" | "needs">>;
  /** The blocks in which the user's new `moved` blocks name a key or a member. */
  readonly attended: ReadonlySet<string>;
}

/** The suspects inside such calls or fed from them, and what is gone from them without being in any. */
export function insideUnknownCalls(
  analysis: Analysis,
  { gone, come }: Turnover,
  { unknownBefore, unknownNow, doubted, attended }: Surroundings,
): { readonly suspects: Suspect[]; readonly gone: Address[] } {
  const around = (unknown: Surroundings["unknownNow"], address: Address) =>
    stepsOf(address)
      .slice(0, -1)
      .flatMap((step) => unknown.get(configAddress(step)) ?? [])[0];
  const suspects = new Map<string, Suspect>();
  const add = (to: Address, from: Address | undefined, found: Partial<Suspect>) => {
    const [block, within] = [configAddress(to), around(unknownNow, to)];
    const call = within ?? (from && around(unknownBefore, from));
    if (!call) return false;
    const suspect = { address: withoutKeys(to), unknown: within ? "now" : "base", needs: call.needs } as const;
    if (!suspects.get(block)?.rekeyed)
      suspects.set(block, { ...suspect, isNew: false, ...suspects.get(block), ...found, mayGain: false });
    return true;
  };

  for (const [block, found] of doubted) add(addressOf(block), undefined, found);
  if (!analysis.project.stateless) return { suspects: [...suspects.values()], gone: [] };

  for (const address of come) add(address, undefined, { isNew: true });
  const accounted = new Set<string>();
  for (const { object, instance } of unsettledMoves(analysis)) {
    const [from, block] = [configAddress(object.address), configAddress(instance.address)];
    const doubt = from === block ? "its keys have changed" : `it may be what ${from} was`;
    const spelling = [formatAddress(object.address), instance.id];
    if (add(instance.address, object.address, { doubt, spelling, rekeyed: !attended.has(block) })) accounted.add(from);
  }

  const lost = new Set(gone.map(configAddress));
  const homed = (analysis.unseen ? remoteHomesOf(analysis.unseen) : []).filter(({ object }) =>
    [lost, unknownBefore].some((blocks) => blocks.has(configAddress(object.address))),
  );
  for (const [name, entries] of groupBy(homed, ({ call }) => configAddress(call))) {
    const holds = entries.map(({ object }) => configAddress(object.address));
    for (const { object, call } of entries)
      add(call, object.address, { holds, needs: [{ kind: "module", name }], unknown: "now" });
  }
  return { suspects: [...suspects.values()], gone: gone.filter((address) => !accounted.has(configAddress(address))) };
}

/** What the comparison for every input takes for moved or asks about, and has no block for. */
function unsettledMoves({ unseen }: Analysis): Pick<Pair, "object" | "instance">[] {
  const asked = unseen?.questions.flatMap(({ object, candidates: [best] }) =>
    best ? { object, instance: best.instance } : [],
  );
  // A block that only repeats in another way is presumed to stay, though under another key.
  const moves = (pair: Pair) => !stays(pair) || formatAddress(pair.object.address) !== pair.instance.id;
  return [...(unseen?.unshipped ?? []).filter(moves), ...(asked ?? [])];
}
