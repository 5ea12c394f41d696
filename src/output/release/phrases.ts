import type { Expansion } from "../../model/layout.ts";
import type { Rekeyed } from "../../model/module-changes.ts";
import type { NestedRelease, ReleaseReport, Requirement } from "../../model/release.ts";
import type { FromTo } from "../../model/report.ts";
import { some } from "../phrases.ts";

export const ENGINE_NAMES = { terraform: "Terraform", tofu: "OpenTofu" } as const;

/** The module that was given, then the nested ones. */
export function modulesOf(report: ReleaseReport): NestedRelease[] {
  return [{ ...report, dir: "." }, ...report.nested];
}

export function describeBump({ bump: { impact, level, version } }: ReleaseReport): string {
  const why = {
    breaking: "an upgrade destroys objects, or needs the consumer's help",
    compatible: "every object is kept, and some move or are new",
    none: "no address changes",
  }[impact];
  return `The addresses call for a ${level} release${version ? `, ${version}` : ""}: ${why}.`;
}

export function describeRequirement({ engine }: ReleaseReport, { version }: Requirement): string {
  return `The blocks need ${ENGINE_NAMES[engine]} ${version.replace(/\.0$/, "")} or later`;
}

export function describeRekeying({ before, after, variables }: Rekeyed): string {
  const name = (repetition: Expansion["repetition"]) => (repetition === "single" ? "one instance" : repetition);
  const change = before === after ? `other ${name(after)} keys` : `${name(before)} to ${name(after)}`;
  const inputs = variables.length > 0 ? some(variables.map((variable) => `var.${variable}`)) : "the consumer's inputs";
  return `${change}, from ${inputs}`;
}

/** One of the blocks that a consumer writes, with words in capitals for them to fill in. */
export function consumerPattern({ from, to, before, after }: Rekeyed): FromTo {
  const end = (address: string, repetition: Expansion["repetition"], side: string) => {
    const key = { single: "", enabled: "", count: `[${side}_INDEX]`, for_each: `["${side}_KEY"]` }[repetition];
    return `module.NAME.${address}${key}`;
  };
  return { from: end(from, before, "OLD"), to: end(to, after, "NEW") };
}
