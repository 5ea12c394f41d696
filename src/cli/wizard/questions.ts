import { type Destination, firstOf, firstPairs, type Interview, type Matter, type Round } from "../../index.ts";
import { counted, inAddressOrder } from "../../terminal.ts";
import { heading, located } from "./layout.ts";
import { type Asking, aloneMenu, togetherMenu } from "./question.ts";
import type { Terminal } from "./terminal.ts";
import { destinationLabel, pairDetail, pairItem, table } from "./views.ts";

/** What a topic's screens come to. */
type Decision =
  | { readonly does: "move" | "reject"; readonly pairs: readonly (Matter & Destination)[] }
  | { readonly does: "destroy" | "skip"; readonly matters: readonly Matter[] }
  | { readonly does: "exact" | "back" | "finish" };

/** Asks until nothing is left. Gives `false` if the user goes back beyond step `floor` of the interview. */
export async function askQuestions(
  terminal: Terminal,
  interview: Interview,
  floor = interview.depth,
): Promise<boolean> {
  const together = new Map<string, boolean>();
  let news: Asking["news"];
  for (;;) {
    const { round } = interview;
    const topics = interview.topics();
    const [topic] = topics;
    if (!topic) return true;
    const exact = interview.exact().length;
    const decision = await decide(terminal, { round, topic, left: topics.length, exact, news }, together);
    if (decision.does === "back" && interview.depth <= floor) return false;
    const open = topics.flatMap(({ matters }) => matters);
    const refusal = await terminal.attempt(() => carryOut(decision, interview, open));
    const text = refusal ?? outcomeOf(decision, round, interview.round);
    news = text ? { text, refused: refusal !== undefined } : undefined;
  }
}

function carryOut(decision: Decision, interview: Interview, open: readonly Matter[]): Promise<void> | void {
  if ("pairs" in decision) return interview[decision.does](decision.pairs);
  if ("matters" in decision) return interview[decision.does](decision.matters);
  if (decision.does === "exact") return interview.acceptExact();
  return decision.does === "back" ? interview.back() : interview.skip(open);
}

function outcomeOf(decision: Decision, before: Round, after: Round): string | undefined {
  if (decision.does === "destroy") return `${counted(decision.matters.length, "object")} will be destroyed.`;
  if (decision.does === "exact")
    return `${counted(after.moves.length - before.moves.length, "more object")} will be moved.`;
  if (decision.does !== "move") return undefined;
  const follow = after.moves.length - before.moves.length - decision.pairs.length;
  const settles = follow > 0 ? ` That settles ${counted(follow, "more object")}.` : "";
  return `${counted(decision.pairs.length, "object")} will be moved.${settles}`;
}

/** `together` remembers, by topic, how the user chose to be asked. */
async function decide(terminal: Terminal, asking: Asking, together: Map<string, boolean>): Promise<Decision> {
  const { id, matters, tied } = asking.topic;
  const several = matters.length > firstOf(asking.topic).length;
  for (;;) {
    const asOne = several && (together.get(id) ?? !tied);
    const decision = await (asOne ? askTogether : askAlone)(terminal, asking);
    if (decision === "switch") together.set(id, !asOne);
    else if (decision) return decision;
  }
}

async function askAlone(terminal: Terminal, asking: Asking): Promise<Decision | "switch" | undefined> {
  const { round, topic } = asking;
  const matters = firstOf(topic);
  const choice = (await terminal.choose(aloneMenu(asking))) ?? "back";
  if (choice === "together") return "switch";
  if (choice === "back" || choice === "finish" || choice === "exact") return { does: choice };
  if (choice === "destroy" || choice === "skip")
    return { does: choice, matters: choice === "skip" && topic.tied ? topic.matters : matters };
  const paired = (matter: Matter, { to, toRoot }: Destination) => ({ ...matter, to, toRoot });
  if (choice === "keep")
    return {
      does: "reject",
      pairs: matters.flatMap((matter) => matter.candidates.map((other) => paired(matter, other))),
    };
  const destination = choice === "search" ? await search(terminal, round, topic.matters[0]) : choice;
  return destination && { does: "move", pairs: matters.map((matter) => paired(matter, destination)) };
}

function search(terminal: Terminal, round: Round, matter: Matter): Promise<Destination | undefined> {
  const items = round.destinations(matter).map((value) => ({ value, label: destinationLabel(value) }));
  return terminal.choose({
    mode: "search",
    items,
    head: (_, canvas) => [
      heading(located(matter, matter.from), `${counted(items.length, "unmatched instance")} of its type`, canvas),
    ],
    foot: (destination, canvas) => table(round.compare(matter, destination), canvas),
    hint: "type to narrow · ↑↓ compare · enter choose · ← cancel",
  });
}

async function askTogether(terminal: Terminal, asking: Asking): Promise<Decision | "switch" | undefined> {
  const { round, topic } = asking;
  const choice = (await terminal.choose(togetherMenu(asking))) ?? "back";
  if (choice === "alone") return "switch";
  if (choice === "back" || choice === "finish" || choice === "exact") return { does: choice };
  if (choice === "destroy" || choice === "skip") return { does: choice, matters: topic.matters };
  const pairs = inAddressOrder(firstPairs(topic.matters), ({ from }) => from);
  if (choice === "accept") return { does: "move", pairs };
  const unticked = await terminal.untick({
    items: pairs.map((pair) => pairItem(pair, pair)),
    head: (_, canvas) => [heading("Untick what you want to be asked about", counted(pairs.length, "pair"), canvas)],
    foot: (pair, canvas) => pairDetail(round, pair, [], canvas),
    hint: "space untick · a all · / search · enter move the rest · ← cancel",
  });
  const ticked = unticked ? pairs.filter((pair) => !unticked.has(pair)) : [];
  return ticked.length > 0 ? { does: "move", pairs: ticked } : undefined;
}
