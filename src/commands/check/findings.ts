import { type CheckReport, formatAddress } from "../../model/index.ts";
import { destructiveBlocks, type Fault, replacementsOf, staleDiagnostics } from "../../report/index.ts";
import type { CheckContext } from "./context.ts";
import { destructionFindings, replacementFindings, sharedFindings } from "./destruction.ts";
import { moveFindings } from "./moves.ts";
import { questionFindings } from "./questions.ts";
import { reminderOf, scriptedObjects } from "./scripts.ts";
import { suspicionOf } from "./suspects.ts";
import { unreadFiles } from "./unchecked.ts";
import { unevaluatedFindings } from "./unevaluated.ts";

export type Judgement = Pick<
  CheckReport,
  "findings" | "reminders" | "replaced" | "deletions" | "questions" | "destroyed"
>;

/** Judges one state. Each object comes up under the first rule that fits it. What is unchecked is still among the findings. */
export function judge(given: CheckContext, contradicted: readonly Fault[], failOnDestroy: boolean): Judgement {
  const scripted = scriptedObjects(given);
  // A command writes the script anew, and has to keep the answers that only the script records.
  const answers = [...scripted.values()].flatMap(({ answer }) => (answer ? ["--move", answer] : []));
  const context: CheckContext = { ...given, command: (...words) => given.command(...answers, ...words) };
  const confirmed = new Set(context.destroyed.flatMap(({ address, confirmed }) => (confirmed ? address : [])));
  const misled = new Set(contradicted.flatMap(({ objects }) => objects));
  const destructive = destructiveBlocks(context.analysis).filter(({ objects }) =>
    objects.some((object) => !misled.has(object) && !confirmed.has(formatAddress(object.address))),
  );
  const ofMoves = moveFindings(context, { destructive, contradicted });
  const shared = sharedFindings(context);
  const covered = new Set([...ofMoves, ...shared].flatMap(({ addresses }) => addresses));

  // That an unknown block could hold an object is no evidence, so it is that block which is in question.
  const questions = context.questions.filter(({ from }) => !covered.has(from));
  const asked = questions.filter(({ reason }) => reason !== "unknown");
  const undetermined = [
    ...questions.flatMap(({ from, reason }) => (reason === "unknown" ? from : [])),
    ...context.undetermined.flatMap(({ address }) => (covered.has(address) ? [] : address)),
  ];
  const unevaluated = unevaluatedFindings(context, undetermined, suspicionOf(context.analysis, context.mended));
  const lost = [...context.destroyed.filter(({ address }) => !covered.has(address)), ...unevaluated.deleted];
  const destructions = destructionFindings(context, lost, failOnDestroy);
  const failing = new Set(destructions.flatMap(({ addresses }) => addresses));
  const deleted = new Set(unevaluated.deleted.map(({ address }) => address));

  // An object that is in question, or that a faulty block misleads, is replaced only for want of its move.
  const astray = new Set([
    ...context.questions.map(({ from }) => from),
    ...[...misled].map(({ address }) => formatAddress(address)),
  ]);
  const doomed = new Set(context.destroyed.map(({ address }) => address));
  const replacements = replacementsOf(context.analysis).filter(({ object }) => {
    const from = formatAddress(object.address);
    return !astray.has(from) && !doomed.has(from);
  });
  const moving = [...ofMoves, ...questionFindings(context, asked)];
  return {
    findings: [
      ...moving.filter((finding) => !reminderOf(finding, scripted)),
      ...staleDiagnostics(context.analysis).map(({ place, summary, remedy }) =>
        context.finding("stale-reference", { place, message: summary, addresses: [], fix: { summary: remedy } }),
      ),
      ...shared,
      ...unevaluated.findings,
      ...destructions,
      ...(failOnDestroy ? replacementFindings(context, replacements) : []),
      ...unreadFiles(context),
    ],
    reminders: moving.flatMap((finding) => reminderOf(finding, scripted) ?? []),
    replaced: replacements.map(({ object, address, attributes, source }) => {
      const [from, to] = [formatAddress(object.address), formatAddress(address)];
      return { address: to, ...context.analysis.label, ...(from !== to && { from }), attributes, source };
    }),
    deletions: lost.filter(({ address }) => !failing.has(address)),
    questions: context.questions.filter(({ from }) => !deleted.has(from)),
    destroyed: [...context.destroyed, ...unevaluated.deleted],
  };
}
