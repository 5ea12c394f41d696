import {
  type Answer,
  type Destination,
  groupBy,
  type ReportedQuestion,
  type Round,
  type Source,
  type Topic,
} from "../../model/index.ts";
import { acceptance } from "../suggest/accept.ts";
import { sourceKey, topicsOf } from "./topics.ts";

/** A job, as far as an interview goes. It throws an `InputError` for answers that cannot hold. */
export type Examiner<R extends Round> = (answers: readonly Answer[]) => Promise<R>;

interface Step {
  /** All of them, so far. */
  readonly answers: readonly Answer[];
  readonly skipped: ReadonlySet<string>;
}

/** The wizard's decisions, with no terminal: what to ask next, what an answer settles, and the way back. */
export class Interview<R extends Round = Round> {
  readonly #examine: Examiner<R>;
  readonly #earlier: Step[] = [];
  #step: Step;
  #round: R;
  /** The round before the latest answer. A round is large, so any earlier one is worked out again. */
  #previous: { readonly answers: readonly Answer[]; readonly round: R } | undefined;

  private constructor(examine: Examiner<R>, answers: readonly Answer[], round: R) {
    this.#examine = examine;
    this.#step = { answers, skipped: new Set() };
    this.#round = round;
  }

  static async open<R extends Round>(examine: Examiner<R>, answers: readonly Answer[] = []): Promise<Interview<R>> {
    return new Interview(examine, answers, await examine(answers));
  }

  get round(): R {
    return this.#round;
  }

  get answers(): readonly Answer[] {
    return this.#step.answers;
  }

  /** The answers by the step that gave them, after those that the interview opened with. */
  get decisions(): Answer[][] {
    const left = new Set(this.answers);
    return [...this.#earlier, this.#step].map(({ answers }) => answers.filter((answer) => left.delete(answer)));
  }

  /** How many steps can be taken back. */
  get depth(): number {
    return this.#earlier.length;
  }

  topics(): Topic[] {
    return topicsOf(this.#round, this.#step.skipped);
  }

  move(pairs: readonly (Source & Destination)[]): Promise<void> {
    return this.#say(pairs.map((pair) => pairAnswer("move", pair)));
  }

  /** The open questions that have one candidate, both ways, with every known argument equal. */
  exact(): ReportedQuestion[] {
    return this.#round.questions.filter(
      (question) => question.lead === "exact" && !this.#step.skipped.has(sourceKey(question)),
    );
  }

  acceptExact(): Promise<void> {
    return this.#say(this.exact().flatMap((question) => acceptance(question, "exact")));
  }

  reject(pairs: readonly (Source & Destination)[]): Promise<void> {
    return this.#say(pairs.map((pair) => pairAnswer("not-move", pair)));
  }

  destroy(sources: readonly Source[]): Promise<void> {
    return this.#say(sources.map(({ from, root, environment }) => ({ kind: "destroy", from, root, environment })));
  }

  /** They stay open, and are not asked again in this interview. */
  skip(sources: readonly Source[]): void {
    this.#earlier.push(this.#step);
    this.#step = { ...this.#step, skipped: new Set([...this.#step.skipped, ...sources.map(sourceKey)]) };
  }

  async back(): Promise<void> {
    const step = this.#earlier.at(-1);
    if (!step) return;
    if (step.answers === this.#previous?.answers) this.#round = this.#previous.round;
    else if (step.answers !== this.answers) this.#round = await this.#examine(step.answers);
    this.#step = step;
    this.#earlier.pop();
  }

  /** Answers that are refused leave everything as it was. */
  async #say(said: readonly Answer[]): Promise<void> {
    const fresh = widened(said, this.#round);
    const revised = new Set(fresh.map(subjectOf));
    const answers = [...this.answers.filter((answer) => !revised.has(subjectOf(answer))), ...fresh];
    const round = await this.#examine(answers);
    this.#previous = { answers: this.answers, round: this.#round };
    this.#round = round;
    this.#earlier.push(this.#step);
    this.#step = { ...this.#step, answers };
  }
}

function pairAnswer(kind: "move" | "not-move", { from, root, environment, to, toRoot }: Source & Destination): Answer {
  return { kind, from, root, environment, to, toRoot };
}

function subjectOf(answer: Answer): string {
  return `${sourceKey(answer)}\n${answer.kind === "destroy" ? "" : `${answer.toRoot} ${answer.to}`}`;
}

/** An answer that every environment with such an object got names none. Any other must not reach the rest. */
function widened(answers: readonly Answer[], { stored }: Round): readonly Answer[] {
  if (!answers.some(({ environment }) => environment)) return answers;
  const holders = groupBy(stored, ({ address }) => address);
  const alike = groupBy(answers, (answer) => subjectOf({ ...answer, environment: undefined }));
  return [...alike.values()].flatMap((own) => {
    const [first] = own;
    return first && own.length === holders.get(first.from)?.length ? { ...first, environment: undefined } : own;
  });
}
