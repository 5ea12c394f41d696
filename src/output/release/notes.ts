import { describeRequirement } from "../../config/index.ts";
import { renderMoved } from "../../edits/index.ts";
import {
  type Addressed,
  type FromTo,
  type NestedRelease,
  type ReleaseReport,
  UPGRADE_RULES,
  type UpgradeChange,
  type UpgradeTopic,
} from "../../model/index.ts";
import { bullets, fence, paragraphs, table } from "../markdown/layout.ts";
import { code, prose } from "../markdown/text.ts";
import { changesAbout, describeChange, describeInputs, describeRekeying, modulesOf } from "./phrases.ts";

const SUMMARIES = {
  breaking: "This upgrade needs steps from you, or can destroy objects. Read on before you apply.",
  compatible: "Your module call works unchanged, and every object keeps its address or moves automatically.",
  none: "Neither the interface nor any address changes.",
} as const;

/** Upgrade notes for a module's consumers, complete however long. They take the proposed blocks as shipped. */
export function renderNotes(report: ReleaseReport): string {
  const title = `## Upgrading from ${prose(report.base.name)}`;
  const sections = modulesOf(report).map((module) => {
    if (module.dir === ".") return moduleNotes(report, module, "###");
    const notes = moduleNotes(report, module, "####");
    return notes && paragraphs(`### ${code(module.dir)}`, notes);
  });
  return `${paragraphs(title, SUMMARIES[report.bump.impact], ...sections)}\n`;
}

function moduleNotes(report: ReleaseReport, module: NestedRelease, heading: string): string {
  const { status, requires, addedBlocks, deletedBlocks, forgotten, implied } = module;
  if (status === "new") return "This module is new.";
  if (status === "deleted")
    return "This module is gone. If you call it directly, stay on your version or replace the call.";
  const section = (title: string, lead: string, body: string) => body && paragraphs(`${heading} ${title}`, lead, body);
  const objects = (items: readonly Addressed[]) => bullets(items.map(({ address }) => code(address)));
  const moves = (items: readonly FromTo[]) =>
    table(
      ["From", "To"],
      items.map(({ from, to }) => [code(from), code(to)]),
    );
  const doubts = module.questions.map(
    ({ from, candidates: [best] }) => `${code(from)}, perhaps now ${code(best?.to ?? "")}`,
  );
  const about = (topic: UpgradeTopic) => changeNotes(changesAbout(module, topic));
  const upgrades = module.changes.some(({ rule }) => rule.startsWith("provider-") && rule.endsWith("-version"));
  return paragraphs(
    requires && addedBlocks.length + forgotten.length > 0 ? `${describeRequirement(report, requires)}.` : "",
    section(
      "Requirements",
      upgrades ? `Run ${code(`${report.engine} init -upgrade`)} if your lock file holds an older provider.` : "",
      about("requirements"),
    ),
    section("What to change in your call", "", about("variables")),
    section(
      "Changed defaults",
      "",
      changeNotes(changesAbout(module, "defaults"), "To keep the old behavior, set these variables explicitly:"),
    ),
    section("What to change where you read outputs", "", about("outputs")),
    section("What to check first", "", about("cautions")),
    section("What you have to do", "", consumerSteps(report, module)),
    section(
      "If you are on an older release",
      `Upgrade to ${prose(report.base.name)} and apply first, since these moves are no longer shipped:`,
      moves(deletedBlocks),
    ),
    section(
      "What is destroyed",
      "Where your inputs created these, the upgrade destroys them:",
      objects(module.destroyed),
    ),
    section(
      "What is destroyed with some inputs",
      "These now have fewer instances under some inputs, and the upgrade destroys the rest. Check your plan:",
      bullets(
        module.narrowed.map(({ address, variables }) => `${code(address)}, by ${prose(describeInputs(variables))}`),
      ),
    ),
    section("What will be replaced", "Check your plan for these:", about("replacements")),
    section(
      "What may be replaced",
      "No block moves these, so they are destroyed unless you write one:",
      bullets(doubts),
    ),
    section("What is no longer managed", "These leave your state and are not destroyed:", objects(forgotten)),
    section("What moves automatically", "These need nothing from you:", moves([...addedBlocks, ...implied])),
    section("What is new", "Depending on your inputs, the upgrade creates:", objects(module.created)),
    section(
      "New inputs and outputs",
      "",
      bullets(changesAbout(module, "additions").map(({ message }) => prose(message))),
    ),
  );
}

/** A list of the changes, and the consumer's code before and after them. */
function changeNotes(changes: readonly UpgradeChange[], lead = ""): string {
  const isOfOutputs = changes.some(({ rule }) => UPGRADE_RULES[rule].topic === "outputs");
  const indent = isOfOutputs ? "" : "  ";
  const lines = changes.flatMap(({ edit: { before, after } = {} }) => [
    ...(before ? [`-${indent}${before}`] : []),
    ...(after ? [`+${indent}${after}`] : []),
  ]);
  const diff = isOfOutputs ? lines : [' module "NAME" {', ...lines, " }"];
  return paragraphs(
    bullets(changes.map((change) => sentence(describeChange(change, (addresses) => addresses.join(", "))))),
    ...(lines.length > 0 ? [lead, fence("diff", diff.join("\n"))] : []),
  );
}

/** What stands in quotes is a value or a constraint. */
function sentence(text: string): string {
  const parts = text.split(/(?<= )("(?:[^"\\]|\\.)*")(?=[,. ])/);
  return parts.map((part, at) => (at % 2 === 1 ? code(part) : part.replace(/\S(?:.*\S)?/, prose))).join("");
}

function consumerSteps({ engine }: ReleaseReport, { rekeyed }: NestedRelease): string {
  if (rekeyed.length === 0) return "";
  const rows = rekeyed.map((item) => [code(item.from), code(item.to), prose(describeRekeying(item))]);
  const blocks = rekeyed.flatMap(({ pattern }) =>
    pattern ? renderMoved({ from: `module.NAME.${pattern.from}`, to: `module.NAME.${pattern.to}` }) : [],
  );
  return paragraphs(
    "The module cannot ship `moved` blocks for these. Unless you move them, each is destroyed and created again.",
    table(["From", "To", "Why"], rows),
    ...(blocks.length > 0
      ? [
          "Your root module needs a block like this for each instance, where `module.NAME` is your call:",
          fence("hcl", blocks.join("\n")),
        ]
      : []),
    "tfmoved works the moves out from your state. Raise the module's version, then run in your root module:",
    fence("sh", `${engine} init\ntfmoved suggest --write\n${engine} plan`),
    blocks.length < rekeyed.length
      ? "If a moved block cannot express a move, it saves a script and tells you when to run it."
      : "",
  );
}
