import { formatKey, formatModule, type ResourceAddress } from "../../model/address.ts";
import { groupBy, only } from "../../model/collections.ts";
import type { Board, Decision } from "../board.ts";
import { isContradicted } from "../hypothesis.ts";
import type { Group, Pool } from "../pool.ts";
import { isFree, type New, type Old } from "../sides.ts";
import { isSupported } from "../support.ts";
import { dissentCheck } from "./dissent.ts";
import { isAvailable, type Rule } from "./rule.ts";

/** Being the last one left is no evidence, unless an answer has just shared out the rest of as many equal twins. */
export const byElimination: Rule = (board, sides) => {
  const answered = new Set(Array.from(board.answered, (side) => board.poolOf(side).groupOf(side)));
  if (answered.size === 0) return [];
  const members = groupBy(board.news.values(), (side) => board.poolOf(side).groupOf(side));
  const [dissents, isTurnover] = [dissentCheck(board), turnoverCheck(board)];
  return sides.flatMap((side): Decision[] => {
    const pool = board.poolOf(side);
    const group = pool.groupOf(side);
    if (!answered.has(group) || group.free.size > 1 || !pool.survey(group).exhaustive) return [];
    const old = only(pool.fits(group));
    if (!old || old.ruling?.destroy) return [];
    const isTwin = (other: Old | undefined) => other !== undefined && pool.assessGroup(group, other).clean;
    const proved =
      members.get(group)?.every((member) => member === side || isTwin(member.partner)) &&
      !wentElsewhere(board, pool, group, old) &&
      pool.claimants(old).every((rival) => rival === group || !pool.assessGroup(rival, old).clean) &&
      !isTurnover(side, old) &&
      !dissents(side, old) &&
      isAvailable(board, side, old) &&
      !isContradicted(board, side, old) &&
      isSupported(board, side, old);
    return proved ? [{ side, old, evidence: [{ kind: "elimination" }] }] : [];
  });
};

/** The module instance and key that an object shares with its companions. A plain resource of the root has none. */
function companyOf({ module, resource }: ResourceAddress): string {
  return formatModule(module) + formatKey(resource.key);
}

/**
 * Equal numbers may also be one twin that goes and another that comes. Tells whether the last two look like that:
 * the object's companions are going, or the instance's companions or consumers are new.
 */
function turnoverCheck(board: Board): (side: New, old: Old) => boolean {
  const goes = (old: Old) => {
    const pool = board.poolOf(old);
    return old.ruling?.destroy || !pool.claimants(old).some((group) => pool.assessGroup(group, old).clean);
  };
  const comes = (side: New) => !side.partner && (side.created || board.poolOf(side).fitsOf(side).length === 0);
  const olds = groupBy(board.olds.filter(isFree), ({ address }) => companyOf(address));
  const news = groupBy(board.news.values(), ({ instance }) => companyOf(instance.address));
  for (const companies of [olds, news]) companies.delete("");
  return (side, old) =>
    (olds.get(companyOf(old.address)) ?? []).some(goes) ||
    [...(news.get(companyOf(side.instance.address)) ?? []), ...board.waitingFor(side)].some(comes);
}

/** Whether an answer took a twin out of the tie, which then had more objects than instances. */
function wentElsewhere(board: Board, pool: Pool, group: Group, old: Old): boolean {
  const left = (other: Old) =>
    other.partner !== undefined &&
    other.partner.group !== group &&
    board.answered.has(other.partner) &&
    pool.assessGroup(group, other).clean;
  const [rarest] = pool
    .assessGroup(group, old)
    .agreements.toSorted((a, b) => pool.holderCount(a) - pool.holderCount(b));
  return rarest ? pool.someHolder(rarest, left) : pool.olds.some(left);
}
