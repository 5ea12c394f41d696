import { describe, expect, test } from "vitest";
import { whenKnown } from "../../src/evaluate/defer.ts";
import { failureIn, isFailure } from "../../src/evaluate/errors.ts";
import { UNKNOWABLE_FUNCTIONS } from "../../src/evaluate/functions/index.ts";
import { causes, missing, template } from "../../src/model/unknown.ts";
import { isKnown, list, object, set, tuple } from "../../src/model/value.ts";
import { reference, run, settle } from "../support/expressions.ts";

const configured = object([["cidr", "10.0.0.0/16"]]);
const vpc = { ...reference("aws_vpc.this"), configured };
const id = reference("aws_vpc.this", "id");
const owner = reference("aws_vpc.this", "owner");
const unset = missing("variable", "var.unset");
const absentData = { ...missing("data", "data.a.b"), clues: configured };
const symbols = { vpc, unset, lookedUp: { ...absentData, configured }, holder: object([["all", tuple([owner])]]) };
const stored = {
  "aws_vpc.this": object([
    ["id", "vpc-1"],
    ["owner", "me"],
    ["size", 2],
    ["none", null],
    ["zones", list(["a", "b"])],
    ["tags", object([["Name", "main"]])],
  ]),
};

describe("keeps in sight", () => {
  test.each([
    ["vpc.cidr", "10.0.0.0/16"],
    ['vpc.tags["Name"]', reference("aws_vpc.this", "tags", "Name")],
    ["vpc.zones[0]", reference("aws_vpc.this", "zones", 0)],
    ["unset.a[0]", { ...unset, path: ["a", 0] }],
    ["lookedUp.cidr", "10.0.0.0/16"],
    ["lookedUp.json", { ...absentData, path: ["json"] }],
    ['lookup(vpc, "cidr", "")', "10.0.0.0/16"],
    ["vpc[*].id", tuple([id])],
    ["tostring(vpc.owner)", owner],
    ['"a-${vpc.id}"', template(["a-", id])],
    ['join("/", ["a", vpc.owner])', template(["a/", owner])],
    ['format("%s-%02d-%v", vpc.owner, 1, vpc.id)', template([owner, "-01-", id])],
    ['formatlist("%s/*", [vpc.id, "b"])', list([template([id, "/*"]), "b/*"])],
    ['merge(vpc.tags, { Name = "x" }).Name', "x"],
    ['tomap(merge(vpc.tags, { Name = "x" })).Name', "x"],
    ["keys(merge({ b = vpc.owner }, { a = unset }))", tuple(["a", "b"])],
    ["element(concat([vpc.owner], [1]), 2)", owner],
    ['length(flatten([[vpc, vpc.id], "a${unset}", { a = unset }]))', 4],
    ['compact([vpc.id, ""])', list([id])],
    ['coalesce(null, vpc.id, "b")', id],
    ["coalescelist([], [unset])", tuple([unset])],
    ['zipmap(["a"], [vpc.owner]).a', owner],
    ['length(setproduct([vpc.owner], ["a", "b"]))', 2],
    ['contains([unset, "a"], "a")', true],
    ["alltrue([unset, false])", false],
    ["vpc.id == null", false],
    ['vpc.id != ""', true],
    ["[unset] != null", true],
    ["unset && false", false],
    ["true || unset", true],
    ["true ? 1 : unset", 1],
    ['try(vpc.id, "")', id],
    ["try([vpc, vpc.id], [])", tuple([vpc, id])],
    ["try(holder.all, [])", tuple([owner])],
    ["try(holder.none, vpc.owner)", owner],
    ["can(vpc.id)", true],
    ["[for x in [vpc] : x.id]", tuple([id])],
  ])("%s", (source, expected) => {
    expect(run(source, symbols)).toEqual(expected);
  });
});

describe("waits for the stored object", () => {
  test.each([
    ["upper(vpc.owner)", "upper", "ME"],
    ["jsonencode({ a = vpc.id })", "jsonencode", '{"a":"vpc-1"}'],
    ['vpc.size > 1 ? "many" : [][0]', "conditional", "many"],
    ["[for zone in vpc.zones : [zone, vpc.id]][1]", "index", tuple(["b", "vpc-1"])],
    ["{ for x in [vpc] : x.owner => 1 }", "for", object([["me", 1]])],
    ["[for x in [vpc] : [][0] if x.size > 2]", "for", tuple([])],
    ["flatten([vpc.zones])", "flatten", tuple(["a", "b"])],
    ["compact([vpc.none])", "compact", list([])],
    ['coalesce(vpc.none, "b")', "coalesce", "b"],
    ["vpc.none == null", "==", true],
    ['length(toset([vpc.id, "vpc-1"]))', "length", 1],
    ['merge({ Name = "x" }, vpc.tags).Name', "attribute", "main"],
    ["vpc.none[*]", "splat", tuple([])],
    ['try(vpc.nope, vpc.zones[5], "d")', "try", "d"],
    ['try("a-${vpc.nope}", "d")', "try", "d"],
    ['try([upper(vpc.none)], "d")', "try", "d"],
    ["can(vpc.nope + 1)", "can", false],
    ["ceil(vpc.size / 3)", "ceil", 1],
  ])("%s", (source, operation, expected) => {
    const value = run(source, symbols);
    expect(value).toMatchObject({ form: "deferred", operation });
    expect(causes(value)).toContainEqual(expect.objectContaining({ instance: "aws_vpc.this" }));
    expect(settle(settle(value, {}), stored)).toEqual(expected);
  });

  test("and passes on a failure", () => {
    expect(isFailure(run("upper(lower(vpc.nope))", symbols, stored))).toBe(true);
    expect(isFailure(run("upper(vpc.zones)", symbols, stored))).toBe(true);
  });

  test("only where an operand's shape is unknown", () => {
    const size = ([collection]) => collection.items.length;
    expect(whenKnown("size", [tuple([id, owner])], size)).toBe(2);
    const waiting = whenKnown("size", [set([id, "vpc-1"])], size);
    expect(waiting.form).toBe("deferred");
    expect(settle(waiting, stored)).toBe(1);
  });
});

describe("does not guess", () => {
  test.each([...UNKNOWABLE_FUNCTIONS, "provider::aws::arn_parse", "constructor"])("%s", (name) => {
    expect(run(`${name}()`)).toEqual({ ...missing("function", name), operands: [] });
  });

  test("a file that is not there", () => {
    expect(run('try(file("absent"), "")')).toMatchObject({ operands: [missing("file", "absent"), ""] });
    expect(run('templatefile("absent", {})')).toEqual(missing("file", "absent"));
  });

  test.each(['"n${1 / 3}"', "tostring(1 - 0.9)", "jsonencode([2 / 3])", 'format("%v", 1 / 3)', '"n${vpc.size / 3}"'])(
    "the text of %s",
    (source) => {
      const value = run(source, symbols, stored);
      expect(isKnown(value)).toBe(false);
      expect(failureIn(value)).toBeUndefined();
    },
  );
});
