import { basename, dirname, join, resolve, sep } from "node:path";
import { allNodes, isOverrideFile, moduleFileNames } from "../config/index.ts";
import { type Diagnostic, InputError } from "../model/index.ts";
import type { Project } from "./project.ts";

/** The file that takes a module's new blocks. OpenTofu would not load a `moved.tf` beside a `moved.tofu`. `ofSource` names a file that a unit's source is about to get. */
export function movedFile(
  { files, engine, unit }: Pick<Project, "files" | "engine" | "unit">,
  dir: string,
  ofSource?: string,
): string {
  const loaded = moduleFileNames(files, dir, engine);
  const name = loaded.includes("moved.tofu") ? "moved.tofu" : "moved.tf";
  const home = unit?.homeOf(dir) ?? resolve(files.root, dir);
  // Terragrunt lays a unit's files over those of its source, whose blocks would then be lost.
  const wouldHide =
    unit &&
    (loaded.includes(name) || (dir === "." && name === ofSource)) &&
    unit.originalFile(join(dir, name)) !== resolve(home, name);
  return resolve(home, wouldHide ? "moved-unit.tf" : name);
}

/** Refuses an `--out` file where the root's blocks would do harm, and warns of one where they would do nothing. */
export function checkOutFile({ files, root, unit }: Project, file: string): Diagnostic[] {
  const place = { file };
  const remedy = "Give --out a .tf file in the root module.";
  const refuse = (summary: string) => new InputError({ summary, remedy, place });
  if (/\.(?:json|tfstate|tfvars|backup|hcl)$/.test(file))
    throw refuse("Blocks cannot be appended to this kind of file.");
  if (isOverrideFile(basename(file))) throw refuse("Terraform refuses moved blocks in an override file.");
  if (unit?.isInCopy(file))
    throw refuse("This file is in Terragrunt's cache or in a generated stack, so it would be overwritten.");
  const inChild = allNodes(root).some(
    ({ dir }) => dir !== "." && (unit ? unit.homeOf(dir) : resolve(files.root, dir)) === dirname(file),
  );
  if (inChild || file.startsWith(resolve(files.root, ".terraform") + sep)) {
    throw refuse("The blocks are relative to the root module, and this file is in another module.");
  }
  const roots = unit ? [unit.dir, unit.template, unit.remote ? undefined : unit.root] : [files.root];
  const loaded = roots.includes(dirname(file)) && /^[^.].*\.(?:tf|tofu)$/.test(basename(file));
  return loaded
    ? []
    : [
        {
          summary: "Terraform will not load this file with the root module.",
          remedy: "Copy its blocks into one that it loads.",
          place,
        },
      ];
}
