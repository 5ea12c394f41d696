// Records what `terraform console` and `tofu console` make of the expressions in fixtures/expressions/*.txt.
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

const folder = new URL("../fixtures/expressions/", import.meta.url);
const KINDS = { "tolist([": "list", "toset([": "set", "tomap({": "map", "[": "tuple", "{": "object" };

function run(binary, args, input) {
  const env = { ...process.env, CHECKPOINT_DISABLE: "1" };
  const result = spawnSync(binary, args, { cwd: folder, env, input, encoding: "utf8" });
  if (result.error) throw result.error;
  return result;
}

/** JSON keeps the value exactly, and the console's own notation tells a list from a tuple or a set. */
function record(binary, expression) {
  const input = `[for value in [${expression}] : [base64encode(jsonencode(value)), value]][0]\n`;
  const { status, stdout, stderr } = run(binary, ["console", "-no-color"], input);
  if (status !== 0) return { expression, error: /^Error: (.*)/m.exec(stderr)[1] };
  const [, encoded, printed] = /^\[\n {2}"(.*?)",\n(.*)/ms.exec(stdout);
  const structure = printed.replace(/<<-?(EOT_*)\n.*?\n *\1|"(?:[^"\\]|\\.)*"/gs, "");
  const kinds = [...structure.matchAll(/to(?:list|set)\(\[|tomap\(\{|[[{]/g)].map(([opener]) => KINDS[opener]);
  return { expression, json: Buffer.from(encoded, "base64").toString(), kinds: kinds.join(" ") };
}

for (const binary of ["terraform", "tofu"]) {
  const lines = readFileSync(new URL(`${binary}.txt`, folder), "utf8").split("\n");
  const records = lines.filter((line) => line && !line.startsWith("#")).map((line) => record(binary, line));
  writeFileSync(new URL(`${binary}.jsonl`, folder), records.map((entry) => `${JSON.stringify(entry)}\n`).join(""));
  console.log(`${run(binary, ["version"]).stdout.match(/^\w+ v[\d.]+/m)}: ${records.length} expressions`);
}
