import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { resumption } from "../../src/cli/wizard/resume.ts";
import { suggestInterview } from "../../src/commands/interview/session.ts";
import { firstPairs } from "../../src/commands/interview/topics.ts";
import { suggest } from "../../src/commands/suggest/suggest.ts";
import { block, FIXTURES, project, stateOf } from "../support/project.ts";
import { filesOf, refactorings, storedBy } from "../support/tenants.ts";
import { folderWith } from "../support/workspace.ts";

const open = (dir, options = {}) => suggestInterview({ dir, environment: {}, ...options });
const outline = (interview) => interview.topics().map(({ matters }) => `${matters.length} ${matters[0].reason}`);
const flagsOf = (interview) => resumption([], interview, () => true).match(/--.*[^ \\\n]/g);

function hosts(count) {
  const stored = Array.from({ length: count }, (_, index) => [
    [`x_host.old[${index}]`, { id: `h${index}-4f1c`, label: `host-${index}`, size: "small" }],
    [`x_record.old[${index}]`, { target: `h${index}-4f1c` }],
  ]);
  return project(
    { ...Object.fromEntries(stored.flat()), "x_spare.a": {} },
    block("x_host.new", `count = ${count}`, `label = "host-\${count.index}"`, 'size = "large"') +
      block("x_record.new", `count = ${count}`, "target = x_host.new[count.index].id"),
  );
}

test("pairs that share a doubt are one question, and what follows is not asked", async () => {
  const dir = hosts(30);
  const interview = await open(dir);
  expect(outline(interview)).toEqual(["30 edited", "30 reference", "1 none"]);
  rmSync(join(dir, "main.tf"));
  rmSync(join(dir, "terraform.tfstate"));

  await interview.move(firstPairs(interview.topics()[0].matters));
  expect(interview.round.moves).toHaveLength(60);
  expect(outline(interview)).toEqual(["1 none"]);
  expect(flagsOf(interview)).toEqual(["--move x_host.old=x_host.new"]);

  interview.skip(interview.topics()[0].matters);
  expect(outline(interview)).toEqual([]);
  await interview.back();
  await interview.back();
  expect(interview.answers).toEqual([]);
  expect(outline(interview)).toEqual(["30 edited", "30 reference", "1 none"]);
});

test("answers about some instances are not taken for the whole resource", async () => {
  const interview = await open(hosts(3));
  await interview.move(firstPairs(interview.topics()[0].matters).slice(1));
  expect(flagsOf(interview)).toEqual(["--move 'x_host.old[1]=x_host.new[1]'", "--move 'x_host.old[2]=x_host.new[2]'"]);
});

test("a decision with no short spelling is left out of the flags, unless it is a rejection", async () => {
  const interview = await open(hosts(30));
  const pairs = firstPairs(interview.topics()[0].matters).slice(1);
  await interview.destroy([{ from: "x_spare.a" }]);
  await interview.move(pairs);
  expect(flagsOf(interview)).toEqual(["--destroy x_spare.a"]);
  expect(resumption([], interview, () => true)).toContain("leaves out 29 answers");
  await interview.reject(pairs);
  expect(flagsOf(interview)).toHaveLength(30);
});

test("of several environments, a variable is asked for only if they all lack it", async () => {
  const dir = folderWith({
    "main.tf": `variable "a" {}\nvariable "b" {}\n${block("x_db.new", "for_each = toset([var.a, var.b])")}`,
    "s.tfstate": stateOf({ "x_db.old": {} }),
    "dev.tfvars": 'b = "dev"\n',
    ".tfmoved.json": JSON.stringify({
      version: 1,
      environments: { dev: { state: "s.tfstate", varFiles: ["dev.tfvars"] }, prod: { state: "s.tfstate" } },
    }),
  });
  expect((await open(dir)).round.missingInputs().variables).toMatchObject([{ name: "a" }]);
});

test("a guarded object is asked about first", async () => {
  const interview = await open(
    project(
      { "x_a.old": {}, "x_z.old": {} },
      block("x_a.new") + block("x_z.new", "lifecycle { prevent_destroy = true }"),
    ),
  );
  expect(interview.topics().map(({ matters }) => matters[0].from)).toEqual(["x_z.old", "x_a.old"]);
});

test("a rejection takes the place of an earlier yes, and a refused answer changes nothing", async () => {
  const interview = await open(project({ "x_a.old": {} }, block("x_a.new") + block("x_a.other")));
  const pair = { from: "x_a.old", to: "x_a.new" };
  await expect(interview.move([{ ...pair, to: "x_a.nowhere" }])).rejects.toThrow("does not declare");
  expect(interview).toMatchObject({ answers: [], depth: 0 });
  await interview.move([pair]);
  await interview.reject([pair]);
  expect(flagsOf(interview)).toEqual(["--not-move x_a.old=x_a.new"]);
  expect(interview.round.destinations(pair).map(({ to }) => to)).toContain("x_a.new");
});

test("what a removed block destroys is not asked", async () => {
  const removed = "removed {\n  from = x_a.old\n  lifecycle { destroy = true }\n}\n";
  expect(outline(await open(project({ "x_a.old": {} }, removed)))).toEqual([]);
});

test("an answer in one environment leaves another's move alone", async () => {
  const dir = folderWith({
    "main.tf": block("x_db.new", 'name = "orders"'),
    "dev.tfstate": stateOf({ "x_db.old": { id: "scratch", name: "scratch" }, "x_spare.a": {} }),
    "prod.tfstate": stateOf({ "x_db.old": { id: "orders", name: "orders" }, "x_spare.a": {} }),
  });
  const interview = await open(dir, { state: ["dev", "prod"].map((name) => join(dir, `${name}.tfstate`)) });
  await interview.destroy(interview.topics().flatMap(({ matters }) => matters));
  expect(flagsOf(interview).toSorted()).toEqual(["--destroy x_db.old@dev", "--destroy x_spare.a"]);
  expect(interview.round.moves).toMatchObject([{ from: "x_db.old", to: "x_db.new", environment: "prod" }]);
});

test("after any answers and steps back, a round is what a fresh run with those answers gives", async () => {
  const steps = fc.array(fc.tuple(fc.constantFrom("move", "reject", "destroy", "back"), fc.nat()), { minLength: 4 });
  let answered = 0;
  const property = fc.asyncProperty(refactorings, steps, async (sample, taken) => {
    const dir = folderWith({ ...filesOf(sample, "after"), "terraform.tfstate": stateOf(storedBy(sample)) });
    const interview = await open(dir);
    for (const [does, pick] of taken) {
      const { questions, moves } = interview.round;
      const pairs = [...firstPairs(questions), ...(does === "move" ? [] : moves)];
      const pair = pairs[pick % pairs.length];
      if (!pair || (does === "destroy" && interview.round.isDeclared(pair))) continue;
      await interview[does]([pair]).catch((error) => expect(error.diagnostic).toBeDefined());
      answered += Math.sign(interview.answers.length);
      expect(interview.round.suggestion).toEqual(await suggest({ dir, environment: {}, answers: interview.answers }));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
  expect(answered).toBeGreaterThan(25);
});

test("an error that only an earlier round's pair brought about is not reported later", async () => {
  const rules = 'dynamic "rule" {\n for_each = x_a.new.items\n content { port = rule.value.port }\n}';
  const dir = project(
    { "x_a.old": { size: "small", items: [{ name: "web" }] }, "x_b.old": {} },
    block("x_a.new", 'size = "large"') + block("x_b.new", rules),
  );
  const interview = await open(dir);
  await interview.move([{ from: "x_a.old", to: "x_a.new" }]);
  expect(interview.round.suggestion.warnings).toHaveLength(1);
  await interview.back();
  await interview.destroy([{ from: "x_a.old" }]);
  expect(interview.round.suggestion.warnings).toEqual([]);
});

const labelled = readdirSync(join(FIXTURES, "refactorings")).flatMap((name) => {
  const dir = join(FIXTURES, "refactorings", name, "after");
  const { moves, review, undecidable, varFiles = [] } = JSON.parse(readFileSync(join(dir, "../case.json"), "utf8"));
  const request = {
    state: join(dir, "../terraform.tfstate"),
    variables: varFiles.map((file) => ({ file: join(dir, file) })),
  };
  const truth = { ...moves, ...review, ...undecidable };
  return Object.keys(truth).length > 0 ? [{ name, dir, request, truth, asks: Boolean(review || undecidable) }] : [];
});
const movesOf = ({ round }) => Object.fromEntries(round.moves.map(({ from, to }) => [from, to]));

test.each(labelled)("confirming the true pairs of $name makes no other move", async ({ dir, request, truth }) => {
  const answers = Object.entries(truth).map(([from, to]) => ({ kind: "move", from, to }));
  expect(movesOf(await open(dir, { ...request, answers }))).toEqual(truth);
});

test.each(labelled.filter(({ asks }) => asks))(
  "true answers about $name lead to true moves only",
  async ({ dir, request, truth }) => {
    const interview = await open(dir, request);
    for (let [topic] = interview.topics(); topic; [topic] = interview.topics()) {
      const [matter] = topic.matters;
      const to = truth[matter.from];
      if (to) await interview.move([{ ...matter, to }]);
      else if (interview.round.isDeclared(matter)) await interview.reject(firstPairs([matter]));
      else await interview.destroy([matter]);
      expect(interview.depth).toBeLessThanOrEqual(2 * interview.round.stored.length);
    }
    expect(truth).toMatchObject(movesOf(interview));
  },
);
