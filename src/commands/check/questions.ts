import {
  addressOf,
  type Finding,
  formatAddress,
  groupBy,
  patternOf,
  type ReportedQuestion,
} from "../../model/index.ts";
import { isDeclared } from "../../moves/index.ts";
import { describeDoubt } from "../../report/index.ts";
import { andOthers, type CheckContext } from "./context.ts";
import { placeOfAddress } from "./places.ts";
import { spellingOf } from "./waivers.ts";

/** One finding for the questions that lead to one block for one reason. */
export function questionFindings(context: CheckContext, questions: readonly ReportedQuestion[]): Finding[] {
  const groups = groupBy(questions, ({ reason, candidates: [best] }) => [best && patternOf(best.to), reason].join(" "));
  const { priorInstances, evaluation } = context.analysis.pairing;
  const decided = new Set(
    priorInstances.flatMap(({ object, decided }) => (decided ? formatAddress(object.address) : [])),
  );
  const findings: Finding[] = [];
  for (const alike of groups.values()) {
    const [first] = alike;
    const best = first?.candidates[0];
    if (!first || !best) continue;
    const { from, candidateCount, needs } = first;
    const rivals = candidateCount > 1 ? `, one of ${candidateCount.toLocaleString("en")} candidates` : "";
    const guess = `${from} may now be ${best.to}${best.toRoot ? " in another root module" : ""}${rivals}`;
    const answer = "with --move FROM=TO or --destroy ADDRESS, with a moved or removed block, or in the wizard";
    const address = addressOf(best.toRoot ? from : best.to);
    // No answer goes against a block, so only the input or a waiver settles a doubt about one.
    const isOfBlock = alike.every((question) => decided.has(question.from));
    const open = alike.find((question) => !decided.has(question.from));
    // Which root an answer is about takes more words than a guess deserves.
    const to = open?.candidates[0]?.to;
    // An answer cannot name an instance that these inputs do not give.
    const isAnswerable =
      to &&
      !context.analysis.scope.acrossRoots &&
      (open.reason !== "assumed" || isDeclared(addressOf(to), evaluation.expanded));
    const move = isAnswerable ? `${open.from}=${to}` : undefined;
    const summary = isOfBlock
      ? `${needs.length > 0 ? "Give that input, or correct" : "Correct"} the moved block.`
      : `${needs.length > 0 ? "Give that input, or answer" : "Answer"} ${answer}.`;
    const parts = {
      place: placeOfAddress(context.analysis, address),
      message: `${andOthers(guess, alike.length)}: ${describeDoubt(first)}.`,
      addresses: alike.map((question) => question.from),
      fix: { summary, command: move && context.command("--move", move, "--write") },
    };
    const change = isOfBlock ? [best.to, ...spellingOf(context.analysis, address)] : undefined;
    findings.push(context.finding("open-question", parts, change));
  }
  return findings;
}
