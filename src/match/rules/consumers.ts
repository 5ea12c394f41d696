import { append, entryOf, groupBy, only, take } from "../../model/collections.ts";
import type { Board, Decision } from "../board.ts";
import { blockOf, changeOf } from "../flows.ts";
import { isContradicted, isSupported, readsOwnValue, suspects, test } from "../hypothesis.ts";
import { isFree, type New, type Old, type Sighting } from "../sides.ts";
import { isLightlyEdited } from "../weights.ts";
import { dissentCheck } from "./dissent.ts";
import { agreeing, isAvailable, type Rule } from "./rule.ts";

const MAX_SIGHTINGS = 8;

/** The free objects whose own value a paired object holds where it now refers to this instance. */
export function sighted(board: Board, side: New): Map<Old, Sighting> {
  const found = new Map<Old, Sighting>();
  for (const sighting of take(side.sightings, MAX_SIGHTINGS)) {
    for (const old of suspects(board, sighting, side) ?? []) {
      if (found.has(old) || test(board, sighting, side, old) !== "confirms") continue;
      if (readsOwnValue(board, sighting, side, old)) found.set(old, sighting);
    }
  }
  return found;
}

/** Claims outlast a round, since an object that was split in two is sighted for each half at a different time. */
const claimsOn = new WeakMap<Old, Map<New, readonly Old[]>>();

/** An object that a consumer vouches for may have gained or lost a setting, if its name stands. */
function passes(board: Board, side: New, old: Old): boolean {
  const pool = board.poolOf(side);
  const assessment = pool.assess(side, old);
  const retexted = assessment.conflicts.some(({ kind }) => kind === "text");
  return (assessment.clean || (!retexted && isLightlyEdited(pool, assessment))) && !isContradicted(board, side, old);
}

/** Twins are told apart by the objects that hold their values. */
export const byConsumers: Rule = (board, sides) => {
  const options = sides.map((side) => {
    const fitting = [...sighted(board, side)].filter(([old]) => passes(board, side, old));
    const olds = fitting.map(([old]) => old);
    for (const old of olds) entryOf(claimsOn, old, () => new Map<New, readonly Old[]>()).set(side, olds);
    return { side, fitting };
  });
  return options.flatMap(({ side, fitting }): Decision[] => {
    const [old, sighting] = only(fitting) ?? [];
    if (!old || !sighting) return [];
    // A rival that was sighted in a set has the rest of that set to go to.
    const needsIt = ([rival, olds]: [New, readonly Old[]]) =>
      rival !== side && isFree(rival) && olds.filter(isFree).length === 1;
    if ([...(claimsOn.get(old) ?? [])].some(needsIt)) return [];
    const { instance, partner } = sighting.consumer;
    // A consumer may have been pointed at another twin on purpose. Not so if both change address in the same way.
    const follows =
      partner && changeOf(partner.address, instance.address) === changeOf(old.address, side.instance.address);
    if (!(old === side.home || follows || isAvailable(board, side, old)) || !isSupported(board, side, old)) return [];
    return [{ side, old, evidence: [{ kind: "consumer", address: instance.id, attribute: sighting.path.join(".") }] }];
  });
};

/** The paired objects that depend on each block, by its address with no keys. */
export function dependantsOn(board: Board): (side: New, old: Old) => New | undefined {
  const dependants = new Map<string, New[]>();
  for (const dependant of board.flows.samples()) {
    for (const block of dependant.instance.dependencies) append(dependants, block, dependant);
  }
  return (side, old) => {
    const [before, after] = [blockOf(old.object.address), blockOf(side.instance.address)];
    if (before === after) return undefined;
    return dependants.get(after)?.find(({ partner }) => partner?.object.dependencies.includes(before));
  };
}

/** A state records dependencies without keys, so they tell only of blocks that have one instance. */
export const byDependants: Rule = (board, sides) => {
  const dependantOf = dependantsOn(board);
  const dissents = dissentCheck(board);
  const newBlocks = groupBy(board.news.values(), ({ instance }) => blockOf(instance.address));
  const oldBlocks = groupBy(board.olds, ({ object }) => blockOf(object.address));
  return sides.flatMap((side): Decision[] => {
    if (newBlocks.get(blockOf(side.instance.address))?.length !== 1) return [];
    const pool = board.poolOf(side);
    const group = pool.groupOf(side);
    const old = pool.survey(group).exhaustive
      ? only(pool.fits(group).filter((other) => dependantOf(side, other)))
      : undefined;
    const dependant = old && dependantOf(side, old);
    if (!old || !dependant || oldBlocks.get(blockOf(old.object.address))?.length !== 1) return [];
    const assessment = pool.assessGroup(group, old);
    const rivals = pool.claimants(old).flatMap((rival) => (pool.assessGroup(rival, old).clean ? [...rival.free] : []));
    const proved =
      assessment.agreements.length > 0 &&
      !assessment.identity.unverified &&
      !rivals.some((rival) => rival !== side && dependantOf(rival, old)) &&
      isAvailable(board, side, old) &&
      !isContradicted(board, side, old) &&
      !dissents(side, old) &&
      isSupported(board, side, old);
    return proved
      ? [{ side, old, evidence: [{ kind: "dependant", address: dependant.instance.id }, ...agreeing(assessment)] }]
      : [];
  });
};
