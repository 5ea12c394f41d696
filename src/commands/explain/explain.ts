import { refusingOverflow } from "../../config/index.ts";
import { type Account, type Explanation, groupBy, InputError } from "../../model/index.ts";
import { type Request, RunScope } from "../../project/index.ts";
import type { ValueOptions } from "../../report/index.ts";
import { checkOptions, EXPLAIN_OPTIONS } from "../options.ts";
import { analyseAccepting } from "../suggest/accept.ts";
import { analyseAll, suggestionOf } from "../suggest/suggest.ts";
import { Comparer, type Couple, closest } from "./comparer.ts";
import { checkAddress, type Ends, endsAt, endsOf, type NewEnd, type OldEnd } from "./ends.ts";
import { Verdicts } from "./verdicts.ts";

export interface ExplainOptions extends Request, ValueOptions {
  /** An old or a new address. */
  readonly address: string;
  /** One on the other side, to compare it with. */
  readonly other?: string;
}

/** One environment's sides, what was decided about them, and the means to compare them. */
interface ExplainContext {
  readonly ends: Ends;
  readonly verdicts: Verdicts;
  readonly comparer: Comparer;
}

/** Says why an object was paired, asked about or left, or why two were not paired. */
export async function explain(options: ExplainOptions): Promise<Explanation> {
  checkOptions(options, EXPLAIN_OPTIONS, "address");
  const { address, other, ...request } = options;
  return refusingOverflow(async () => {
    const scope = await RunScope.open(request);
    const { analyses } = await analyseAccepting(scope.targets, request, analyseAll);
    const environments = Array.from(
      groupBy(analyses, ({ deployment }) => (scope.acrossRoots ? undefined : deployment)).values(),
      endsOf,
    );
    for (const given of other === undefined ? [address] : [address, other]) checkAddress(environments, given);

    const report = await suggestionOf(scope, analyses, request);
    const comparer = new Comparer(analyses, options);
    const accounts = environments.flatMap((ends) => {
      const context = { ends, comparer, verdicts: new Verdicts(report, ends) };
      return other === undefined ? ofOne(context, address) : ofTwo(context, address, other);
    });
    if (accounts.length > 0) return { formatVersion: 1, accounts, values: comparer.values };
    throw new InputError({
      summary: `${address} and ${other} are both old addresses or both new ones.`,
      remedy: "Name one address of the state and one of the configuration.",
    });
  });
}

function ofOne(context: ExplainContext, address: string): Account[] {
  const { olds, news } = endsAt(context.ends, address);
  const arriving = news.filter((end) => !olds.some((old) => old === context.verdicts.objectFor(end)));
  return [...olds.map((old) => ofOld(context, old)), ...arriving.map((end) => ofNew(context, end))];
}

function ofOld(context: ExplainContext, old: OldEnd): Account {
  const verdict = context.verdicts.ofOld(old);
  const [first, second] = context.verdicts.named(verdict);
  const others = context.ends.news.filter((end) => end !== first).map((end): Couple => [old, end]);
  const runnerUp = second ? ([old, second] as const) : verdict.outcome === "kept" ? undefined : closest(others);
  return { ...old.analysis.label, verdicts: [verdict], ...compared(context, first && [old, first], runnerUp) };
}

function ofNew(context: ExplainContext, end: NewEnd): Account {
  const first = context.verdicts.objectFor(end);
  const others = context.ends.olds.filter((old) => old !== first).map((old): Couple => [old, end]);
  const verdicts = [context.verdicts.ofNew(end)];
  return { ...end.analysis.label, verdicts, ...compared(context, first && [first, end], closest(others)) };
}

function ofTwo(context: ExplainContext, address: string, other: string): Account[] {
  const [left, right] = [endsAt(context.ends, address), endsAt(context.ends, other)];
  const couplesOf = ({ olds }: Ends, { news }: Ends) => olds.flatMap((old) => news.map((end): Couple => [old, end]));
  const asGiven = couplesOf(left, right);
  return (asGiven.length > 0 ? asGiven : couplesOf(right, left)).map(([old, end]) => {
    const { verdicts } = context;
    const own = verdicts.objectFor(end) === old ? [] : [verdicts.ofNew(end)];
    return {
      ...old.analysis.label,
      verdicts: [verdicts.ofOld(old), ...own],
      ...compared(context, [old, end], undefined),
    };
  });
}

function compared(
  { comparer, verdicts }: ExplainContext,
  pair: Couple | undefined,
  runnerUp: Couple | undefined,
): Partial<Account> {
  return {
    ...(pair && { pair: comparer.compare(pair, verdicts) }),
    ...(runnerUp && { runnerUp: comparer.compare(runnerUp, verdicts) }),
  };
}
