import { byConsequence, groupBy, type Suggestion } from "../model/index.ts";
import { condensed, describeCoverage, namesOfDeployments } from "./coverage.ts";
import { describeForecast } from "./impact.ts";
import { reportParts } from "./listing.ts";
import { nextSteps, type TextContext } from "./next-steps.ts";
import { groupQuestions } from "./question-groups.ts";

export function renderText(whole: Suggestion, context: TextContext): string {
  const suggestion = condensed(whole, context.cwd);
  const unknown = whole.elsewhere.filter(({ oldSide }) => oldSide === "unknown");
  const obstacle =
    unknown.length > 0 ? `the keys may differ in ${namesOfDeployments(unknown)}` : "the environments disagree";
  const { section, move, part, questions, fate, block } = reportParts(context);
  const moves = groupBy(suggestion.moves, ({ via, conflicting }) => (conflicting ? "conflicting" : via));
  const sections = [
    section("green", "Moves", moves.get("block") ?? [], move),
    section("green", "Moves by removed and import blocks", moves.get("import") ?? [], move),
    section(
      "green",
      "Imports for arguments that became resources",
      suggestion.imports.filter(({ partOf }) => partOf),
      part,
    ),
    section("red", "Type changes that need a manual step", moves.get("manual") ?? [], move),
    section("yellow", "Moves that need a script", moves.get("script") ?? [], move),
    section("yellow", `Moves that need a script, since ${obstacle}`, moves.get("conflicting") ?? [], move),
    section("yellow", "Questions", groupQuestions(suggestion.questions), questions),
    fate("destroyed", byConsequence(suggestion.destroyed)),
    fate("created", suggestion.created),
    fate("forgotten", suggestion.forgotten),
    section("yellow", "Could not be evaluated", suggestion.unknown, block),
    fate("undetermined", suggestion.undetermined),
  ];
  const found = sections.flat();
  const partial = suggestion.unknown.length > 0 ? "\nThis leaves out what could not be evaluated." : "";
  const forecast =
    suggestion.forecast && found.length > 0 ? [describeForecast(suggestion.forecast).join("\n") + partial] : [];
  const coverage = context.paint("dim", describeCoverage(whole.deployments).join("\n"));
  return `${[...(whole.deployments.length > 1 ? [coverage] : []), ...found, ...forecast, nextSteps(whole, context)].join("\n\n")}\n`;
}
