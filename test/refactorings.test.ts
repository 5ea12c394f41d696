import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { writeBlocks } from "../src/output/write.ts";
import { describeWith } from "./support/binaries.ts";
import { FIXTURES, outcome, plannedChanges, run } from "./support/project.ts";
import { folderWith } from "./support/workspace.ts";

const cases = readdirSync(join(FIXTURES, "refactorings")).map((name) => {
  const read = (file) => readFileSync(join(FIXTURES, "refactorings", name, file), "utf8");
  return {
    name,
    moves: {},
    review: {},
    undecidable: {},
    varFiles: [],
    ...JSON.parse(read("case.json")),
    state: read("terraform.tfstate"),
  };
});

// These have an edited object whose ID does not rule out a replacement. It is asked, and so is what hangs on it.
const ASKED_FOR_AN_EDIT = ["aws-api-gateway-deep-chain", "github-cloudflare-opaque-ids", "netbox-small-integer-ids"];

function checkOut({ name, state, varFiles }) {
  const dir = folderWith({ "terraform.tfstate": state });
  cpSync(join(FIXTURES, "refactorings", name, "after"), dir, { recursive: true });
  const options = {
    state: join(dir, "terraform.tfstate"),
    variables: varFiles.map((file) => ({ file: join(dir, file) })),
  };
  return { dir, suggest: () => outcome(dir, options) };
}

describe.each(cases)("$name", (refactoring) => {
  test("makes the provable moves and no wrong one, and asks about the rest", async () => {
    const { moves, questions } = await checkOut(refactoring).suggest();
    const lenient = ASKED_FOR_AN_EDIT.includes(refactoring.name);
    const allowed = { ...refactoring.moves, ...refactoring.review };

    expect(allowed).toMatchObject(moves);
    if (!lenient) expect(moves).toMatchObject(refactoring.moves);
    for (const [from, to] of Object.entries(allowed)) expect(moves[from] ?? questions[from]?.[0], from).toBe(to);
    for (const [from, to] of Object.entries(refactoring.undecidable)) expect(questions[from], from).toContain(to);
  });

  test("has no blocks to add once they are written", async () => {
    const { suggest } = checkOut(refactoring);
    const first = await suggest();
    writeBlocks(first.report.blocks);
    const second = await suggest();

    expect(second.blocks).toEqual([]);
    expect(second.commands).toEqual(first.commands);
    expect(second.destroyed).toEqual(first.destroyed);
  });
});

// The AWS provider needs a service to plan against.
const plannable = cases.filter(({ written, state }) => !written && !state.includes("hashicorp/aws"));

function realPlans() {
  test.each(plannable)("does with $name what the report said", async (refactoring) => {
    const { dir, suggest } = checkOut(refactoring);
    const { report, moves, destroyed } = await suggest();
    writeBlocks(report.blocks);
    for (const file of new Set(report.blocks.map((block) => block.file))) run("terraform", dir, "fmt", "-check", file);
    const flags = [
      ...refactoring.varFiles.map((file) => `-var-file=${file}`),
      ...Object.entries(refactoring.withheldVars ?? {}).map(([name, value]) => `-var=${name}=${value}`),
    ];
    const stateFlag = "-state=terraform.tfstate";
    if (report.commands.length > 0) run("terraform", dir, "init");
    for (const { from, to } of report.commands) run("terraform", dir, "state", "mv", stateFlag, from, to);

    const changes = plannedChanges("terraform", dir, stateFlag, ...flags).filter(({ deposed }) => !deposed);
    const survivors = new Map(
      changes.filter(({ change }) => change.before && change.after).map((change) => [change.address, change]),
    );
    const doomed = changes.filter(({ change }) => change.actions.join() === "delete");

    for (const { from, to, via } of report.moves) {
      expect(survivors.has(to), to).toBe(true);
      if (via === "block") expect(survivors.get(to).previous_address).toBe(from);
    }
    // The script parks what is to be destroyed under another key.
    if (report.commands.length > 0) expect(doomed.length).toBeGreaterThanOrEqual(destroyed.length);
    else {
      const gone = doomed.map((change) => change.previous_address ?? change.address);
      expect(gone).toEqual(expect.arrayContaining(destroyed));
      expect(gone.filter((address) => address in moves)).toEqual([]);
    }
  });
}

describeWith("terraform", "a real plan", realPlans, { providers: true });
