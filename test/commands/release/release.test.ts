import { readFileSync, rmSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, it } from "vitest";
import { releaseInterview } from "../../../src/commands/release/interview.ts";
import { quote } from "../../../src/model/address.ts";
import { commit, GIT_ENVIRONMENT, git, repositoryWith } from "../../support/git.ts";
import { AWKWARD_KEYS, parseMarkdown, textOf } from "../../support/markdown.ts";
import { arrows, edited, modules, moved, released, thing } from "../../support/modules.ts";
import { block, tfmoved } from "../../support/project.ts";
import { describeOnTerminal, openTerminal } from "../../support/terminal.ts";
import { folderWith, writeFiles } from "../../support/workspace.ts";

const [A, B, C] = ["a", "b", "c"].map((name) => thing(name, "bucket"));
const KEEP = thing("keep", "queue");
const move = (from, to) => moved(`terraform_data.${from}`, `terraform_data.${to}`);
const call = (name, dir, ...lines) =>
  `module "${name}" {\nsource = "${dir}"\nname = var.name\n${lines.join("\n")}\n}\n`;
const rules = ({ findings }) => findings.map(({ rule }) => rule);
const cli = (dir, ...args) => tfmoved(dir, ["release", ...args], { env: GIT_ENVIRONMENT });
const COUNTED = block("terraform_data.zone", "count = length(var.zones)", 'input = "zone-${var.zones[count.index]}"');
const KEYED = block("terraform_data.zone", "for_each = toset(var.zones)", 'input = "zone-${each.key}"');
const OPTIONAL = thing("a", "bucket", "count = var.create ? 1 : 0");
const TWINS = [thing("a", "twin") + thing("b", "twin"), thing("x", "twin") + thing("y", "twin")];

describe("the last release", () => {
  function tagged(...tags) {
    const dir = repositoryWith();
    for (const tag of tags) commit(dir, modules(`${A}# ${tag}\n`), tag);
    return dir;
  }
  const baseOf = async (dir, options) => (await released(dir, options)).base.name;

  it.each([
    [["v1.9.0", "v1.10.0", "v1.2.0", "v2", "latest"], "v1.10.0"],
    [["v2.1.0", "v3.0", "2024.10"], "v3.0"],
    [["v3.0.0", "v3.0"], "v3.0.0"],
    [["v1.0.0", "1.1.0"], "1.1.0"],
    [["v1.0.0", "v2.0.0-rc.1"], "v1.0.0"],
    [["v1.0.0-rc.2", "v1.0.0-rc.10"], "v1.0.0-rc.10"],
    [["v1.0.0", "vpc/v3.0.0"], "v1.0.0"],
  ])("of %j is %s", async (tags, expected) => {
    expect(await baseOf(tagged(...tags, undefined))).toBe(expected);
  });

  it("has the prefix, and lies in the history of HEAD", async () => {
    const dir = tagged("vpc/v1.0.0", "db/v2.0.0", "vpc/v9.0.0");
    git(dir, "switch", "--detach", "HEAD~");
    expect(await baseOf(dir, { tagPrefix: "vpc/" })).toBe("vpc/v1.0.0");
    await expect(baseOf(dir)).rejects.toMatchObject({ diagnostic: { remedy: expect.stringContaining("db/, vpc/") } });
  });

  it("is the one before HEAD's own tag, until the module is edited outside a tag's pipeline", async () => {
    const dir = tagged("v1.0.0", undefined);
    git(dir, "tag", "--annotate", "--message", "Release", "v1.1.0");
    writeFiles(dir, { "notes.md": "" });
    expect(await baseOf(dir)).toBe("v1.0.0");
    writeFiles(dir, { "more.tf": "" });
    expect(await baseOf(dir)).toBe("v1.1.0");
    expect(await baseOf(dir, { environment: { ...GIT_ENVIRONMENT, CI_COMMIT_TAG: "v1.1.0" } })).toBe("v1.0.0");
  });

  it("is itself for a first release, but not in a shallow clone, which cannot tell", async () => {
    expect(await baseOf(tagged("v1.0.0"))).toBe("v1.0.0");
    const clone = folderWith();
    git(clone, "clone", "--depth=1", `file://${tagged("v1.0.0", "v1.1.0")}`, ".");
    await expect(baseOf(clone)).rejects.toThrow("shallow clone");
  });

  it("may be a folder, which has to hold a module", async () => {
    const dir = folderWith(modules(B));
    expect(arrows((await released(dir, { base: folderWith(modules(A)) })).moves)).toEqual(["a -> b"]);
    await expect(released(dir, { base: folderWith() })).rejects.toThrow("has no Terraform configuration");
  });
});

describe("nested modules", () => {
  it("get each block once, whether the top module calls them or not", async () => {
    const top = call("one", "./modules/called") + call("two", "./modules/called");
    const all = (text) => ({
      ".": top,
      "modules/called": text,
      "modules/alone": text,
      "modules/alone/examples/x": text,
    });
    const dir = edited(all(A), all(B));
    symlinkSync("called", join(dir, "modules/linked"));
    const report = await released(dir);
    expect(report.blocks.map(({ file }) => relative(dir, file)).sort()).toEqual([
      "modules/alone/moved.tf",
      "modules/called/moved.tf",
    ]);
    expect(arrows(report.moves)).toEqual(["module.one.a -> module.one.b", "module.two.a -> module.two.b"]);
    expect(report.nested.map(({ dir, moves }) => [dir, arrows(moves)])).toEqual([
      ["modules/alone", ["a -> b"]],
      ["modules/called", ["a -> b"]],
    ]);
    expect([cli(dir, "--write").status, cli(dir, "--check").status]).toEqual([0, 0]);
  });

  it("are compared when only what they call, or a file that they read, has changed", async () => {
    const listed = block("terraform_data.listed", 'for_each = fileset(path.module, "*.txt")');
    const dir = edited({ ".": KEEP, "modules/m": call("lib", "../../lib"), lib: A + KEEP, "modules/n": listed }, {});
    commit(dir, { "modules/n/a.txt": "" }, "v1.3.0");
    writeFiles(dir, modules({ lib: A }));
    rmSync(join(dir, "modules/n/a.txt"));
    expect((await released(dir)).nested.map(({ destroyed }) => destroyed)).toEqual([
      [{ address: "module.lib.terraform_data.keep" }],
      [{ address: 'terraform_data.listed["a.txt"]' }],
    ]);
  });

  it("are noted when new or deleted", async () => {
    const dir = edited({ ".": A, "modules/old": A }, { "modules/new": A });
    rmSync(join(dir, "modules/old"), { recursive: true });
    const { nested, bump } = await released(dir);
    expect([nested.map(({ dir, status }) => `${dir} ${status}`), bump.level]).toEqual([
      ["modules/new new", "modules/old deleted"],
      "major",
    ]);
  });

  it("ask their questions once, and take answers by folder", async () => {
    const dir = edited({ ".": call("m", "./modules/m"), "modules/m": TWINS[0] }, { "modules/m": TWINS[1] });
    expect(rules(await released(dir))).toEqual(["open-question", "open-question"]);
    cli(
      dir,
      "--move",
      "modules/m:terraform_data.a=terraform_data.y",
      "--move",
      "modules/m:terraform_data.b=terraform_data.x",
      "--write",
    );
    expect(readFileSync(join(dir, "modules/m/moved.tf"), "utf8")).toBe(`${move("a", "y")}\n${move("b", "x")}`);
    expect(cli(dir, "--check").status).toBe(0);
  });

  it.each(["", "count = var.create ? 1 : 0", "for_each = toset(var.zones)"])(
    "settle a destruction for a caller with `%s` too",
    async (repetition) => {
      const dir = edited(
        { ".": call("m", "./modules/m", repetition), "modules/m": TWINS[0] },
        { "modules/m": TWINS[1] },
      );
      writeFiles(dir, {
        "modules/m/.tfmoved.json": JSON.stringify({ version: 1, destroy: [{ address: "terraform_data.*" }] }),
      });
      const { findings, destroyed } = await released(dir);
      expect([findings, destroyed.length]).toEqual([[], 2]);
    },
  );

  it("are not read, or written, through a link out of the repository", async () => {
    const outside = folderWith(modules(B));
    const dir = edited({ ".": A, "modules/m": A }, {});
    rmSync(join(dir, "modules/m"), { recursive: true });
    symlinkSync(outside, join(dir, "modules/m"));
    expect((await released(dir, { base: "v1.2.3" })).blocks).toEqual([]);
  });
});

it("writes nothing through a moved.tf that leads out of the repository", () => {
  const [dir, outside] = [edited(A, B), join(folderWith({ file: "" }), "file")];
  symlinkSync(outside, join(dir, "moved.tf"));
  expect([cli(dir, "--write").status, readFileSync(outside, "utf8")]).toEqual([2, ""]);
});

describe("--check", () => {
  const optional = (name) => thing(name, "bucket", "count = var.create ? 1 : 0");
  const inner = { "modules/m": B + move("a", "b") };
  it.each([
    ["an edit", A, `${A}# more\n`, []],
    ["a deletion", A + KEEP, KEEP, []],
    ["a missing move", A, B, ["missing-move"]],
    ["a move with its block", A, B + move("a", "b"), []],
    ["a second rename, which needs a link", B + move("a", "b"), C + move("a", "b"), ["missing-move"]],
    ["a block that does nothing for some", optional("a"), optional("b") + move("a[0]", "b[0]"), []],
    ["a source that is still declared", A, A + B + move("a", "b"), ["refused-block"]],
    [
      "a source that some consumers still declare",
      optional("a"),
      optional("a") + optional("b") + move("a[0]", "b[0]"),
      ["refused-block"],
    ],
    ["two blocks to one address", A + KEEP, C + move("a", "c") + move("keep", "c"), ["refused-block"]],
    ["a block whose object is deleted", B + KEEP + move("a", "b"), KEEP + move("a", "b"), ["dead-block"]],
    ["a new block to nothing", A + KEEP, KEEP + move("a", "typo"), ["dead-block"]],
    [
      "a key that no consumer has",
      A + KEEP,
      KEEP +
        block("terraform_data.b", "for_each = local.keys") +
        "locals { keys = { x = 1 } }\n" +
        move("keep2", 'b["y"]'),
      ["dead-block"],
    ],
    [
      "a block on to a removed block",
      A + KEEP,
      `${KEEP + move("a", "gone")}removed {\nfrom = terraform_data.gone\nlifecycle { destroy = false }\n}\n`,
      [],
    ],
    [
      "a shipped block that consumers' own lead on from",
      COUNTED + move("old", "zone[0]"),
      KEYED + move("old", "zone[0]"),
      [],
    ],
    [
      "two blocks that are crossed",
      A + KEEP,
      B + thing("kept", "queue") + move("a", "kept") + move("keep", "b"),
      ["contradicted-block", "contradicted-block"],
    ],
    ["a block to an object that is edited", A, thing("b", "store") + move("a", "b"), []],
    ["a shipped block that is deleted", B + move("a", "b"), B, ["deleted-block"]],
    ["a chain cut short", B + move("a", "b"), C + move("a", "c"), ["missing-move"]],
    ["a block deleted with its object", B + KEEP + move("a", "b"), KEEP, []],
    ["a block deleted as its source returns", B + move("a", "b"), B + thing("a", "other"), []],
    ["a deleted block that Terraform implies", optional("a") + move("a", "a[0]"), optional("a"), []],
    ["a deleted block that never worked", optional("b") + move("a", 'b["x"]'), optional("b"), []],
    ["deleted blocks that Terraform refused", C + move("a", "c") + move("b", "c"), C, []],
    ["a rename taken back", B + move("a", "b"), A + move("b", "a"), []],
    [
      "a nested block that its caller leads on from",
      { ".": call("m", "./modules/m"), ...inner },
      {
        ".": B + call("m", "./modules/m") + moved("module.m.terraform_data.b", "terraform_data.b"),
        "modules/m": move("a", "b"),
      },
      [],
    ],
    [
      "a nested block that is deleted",
      { ".": call("m", "./modules/m"), ...inner },
      { "modules/m": B },
      ["deleted-block"],
    ],
    ["a bad block in an unchanged module", { ".": A, "modules/m": A + B + move("a", "b") }, {}, ["refused-block"]],
    ["a bad block in a new module", A, { "modules/m": A + B + move("a", "b") }, ["refused-block"]],
  ])("on %s", async (_, before, after, expected) => {
    expect(rules(await released(edited(before, after)))).toEqual(expected);
  });

  it("only warns of a block that harms no consumer of the base", async () => {
    const { findings, warnings } = await released(edited(B + move("x", "y"), B + move("x", "y") + move("older", "b")));
    expect([findings, warnings.map(({ summary }) => summary.replace(/.*? to \S+ /, ""))]).toEqual([
      [],
      ["points to an undeclared address, as it did at the base.", "is new, and the base has nothing at its source."],
    ]);
  });

  it("does not call a dead block a move, nor warn of it too", async () => {
    const report = await released(edited(A, A + move("x", "y")));
    expect([rules(report), report.warnings, report.addedBlocks]).toEqual([["dead-block"], [], []]);
  });

  it("misses a block that an older release shipped, until the next breaking one", async () => {
    const dir = repositoryWith(modules({ ".": KEEP, "modules/m": B + move("a", "b") }), "v1.0.0");
    commit(dir, { "README.md": "" }, "v1.1.0");
    commit(dir, modules({ "modules/m": B }), "v1.2.0");
    commit(dir, modules(KEEP + C));
    expect(await released(dir)).toMatchObject({
      findings: [{ rule: "deleted-block", message: expect.stringContaining("shipped in v1.1.0") }],
      bump: { version: "1.3.0" },
    });
    commit(dir, modules(KEEP), "v2.0.0");
    commit(dir, modules(KEEP + C));
    expect(rules(await released(dir))).toEqual([]);
  });

  it("exits 1 only with the flag, and names the file and line", () => {
    const dir = edited(A, A + B + move("a", "b"));
    const { status, stdout } = cli(dir, "--check");
    expect([cli(dir).status, status]).toEqual([0, 1]);
    expect(stdout).toContain("main.tf:7: Terraform would refuse");
  });

  it("lets blocks be deleted on request, for a breaking release", async () => {
    const { findings, bump, deletedBlocks } = await released(edited(B + move("a", "b"), B), {
      allowDeletedBlocks: true,
    });
    expect([findings, bump.version, arrows(deletedBlocks)]).toEqual([[], "2.0.0", ["a -> b"]]);
  });
});

describe("answers", () => {
  it("settle a destruction for later runs", () => {
    const dir = edited(...TWINS);
    expect(cli(dir, "--check").status).toBe(1);
    cli(dir, "--destroy", "terraform_data.*", "--write");
    expect(cli(dir, "--check")).toMatchObject({ status: 0, stdout: expect.stringContaining("Will be destroyed (2)") });
  });

  it.each([".", "modules/m"])("in %s may lead to keys that the consumer chooses, and are then saved", async (at) => {
    const top = call("m", "./modules/m", "zones = var.zones");
    const version = (text) => ({ ...(at !== "." && { ".": top }), [at]: text });
    const twins = [COUNTED, KEYED, COUNTED].map((text, index) => text.replace('"zone"', `"twin${index}"`));
    const dir = edited(version(COUNTED), version(twins.join("")));
    expect(rules(await released(dir))).toEqual(["open-question"]);
    expect(cli(dir, "--move", `${at}:terraform_data.zone=terraform_data.twin1`, "--write")).toMatchObject({
      status: 0,
    });
    const { findings, rekeyed } = await released(dir);
    expect([findings, rekeyed.length]).toEqual([[], 1]);
  });

  it.each([
    ["--move", "terraform_data.typo=terraform_data.x"],
    ["--move", "terraform_data.a=terraform_data.typo"],
    ["--destroy", "terraform_data.typo"],
    ["--destroy", "elsewhere:terraform_data.a"],
  ])("are refused where they fit nothing: %s %s", (...flag) => {
    expect(cli(edited(...TWINS), ...flag)).toMatchObject({ status: 2, stderr: expect.stringContaining(flag[0]) });
  });

  it("are offered the address that was meant", async () => {
    const answers = [{ kind: "destroy", from: "terraform_data.aa" }];
    const { diagnostic } = await released(edited(...TWINS), { answers }).catch((error) => error);
    expect(diagnostic.remedy).toContain("Did you mean terraform_data.a?");
  });
});

describe("versions", () => {
  it.each([
    ["an edit", A, `${A}# more\n`, "1.2.4", "0.2.4"],
    ["a new resource", A, A + KEEP, "1.3.0", "0.2.4"],
    ["a move", A, B + move("a", "b"), "1.3.0", "0.2.4"],
    ["a deletion", A + KEEP, A, "2.0.0", "0.3.0"],
    ["a toggle that some consumers have off", A, OPTIONAL, "2.0.0", "0.3.0"],
    ["the consumer's keys", COUNTED, KEYED, "2.0.0", "0.3.0"],
  ])("after %s", async (_, before, after, ...expected) => {
    const next = async (tag) => (await released(edited(before, after, tag))).bump.version;
    expect([await next("v1.2.3"), await next("v0.2.3")]).toEqual(expected);
  });

  it.each([
    ["a deletion", A, "v1.3.0", "2.0.0"],
    ["a new required input", `${A + KEEP}variable "size" {}`, "v1.3.0", "2.0.0"],
    ["a new resource", A + KEEP + thing("more", "topic"), "v1.2.4", "1.3.0"],
    ["a deletion", A, "v2.0.0-rc.1", undefined],
    ["an edit", `${A + KEEP}# more`, "v1.2.4", undefined],
  ])("of HEAD's tag are checked: %s as $2", async (_, after, tag, wanted) => {
    const dir = edited(A + KEEP, after);
    commit(dir, {}, tag);
    const expected = wanted ? [{ rule: "low-version", message: expect.stringContaining(`call for ${wanted}`) }] : [];
    expect((await released(dir)).findings).toMatchObject(expected);
    expect((await released(dir, { base: "v1.2.3" })).findings).toMatchObject(expected);
  });

  it.each([
    ["versions", "terraform", "1.1.0"],
    ["other", "tofu", undefined],
  ])("with versions.tofu beside %s.tf are those of %s", async (name, ...expected) => {
    const dir = edited(A, B);
    writeFiles(dir, { "versions.tofu": "", [`${name}.tf`]: "" });
    const { engine, requires } = await released(dir);
    expect([engine, requires?.version]).toEqual(expected);
  });

  it("warns that a downloaded module's own changes go unseen, and keeps its credentials out", async () => {
    const pinned = (ref) => `module "far" { source = "git::https://me:pw@example.com/far.git?ref=${ref}" }\n`;
    const { warnings } = await released(edited(pinned("v1"), pinned("v2")));
    expect(warnings.map(({ summary }) => summary.replace(/,.*/, ""))).toEqual([
      "module.far goes from git::https://example.com/far.git v1 to git::https://example.com/far.git v2",
    ]);
    expect((await released(edited(pinned("v1.0.0"), pinned("v1.2.0") + A))).warnings).toEqual([]);
  });

  const REMOTE = 'module "far" { source = "acme/far/aws" }\n';
  it.each([
    [">= 1.0", B, "1.1.0", true],
    ["~> 1.1", B, "1.1.0", false],
    [">= 1.2", REMOTE + moved("terraform_data.a", "module.far.terraform_data.a"), "1.3.0", true],
    [">= 1.9.0", A + moved("null_resource.a", "terraform_data.a"), "1.9.0", false],
  ])("of Terraform, under %s", async (constraint, after, version, allowsLess) => {
    const dir = edited(A, `${after}terraform { required_version = "${constraint}" }\n`);
    expect((await released(dir)).requires).toEqual({ version, allowsLess });
  });
});

describe("upgrade notes", () => {
  it("say the same before and after --write", () => {
    const dir = edited(A + KEEP + COUNTED, B + KEYED);
    const { stdout, stderr } = cli(dir, "--format", "markdown");
    expect(stderr).toContain("No block moves terraform_data.a");
    cli(dir, "--write");
    expect(cli(dir, "--format", "markdown")).toMatchObject({ stdout, stderr: "" });
    const nodes = parseMarkdown(stdout);
    expect(nodes("heading").map(textOf)).toEqual([
      "Upgrading from v1.2.3",
      "What you have to do",
      "What is destroyed",
      "What moves automatically",
    ]);
    expect(nodes("code")[0].value).toBe(
      moved("module.NAME.terraform_data.zone[OLD_INDEX]", 'module.NAME.terraform_data.zone["NEW_KEY"]').trim(),
    );
    expect(nodes("listItem").map(textOf)).toEqual(["terraform_data.keep"]);
  });

  const each = (source) => call("m", source, "for_each = toset(var.zones)");
  it.each([
    [
      "into a keyed call",
      KEYED,
      {
        ".": each("./m").replace("var.name", "each.key"),
        m: block("terraform_data.a", 'input = "zone-${var.name}"'),
      },
      'zone["OLD_KEY"] -> module.m["NEW_KEY"].a',
    ],
    [
      "inside a keyed call",
      { ".": each("./m").replace("\n}", "\nzones = var.zones\n}"), m: COUNTED },
      { m: KEYED },
      'module.m["KEY"].zone[OLD_INDEX] -> module.m["KEY"].zone["NEW_KEY"]',
    ],
    [
      "after the module's own block",
      COUNTED,
      KEYED.replace('"zone"', '"b"') + move("zone", "b"),
      'b[OLD_INDEX] -> b["NEW_KEY"]',
    ],
  ])("put the consumer's keys where they belong, %s", async (_, before, after, expected) => {
    const { rekeyed } = await released(edited(before, after));
    expect(arrows(rekeyed.map(({ pattern }) => pattern))).toEqual([expected]);
  });

  it("show no block that Terraform would refuse, where an address is in use again", () => {
    const { stdout } = cli(edited(A, B + thing("a", "other")), "--format", "markdown");
    expect(stdout).toContain("state mv");
    expect(stdout).not.toContain("moved {");
  });

  it("name the input that decides who loses an object, as the report does", () => {
    const dir = edited(A, OPTIONAL);
    const items = parseMarkdown(cli(dir, "--format", "markdown").stdout)("listItem");
    expect(items.map(textOf)).toEqual(["terraform_data.a, by var.create"]);
    expect(cli(dir).stdout).toContain("for some consumers (1)\n  - terraform_data.a\n      depends on var.create");
  });

  it("list a move whose block is in a new module", async () => {
    const wrapper = call("core", "../core");
    const dir = edited({ ".": call("m", "./core"), core: A }, { ".": call("m", "./wrap"), wrap: wrapper });
    expect(arrows((await released(dir)).addedBlocks)).toEqual(["module.m.a -> module.m.module.core.a"]);
  });

  it("keep keys as text", () => {
    const addresses = AWKWARD_KEYS.map((key) => `terraform_data.zone[${quote(key)}]`);
    const blocks = addresses.map((to, index) => moved(`terraform_data.zone[${index}]`, to));
    const nodes = parseMarkdown(cli(edited(COUNTED, KEYED + blocks.join("")), "--format", "markdown").stdout);
    expect(nodes("tableCell").map(textOf)).toEqual(expect.arrayContaining(addresses));
    expect(nodes("html", "link", "emphasis")).toEqual([]);
  });
});

it("gives the wizard the values of a pair, and hides secrets", async () => {
  const db = (name, port) =>
    block(`aws_db_instance.${name}`, "identifier = var.name", `port = ${port}`, 'password = "hunter2-hunter2"');
  const { round } = await releaseInterview({ dir: edited(db("a", 1), db("b", 2)), environment: GIT_ENVIRONMENT });
  const rows = round.compare({ from: "aws_db_instance.a" }, { to: "aws_db_instance.b" });
  expect(rows.map(({ path, stored, configured }) => `${path} ${stored} ${configured}`).sort()).toEqual([
    'identifier "⟨var.name⟩" "⟨var.name⟩"',
    "password (sensitive) (sensitive)",
    "port 1 2",
  ]);
});

describeOnTerminal("on a terminal", () => {
  it("the wizard asks a nested module's questions, and writes the blocks", { timeout: 60_000 }, async () => {
    const dir = edited({ ".": A, "modules/m": TWINS[0] }, { ".": B, "modules/m": TWINS[1] });
    const terminal = openTerminal(dir);
    await terminal.enter("tfmoved release", "since v1.2.3", /ctrl-c quit/);
    await terminal.press("a", "modules/m: terraform_data.a", "2 left");
    await terminal.press("2", "Preview", "modules/m/moved.tf");
    await terminal.press("w", "Wrote 3 blocks");
    expect(readFileSync(join(dir, "modules/m/moved.tf"), "utf8")).toBe(`${move("a", "y")}\n${move("b", "x")}`);
  });
});
