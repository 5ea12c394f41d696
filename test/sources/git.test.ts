import { execSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { openBase } from "../../src/sources/git-base.ts";
import { commit, GIT_ENVIRONMENT, git, repositoryWith } from "../support/git.ts";
import { folderWith, writeFiles } from "../support/workspace.ts";

const open = (dir, name, env = {}, exact = false) =>
  openBase(dir, name, { environment: { ...GIT_ENVIRONMENT, ...env }, exact });
const text = (files, path) => files.read(path)?.toString();
const names = (files, path) => files.list(path)?.map(({ name, kind }) => (kind === "file" ? name : `${name}/`));
const changed = (base) => base.changed().map((path) => relative(base.top, path));

function failure(action) {
  try {
    action();
  } catch (error) {
    return error.diagnostic;
  }
  throw new Error("It did not fail");
}

/** `main` has gone on since `feature` left it. */
function forked() {
  const dir = repositoryWith({ "app/main.tf": "fork" });
  git(dir, "branch", "feature");
  commit(dir, { "app/main.tf": "later" });
  git(dir, "switch", "feature");
  commit(dir, { "app/extra.tf": "new" });
  return dir;
}

function cloneOf(origin, ...flags) {
  const dir = folderWith();
  git(dir, "clone", "--config=maintenance.auto=false", ...flags, `file://${origin}`, ".");
  return dir;
}

const mend = (dir, { remedy }) =>
  execSync(/`(git .*?)`/.exec(remedy)[1], { cwd: dir, env: GIT_ENVIRONMENT, stdio: "pipe" });

describe("the base", () => {
  it("is the merge base, or on request the commit itself", () => {
    const app = join(forked(), "app");
    expect(text(open(app, "main").before(app), "main.tf")).toBe("fork");
    expect(text(open(app, "main", {}, true).before(app), "main.tf")).toBe("later");
  });

  it("counts the other parent while a merge is being committed", () => {
    const dir = forked();
    git(dir, "merge", "--no-commit", "main");
    expect(changed(open(dir, "main"))).toEqual(["app/extra.tf"]);
  });

  it("is the ref where a folder has the same name, unless it is written as a path", () => {
    const dir = repositoryWith({ "main.tf": "commit", "main/main.tf": "folder" });
    const cwd = process.cwd();
    process.chdir(dir);
    onTestFinished(() => process.chdir(cwd));
    expect(text(open(".", "main").before("."), "main.tf")).toBe("commit");
    expect(text(open(".", "./main").before("."), "main.tf")).toBe("folder");
  });

  it("may be a ref that looks like an option", () => {
    const dir = repositoryWith({ "main.tf": "old" });
    git(dir, "update-ref", "refs/tags/--all", "HEAD");
    expect(text(open(dir, "--all").before(dir), "main.tf")).toBe("old");
    for (const name of ["--help", "main\nmain", ""])
      expect(failure(() => open(dir, name)).summary).toContain("is not a branch");
  });

  it("is empty before the first commit, and for a folder that is new", () => {
    const dir = repositoryWith();
    writeFiles(dir, { "app/main.tf": "" });
    const base = open(dir, "HEAD");
    expect([base.commit, changed(base), names(base.before(join(dir, "app")), ".")]).toEqual([
      undefined,
      ["app/main.tf"],
      undefined,
    ]);
  });

  it("needs git only for a ref", () => {
    const [dir, old] = [repositoryWith({ "main.tf": "" }), folderWith({ "main.tf": "old" })];
    expect(failure(() => open(dir, "main", { PATH: old })).summary).toContain("not on PATH");
    expect(text(open(dir, old, { PATH: old }).before(dir), "main.tf")).toBe("old");
    expect(failure(() => open(old, "main")).summary).toContain("not in a git repository");
  });

  it.each([["--single-branch"], ["--no-single-branch"]])(
    "is fetched by the command that a shallow clone gets (%s)",
    (flag) => {
      const dir = cloneOf(forked(), "--depth=1", flag);
      mend(
        dir,
        failure(() => open(dir, "origin/main")),
      );
      expect(text(open(dir, "origin/main").before(dir), "app/main.tf")).toBe("fork");
      expect(failure(() => open(dir, "main")).remedy).toBe("Use --base origin/main.");
    },
  );

  it("is fetched by the command that a partial clone gets, and not before", () => {
    const origin = repositoryWith({ "main.tf": "old", "same.tf": "same" }, "old");
    commit(origin, { "main.tf": "new" });
    git(origin, "config", "uploadpack.allowFilter", "true");
    const dir = cloneOf(origin, "--filter=blob:none");
    const read = (name) => text(open(dir, "old").before(dir), name);
    expect(read("same.tf")).toBe("same");
    mend(
      dir,
      failure(() => read("main.tf")),
    );
    expect(read("main.tf")).toBe("old");
  });

  it("is found from a subfolder of a linked work tree, in a hook's environment", () => {
    const linked = join(folderWith(), "linked");
    git(forked(), "worktree", "add", linked, "main");
    const env = { GIT_DIR: git(linked, "rev-parse", "--absolute-git-dir"), GIT_INDEX_FILE: ".git/index" };
    writeFiles(linked, { "app/new.tf": "" });
    const base = open(join(linked, "app"), "HEAD", env);
    expect([text(base.before(join(linked, "app")), "main.tf"), changed(base)]).toEqual(["later", ["app/new.tf"]]);
  });
});

describe("a commit's files", () => {
  it("keep odd names, large and empty contents, and more than one batch apart", () => {
    const many = Object.fromEntries(Array.from({ length: 600 }, (_, index) => [`many/${index}.tf`, `# ${index}\n`]));
    const files = {
      ...many,
      'é "a"\tb\n.tf': "odd",
      "-x/*.tf": "star",
      "empty.tf": "",
      "large.tf": "x".repeat(300_000),
    };
    const dir = repositoryWith(files);
    const before = open(dir, "HEAD").before(dir);
    expect(Object.fromEntries(Object.keys(files).map((name) => [name, text(before, name)]))).toEqual(files);
  });

  it("have the line ends of the checkout", () => {
    const origin = repositoryWith({ "a.tf": "a\nb\n", "gone.tf": "c\n" });
    const dir = cloneOf(origin, "--config", "core.autocrlf=true");
    rmSync(join(dir, "gone.tf"));
    utimesSync(join(dir, "a.tf"), 1, 1);
    const base = open(dir, "HEAD");
    expect([text(base.before(dir), "a.tf"), text(base.before(dir), "gone.tf")]).toEqual(["a\r\nb\r\n", "c\r\n"]);
    expect(changed(base)).toEqual(["gone.tf"]);
  });

  it("have a submodule at its old commit, and leave one unknown that is not checked out", () => {
    const origin = repositoryWith({ "main.tf": "" });
    git(
      origin,
      "-c",
      "protocol.file.allow=always",
      "submodule",
      "add",
      repositoryWith({ "vpc/main.tf": "older" }),
      "vendor",
    );
    commit(origin);
    const clone = cloneOf(origin);
    const hidden = (dir) =>
      (["before", "after"] as const).map((side) => open(dir, "HEAD")[side](dir).hides("vendor/vpc"));
    expect([hidden(origin), hidden(clone)]).toEqual([
      [false, false],
      [true, true],
    ]);
    commit(join(origin, "vendor"), { "vpc/main.tf": "newer" });
    const base = open(origin, "HEAD");
    expect([text(base.before(origin), "vendor/vpc/main.tf"), changed(base)]).toEqual(["older", ["vendor"]]);
  });
});

describe.each(["before", "after"])("the tree %s", (side) => {
  it("follows links in the repository, and sees nothing outside it or in .git", () => {
    const outside = folderWith({ secret: "secret" });
    const dir = repositoryWith({ "shared/versions.tf": "shared", "app/main.tf": "" });
    const app = join(dir, "app");
    const links = {
      "versions.tf": "lib/versions.tf",
      lib: "../shared",
      loop: "loop",
      far: outside,
      up: relative(app, outside),
      meta: "../.git",
    };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(app, name));
    commit(dir);
    const files = open(app, "HEAD")[side](app);
    expect(names(files, ".").sort()).toEqual(["lib/", "main.tf", "versions.tf"]);
    expect([text(files, "versions.tf"), text(files, join(dir, "shared/versions.tf"))]).toEqual(["shared", "shared"]);
    for (const path of [
      "far/secret",
      "up/secret",
      join(outside, "secret"),
      `${links.up}/secret`,
      "meta/config",
      "../.git/config",
      "../..",
    ])
      expect([path, files.read(path), files.list(path), files.hides(path)]).toEqual([path, undefined, undefined, true]);
    for (const path of ["absent", "loop", "main.tf/x"])
      expect([files.read(path), files.hides(path)]).toEqual([undefined, false]);
  });

  it("of plain folders reaches as far as the two copies", () => {
    const copy = (name) => ({ [`${name}/modules/a/main.tf`]: "", [`${name}/modules/b/main.tf`]: name });
    const dir = folderWith({ ...copy("before"), ...copy("after"), secret: "secret" });
    const module = join(dir, "after/modules/a");
    const files = open(module, join(dir, "before/modules/a"))[side](module);
    expect([text(files, "../b/main.tf"), text(files, "../../../secret")]).toEqual([side, undefined]);
  });
});

it("finds the changed files without writing the index or starting what the repository configures", () => {
  const dir = repositoryWith({
    "edited.tf": "a",
    "touched.tf": "b",
    "fresh.tf": "c",
    "gone.tf": "",
    ".gitignore": "*.log",
    ".gitattributes": "*.tf filter=a=b diff=x",
  });
  const ran = join(folderWith(), "ran");
  for (const key of ["filter.a=b.clean", "filter.a=b.process", "core.fsmonitor", "diff.external", "diff.x.textconv"])
    git(dir, "config", key, `touch ${ran}; cat`);
  git(dir, "config", "filter.a=b.required", "true");
  writeFiles(dir, { "edited.tf": "z", "new.tf": "", "ignored.log": "" });
  rmSync(join(dir, "gone.tf"));
  utimesSync(join(dir, "touched.tf"), 1, 1);
  // An index no newer than its files makes git read them.
  utimesSync(join(dir, ".git/index"), 2, 2);
  const index = readFileSync(join(dir, ".git/index"));
  expect(changed(open(dir, "HEAD"))).toEqual(["edited.tf", "gone.tf", "new.tf"]);
  expect([existsSync(ran), readFileSync(join(dir, ".git/index")).equals(index)]).toEqual([false, true]);
});

describe("a file that git stores through a filter", () => {
  const POINTER = `printf 'version https://git-lfs.github.com/spec/v1\\noid sha256:%s\\n' $(sha256sum | cut -c1-64)`;

  function filtered(clean) {
    const dir = repositoryWith();
    git(dir, "config", "filter.x.clean", clean);
    commit(dir, { ".gitattributes": "*.tfvars filter=x", "kept.tfvars": "a = 1", "edited.tfvars": "b = 1" });
    writeFiles(dir, { "edited.tfvars": "b = 22" });
    // An index no newer than its files makes git read them.
    utimesSync(join(dir, ".git/index"), 2, 2);
    return dir;
  }

  it.each(["gzip -n", POINTER])("is as it is checked out while untouched, and else unknown: %s", (clean) => {
    const dir = filtered(clean);
    const base = open(dir, "HEAD");
    const before = base.before(dir);
    expect([text(before, "kept.tfvars"), changed(base)]).toEqual(["a = 1", ["edited.tfvars"]]);
    expect([before.read("edited.tfvars"), before.hides("edited.tfvars")]).toEqual([undefined, true]);
  });

  it("is known by the digest in a pointer of LFS, whatever its time", () => {
    const dir = filtered(POINTER);
    utimesSync(join(dir, "kept.tfvars"), 1, 1);
    const base = open(dir, "HEAD");
    expect([text(base.before(dir), "kept.tfvars"), changed(base)]).toEqual(["a = 1", ["edited.tfvars"]]);
  });
});
