import { createRequire } from "node:module";
import { flowchart } from "@mermaid-js/diagram-flowchart";
import Ajv from "ajv-draft-04";
import addFormats from "ajv-formats";
import { describe, expect, test } from "vitest";
import {
  check,
  renderCheckMarkdown,
  renderGithub,
  renderSarif,
  renderSuggestionMarkdown,
  suggest,
} from "../../src/index.ts";
import { quote } from "../../src/model/address.ts";
import { AWKWARD_KEYS, parseMarkdown, textOf } from "../support/markdown.ts";
import { block, project, stateOf } from "../support/project.ts";
import { folderWith } from "../support/workspace.ts";

const SECRET = "hunter2-value";
const FILE = "a, b: 100%25 é#.tf";
const keyed = (name, key) => `x_queue.${name}[${quote(key)}]`;
const MOVES = AWKWARD_KEYS.map((key, index) => [keyed(`old${index}`, key), keyed(`new${index}`, `${key}2`)]);

/** Moves, a question, a deletion and a dependant, all under awkward keys. */
function awkward() {
  const [key] = AWKWARD_KEYS;
  const objects = {
    ...Object.fromEntries(MOVES.map(([from], index) => [from, { id: `id-${SECRET}${index}`, label: SECRET + index }])),
    [`x_twin.a[${quote(key)}]`]: {},
    "x_twin.b": {},
    [`x_gone.a[${quote(AWKWARD_KEYS[3])}]`]: { password: SECRET },
    "x_user.a": { queue: `id-${SECRET}0` },
  };
  const blocks = AWKWARD_KEYS.map((key, index) =>
    block(`x_queue.new${index}`, `for_each = toset([${quote(`${key}2`)}])`, `label = "${SECRET}${index}"`),
  );
  const rest = [block("x_twin.c"), block("x_twin.d"), block("x_user.a", `queue = ${MOVES[0][1]}.id`)];
  return project(objects, { [FILE]: [...blocks, ...rest].join("") });
}

const checked = (dir, options = {}) => check({ dir, environment: {}, ...options });
const suggested = (dir, options = {}) => suggest({ dir, environment: {}, ...options });

async function arrowsOf(nodes) {
  const { value } = nodes("code").find(({ lang }) => lang === "mermaid");
  const { vertices, edges } = (await flowchart.parse(value, { config: {} })).model;
  const label = (id) =>
    vertices.find((vertex) => vertex.id === id).text.replace(/&#(\d+);/g, (_, point) => String.fromCodePoint(point));
  return edges.map(({ start, text, end }) => [label(start), label(end), text]);
}

describe.each([
  ["check", async (dir) => renderCheckMarkdown(await checked(dir))],
  ["suggest", async (dir) => renderSuggestionMarkdown(await suggested(dir), dir)],
])("the Markdown of %s", (_, render) => {
  test("keeps keys as text, shows the stakes, and holds no value", async () => {
    const markdown = await render(awkward());
    const nodes = parseMarkdown(markdown);
    expect(nodes("tableCell").map(textOf)).toEqual(expect.arrayContaining(MOVES.flat()));
    expect(await arrowsOf(nodes)).toEqual(expect.arrayContaining(MOVES.map((move) => [...move, "1"])));
    expect(nodes("link", "image", "emphasis", "delete")).toEqual([]);
    expect(nodes("heading")).toHaveLength(1);
    for (const { value } of nodes("html"))
      expect(value).toMatch(/^(<details( open)?><summary>[\w ()]+<\/summary>|<\/details>)$/);
    expect(nodes("text").map(textOf).join(" ")).not.toMatch(/@|#12|:tada:/);

    const hcl = nodes("code").find(({ lang }) => lang === "hcl").value;
    for (const [from, to] of MOVES) expect(hcl).toContain(`from = ${from}\n  to   = ${to}\n`);
    expect(markdown).toMatch(/Without the moves: \d+ to add.*1 dependant would change/s);
    expect(markdown).not.toContain(SECRET);
  });

  test("fits a comment on a large estate, and draws it as one arrow", async () => {
    const objects = Array.from({ length: 3000 }, (_, i) => [`x_queue.old[${i}]`, { label: `queue-${i}` }]);
    const each = 'for_each = merge([for a in range(3) : { for b in range(1000) : "queue-${a * 1000 + b}" => 1 }]...)';
    const markdown = await render(project(Object.fromEntries(objects), block("x_queue.new", each, "label = each.key")));
    const nodes = parseMarkdown(markdown);
    expect(markdown.length).toBeLessThan(65_536);
    expect(await arrowsOf(nodes)).toEqual([["x_queue.old[*]", "x_queue.new[*]", "3,000"]]);
    expect(nodes("code").find(({ lang }) => lang === "hcl").value).toMatch(/^moved \{.*\}$/s);
    expect(markdown).toMatch(/… and 2,\d+ more/);
  });
});

test("Markdown leaves out an import block, which holds an ID", async () => {
  const top = folderWith({
    "a/main.tf": "",
    "a/terraform.tfstate": stateOf({ "x_queue.q": { id: SECRET, label: "incoming-jobs" } }),
    "b/main.tf": block("x_queue.q", 'label = "incoming-jobs"'),
  });
  const suggestion = await suggested([`${top}/a`, `${top}/b`], { acrossStates: "import" });
  const markdown = renderSuggestionMarkdown(suggestion, top);
  expect(await arrowsOf(parseMarkdown(markdown))).toEqual([["a: x_queue.q", "b: x_queue.q", "1"]]);
  expect(markdown).toMatch(/removed \{.*1 import block/s);
  expect(markdown).not.toContain(SECRET);
});

test("each annotation is one command, which decodes to its file and its keys", async () => {
  const report = await checked(awkward());
  const output = renderGithub(report);
  const commands = output.split(/[\r\n]/).flatMap((line) => {
    const [, level, properties, message] = /^::(\w+) (.*?)::(.*)$/.exec(line) ?? [];
    const pairs = properties?.split(",").map((pair) => pair.split("=").map(decodeURIComponent));
    return level ? { level, ...Object.fromEntries(pairs), message: decodeURIComponent(message) } : [];
  });
  expect(commands).toMatchObject([
    ...report.findings.map(({ severity, place }) => ({ level: severity, file: FILE, line: String(place.line) })),
    { level: "notice", message: report.deletions[0].address },
  ]);
  for (const [index, [from]] of MOVES.entries()) expect(commands[index].message).toContain(`from = ${from}\n`);
  expect(commands[0].message).toContain("Impact: 1 dependant");
  expect(output).not.toContain(SECRET);
});

describe("SARIF", () => {
  const schema = createRequire(import.meta.url)("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
  const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);
  function runOf(report) {
    const log = JSON.parse(renderSarif(report));
    expect(validate(log) || validate.errors).toBe(true);
    return log.runs[0];
  }

  test("gives each finding its rule and place, and makes no link or placeholder of a key", async () => {
    const report = await checked(awkward());
    const { results, tool } = runOf(report);
    expect(results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex].id)).toEqual(
      report.findings.map(({ rule }) => rule),
    );
    expect(decodeURIComponent(results[0].locations[0].physicalLocation.artifactLocation.uri)).toBe(FILE);
    expect(results[0].message.text).toContain("Impact: 1 dependant");
    for (const { message } of results)
      expect(message.text).not.toMatch(new RegExp(`[^\\\\]\\]\\(|[^{]\\{0\\}|${SECRET}`));
  });

  test("is valid with no finding, and names a root that could not be checked", async () => {
    const dir = folderWith({
      "good/main.tf": block("x_queue.a"),
      "good/terraform.tfstate": stateOf({}),
      "bad/main.tf": block("x_queue.a"),
      "bad/terraform.tfstate": "{",
    });
    const report = await checked(dir, { recursive: true });
    expect(runOf(report)).toMatchObject({ results: [], invocations: [{ executionSuccessful: false }] });
    for (const render of [renderSarif, renderGithub, renderCheckMarkdown])
      expect(render(report)).toContain("bad/terraform.tfstate");
  });
});
