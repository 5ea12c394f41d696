import {
  type Analysis,
  Assessor,
  mayBeRetyped,
  resolvedAnswersIn,
  seenFrom,
  surePlacement,
} from "../../analysis/index.ts";
import { type Assessment, pathsOf, Strength } from "../../compare/index.ts";
import { likeness } from "../../match/index.ts";
import {
  type AttributeRow,
  type ComparedPair,
  causes,
  formatAddress,
  MAX_CANDIDATES,
  memoize,
  type Obstacle,
  take,
  valuesAlong,
} from "../../model/index.ts";
import { PathRedactor, type SideBySide, sideBySide, type ValueOptions } from "../../report/index.ts";
import type { NewEnd, OldEnd } from "./ends.ts";
import type { Verdicts } from "./verdicts.ts";

export type Couple = readonly [OldEnd, NewEnd];

const placementOf = memoize(surePlacement);
const assessorOf = memoize((analysis: Analysis) => new Assessor(analysis, placementOf(analysis)));

function assess([{ prior }, { analysis, instance }]: Couple): Assessment {
  return assessorOf(analysis).assess(instance, prior.object);
}

function isOfOneType([{ prior }, { instance }]: Couple): boolean {
  const [older, type] = [prior.object.address.resource.type, instance.address.resource.type];
  return older === type || mayBeRetyped(prior.object, instance);
}

/** The couple of one type that agrees best. It only picks what to show beside a decision. */
export function closest(couples: readonly Couple[]): Couple | undefined {
  let best: { couple: Couple; score: number } | undefined;
  for (const couple of couples.filter(isOfOneType)) {
    const { agreements, conflicts } = assess(couple);
    const score = 2 * pathsOf(agreements).length - pathsOf(conflicts).length;
    if (best && score + 1 <= best.score) continue;
    const named = score + likeness(couple[0].prior.address, couple[1].instance.address) / 2;
    if (!best || named > best.score) best = { couple, score: named };
  }
  return best?.couple;
}

/** Lays out what the matcher's comparison says of a couple, and keeps the values apart. */
export class Comparer {
  readonly values = new Map<ComparedPair, readonly AttributeRow[]>();
  readonly #sideBySide: SideBySide;
  readonly #redactor: PathRedactor;

  constructor(analyses: readonly Analysis[], options: ValueOptions) {
    this.#sideBySide = sideBySide(analyses, options);
    this.#redactor = PathRedactor.of(analyses);
  }

  compare(couple: Couple, verdicts: Verdicts): ComparedPair {
    const [old, end] = couple;
    const assessment = assess(couple);
    const rows = isOfOneType(couple) ? this.#sideBySide(end.analysis, old.prior.object, end.instance) : [];
    const pair = {
      from: old.id,
      to: end.id,
      ...old.analysis.label,
      ...(end.analysis !== old.analysis && { toRoot: end.analysis.label.root }),
      attributes: rows.map(({ path, verdict }) => ({ path, verdict })),
      references: rows.length > 0 ? take(this.#references(end, assessment), MAX_CANDIDATES) : [],
      obstacles: obstaclesTo(couple, assessment, rows, verdicts),
    };
    this.values.set(pair, rows);
    return pair;
  }

  *#references(
    { analysis, instance }: NewEnd,
    { agreements }: Assessment,
  ): Generator<ComparedPair["references"][number]> {
    const whole = agreements.filter(({ strength }) => strength !== Strength.partial);
    for (const [name, path] of new Map(whole.map(({ path }) => [path.join("."), path]))) {
      const [attribute = name] = this.#redactor.paths([name]);
      const read = valuesAlong(instance.arguments, path).flatMap((value) => causes(value, MAX_CANDIDATES));
      for (const to of new Set(read.flatMap((cause) => (cause.form === "reference" ? cause.instance : [])))) {
        const object = placementOf(analysis).get(to);
        if (object) yield { attribute, from: formatAddress(object.address), to };
      }
    }
  }
}

function obstaclesTo(
  couple: Couple,
  assessment: Assessment,
  rows: readonly AttributeRow[],
  verdicts: Verdicts,
): Obstacle[] {
  const [old, end] = couple;
  const [partner, holder] = [verdicts.partnerOf(old), verdicts.holderOf(end)];
  if (partner?.instance === end.instance) return [];
  if (!isOfOneType(couple)) return [{ kind: "type" }];
  const { object, fate } = old.prior;
  const resolvedAnswer = seenFrom(end.analysis.project.location.dir, resolvedAnswersIn(old.analysis)?.get(object));
  const differs = rows.some(({ path, verdict }) => verdict === "differs" && path !== "provider");
  const found: (Obstacle | false | undefined)[] = [
    (resolvedAnswer?.destroy || resolvedAnswer?.isNot?.has(end.id)) && { kind: "answer" },
    (fate === "destroyed" || fate === "forgotten") && { kind: "removed" },
    assessment.identity.differs ? { kind: "identity" } : differs && { kind: "attributes" },
    assessment.conflicts.some(({ kind }) => kind === "provider") && { kind: "provider" },
    partner && { kind: "object-taken", address: partner.id },
    holder && { kind: "instance-taken", address: holder.id },
  ];
  const obstacles = found.flatMap((obstacle) => obstacle || []);
  return obstacles.length > 0 ? obstacles : [{ kind: "evidence" }];
}
