import {
  byConsequence,
  groupBy,
  keyedBy,
  type Located,
  onDemand,
  parseAddress,
  type ReportedQuestion,
  type WithImpact,
} from "../model/index.ts";

/** Questions that one answer settles: they differ by the same edit, or follow from those that do. */
export interface QuestionGroup extends WithImpact {
  /** The gravest first. */
  readonly questions: readonly [ReportedQuestion, ...ReportedQuestion[]];
  readonly followers: readonly ReportedQuestion[];
}

/** The gravest first. */
export function groupQuestions(all: readonly ReportedQuestion[]): QuestionGroup[] {
  const idOf = ({ root, environment }: Located, address: string) => `${root}\n${environment}\n${address}`;
  const byAddress = onDemand(() => keyedBy(all, (question) => idOf(question, question.from)));
  const followed = (question: ReportedQuestion) =>
    question.follows === undefined ? undefined : byAddress().get(idOf(question, question.follows));
  const leaders = new Map<ReportedQuestion, ReportedQuestion>();
  const leaderOf = (question: ReportedQuestion) => {
    const known = question.follows === undefined ? question : leaders.get(question);
    if (known) return known;
    const chain = new Set<ReportedQuestion>();
    let top = question;
    for (let next = followed(top); next && !chain.has(next) && !leaders.has(top); ) {
      chain.add(top);
      top = next;
      next = followed(top);
    }
    top = leaders.get(top) ?? top;
    for (const link of chain.add(top)) leaders.set(link, top);
    return top;
  };
  const editOf = (question: ReportedQuestion) => {
    const { from, reason, lead, candidates } = question;
    const shared = reason === "edited" && lead;
    return shared ? idOf(question, `${parseAddress(from)?.resource?.type} ${candidates[0]?.differing}`) : question;
  };

  return [...groupBy(byConsequence(all), (question) => editOf(leaderOf(question))).values()].flatMap((group) => {
    const [first, ...rest] = group.filter((question) => leaderOf(question) === question);
    const followers = group.filter((question) => leaderOf(question) !== question);
    return first ? { questions: [first, ...rest], followers, stakes: first.stakes } : [];
  });
}
