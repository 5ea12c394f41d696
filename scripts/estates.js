// Generated refactorings of `size` instances, each a state, the configuration after it and, in before/, the one
// that made the state. They use only the built-in provider, so that Terraform can plan them anywhere.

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

function block(name, ...lines) {
  return `resource "terraform_data" "${name}" {\n${lines.map((line) => `  ${line}\n`).join("")}}\n`;
}

function estate(resources, before, after) {
  const state = { version: 4, terraform_version: "1.9.0", serial: 1, lineage: "generated", outputs: {}, resources };
  const earlier = Object.entries(before).map(([name, text]) => [`before/${name}`, text]);
  return { ...Object.fromEntries(earlier), ...after, "terraform.tfstate": JSON.stringify(state) };
}

/** The file that `EACH_WORD` reads. */
function words(prefix, count) {
  return { "keys.json": JSON.stringify(times(count, (i) => `${prefix}-${i}`)) };
}
const EACH_WORD = 'for_each = toset(jsondecode(file("keys.json")))';

function hostsWithRecords(size, hostSize) {
  const half = size / 2;
  const hosts = times(half, (i) => instance(idOf("host", i), { name: `host-${i}`, size: "small" }, i));
  const records = times(half, (i) => instance(idOf("record", i), { target: idOf("host", i), type: "A" }, i));
  const before =
    block("host", `count = ${half}`, 'input = { name = "host-${count.index}", size = "small" }') +
    block("record", `count = ${half}`, 'input = { target = terraform_data.host[count.index].id, type = "A" }');
  const after =
    block("host", EACH_WORD, `input = { name = each.key, size = "${hostSize}" }`) +
    block("record", "for_each = terraform_data.host", 'input = { target = each.value.id, type = "A" }');
  return estate(
    [resource("host", hosts), resource("record", records)],
    { "main.tf": before },
    { "main.tf": after, ...words("host", half) },
  );
}

function copiedModules(size) {
  const count = size / 4;
  const copies = times(count, (i) => [
    resource("key", [instance(idOf("key", i), null)], `module.copy_${i}`),
    resource("lock", [instance(idOf("lock", i), { ttl: "60" })], `module.copy_${i}`),
    resource("app", [instance(idOf("app", i), { name: `app-${i}`, key: idOf("key", i) })], `module.copy_${i}`),
    resource("route", [instance(idOf("route", i), { app: idOf("app", i) })], `module.copy_${i}`),
  ]);
  const app = [
    'variable "name" {}\n',
    block("key"),
    block("lock", 'input = { ttl = "60" }'),
    block("app", "input = { name = var.name, key = terraform_data.key.id }"),
    block("route", "input = { app = terraform_data.app.id }"),
  ].join("");
  const call = (name, lines) => `module "${name}" {\n  source = "./app"\n  ${lines}\n}\n`;
  return estate(
    copies.flat(),
    { "main.tf": times(count, (i) => call(`copy_${i}`, `name = "app-${i}"`)).join(""), "app/main.tf": app },
    { "main.tf": call("app", `${EACH_WORD}\n  name = each.key`), "app/main.tf": app, ...words("app", count) },
  );
}

/** Blocks that all go from `old_N` to `new_N`. */
function renamedBlocks(size, storedInput, configuredInput) {
  const blocks = (prefix) => ({
    "main.tf": times(size, (i) => block(`${prefix}_${i}`, `input = ${configuredInput(i, prefix)}`)).join(""),
  });
  const stored = times(size, (i) => resource(`old_${i}`, [instance(idOf("old", i), storedInput(i))]));
  return estate(stored, blocks("old"), blocks("new"));
}

function twins(size) {
  const tokens = times(size, (i) => instance(idOf("token", i), { scope: "read" }, i));
  const repeated = (repetition) => block("token", repetition, 'input = { scope = "read" }');
  return estate(
    [resource("token", tokens)],
    { "main.tf": repeated(`count = ${size}`) },
    { "main.tf": repeated(EACH_WORD), ...words("user", size) },
  );
}

function unchanged(size) {
  const hosts = times(size, (i) => instance(idOf("host", i), { name: `host-${i}` }, i));
  const files = { "main.tf": block("host", `count = ${size}`, 'input = { name = "host-${count.index}" }') };
  return estate([resource("host", hosts)], files, files);
}

export const ESTATES = {
  "count to for_each, with dependants": (size) => hostsWithRecords(size, "small"),
  "the same, with one edit everywhere": (size) => hostsWithRecords(size, "large"),
  "copied modules to one for_each": copiedModules,
  "separate blocks, all renamed": (size) =>
    renamedBlocks(
      size,
      (i) => ({ name: `queue-${i}`, tier: "standard" }),
      (i) => `{ name = "queue-${i}", tier = "standard" }`,
    ),
  "identical twins": twins,
  "a chain of references": (size) =>
    renamedBlocks(
      size,
      (i) => ({ after: i === 0 ? "start" : idOf("old", i - 1) }),
      (i, prefix) => `{ after = ${i === 0 ? '"start"' : `terraform_data.${prefix}_${i - 1}.id`} }`,
    ),
  "no refactoring": unchanged,
};
