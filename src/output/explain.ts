import {
  type Account,
  type ComparedPair,
  type Explanation,
  MAX_DEPENDANTS,
  type Obstacle,
  type Verdict,
} from "../model/index.ts";
import { counted, describeDoubt, describeEvidence, locatedFrom, type Paint, printable, some } from "../report/index.ts";
import { describeAfterMove, describeImpact } from "./impact.ts";
import { portableJson } from "./json.ts";
import { renderSideBySide } from "./side-by-side.ts";

const MAX_ROWS = 40;
const MAX_ROWS_OF_A_RUNNER_UP = 6;

export interface ExplanationContext {
  readonly cwd: string;
  readonly width: number;
  readonly paint: Paint;
}

export function renderExplanationJson({ values: _, ...rest }: Explanation, folder: string): string {
  return portableJson(rest, folder);
}

function describeObstacle(obstacle: Obstacle, { from, to, attributes }: ComparedPair): string {
  const differing = some(attributes.flatMap(({ path, verdict }) => (verdict === "differs" ? path : [])));
  switch (obstacle.kind) {
    case "type":
      return "they are of different types";
    case "answer":
      return "your answer rules it out";
    case "removed":
      return `a removed block covers ${from}`;
    case "identity":
      return `they differ in ${differing}, and the ID shows that they are different objects`;
    case "attributes":
      return `they differ in ${differing}`;
    case "provider":
      return "it uses a different provider configuration";
    case "evidence":
      return "nothing conflicts, but nothing proves it";
    case "object-taken":
      return `${from} is matched with ${obstacle.address}`;
    case "instance-taken":
      return `${to} is matched with ${obstacle.address}`;
  }
}

/** What became of it, and the reasons. */
function describeVerdict(verdict: Verdict, destination: (to: string) => string): string[] {
  switch (verdict.outcome) {
    case "moved":
      return [`moves to ${destination(verdict.to)}`, ...verdict.evidence.map(describeEvidence)];
    case "kept":
      return verdict.from === verdict.to
        ? ["stays at its address"]
        : [`moves to ${verdict.to}`, "an existing moved block or an implied move takes it there"];
    case "asked":
      return [
        `has an open question, with ${counted(verdict.candidateCount, "candidate")}`,
        some(verdict.candidates.map(({ to }) => to)),
        describeDoubt(verdict),
      ];
    case "destroyed":
      return ["will be destroyed", verdict.confirmed ? "you said so" : "nothing in the configuration matches it"];
    case "forgotten":
      return ["will be forgotten", "a removed block says so"];
    case "undetermined":
      return ["is undetermined", "a block that could not be evaluated may contain it"];
    case "created":
      return ["will be created", "nothing in the state matches it"];
    case "imported":
      return ["will be imported", "an import block says so"];
    case "candidate":
      return ["is a candidate in an open question"];
  }
}

export function renderExplanation({ accounts, values }: Explanation, context: ExplanationContext): string {
  const { paint, width } = context;
  const at = locatedFrom(context.cwd);
  const indented = (lines: readonly string[]) => lines.map((line) => `  ${printable(line)}`);
  const titled = (title: string, lines: readonly string[]) =>
    lines.length > 0 ? [[paint("bold", title), ...lines].join("\n")] : [];

  const ofVerdict = (verdict: Verdict) => {
    const [fate, ...reasons] = describeVerdict(verdict, (to) => at({ root: verdict.toRoot }, to));
    const title = `${at(verdict, "from" in verdict ? verdict.from : verdict.to)} ${fate}`;
    return [paint("bold", title), ...indented(reasons)].join("\n");
  };
  const ofPair = (label: string, pair: ComparedPair | undefined, maxRows: number) => {
    if (!pair) return [];
    const rows = values.get(pair) ?? [];
    const reasons = [
      ...pair.obstacles.map((obstacle) => `not matched: ${describeObstacle(obstacle, pair)}`),
      ...(pair.obstacles.length > 0 ? [] : pair.references).map(
        ({ attribute, from, to }) => `${attribute} agrees through ${to}${from === to ? "" : `, which was ${from}`}`,
      ),
    ];
    const table = rows.length > 0 ? renderSideBySide(rows, { width: width - 2, maxRows, paint }) : [];
    return titled(`${label}${pair.from} → ${at({ root: pair.toRoot }, pair.to)}`, [
      ...indented(reasons),
      ...table.map((line) => `  ${line}`),
    ]);
  };
  const ofAccount = ({ verdicts, pair, runnerUp }: Account) => {
    const stakes = verdicts[0]?.stakes;
    const rest = describeAfterMove(stakes);
    return [
      ...verdicts.map(ofVerdict),
      ...ofPair("", pair, MAX_ROWS),
      ...ofPair(pair ? "Runner-up: " : "Closest: ", runnerUp, pair ? MAX_ROWS_OF_A_RUNNER_UP : MAX_ROWS),
      ...titled("If it is destroyed", indented(describeImpact(stakes, MAX_DEPENDANTS))),
      ...titled("If it is moved", indented(rest ? [rest] : [])),
    ];
  };
  return `${accounts.flatMap(ofAccount).join("\n\n")}\n`;
}
