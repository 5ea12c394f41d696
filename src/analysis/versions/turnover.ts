import { moduleAt } from "../../config/index.ts";
import {
  type Address,
  configAddress,
  distinctBy,
  type Expansion,
  formatAddress,
  groupBy,
  lastKey,
  stepsOf,
  wholeOf,
  withKey,
} from "../../model/index.ts";
import { isDeclared } from "../../moves/index.ts";
import type { Follow } from "./block-changes.ts";
import type { SymbolicConfig, SymbolicConfigs } from "./symbolic-config.ts";

/** What comes and goes inside the calls whose keys are unknown. Those calls have no key in these addresses. */
export interface Turnover {
  /** Resources, calls of modules that are not installed, and instances of either. */
  readonly gone: readonly Address[];
  /** Blocks and calls. */
  readonly come: readonly Address[];
}

export function turnoverOf({ before, after }: SymbolicConfigs, follow: Follow): Turnover {
  const [old, now] = [inhabited(before), inhabited(after)];
  const existed = new Set(old.map(({ address }) => configAddress(follow(address, true))));
  const blocks = groupBy(now, ({ address }) => configAddress(address));
  const remains = (address: Address, whole: boolean) => {
    const to = follow(address, whole);
    // Whether a key and none may stand for each other is for the move rules to say.
    const hasKey = ({ address: block, keys }: Expansion) =>
      whole || after.isUnknown(block) || [...(keys ?? [])].some((key) => (key ?? 0) === (lastKey(to) ?? 0));
    return blocks.get(configAddress(to))?.some(hasKey) ?? isDeclared(to, after.evaluation.expanded) === undefined;
  };
  const gone = old.flatMap(({ address, keys = [] }) => {
    if (!isInside(before, address) || (!address.resource && moduleAt(before.root, address))) return [];
    const instances = Array.from(keys, (key) => withKey(address, key));
    const lost = instances.filter((instance) => !remains(instance, false));
    if (lost.length === instances.length && !remains(address, true)) return [address];
    return before.isUnknown(address) ? [] : lost;
  });
  const come = now.flatMap(({ address }) =>
    isInside(after, address) && !existed.has(configAddress(address)) ? address : [],
  );
  return { gone: forAnyKey(before, gone), come: forAnyKey(after, come) };
}

function inhabited({ evaluation }: SymbolicConfig): Expansion[] {
  return [...evaluation.expanded.expansions.values()].filter(
    ({ address, keys }) => keys?.size !== 0 && address.resource?.mode !== "data",
  );
}

function isInside(config: SymbolicConfig, address: Address): boolean {
  return stepsOf(address).slice(0, -1).some(config.isUnknown);
}

function forAnyKey(config: SymbolicConfig, addresses: readonly Address[]): Address[] {
  const general = addresses.map(({ module, resource }) => ({
    module: stepsOf({ module }).flatMap((step) => (config.isUnknown(step) ? wholeOf(step) : step).module.slice(-1)),
    resource,
  }));
  return distinctBy(general, formatAddress);
}
