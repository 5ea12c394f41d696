import satisfies from "semver/functions/satisfies.js";

/** `~>` lets the last number given rise; the other operators are npm's. */
export function allows(constraints: string, version: string): boolean {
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

/** Whether some release that meets every `required_version` is this one or later. */
export function allowsAtLeast(requiredVersions: readonly string[], least: string): boolean {
  return allowsSome(requiredVersions, `>=${least}`, least);
}

/** Whether some release that meets every `required_version` is earlier than this one. */
export function allowsBelow(requiredVersions: readonly string[], version: string): boolean {
  return allowsSome(requiredVersions, `<${version}`, "0.0.0");
}

function allowsSome(requiredVersions: readonly string[], range: string, lowest: string): boolean {
  if (requiredVersions.length === 0) return true;
  const constraints = requiredVersions.join(",");
  // A range that is not empty has a version at or next to one of its bounds.
  const bounds = Array.from(constraints.matchAll(/(\d+)(?:\.(\d+))?(?:\.(\d+))?/g), ([, major, minor = 0, patch = 0]) =>
    [patch, Number(patch) + 1].map((last) => `${major}.${minor}.${last}`),
  );
  return [lowest, ...bounds.flat()].some((version) => satisfies(version, range) && allows(constraints, version));
}
