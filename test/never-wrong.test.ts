import fc from "fast-check";
import { expect, test } from "vitest";
import { block, outcome, project, write } from "./support/project.ts";

// An estate of tenants, each with a named app, a secret that the app may hold, a link that only refers to the app,
// and a generic address. It is laid out one way in the state and another in the configuration, while tenants
// come, go, change places and are edited.

const MEMBERS = ["app", "secret", "link", "ip"];
const LAYOUTS = ["flat", "count", "for_each", "calls", "call_count", "call_for_each"];
const NAMES = ["ash", "birch", "cedar", "elm", "fir", "oak"];

const side = fc.record({
  layout: fc.constantFrom(...LAYOUTS),
  label: fc.constantFrom("a", "b"),
  tenants: fc.shuffledSubarray(NAMES, { minLength: 1 }),
});
const refactoring = fc.record({
  before: side,
  after: side,
  edited: fc.subarray(NAMES, { maxLength: 2 }),
  holdsSecret: fc.boolean(),
  idIsName: fc.boolean(),
  reversed: fc.boolean(),
});

function addressOf({ layout, label, tenants }, tenant, member) {
  const index = tenants.indexOf(tenant);
  return {
    flat: `x_${member}.${label}${index}`,
    count: `x_${member}.${label}[${index}]`,
    for_each: `x_${member}.${label}["${tenant}"]`,
    calls: `module.${label}${index}.x_${member}.this`,
    call_count: `module.${label}[${index}].x_${member}.this`,
    call_for_each: `module.${label}["${tenant}"].x_${member}.this`,
  }[layout];
}

function stored({ before, holdsSecret, idIsName, reversed }) {
  const entries = before.tenants.flatMap((tenant) => {
    const serial = 7001 * (NAMES.indexOf(tenant) + 1);
    const [id, result] = [idIsName ? tenant : `app-${serial}`, `s3cr3t-${serial}`];
    const attributes = {
      app: { id, arn: `arn:x:app/${id}`, name: tenant, size: "small", secret: holdsSecret ? result : null },
      secret: { id: "none", length: 24, result },
      link: { id: `link-${serial}`, app_id: id },
      ip: { id: `ip-${serial}`, domain: "public" },
    };
    return MEMBERS.map((member) => [addressOf(before, tenant, member), attributes[member]]);
  });
  return Object.fromEntries(reversed ? entries.reverse() : entries);
}

function configuration({ after: { layout, label, tenants }, edited, holdsSecret, reversed }) {
  const members = (name, tenant, key = "", repetition = "") => {
    const blocks = [
      block(
        `x_app.${name}`,
        repetition,
        `name = ${tenant}`,
        `size = contains(${JSON.stringify(edited)}, ${tenant}) ? "large" : "small"`,
        holdsSecret ? `secret = x_secret.${name}${key}.result` : "",
      ),
      block(`x_secret.${name}`, repetition, "length = 24"),
      block(`x_link.${name}`, repetition, `app_id = x_app.${name}${key}.id`),
      block(`x_ip.${name}`, repetition, 'domain = "public"'),
    ];
    return (reversed ? blocks.reverse() : blocks).join("");
  };
  const call = (name, tenant, repetition = "") =>
    `module "${name}" {\n source = "./m"\n ${repetition}\n name = ${tenant}\n}\n`;
  const list = JSON.stringify(tenants);
  const [count, forEach] = [`count = ${tenants.length}`, `for_each = toset(${list})`];
  const main = {
    flat: tenants.map((tenant, index) => members(label + index, `"${tenant}"`)).join(""),
    count: members(label, `${list}[count.index]`, "[count.index]", count),
    for_each: members(label, "each.key", "[each.key]", forEach),
    calls: tenants.map((tenant, index) => call(label + index, `"${tenant}"`)).join(""),
    call_count: call(label, `${list}[count.index]`, count),
    call_for_each: call(label, "each.key", forEach),
  }[layout];
  return { "main.tf": main, "m/main.tf": `variable "name" {}\n${members("this", "var.name")}` };
}

const runs = { seed: Number(process.env.TFMOVED_SEED ?? 1), numRuns: Number(process.env.TFMOVED_RUNS ?? 300) };

test("a random refactoring gets every provable move, no wrong one, and the same in any order", {
  timeout: 0,
}, async () => {
  const property = fc.asyncProperty(refactoring, async (sample) => {
    const { before, after, edited, holdsSecret, idIsName } = sample;
    // With one tenant a side, equal generic members are a rename for all that anyone can tell.
    fc.pre(before.tenants.length + after.tenants.length > 2 || before.tenants[0] === after.tenants[0]);
    const kept = before.tenants.filter((tenant) => after.tenants.includes(tenant));
    const pairs = (tenants, members) =>
      tenants.flatMap((tenant) =>
        members.map((member) => [addressOf(before, tenant, member), addressOf(after, tenant, member)]),
      );
    const dir = project(stored(sample), configuration(sample));
    const found = await outcome(dir);

    expect(Object.fromEntries(pairs(kept, MEMBERS))).toMatchObject(found.moves);
    const provable = pairs(
      kept.filter((tenant) => idIsName || !edited.includes(tenant)),
      holdsSecret ? ["app", "link", "secret"] : ["app", "link"],
    );
    for (const [from, to] of provable) expect(found.moves[from] ?? from, from).toBe(to);

    const mirrored = { ...sample, reversed: !sample.reversed };
    expect((await outcome(project(stored(mirrored), configuration(mirrored)))).moves).toEqual(found.moves);
    write(found.report, dir);
    expect((await outcome(dir)).blocks).toEqual([]);
  });
  await fc.assert(property, runs);
});
