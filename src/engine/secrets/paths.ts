import { entryOf } from "../../model/collections.ts";
import type { Evidence } from "../../model/proposal.ts";
import type { Report } from "../../model/report.ts";
import type { AtStake } from "../../model/stakes.ts";
import type { Analysis } from "../analysis.ts";
import { markedValues } from "./known.ts";
import { SecretTexts } from "./secret-texts.ts";

type Fates = Pick<Report, "moves" | "questions" | "destroyed">;

/** A map's keys are part of its attributes' paths, so a secret that serves as a key has to be cut out of them. */
export class PathScreen {
  readonly #secrets: SecretTexts;
  readonly #shown = new Map<string, string>();

  constructor(analyses: readonly Analysis[]) {
    this.#secrets = new SecretTexts(markedValues(analyses));
  }

  report<T extends Fates>(fates: T): T {
    if (this.#secrets.isEmpty) return fates;
    return {
      ...fates,
      moves: fates.moves.map((move) => ({
        ...this.#staked(move),
        evidence: this.evidence(move.evidence),
        differing: this.paths(move.differing),
      })),
      questions: fates.questions.map((question) => ({
        ...this.#staked(question),
        candidates: question.candidates.map((candidate) => ({
          ...candidate,
          agreeing: this.paths(candidate.agreeing),
          differing: this.paths(candidate.differing),
        })),
      })),
      destroyed: fates.destroyed.map((entry) => this.#staked(entry)),
    };
  }

  paths(paths: readonly string[]): string[] {
    return [...new Set(paths.map((path) => this.#path(path)))];
  }

  evidence(evidence: readonly Evidence[]): Evidence[] {
    return evidence.map((item) => {
      if ("attribute" in item) return { ...item, attribute: this.#path(item.attribute) };
      return "attributes" in item ? this.#attributes(item) : item;
    });
  }

  #path(path: string): string {
    return entryOf(this.#shown, path, () => {
      const dot = path.indexOf(".");
      return dot >= 0 && this.#secrets.areIn(path.slice(dot + 1)) ? `${path.slice(0, dot)}.(sensitive)` : path;
    });
  }

  #attributes<T extends { readonly attributes: readonly string[] }>(item: T): T {
    return { ...item, attributes: this.paths(item.attributes) };
  }

  #staked<T extends AtStake>(entry: T): T {
    if (!entry.stakes) return entry;
    const { afterMove, dependants } = entry.stakes;
    const stakes = {
      ...entry.stakes,
      ...(afterMove && { afterMove: this.#attributes(afterMove) }),
      ...(dependants && {
        dependants: { ...dependants, listed: dependants.listed.map((one) => this.#attributes(one)) },
      }),
    };
    return { ...entry, stakes };
  }
}
