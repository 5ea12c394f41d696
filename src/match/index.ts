export { likeness, wordsOfName } from "./likeness.ts";
export { match } from "./match.ts";
export type { MatchInput } from "./matching.ts";
export { nameAndPlaceOf } from "./name-and-place.ts";
export { keysOf } from "./patterns.ts";
export { Resolver, readReference } from "./resolver.ts";
