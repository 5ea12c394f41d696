import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commit, git } from "./support/git.ts";
import { ACTION, describeInstalling, examples, freshClone, REPOSITORY, succeeds } from "./support/package.ts";
import { FIXTURES, tfmoved } from "./support/project.ts";
import { folderWith, writeFiles } from "./support/workspace.ts";

const MAIN_JOB = `suggest "${FIXTURES}/netbox/after" --state "${FIXTURES}/netbox/terraform.tfstate"`;
const MOVE = 'netbox_region.sp → netbox_region.estado["sp"]';

test("--version and --help say what the flag parser would", () => {
  const { version } = JSON.parse(readFileSync(join(REPOSITORY, "package.json"), "utf8"));
  expect(tfmoved(".", ["--version"]).stdout).toBe(`${version}\n`);
  expect(tfmoved(".", ["--help"]).stdout).toBe(tfmoved(".", ["-h"]).stdout);
});

describeInstalling("the package", () => {
  test("runs as the action builds it, and from its tarball as a command and as a typed library", () => {
    const [source, dir] = [freshClone(), folderWith({ "package.json": '{ "type": "module" }' })];
    succeeds(dir, ACTION.runs.steps[0].run, { GITHUB_ACTION_PATH: source });
    expect(succeeds(dir, `node "${source}/bin/tfmoved.js" ${MAIN_JOB}`)).toContain(MOVE);

    succeeds(source, `npm pack --pack-destination "${dir}"`);
    succeeds(dir, "npm install --offline ./tfmoved-*.tgz");
    expect(succeeds(dir, `npx --no tfmoved ${MAIN_JOB}`)).toContain(MOVE);
    expect(readFileSync(join(dir, "node_modules/tfmoved/dist/NOTICES.txt"), "utf8")).toMatch(/^yargs .*\n\nMIT/m);

    git(dir, "init", "--initial-branch", "main");
    cpSync(join(FIXTURES, "netbox/before"), join(dir, "infra"), { recursive: true });
    commit(dir, { ".gitignore": "node_modules\n*.tgz\n*.tfstate\n" }, "v1.0.0");
    succeeds(dir, `rm infra/*.tf; cp "${FIXTURES}"/netbox/{after/*.tf,terraform.tfstate} infra`);
    const programs = examples("docs/library.md", "js");
    writeFiles(dir, Object.fromEntries(programs.map((program, index) => [`example${index}.js`, program])));
    // Each example ends with what it prints, in comments.
    for (const [index, program] of programs.entries())
      expect(succeeds(dir, `node example${index}.js`).trim().split("\n")).toEqual(program.match(/(?<=^\/\/ ).*/gm));
    expect(readFileSync(join(dir, "infra/moved.tf"), "utf8")).toContain("from = netbox_region.sp");

    succeeds(dir, `mkdir -p node_modules/@types; ln -s "${REPOSITORY}/node_modules/@types/node" node_modules/@types`);
    const compilerOptions = { strict: true, checkJs: true, noEmit: true, module: "nodenext", target: "es2023" };
    writeFiles(dir, {
      "tsconfig.json": JSON.stringify({ compilerOptions, include: ["*.js", "*.ts"] }),
      "wrong.ts": 'import { suggest } from "tfmoved";\n// @ts-expect-error\n(await suggest()).moves[0]?.form;\n',
    });
    succeeds(dir, `"${REPOSITORY}/node_modules/.bin/tsc"`);
  });
});
