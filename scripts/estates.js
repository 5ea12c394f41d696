// Generated refactorings of `size` instances, each a state and the configuration after it. They use only
// the built-in provider, so that Terraform can plan them anywhere.

const PROVIDER = 'provider["terraform.io/builtin/terraform"]';
const idOf = (name, index) => `${name}-${(Math.imul(index + 1, 2654435761) >>> 0).toString(16)}-4f1c`;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

function instance(id, input, key) {
  const typed = input && {
    value: input,
    type: ["object", Object.fromEntries(Object.keys(input).map((name) => [name, "string"]))],
  };
  return { index_key: key, schema_version: 0, attributes: { id, input: typed, output: typed, triggers_replace: null } };
}

function resource(name, instances, module) {
  return { module, mode: "managed", type: "terraform_data", name, provider: PROVIDER, instances };
}

function estate(resources, files) {
  const state = { version: 4, terraform_version: "1.9.0", serial: 1, lineage: "generated", outputs: {}, resources };
  return { ...files, "terraform.tfstate": JSON.stringify(state) };
}

function hostsWithRecords(size, hostSize) {
  const half = size / 2;
  return estate(
    [
      resource(
        "host",
        times(half, (i) => instance(idOf("host", i), { name: `host-${i}`, size: "small" }, i)),
      ),
      resource(
        "record",
        times(half, (i) => instance(idOf("record", i), { target: idOf("host", i), type: "A" }, i)),
      ),
    ],
    {
      "hosts.json": JSON.stringify(times(half, (i) => `host-${i}`)),
      "main.tf": `
resource "terraform_data" "host" {
  for_each = toset(jsondecode(file("hosts.json")))
  input    = { name = each.key, size = "${hostSize}" }
}
resource "terraform_data" "record" {
  for_each = terraform_data.host
  input    = { target = each.value.id, type = "A" }
}`,
    },
  );
}

export const ESTATES = {
  "count to for_each, with dependants": (size) => hostsWithRecords(size, "small"),

  "the same, with one edit everywhere": (size) => hostsWithRecords(size, "large"),

  "copied modules to one for_each": (size) =>
    estate(
      times(size / 4, (i) => [
        resource("key", [instance(idOf("key", i), null)], `module.copy_${i}`),
        resource("lock", [instance(idOf("lock", i), { ttl: "60" })], `module.copy_${i}`),
        resource("app", [instance(idOf("app", i), { name: `app-${i}`, key: idOf("key", i) })], `module.copy_${i}`),
        resource("route", [instance(idOf("route", i), { app: idOf("app", i) })], `module.copy_${i}`),
      ]).flat(),
      {
        "apps.json": JSON.stringify(times(size / 4, (i) => `app-${i}`)),
        "main.tf": `
module "app" {
  source   = "./app"
  for_each = toset(jsondecode(file("apps.json")))
  name     = each.key
}`,
        "app/main.tf": `
variable "name" {}
resource "terraform_data" "key" {}
resource "terraform_data" "lock" { input = { ttl = "60" } }
resource "terraform_data" "app" { input = { name = var.name, key = terraform_data.key.id } }
resource "terraform_data" "route" { input = { app = terraform_data.app.id } }`,
      },
    ),

  "separate blocks, all renamed": (size) =>
    estate(
      times(size, (i) => resource(`old_${i}`, [instance(idOf("old", i), { name: `queue-${i}`, tier: "standard" })])),
      {
        "main.tf": times(
          size,
          (i) => `resource "terraform_data" "new_${i}" {\n  input = { name = "queue-${i}", tier = "standard" }\n}\n`,
        ).join(""),
      },
    ),

  "identical twins": (size) =>
    estate(
      [
        resource(
          "token",
          times(size, (i) => instance(idOf("token", i), { scope: "read" }, i)),
        ),
      ],
      {
        "users.json": JSON.stringify(times(size, (i) => `user-${i}`)),
        "main.tf": `
resource "terraform_data" "token" {
  for_each = toset(jsondecode(file("users.json")))
  input    = { scope = "read" }
}`,
      },
    ),

  "a chain of references": (size) =>
    estate(
      times(size, (i) =>
        resource(`old_${i}`, [instance(idOf("link", i), { after: i === 0 ? "start" : idOf("link", i - 1) })]),
      ),
      {
        "main.tf": times(size, (i) => {
          const after = i === 0 ? '"start"' : `terraform_data.new_${i - 1}.id`;
          return `resource "terraform_data" "new_${i}" {\n  input = { after = ${after} }\n}\n`;
        }).join(""),
      },
    ),

  "no refactoring": (size) =>
    estate(
      [
        resource(
          "host",
          times(size, (i) => instance(idOf("host", i), { name: `host-${i}` }, i)),
        ),
      ],
      {
        "main.tf": `resource "terraform_data" "host" {\n  count = ${size}\n  input = { name = "host-\${count.index}" }\n}`,
      },
    ),
};
