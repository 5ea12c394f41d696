import { type Destroyed, groupBy, type Located, type Report, type ReportedDeployment } from "../model/index.ts";
import { describeLabel, printable, some } from "../report/index.ts";
// How a report on several deployments reads: what they have in common once, and then where one differs.

/** The report with one entry for those that several deployments share. It has no label if all do, and else their names. */
export function condensed<R extends Report>(report: R, cwd: string): R {
  const count = report.deployments.filter(({ oldSide }) => oldSide !== "unknown").length;
  if (count < 2) return report;
  const merged = <T extends Located>(entries: readonly T[], keyOf: (entry: T) => unknown[]): T[] => {
    const groups = [...groupBy(entries, (entry) => JSON.stringify(keyOf(entry))).values()];
    const common = (alike: readonly T[]) => Number(alike.length === count);
    return groups
      .sort((a, b) => common(b) - common(a))
      .flatMap((alike) => {
        const [first] = alike;
        if (!first || alike.length === 1) return alike;
        const environment = common(alike) ? undefined : some(alike.map((entry) => describeLabel(entry, cwd)));
        return { ...first, root: undefined, environment };
      });
  };
  const byAddress = <T extends Destroyed>(entries: readonly T[]) =>
    merged(entries, (entry) => [entry.address, entry.confirmed]);
  return {
    ...report,
    moves: merged(report.moves, ({ from, to, toRoot, via, conflicting }) => [from, to, toRoot, via, conflicting]),
    questions: merged(report.questions, ({ from, reason, candidates }) => [
      from,
      reason,
      candidates.map(({ to, toRoot }) => [to, toRoot]),
    ]),
    destroyed: byAddress(report.destroyed),
    created: byAddress(report.created),
    forgotten: byAddress(report.forgotten),
    unknown: byAddress(report.unknown),
    undetermined: byAddress(report.undetermined),
  };
}

const OLD_SIDES: Readonly<Record<ReportedDeployment["oldSide"], string>> = {
  state: "Compared with the state",
  base: "Compared with the old code",
  unknown: "Not compared, as neither the state nor the old code is available",
};

/** A line for each way in which deployments were compared. One deployment needs none. */
export function describeCoverage(deployments: readonly ReportedDeployment[]): string[] {
  if (deployments.length < 2 && deployments[0]?.oldSide !== "unknown") return [];
  return Object.entries(OLD_SIDES).flatMap(([side, phrase]) => {
    const own = deployments.filter(({ oldSide }) => oldSide === side);
    return own.length > 0 ? `${phrase}: ${namesOfDeployments(own)}` : [];
  });
}

export function namesOfDeployments(deployments: readonly Pick<ReportedDeployment, "name">[]): string {
  return printable(some(deployments.map(({ name }) => name)));
}
