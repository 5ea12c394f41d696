import type { InferredOptionTypes } from "yargs";
import { INPUT_FLAGS, TEXT } from "./flags.ts";

/** The user's decisions. */
export const ANSWER_FLAGS = {
  move: { ...TEXT, describe: "This object is that instance, as FROM=TO; * carries a key or name across (repeatable)" },
  "not-move": { ...TEXT, describe: "This object is not that instance, as FROM=TO (repeatable)" },
  destroy: { ...TEXT, describe: "This object is meant to be destroyed (repeatable)" },
  ignore: {
    ...TEXT,
    describe: "A difference that is none: everything|whitespace|prefix:TYPE:ATTR[:PREFIX] (repeatable)",
  },
} as const;

/** What every command that matches a root module takes. `requestOf` reads them. */
export const REQUEST_FLAGS = {
  state: { ...TEXT, nargs: 1, describe: "A state file, or - for standard input; repeat it for several environments" },
  plan: { ...TEXT, nargs: 1, describe: "A plan, binary or JSON, or -, in place of the state and variables" },
  base: { ...TEXT, describe: "A git ref or a folder with the old code; with no state or plan, it is the old side" },
  "all-workspaces": { type: "boolean", describe: "Serve every workspace" },
  ...INPUT_FLAGS,
  ...ANSWER_FLAGS,
} as const;

/** For yargs's `conflicts`. */
export const REQUEST_CONFLICTS = { plan: ["state", "all-workspaces"], "all-workspaces": ["state", "workspace"] };
/** For `refuseRepeats`. */
export const REQUEST_SINGLES = ["plan", "base", "workspace", "binary"] as const;

export type AnswerFlags = Partial<InferredOptionTypes<typeof ANSWER_FLAGS>>;
export type RequestFlags = Partial<InferredOptionTypes<typeof REQUEST_FLAGS>> & { readonly dir?: Dirs };
type Dirs = string | readonly string[];
