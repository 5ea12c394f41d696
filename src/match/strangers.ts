import { type Assessment, pathsOf } from "./assess.ts";
import { type Finding, Strength, UNBORN } from "./comparison.ts";
import { isConstant } from "./rules/own-evidence.ts";
import type { Old } from "./sides.ts";
import { isName, isPointer } from "./weights.ts";

export function isTag({ path }: Finding): boolean {
  return /^(?:tags|labels|annotations)/.test(path[0] ?? "");
}

/**
 * Whether an object from a configuration is another thing than an instance. With no ID to show it, and often no other
 * object of its type to show what is common, the conventions of attribute names have to.
 */
export function isStranger({ address: { resource } }: Old, { agreements, conflicts }: Assessment): boolean {
  // `bucket` names a bucket, and `function_name` a function, where `vpc_id` and `group_name` name something else.
  const isOwnName = (found: Finding) =>
    resource.type.endsWith(`_${found.path.join().replace(/_name$/, "")}`) ||
    (isName(found) && !isPointer(found.path) && !isTag(found));
  const sure = conflicts.filter(({ kind, byInputs }) => (kind === "text" || kind === "setting") && !byInputs);
  const texts = agreements.filter((found) => found.strength > Strength.setting && !isConstant(found));
  if (texts.some((found) => found.strength > Strength.partial && !found.inDocument && isOwnName(found))) return false;
  if (sure.some(isOwnName)) return true;
  const isCommon = (found: Finding) => (isTag(found) ? !isName(found) : isPointer(found.path));
  const [own, edited] = [texts.filter((found) => !isCommon(found)), sure.filter((found) => !isTag(found))];
  // To hang on something new counts twice: that is how a newcomer's belongings look.
  const weight = pathsOf(edited).length + Number(edited.some(({ configured }) => configured?.includes(UNBORN)));
  return weight > pathsOf(own.filter(({ stored }) => !/^[a-z]{1,4}$/.test(stored))).length;
}
