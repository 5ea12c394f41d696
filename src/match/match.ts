import type { Proposal } from "../model/index.ts";
import { questionsAlong } from "./along.ts";
import { decideAll } from "./decide.ts";
import { isFree } from "./entries.ts";
import { type MatchInput, Matching } from "./matching.ts";
import { askQuestions } from "./questions.ts";

/** Pairs old objects with new instances, and asks where the evidence is thin. */
export function match(input: MatchInput): Proposal {
  const matching = new Matching(input);
  decideAll(matching);
  // Asking supposes further pairs.
  const pairs = [...matching.pairs];
  const unpaired = matching.objects.filter(isFree);
  const { questions, candidates } = askQuestions(matching);
  const asked = new Set(questions.map(({ object }) => object));
  const unasked = unpaired.filter(
    ({ object, atAddress, resolvedAnswer }) =>
      object.declared && !atAddress && !resolvedAnswer?.destroy && !asked.has(object),
  );
  if (unasked.length === 0) return { pairs, questions, candidates };

  const firsts = questions.flatMap(({ object, candidates: [best] }) => (best ? { object, ...best } : []));
  const moves = [...pairs, ...firsts].map(({ object, instance }) => ({ from: object.address, to: instance.address }));
  const more = questionsAlong(matching, moves, unasked);
  const offered = more.flatMap((question) => question.candidates.map(({ instance }) => instance));
  return { pairs, questions: [...questions, ...more], candidates: new Set([...candidates, ...offered]) };
}
