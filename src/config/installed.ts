import satisfies from "semver/functions/satisfies.js";
import type { InstalledModule } from "../model/working-directory.ts";

/** `init` records a source in full, where the configuration may use a short form. */
function canonical(source: string): string {
  return source
    .replace(/^registry\.(?:terraform\.io|opentofu\.org)\/|^[a-z0-9]+::/, "")
    .replace(/^(?:https:\/\/|ssh:\/\/|file:\/\/)?(?:git@([^:/]+)[:/])?/, (_, host?: string) => (host ? `${host}/` : ""))
    .replace(/\.git(?=$|\/|\?)/, "")
    .toLowerCase();
}

/** `~>` lets the last number given rise; the other operators are npm's. */
function allows(constraints: string, version: string): boolean {
  return constraints.split(",").every((constraint) => {
    const [, operator = "=", wanted = ""] = /^\s*(~>|[<>!]?=|[<>])?\s*v?(\S+)\s*$/.exec(constraint) ?? [];
    const numbers = wanted.split(".");
    const full = [...numbers, "0", "0"].slice(0, Math.max(3, numbers.length)).join(".");
    const holds = (range: string) => satisfies(version, range, { includePrerelease: true });
    if (operator === "!=") return !holds(full);
    if (operator !== "~>") return holds(`${operator}${full}`);
    return holds(`>=${full}`) && holds(numbers.slice(0, numbers.length > 2 ? 2 : 1).join("."));
  });
}

/**
 * The download that serves a call. A renamed call has none under its own key until `init` runs again,
 * but that of its old name is the same code. One of another source or version would mislead.
 */
export function findInstalled(
  installed: readonly InstalledModule[],
  key: string,
  source: string,
  constraints: string | undefined,
): InstalledModule | undefined {
  const fitting = installed.filter(
    (module) =>
      canonical(module.source) === canonical(source) &&
      (!constraints || !module.version || allows(constraints, module.version)),
  );
  const oneVersion = fitting.every(({ version }) => version === fitting[0]?.version);
  return fitting.find((module) => module.key === key) ?? (oneVersion ? fitting[0] : undefined);
}
