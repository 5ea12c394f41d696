import type { Suggestion } from "../../model/index.ts";
import { counted, describeNeeds, shownPath } from "../../report/index.ts";
import { blocksByFile } from "../blocks.ts";
import { condensed, describeCoverage, namesOfDeployments } from "../coverage.ts";
import { diagram } from "./diagram.ts";
import { bullets, fitted, paragraphs } from "./layout.ts";
import { forecastLines, Sections } from "./sections.ts";
import { prose } from "./text.ts";

function headline({ moves, questions, destroyed, unknown }: Suggestion): string {
  const counts = [
    moves.length > 0 && counted(moves.length, "move"),
    questions.length > 0 && counted(questions.length, "question"),
    unknown.length > 0 && `${counted(unknown.length, "block")} not evaluated`,
  ].filter(Boolean);
  const losses = destroyed.length > 0 ? `, ${counted(destroyed.length, "object")} destroyed` : "";
  return `## tfmoved: ${counts.join(", ") || "no moves are needed"}${losses}`;
}

function closing({ blocks, removals, importBlocks, scripts }: Suggestion): string {
  const products = [
    blocks.length + removals.length > 0 && "the blocks",
    importBlocks.length > 0 && `${counted(importBlocks.length, "import block")} (not shown, as they hold IDs)`,
    scripts.length > 0 && "the script, which has to run before any apply",
  ].filter(Boolean);
  return products.length > 0 ? `\`tfmoved suggest --write\` saves ${products.join(" and ")}.` : "";
}

/** For a pull-request comment or a job summary. Paths are shown from `cwd`. */
export function renderSuggestionMarkdown(whole: Suggestion, cwd: string): string {
  const suggestion = condensed(whole, cwd);
  const path = (file: string) => shownPath(file, cwd);
  const picture = diagram(suggestion, path);
  const blocks = blocksByFile({ ...suggestion, importBlocks: [] });
  return fitted((cut) => {
    const sections = new Sections(cut, path);
    const unknown = (block: Suggestion["unknown"][number]) =>
      `${sections.address(block, block.address)} at ${sections.place(block.place)} ${prose(describeNeeds(block.needs))}`;
    return paragraphs(
      headline(suggestion),
      bullets(describeCoverage(whole.deployments).map(prose)),
      forecastLines(suggestion.forecast),
      picture,
      sections.moves(suggestion.moves, true),
      sections.questions(suggestion.questions),
      sections.fate("destroyed", suggestion.destroyed),
      sections.fate("created", suggestion.created),
      sections.fate("forgotten", suggestion.forgotten),
      sections.list("Could not be evaluated", suggestion.unknown, (shown) => bullets(shown.map(unknown)), true),
      sections.fate("undetermined", suggestion.undetermined),
      sections.blocks(blocks),
      sections.diagnostics("Warnings", suggestion.warnings),
      closing(suggestion),
      whole.elsewhere.length > 0 ? prose(`Moves may still be missing in ${namesOfDeployments(whole.elsewhere)}.`) : "",
    );
  });
}
