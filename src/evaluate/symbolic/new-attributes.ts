import type { Type } from "../types.ts";
import { type Condition, isSetTo } from "./exclusion.ts";

/** That each optional attribute which a variable's type has gained is at its default, as no upgrading consumer sets it. */
export function newAttributesAtDefault(
  subject: string,
  before: Type | undefined,
  after: Type | undefined,
): Condition[] {
  if (!before || !after) return [];
  if ("element" in before && "element" in after)
    return newAttributesAtDefault(`${subject}[*]`, before.element, after.element);
  if (before.kind !== "object" || after.kind !== "object") return [];
  return [...after.attributes].flatMap(([name, attribute]) => {
    const earlier = before.attributes.get(name);
    if (earlier) return newAttributesAtDefault(`${subject}.${name}`, earlier.type, attribute.type);
    return attribute.default === undefined ? [] : [isSetTo(`${subject}.${name}`, attribute.default)];
  });
}
