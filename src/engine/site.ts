import type { FileTree } from "../model/file-tree.ts";
import type { Engine } from "../model/layout.ts";
import { detectBinary, type Invocation } from "../sources/binary.ts";
import { diskTree } from "../sources/disk.ts";
import { type Base, openBase } from "../sources/git-base.ts";
import type { State } from "../sources/state.ts";
import { readUnit, type Unit } from "../sources/terragrunt.ts";
import { selectedWorkspace } from "../sources/working-directory.ts";
import { withNamedFiles } from "./base/open.ts";
import type { SuggestOptions } from "./options.ts";
import { during } from "./progress.ts";

/** Where a root module's files are, and what runs it. */
export interface Site {
  readonly files: FileTree;
  readonly engine: Engine;
  readonly unit: Unit | undefined;
  readonly base: Base | undefined;
  readonly invocation: Invocation;
}

export async function openSite(options: SuggestOptions): Promise<Site> {
  const { environment = process.env } = options;
  const { dir = ".", variables = [] } = options;
  const base = typeof options.base === "string" ? openBase(dir, options.base, { environment }) : options.base;
  const own = base ? withNamedFiles(base.after(dir), variables) : diskTree(dir);
  const binary = options.binary ?? detectBinary(own, environment);
  const invocation = { binary, dir: own.root, workspace: options.workspace, environment };
  const unit =
    binary === "terragrunt" && !base
      ? await during(options, "Reading the unit with terragrunt", () => readUnit(invocation))
      : undefined;
  const files = unit ? diskTree(unit.workingDir) : own;
  return {
    files,
    base,
    engine: unit?.engine ?? (binary === "tofu" ? "tofu" : "terraform"),
    unit,
    invocation: { ...invocation, workspace: options.workspace ?? selectedWorkspace(files, environment) },
  };
}

/** A state can tell which engine is in use where the files could not. */
export function withEngineOf(site: Site, state: State | undefined, options: SuggestOptions): Site {
  const binary = options.binary ?? detectBinary(site.files, site.invocation.environment, state);
  if (site.unit || binary === "terragrunt") return site;
  return { ...site, engine: binary, invocation: { ...site.invocation, binary } };
}
