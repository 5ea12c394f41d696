import { locatingErrors } from "../../config/blocks.ts";
import { groupBy } from "../../model/collections.ts";
import { InputError } from "../../model/diagnostic.ts";
import type { Account, Explanation } from "../../model/explanation.ts";
import { analyseAll, suggestionOf } from "../suggest.ts";
import { openTargets, type Request } from "../targets.ts";
import { Comparer, type Couple, closest } from "./comparer.ts";
import { checkAddress, type Ends, endsAt, endsOf, type NewEnd, type OldEnd } from "./ends.ts";
import { Verdicts } from "./verdicts.ts";

export interface ExplainOptions extends Request {
  /** An old or a new address. */
  readonly address: string;
  /** One on the other side, to compare it with. */
  readonly other?: string;
}

/** One environment's sides, what was decided about them, and the means to compare them. */
interface Scene {
  readonly ends: Ends;
  readonly verdicts: Verdicts;
  readonly comparer: Comparer;
}

/** Says why an object was paired, asked about or left, or why two were not paired. */
export function explain({ address, other, ...request }: ExplainOptions): Promise<Explanation> {
  return locatingErrors(async () => {
    const analyses = await analyseAll(await openTargets(request));
    const environments = Array.from(groupBy(analyses, ({ label }) => label.environment).values(), endsOf);
    for (const given of other === undefined ? [address] : [address, other]) checkAddress(environments, given);

    const report = await suggestionOf(analyses, request);
    const comparer = new Comparer(analyses);
    const accounts = environments.flatMap((ends) => {
      const scene = { ends, comparer, verdicts: new Verdicts(report, ends) };
      return other === undefined ? ofOne(scene, address) : ofTwo(scene, address, other);
    });
    if (accounts.length > 0) return { formatVersion: 1, accounts, values: comparer.values };
    throw new InputError({
      summary: `${address} and ${other} are on the same side.`,
      remedy: "Name one address of the state and one of the configuration.",
    });
  });
}

function ofOne(scene: Scene, address: string): Account[] {
  const { olds, news } = endsAt(scene.ends, address);
  const arriving = news.filter((end) => !olds.some((old) => old === scene.verdicts.objectFor(end)));
  return [...olds.map((old) => ofOld(scene, old)), ...arriving.map((end) => ofNew(scene, end))];
}

function ofOld(scene: Scene, old: OldEnd): Account {
  const verdict = scene.verdicts.ofOld(old);
  const [first, second] = scene.verdicts.named(verdict);
  const others = scene.ends.news.filter((end) => end !== first).map((end): Couple => [old, end]);
  const runnerUp = second ? ([old, second] as const) : verdict.outcome === "kept" ? undefined : closest(others);
  return { ...old.analysis.label, verdicts: [verdict], ...compared(scene, first && [old, first], runnerUp) };
}

function ofNew(scene: Scene, end: NewEnd): Account {
  const first = scene.verdicts.objectFor(end);
  const others = scene.ends.olds.filter((old) => old !== first).map((old): Couple => [old, end]);
  const verdicts = [scene.verdicts.ofNew(end)];
  return { ...end.analysis.label, verdicts, ...compared(scene, first && [first, end], closest(others)) };
}

function ofTwo(scene: Scene, address: string, other: string): Account[] {
  const [left, right] = [endsAt(scene.ends, address), endsAt(scene.ends, other)];
  const couplesOf = ({ olds }: Ends, { news }: Ends) => olds.flatMap((old) => news.map((end): Couple => [old, end]));
  const asGiven = couplesOf(left, right);
  return (asGiven.length > 0 ? asGiven : couplesOf(right, left)).map(([old, end]) => {
    const { verdicts } = scene;
    const own = verdicts.objectFor(end) === old ? [] : [verdicts.ofNew(end)];
    return {
      ...old.analysis.label,
      verdicts: [verdicts.ofOld(old), ...own],
      ...compared(scene, [old, end], undefined),
    };
  });
}

function compared(
  { comparer, verdicts }: Scene,
  pair: Couple | undefined,
  runnerUp: Couple | undefined,
): Partial<Account> {
  return {
    ...(pair && { pair: comparer.compare(pair, verdicts) }),
    ...(runnerUp && { runnerUp: comparer.compare(runnerUp, verdicts) }),
  };
}
