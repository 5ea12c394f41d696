//   resource "aws_subnet" "a" {          →   module "subnets" {
//     vpc_id = aws_vpc.main.id                 source = "./modules/subnets"
//   }
//   subnet_id = aws_subnet.a.id                vpc_id = aws_vpc.main.id
//                                            }
//                                            subnet_id = module.subnets.a_subnet_id

import { join, resolve } from "node:path";
import { moduleFileNames } from "../config/index.ts";
import { isJsonFile } from "../hcl/index.ts";
import { quote } from "../model/index.ts";
import { tidyIfProved } from "./attempts.ts";
import { Edits } from "./draft.ts";
import { declaredItem, itemsOf } from "./items.ts";
import { moveIn } from "./move-in.ts";
import { localSource } from "./providers.ts";
import { refuse } from "./refusal.ts";
import type { Edited } from "./relocation.ts";
import { requireFree } from "./rename.ts";
import type { Setting } from "./setting.ts";
import { blockText, linesOf } from "./source.ts";

/** Makes an empty module, called where the first of the blocks stands, and moves them into it. */
export function extractModule(setting: Setting, subjects: readonly string[], name: string, source: string): Edited {
  const { draft } = setting;
  const { module } = draft.root;
  const dir = resolve(draft.dir, source);
  requireFree(module, `module.${name}`);
  if (moduleFileNames(draft.files, dir, "tofu").length > 0)
    refuse(
      { file: dir },
      "This folder already contains a module.",
      "Name another with --source, or move blocks into a module that is called with `tfmoved mv`.",
    );

  const items = new Set(subjects.map((subject) => declaredItem(module, subject)));
  const first = itemsOf(module).find((item) => items.has(item) && !isJsonFile(item.block.file.path));
  const call = blockText(`module "${name}"`, `source = ${quote(localSource(draft.dir, dir))}`);
  const edits = new Edits();
  if (first) edits.insert(first.block.file, linesOf(first.tree, first.syntax).start, `${call}\n`);
  else edits.append(join(draft.dir, "main.tf"), call);
  edits.append(join(dir, "main.tf"), "");
  // A floor holds for the part too. A ceiling or a pin is the root module's business.
  const floor = module.requiredVersions.find((constraint) => /^\s*>=?\s*[\d.]+\s*$/.test(constraint));
  if (floor) edits.append(join(dir, "versions.tf"), blockText("terraform", `required_version = ${quote(floor)}`));
  const called = draft.with(edits);
  const blocks = new Map(subjects.map((subject) => [subject, subject]));
  return tidyIfProved(setting, (tidy) => moveIn(setting, called, blocks, `module.${name}`, tidy));
}
