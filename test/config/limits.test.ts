import { expect, test } from "vitest";
import { block, outcome, project, stateOf } from "../support/project.ts";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const nested = (depth, inner = "1") => "[".repeat(depth) + inner + "]".repeat(depth);
const using = (expression) => block("x_a.a", `input = ${expression}`);

/** Locals of which each is made from the one before, and a resource that reads the last. */
function chain(length, first, next) {
  const links = times(length, (index) => `l${index + 1} = ${next.replaceAll("@", `local.l${index}`)}`);
  return `locals {\nl0 = ${first}\n${links.join("\n")}\n}\n${block("x_b.b")}${using(`local.l${length}`)}`;
}

/** Modules of which each calls the next in the given way. */
function modules(depth, calls) {
  const levels = times(depth, (level) => [
    `${level ? `m${level}/` : ""}main.tf`,
    calls(`${level ? ".." : "."}/m${level + 1}`),
  ]);
  return { ...Object.fromEntries(levels), [`m${depth}/main.tf`]: 'output "o" { value = 1 }' };
}
const call = (name, source, line = "") => `module "${name}" {\n source = "${source}"\n${line}\n}\n`;

const deepState = stateOf({ "x_a.old": { input: "@" } }).replace('"@"', nested(100_000));

test.each([
  ["a huge count", block("x_a.a", "count = 1e9"), /more than 500,000 instances/],
  ["modules that fan out", modules(40, (next) => call("a", next) + call("b", next)), /more than 200,000 module calls/],
  ["modules too deep", modules(60, (next) => call("a", next)), /more than 50 calls deep/],
  [
    "outputs that double",
    modules(
      40,
      (next) => `${call("a", next)}output "o" { value = [module.a, module.a] }\n${using("jsonencode(module.a)")}`,
    ),
    /steps of evaluation/,
  ],
  [
    "YAML aliases that double",
    using(`yamldecode("a0: &a0 x\\n${times(40, (i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}]\\n`).join("")}")`),
    /2,000,000 values in one YAML document/,
  ],
  [
    "YAML aliases that nest",
    using(`yamldecode("a: &a ${nested(300)}\\nb: ${nested(300, "*a")}")`),
    /500 levels of nesting/,
  ],
  [
    "a huge YAML file",
    { "main.tf": using('try(yamldecode(file("a.yaml")), [])'), "a.yaml": "- a\n".repeat(2_500_001) },
    /10,000,000 characters in one YAML document/,
  ],
  ["a text that doubles", chain(60, '"ab"', '"${@}${@}"'), /steps of evaluation/],
  ["a template that doubles", chain(60, "x_b.b.id", '"${@}${@}"'), /elements in one collection/],
  ["a list that doubles", chain(60, "[1]", "concat(@, @)"), /elements in one collection/],
  ["a tree that doubles", chain(60, "1", "[@, @]"), /elements in one value/],
  ["a document that doubles", chain(60, "x_b.b.id", "jsonencode([@, @])"), /elements in one value/],
  ["a text that squares", chain(9, '"abc"', 'replace(@, "", @)'), /too large or too deep|steps of evaluation/],
  ["a value that deepens", chain(5000, "1", "[@]"), /levels of nesting/],
  ["a huge product, even under try", using("try(setproduct(range(999), range(999), range(999)), [])"), /combinations/],
  [
    "loops in loops",
    using("[for a in range(999) : [for b in range(999) : [for c in range(999) : 1 if false]]]"),
    /steps of evaluation/,
  ],
  [
    "a list that is only indexed",
    using('[for a in range(999) : split("", format("%9000s", a))[0]]'),
    /steps of evaluation/,
  ],
  ["deep brackets", using(nested(100_000)), /levels of nesting/],
  ["deep brackets in a call", using(`flatten(${nested(600)})`), /levels of nesting/],
  ["deep JSON syntax", { "main.tf.json": `{"locals": {"a": ${nested(100_000)}}}` }, /levels of nesting/],
  ["deep JSON in a text", using(`jsondecode("${nested(600)}")`), /levels of nesting/],
  ["a deep state", { "main.tf": using(1), "terraform.tfstate": deepState }, /levels of nesting/],
  [
    "a deep state, cut off",
    { "main.tf": using(1), "terraform.tfstate": deepState.slice(0, 90_000) },
    /levels of nesting/,
  ],
  ["a huge file", `${using(1)}#${" ".repeat(50_000_000)}`, /more than 50,000,000 bytes/],
])("%s is refused, with its file", async (_, files, message) => {
  const error = await outcome(project({}, files)).catch((thrown) => thrown);
  expect(error.diagnostic).toMatchObject({
    summary: expect.stringMatching(message),
    place: { file: expect.any(String) },
  });
});

test("a value that is nested almost to the limit is matched", async () => {
  const input = nested(480, '"core-1"');
  const dir = project({ "x_a.old": { input: JSON.parse(input) } }, using(input));
  expect((await outcome(dir)).moves).toEqual({ "x_a.old": "x_a.a" });
});

test("stored JSON text of any depth is compared", async () => {
  const input = nested(3000, '"core-1"');
  const dir = project({ "x_a.old": { input } }, using(JSON.stringify(input)));
  expect((await outcome(dir)).moves).toEqual({ "x_a.old": "x_a.a" });
});

test("a large value that every instance works out again counts once", async () => {
  const names = times(9000, (index) => `host-${index}`);
  const dir = project(
    { "x_a.old": { input: "host-8999" } },
    {
      "names.json": JSON.stringify(names),
      "main.tf": block(
        "x_a.a",
        "count = 9000",
        'input = concat(jsondecode(file("names.json")), ["spare"])[count.index]',
      ),
    },
  );
  expect((await outcome(dir)).moves).toEqual({ "x_a.old": "x_a.a[8999]" });
});
