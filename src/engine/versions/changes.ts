import {
  type Address,
  configAddress,
  formatAddress,
  inAddressOrder,
  type ModuleInstance,
} from "../../model/address.ts";
import { append, entryOf, groupBy } from "../../model/collections.ts";
import type { ModuleChanges } from "../../model/module-changes.ts";
import { MAX_CANDIDATES, type Pair } from "../../model/proposal.ts";
import type { Addressed, ReportedQuestion } from "../../model/report.ts";
import { isDeclared } from "../../moves/declared.ts";
import { surroundings } from "../unknown-blocks.ts";
import type { VersionComparison } from "./compare.ts";
import { CALL, lastKey, type Outline, stepsOf, withKey } from "./outline.ts";
import { rekeyedOf } from "./rekeyed.ts";
import { remoteHomes } from "./remote.ts";
import { spell, spellIn, spellMove, visible } from "./spelling.ts";

/** A comparison in the module's own addresses. `fileOf` gives the file for the new blocks of a folder. */
export function changesOf(comparison: VersionComparison, fileOf: (dir: string) => string): ModuleChanges {
  const { before, after, standings, pairs, blocks, layout } = comparison;
  const questions = questionsOf(comparison);
  const settled = new Set([...pairs, ...questions].map(({ object }) => object));
  const left = standings.filter(({ object }) => !settled.has(object));
  // What a module that is not installed held is not known, so one that is still called has lost nothing.
  const lost = left.filter(
    ({ address, fate }) =>
      fate === "destroyed" || (fate === "open" && !isDeclared(visible(address), layout) && !mayRemain(after, address)),
  );
  const taken = new Set([
    ...[...pairs, ...comparison.questions.flatMap(({ candidates }) => candidates)].map(({ instance }) => instance.id),
    ...left.map(({ address }) => formatAddress(address)),
  ]);
  const listed = (outline: Outline, addresses: readonly Address[]): Addressed[] =>
    inAddressOrder([...new Set(addresses.map((address) => spellIn(outline, address)))], (address) => address).map(
      (address) => ({ address }),
    );
  const confirmed = new Set(Array.from(comparison.confirmed, ({ address }) => spellIn(before, address)));
  return {
    moves: movesOf(comparison),
    questions: inAddressOrder(
      [...groupBy(questions, ({ asked }) => asked.from).values()].flatMap(([first]) => first?.asked ?? []),
      ({ from }) => from,
    ),
    destroyed: listed(
      before,
      lost.map(({ object }) => object.address),
    ).map((entry) => (confirmed.has(entry.address) ? { ...entry, confirmed: true } : entry)),
    created: listed(
      after,
      after.instances.flatMap(({ id, address }) => (taken.has(id) ? [] : address)),
    ),
    forgotten: listed(
      before,
      left.flatMap(({ object, fate }) => (fate === "forgotten" ? object.address : [])),
    ),
    rekeyed: rekeyedOf(comparison),
    blocks: blocks.map(({ dir, block }) => ({
      file: fileOf(dir),
      from: formatAddress(block.from),
      to: formatAddress(block.to),
    })),
  };
}

/** Whether its block is still there, with keys that a consumer chooses and that may be the same. */
function mayRemain(after: Outline, address: Address): boolean {
  const shown = visible(address);
  const keys = after.evaluation.layout.expansions.get(formatAddress(withKey(shown, undefined)))?.keys ?? [];
  const kind = typeof lastKey(shown);
  return [...keys].some((key) => typeof key === kind && after.keyedBy(withKey(shown, key)) !== undefined);
}

function questionsOf(comparison: VersionComparison) {
  const { before, after, questions, standings, pairs, layout } = comparison;
  const outlines = [before, after] as const;
  const homesOf = remoteHomes(comparison);
  const asked = questions.flatMap(({ object, doubt, candidates, candidateCount }) => {
    const spelled = candidates.map(({ instance, agreeing, differing }) => {
      return { ...spellMove(outlines, object.address, instance.address), agreeing, differing };
    });
    const from = spelled[0]?.from;
    const others = spelled
      .filter(({ to }) => to !== from)
      .map(({ to, agreeing, differing }) => ({ to, agreeing, differing }));
    if (!from || spelled[0]?.to === from) return [];
    return { object, asked: { from, reason: doubt, needs: [], candidates: others, candidateCount } };
  });
  const settled = new Set([...[...pairs, ...questions].map(({ object }) => object), ...comparison.confirmed]);
  const remote = standings.flatMap(({ object, address, fate }) => {
    const isGone =
      fate === "open" && !settled.has(object) && !layout.expansions.has(formatAddress(withKey(address, undefined)));
    const homes = isGone ? homesOf(object) : [];
    const candidates = homes
      .slice(0, MAX_CANDIDATES)
      .map((to) => ({ to: spell(withKey(to, undefined)), agreeing: [], differing: [] }));
    const needs = homes.slice(0, 1).map(({ module }) => ({ kind: "module" as const, name: configAddress({ module }) }));
    const from = spell(withKey(object.address, undefined));
    return homes.length > 0
      ? { object, asked: { from, reason: "unknown" as const, needs, candidates, candidateCount: homes.length } }
      : [];
  });
  return [...asked, ...remote] satisfies { asked: ReportedQuestion }[];
}

export function movesOf({ blocks, shipped, layout }: VersionComparison): ModuleChanges["moves"] {
  const dirs = new Map(layout.modules.map(({ path, dir }) => [path.join("."), dir]));
  const homes = new Map<string, Map<string, ModuleInstance>>([[".", new Map([["", []]])]]);
  const witnesses = new Map<string, Pair[]>();
  for (const pair of shipped) {
    for (const { module } of stepsOf({ module: pair.instance.address.module })) {
      const dir = dirs.get(module.map(({ name }) => name).join(".")) ?? "";
      entryOf(homes, dir, () => new Map()).set(spell({ module }), module);
    }
    const { object, instance } = pair;
    const around = [object.address, instance.address].flatMap((address) => [address, ...surroundings(address)]);
    for (const id of new Set(around.map(spell))) append(witnesses, id, pair);
  }
  const moves = blocks.flatMap(({ dir, block }) =>
    [...(homes.get(dir)?.values() ?? [])].flatMap((home) => {
      const [from = "", to = ""] = [block.from, block.to].map((end) =>
        spell({ ...end, module: [...home, ...end.module] }),
      );
      const pairs = witnesses.get(from) ?? witnesses.get(to) ?? [];
      const differing =
        pairs.every(({ instance }) => instance.address.resource.type === CALL) || block.from.resource
          ? pairs.flatMap((pair) => pair.differing)
          : [];
      return pairs[0] ? { from, to, evidence: pairs[0].evidence, differing: [...new Set(differing)] } : [];
    }),
  );
  return inAddressOrder(moves, ({ from }) => from);
}
