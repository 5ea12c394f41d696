import { locatingErrors } from "../../config/blocks.ts";
import { likeness } from "../../match/likeness.ts";
import { formatAddress } from "../../model/address.ts";
import { memoize } from "../../model/collections.ts";
import type { Destination, Round, Source } from "../../model/interview.ts";
import type { Located, Suggestion } from "../../model/report.ts";
import type { Analysis } from "../analysis.ts";
import { analysisAt, standingAt, standingsOf } from "../locate.ts";
import { sideBySide } from "../side-by-side.ts";
import { succeeds } from "../successors.ts";
import { analyseAll, suggestionOf } from "../suggest.ts";
import { openTargets, type Request, withAnswers } from "../targets.ts";
import { Interview } from "./interview.ts";

export interface SuggestRound extends Round {
  readonly analyses: readonly Analysis[];
  readonly suggestion: Suggestion;
}

/** The `suggest` job as an interview. The files and states are read once. */
export async function openSession(request: Request): Promise<Interview<SuggestRound>> {
  const targets = await locatingErrors(() => openTargets(request));
  const bare = targets.map((target) => ({ ...target, answers: target.answers.filter(({ saved }) => saved) }));
  return Interview.open(
    (answers) =>
      locatingErrors(async () => {
        const analyses = await analyseAll(bare.map((target) => withAnswers(target, answers)));
        return roundOf(analyses, await suggestionOf(analyses, request));
      }),
    request.answers,
  );
}

const sidesOf = memoize(({ pairing: { evaluation }, sure }: Analysis) => {
  const instances = new Map(evaluation.instances.map((instance) => [instance.id, instance]));
  const free = new Map(instances);
  for (const { instance } of sure) free.delete(instance.id);
  return { instances, free };
});

function roundOf(analyses: readonly Analysis[], suggestion: Suggestion): SuggestRound {
  const analysisOf = (where: Located) => analysisAt(analyses, where);
  const standingOf = (source: Source) => standingAt(analyses, source, source.from);
  const instanceOf = (source: Source, { to, toRoot }: Destination) => {
    const host = analysisOf({ ...source, root: toRoot ?? source.root });
    return host && sidesOf(host).instances.get(to);
  };
  const rows = sideBySide(analyses);
  return {
    analyses,
    suggestion,
    forecast: suggestion.forecast,
    moves: suggestion.moves,
    // What only another variable file would declare cannot be chosen.
    questions: suggestion.questions.flatMap((question) => {
      if (question.reason !== "assumed") return question;
      const candidates = question.candidates.filter((candidate) => instanceOf(question, candidate));
      return { ...question, candidates, reason: candidates.length > 0 ? "assumed" : "unknown" };
    }),
    // A `removed` block is an answer already.
    destroyed: suggestion.destroyed.map((item) =>
      standingOf({ ...item, from: item.address })?.fate === "open" ? item : { ...item, confirmed: true },
    ),
    created: suggestion.created,
    stored: analyses.flatMap((analysis) =>
      Array.from(standingsOf(analysis).keys(), (address) => ({ address, ...analysis.label })),
    ),
    isDeclared(source) {
      const [home, standing] = [analysisOf(source), standingOf(source)];
      return home !== undefined && standing !== undefined && sidesOf(home).free.has(formatAddress(standing.address));
    },
    destinations(source) {
      const [home, object] = [analysisOf(source), standingOf(source)?.object];
      if (!home || !object) return [];
      const older = object.address.resource.type;
      const options = (home.label.root ? analyses : [home]).flatMap((host) => {
        const toRoot = host === home ? undefined : host.label.root;
        return [...sidesOf(host).free.values()].flatMap(({ id, address }) => {
          const suits = address.resource.type === older || (!toRoot && succeeds(address.resource.type, older));
          return suits ? { to: id, toRoot, score: likeness(object.address, address) } : [];
        });
      });
      return options.sort((a, b) => b.score - a.score);
    },
    compare(source, destination) {
      const host = analysisOf({ ...source, root: destination.toRoot ?? source.root });
      const [object, instance] = [standingOf(source)?.object, instanceOf(source, destination)];
      return host && object && instance ? rows(host, object, instance) : [];
    },
  };
}
