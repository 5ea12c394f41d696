import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openModule, proved } from "../../src/commands/refactor/setting.ts";
import { countToForEach } from "../../src/refactor/count.ts";
import { Edits } from "../../src/refactor/draft.ts";
import { extractModule } from "../../src/refactor/extract.ts";
import { inlineModule } from "../../src/refactor/inline.ts";
import { merge } from "../../src/refactor/merge.ts";
import { prove } from "../../src/refactor/proof/prove.ts";
import { completed } from "../../src/refactor/refactor.ts";
import { rename } from "../../src/refactor/rename.ts";
import { codeWith } from "../support/refactor.ts";

// Each case takes an edit that is right, breaks it in one place, and hands it to the proof with the same claim.

const FILES = {
  "main.tf": `provider "x" {}

provider "x" {
  alias = "west"
}

variable "names" {
  type    = list(string)
  default = ["b", "a"]
}

variable "size" {
  type    = number
  default = 2
}

resource "x_net" "main" {
  cidr = "10.0.0.0/16"
}

resource "x_gate" "main" {}

data "x_zone" "main" {
  cidr = x_net.main.cidr
}

resource "x_db" "main" {
  provider   = x.west
  net        = x_net.main.id
  size       = var.size
  depends_on = [x_gate.main]

  provisioner "local-exec" {
    command = "echo \${path.module}"
  }

  lifecycle {
    prevent_destroy = true
    ignore_changes  = [size]
  }
}

resource "x_user" "each" {
  count = length(var.names)
  name  = var.names[count.index]
  uid   = count.index
}

resource "x_queue" "a" {
  name = "first"
}

resource "x_queue" "b" {
  name = "second"

  policy {
    read = true
  }
}

resource "x_job" "main" {
  queue = x_queue.a.id

  lifecycle {
    replace_triggered_by = [x_queue.b]
  }
}

module "app" {
  source = "./app"
  ports  = [80]
  token  = "t"
}

output "users" {
  value = x_user.each[*].id
}

moved {
  from = x_net.old
  to   = x_net.main
}
`,
  "app/main.tf": `variable "ports" {
  type = list(string)
}

variable "token" {
  sensitive = true
}

resource "terraform_data" "app" {
  input = { ports = var.ports, token = var.token }
}
`,
};

const EDITS = {
  mv: ({ draft }) => rename(draft, new Map([["x_net.main", "x_net.core"]])),
  merge: (setting) => merge(setting, ["x_queue.a", "x_queue.b"], "all", undefined),
  count: (setting) => countToForEach(setting, ["x_user.each"], undefined, undefined),
  extract: (setting) => extractModule(setting, ["x_db.main", "data.x_zone.main"], "db", "db"),
  inline: (setting) => inlineModule(setting, "module.app"),
};

const BROKEN = [
  ["mv", "main.tf", "x_net.core.id", "x_net.main.id", /not declared/],
  ["mv", "main.tf", "x_net.core.id", "x_gate.main.id", /no longer depend/],
  ["mv", "main.tf", "x_net.core.id", "x_net.core.arn", /net of x_db.main/],
  ["mv", "main.tf", "= var.size", "= 2", /size of x_db.main/],
  ["mv", "main.tf", "default = 2", "default = 3", /default of var.size/],
  [
    "mv",
    "main.tf",
    'resource "x_gate" "main" {}',
    'resource "x_gate" "main" {}\nresource "x_gate" "more" {}',
    /would be new/,
  ],
  ["mv", "main.tf", /moved \{[^}]*\}/, "", /x_net.old would not bring/],
  ["mv", "moved.tf", "from = x_net.main", "from = x_net.other", /would not bring/],
  ["mv", "moved.tf", "from = x_net.main", "from = x_gate.main", /would refuse the moved block/],
  ["merge", "main.tf", '"first"', '"second"', /name of x_queue.a/],
  ["merge", "main.tf", 'all["a"].id', 'all["b"].id', /queue of x_job.main/],
  ["merge", "main.tf", '[x_queue.all["b"]]', "[x_queue.all]", /lifecycle block of x_job.main/],
  ["merge", "main.tf", "policy = []", "policy = [{}]", /policy block of x_queue.a/],
  [
    "merge",
    "main.tf",
    "for_each = local.alls",
    "for_each = merge(local.alls, { c = local.alls.a })",
    /keep its instances/,
  ],
  ["merge", "main.tf", '"first"', "x_job.main.id", /cycle/],
  ["merge", "moved.tf", /"a"(.*)"b"/s, '"b"$1"a"', /would not bring/],
  ["count", "main.tf", /\[for name.*/, "values(x_user.each)[*].id", /value of output.users/],
  ["count", "main.tf", /\[for name.*/, "tolist($&)", /value of output.users/],
  ["count", "main.tf", "= each.value", "= each.key", /uid of x_user.each/],
  ["count", "main.tf", "= each.value", "= count.index", /without `count`/],
  ["count", "main.tf", "name in var.names : name", 'name in ["b", "a"] : name', /keep its instances|no longer depend/],
  ["count", "moved.tf", /"b"(.*)"a"/s, '"a"$1"b"', /would not bring/],
  ["extract", "db/main.tf", /provider += x.west/, "", /provider of x_db.main/],
  ["extract", "main.tf", "x.west = x.west", "x.west = x", /provider of x_db.main/],
  ["extract", "db/versions.tf", "hashicorp/x", "other/x", /provider of/],
  ["extract", "db/main.tf", /depends_on = \[var.gate\]/, "", /no longer depend on x_gate.main/],
  ["extract", "db/main.tf", /depends_on = \[var.net_cidr\]/, "", /data.x_zone.main would no longer depend/],
  ["extract", "main.tf", 'source = "./db"', "$&\ndepends_on = [x_job.main]", /read only during an apply/],
  ["extract", "db/main.tf", "prevent_destroy = true", "", /lifecycle block/],
  ["extract", "db/main.tf", "[size]", "[net]", /lifecycle block/],
  ["extract", "db/main.tf", "var.base_path", "path.module", /provisioner block/],
  ["extract", "db/variables.tf", "type = number", "$&\nsensitive = true", /size of x_db.main/],
  ["extract", "main.tf", /size += var.size/, "", /does not set "size"/],
  ["inline", "main.tf", 'tolist(["80"])', '["80"]', /input of module.app.terraform_data.app/],
  ["inline", "main.tf", 'tolist(["80"])', "tolist([80])", /input of/],
  ["inline", "main.tf", 'sensitive("t")', '"t"', /input of/],
  ["inline", "main.tf", 'sensitive("t")', "sensitive(", /would not be valid/],
];

function provedWith(edit, change) {
  const dir = codeWith(FILES);
  return proved(openModule(dir, { environment: {} }), { environment: {} }, (setting) => {
    const made = EDITS[edit](setting);
    const right = completed(setting, made);
    prove(setting, { ...right, draft: change(right.draft, dir) });
    return made;
  });
}

describe("the proof", () => {
  test.each(Object.keys(EDITS))("accepts the edit of %s", async (edit) => {
    expect((await provedWith(edit, (draft) => draft)).moves).not.toEqual([]);
  });

  test.each(BROKEN)("refuses %s where %s has %s as %j", async (edit, name, right, wrong, reason) => {
    const broken = (draft, dir) => {
      const path = join(dir, name);
      const text = Buffer.from(draft.files.read(path)).toString();
      expect(text).toMatch(right);
      const edits = new Edits();
      edits.replace({ path, text }, { start: 0, end: text.length }, text.replace(right, wrong));
      return draft.with(edits);
    };
    await expect(provedWith(edit, broken)).rejects.toMatchObject({
      name: "RefactoringError",
      message: expect.stringMatching(reason),
    });
  });
});
