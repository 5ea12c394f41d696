import {
  type Address,
  append,
  type BlockMove,
  declaredAddress,
  distinctBy,
  entryOf,
  expansionAt,
  formatAddress,
  inAddressOrder,
  isContents,
  lastKey,
  type ModuleInstance,
  type MovedBlock,
  type Narrowed,
  type Pair,
  type Rekeyed,
  type ReportedQuestion,
  repeatAlike,
  stays,
  stepsOf,
  surroundings,
  wholeOf,
  withKey,
  withoutKeys,
} from "../../model/index.ts";
import { isDeclared, simulate } from "../../moves/index.ts";
import type { PriorInstance } from "../prior-instances.ts";
import type { VersionComparison } from "./compare.ts";
import { questionsOf } from "./questions.ts";
import { narrowedOf, rekeyedOf } from "./rekeyed.ts";
import type { SymbolicConfig } from "./symbolic-config.ts";

/** How the addresses of a module differ between two versions, for any consumer. Each list is in order. */
export interface AddressChanges {
  readonly destroyed: readonly Address[];
  /** Those of `destroyed` that an answer lets go. */
  readonly confirmed: readonly Address[];
  readonly created: readonly Address[];
  readonly forgotten: readonly Address[];
  /** Each with the old block that it is about. */
  readonly questions: readonly { readonly block: Address; readonly question: ReportedQuestion }[];
  readonly rekeyed: readonly Rekeyed<Address>[];
  readonly narrowed: readonly Narrowed<Address>[];
  /** The moves that Terraform implies, and those that a downloaded module ships. */
  readonly implied: readonly MovedBlock[];
}

export function addressChangesOf(comparison: VersionComparison): AddressChanges {
  const { before, after, priorInstances, pairs } = comparison;
  const questions = questionsOf(comparison);
  const paired = new Set(pairs.map(({ object }) => object));
  const left = priorInstances.filter(({ object }) => !paired.has(object) && !questions.has(object));
  const offered = comparison.questions.flatMap(({ candidates }) => candidates);
  const taken = new Set([
    ...[...pairs, ...offered].map(({ instance }) => instance.id),
    ...left.map(({ address }) => formatAddress(address)),
  ]);
  const oldOnes = (some: readonly PriorInstance[]) =>
    listed(
      before,
      some.map(({ object }) => object),
    );
  const asked = Array.from(questions, ([{ address }, question]) => ({ block: withoutKeys(address), question }));
  return {
    destroyed: oldOnes(left.filter((prior) => isLost(comparison, prior))),
    confirmed: listed(before, [...comparison.confirmed]),
    created: listed(
      after,
      after.instances.filter(({ id }) => !taken.has(id)),
    ),
    forgotten: oldOnes(left.filter(({ fate }) => fate === "forgotten")),
    // Of the questions that read alike, the first speaks for all.
    questions: ordered(asked.reverse(), ({ question }) => question.from),
    rekeyed: ordered(rekeyedOf(comparison), ({ from, to }) => `${formatAddress(from)} ${formatAddress(to)}`),
    narrowed: ordered(narrowedOf(comparison), ({ address }) => formatAddress(address)),
    implied: ordered([...impliedOf(comparison), ...movedByDownloads(comparison)], ({ from }) => formatAddress(from)),
  };
}

function ordered<T>(items: readonly T[], spell: (item: T) => string): T[] {
  return inAddressOrder(distinctBy(items, spell), spell);
}

/** An instance that stands for any number goes by its whole block. */
function listed(config: SymbolicConfig, items: readonly { readonly address: Address }[]): Address[] {
  return ordered(
    items.map(({ address }) => (config.isMany(address) ? wholeOf(address) : declaredAddress(address))),
    formatAddress,
  );
}

/** The objects that get to another key with no block, each by the outermost step that changes. */
function impliedOf({ priorInstances, pairs, shipped, unshipped }: VersionComparison): MovedBlock[] {
  const decided = new Set(priorInstances.flatMap(({ object, decided }) => (decided ? object : [])));
  const needsBlock = new Set([...shipped, ...unshipped]);
  return pairs.flatMap((pair) => {
    if (!stays(pair) || decided.has(pair.object) || needsBlock.has(pair)) return [];
    const steps = stepsOf(pair.instance.address);
    return stepsOf(pair.object.address)
      .flatMap((from, at) => (steps[at] && lastKey(steps[at]) !== lastKey(from) ? { from, to: steps[at] } : []))
      .slice(0, 1);
  });
}

function movedByDownloads({ before, after, priorInstances, expanded }: VersionComparison): MovedBlock[] {
  if (expanded.modules.every(({ own }) => own)) return [];
  const addresses = priorInstances.flatMap(({ object, decided }) => (decided ? object.address : []));
  const modules = expanded.modules.map((module) => (module.own ? module : { ...module, moved: [] }));
  const [byOwn, byAll] = [simulate(addresses, { ...expanded, modules }), simulate(addresses, expanded)];
  return addresses.flatMap((from, at) => {
    const [halfway = from, to = from] = [byOwn.outcomes[at]?.address, byAll.outcomes[at]?.address];
    if (formatAddress(halfway) === formatAddress(to)) return [];
    return before.isMany(from) && after.isMany(to) ? { from: wholeOf(from), to: wholeOf(to) } : { from, to };
  });
}

/** Not where a module that is not installed is still called, nor where the consumer may still choose its key. */
function isLost({ after, expanded }: VersionComparison, { address, fate }: PriorInstance): boolean {
  if (fate !== "open") return fate === "destroyed";
  const shown = declaredAddress(address);
  const isChosen = (step: Address) => repeatAlike(step, shown) && after.isMany(step);
  const keys = [...(expansionAt(expanded, shown)?.keys ?? [])];
  return !isDeclared(shown, expanded) && !keys.some((key) => isChosen(withKey(shown, key)));
}

/** Each block as it reads from the top, with the evidence of a pair that it serves. */
export function movesOf({ blocks, shipped, expanded }: VersionComparison, shown = (end: Address) => end): BlockMove[] {
  const dirs = new Map(expanded.modules.map(({ path, dir }) => [path.join("."), dir]));
  const instancesOf = new Map([[".", new Map<string, ModuleInstance>([["", []]])]]);
  const served = new Map<string, Pair[]>();
  for (const pair of shipped) {
    const { object, instance } = pair;
    for (const { module } of stepsOf({ module: instance.address.module })) {
      const dir = dirs.get(module.map(({ name }) => name).join(".")) ?? "";
      entryOf(instancesOf, dir, () => new Map()).set(formatAddress({ module }), module);
    }
    const around = [object.address, instance.address].flatMap((address) => [address, ...surroundings(address)]);
    for (const id of new Set(around.map(formatAddress))) append(served, id, pair);
  }
  const moves = blocks.flatMap(({ dir, block }) =>
    [...(instancesOf.get(dir)?.values() ?? [])].flatMap((home) => {
      const fromTop = (end: Address) => ({ ...end, module: [...home, ...end.module] });
      const [from, to] = [fromTop(block.from), fromTop(block.to)];
      const [first, ...others] = served.get(formatAddress(from)) ?? served.get(formatAddress(to)) ?? [];
      if (!first) return [];
      // The attributes of a module's many resources would say nothing in one list.
      const edited = block.from.resource || isContents(first.object.address) ? [first, ...others] : [];
      return {
        from: formatAddress(shown(from)),
        to: formatAddress(shown(to)),
        evidence: first.evidence,
        differing: [...new Set(edited.flatMap(({ differing }) => differing))],
      };
    }),
  );
  return inAddressOrder(moves, ({ from }) => from);
}
