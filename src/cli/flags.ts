import type { Argv, InferredOptionTypes, PositionalOptions } from "yargs";
import { InputError, type VariableOption } from "../index.ts";

// The flags of each command.

const TEXT = { type: "string", requiresArg: true } as const;

/** What every command needs to see the configuration as Terraform does. */
const INPUT_FLAGS = {
  workspace: { ...TEXT, describe: "The workspace (default: the selected one)" },
  var: { ...TEXT, describe: "Set a variable, as NAME=VALUE (repeatable)" },
  "var-file": { ...TEXT, describe: "Load a variable file (repeatable)" },
  binary: {
    ...TEXT,
    choices: ["terraform", "tofu", "terragrunt"] as const,
    describe: "The program that you run (default: detected)",
  },
} as const;

/** A check for yargs, which would turn a repeated flag into a list. */
function refuseRepeats(...names: readonly string[]): (flags: Readonly<Record<string, unknown>>) => true {
  return (flags) => {
    const repeated = names.find((name) => Array.isArray(flags[name]));
    if (repeated) throw new InputError({ summary: `--${repeated} is given more than once.`, remedy: "Keep one." });
    return true;
  };
}

/** The two flags override each other in the order given, which the parsed flags no longer show. */
export function variableOptions(args: readonly string[]): VariableOption[] {
  return args.flatMap((arg, index): VariableOption[] => {
    const [, flag, value = args[index + 1] ?? ""] = /^--(var|var-file)(?:=(.*))?$/s.exec(arg) ?? [];
    if (flag !== "var") return flag ? [{ file: value }] : [];
    const equals = value.indexOf("=");
    if (equals < 1)
      throw new InputError({ summary: "--var takes NAME=VALUE.", remedy: "For example: --var environment=prod" });
    return [{ name: value.slice(0, equals), value: value.slice(equals + 1) }];
  });
}

/** The user's decisions. */
const ANSWER_FLAGS = {
  move: { ...TEXT, describe: "Confirm a move, as FROM=TO; * matches a key or part of a name (repeatable)" },
  "not-move": { ...TEXT, describe: "Reject a move, as FROM=TO (repeatable)" },
  destroy: { ...TEXT, describe: "Confirm that the object at this address should be destroyed (repeatable)" },
  ignore: {
    ...TEXT,
    describe: "Ignore a difference in an attribute: everything|whitespace|prefix:TYPE:ATTR[:PREFIX] (repeatable)",
  },
} as const;

const FETCH_MODULES_FLAG = {
  type: "boolean",
  describe: "Download the old and the new version of each module call that changed",
} as const;

const SHOW_VALUES_FLAG = {
  type: "boolean",
  describe: "Show hidden values in explain and the wizard; sensitive ones stay hidden",
} as const;

/** What every command that matches a root module takes. `requestOf` reads them. */
const REQUEST_FLAGS = {
  state: { ...TEXT, nargs: 1, describe: "A state file, or - for standard input; repeat it for several environments" },
  plan: { ...TEXT, nargs: 1, describe: "A plan, binary or JSON, or -, in place of the state and variables" },
  base: { ...TEXT, describe: "Compare with the old code at this git ref or folder; needs no state" },
  recursive: {
    type: "boolean",
    describe: "Cover every root module in and below the folders; with --base, only those that changed",
  },
  "fetch-modules": FETCH_MODULES_FLAG,
  "all-workspaces": {
    type: "boolean",
    describe: "Apply --var and --var-file to every workspace, not only the selected one",
  },
  ...INPUT_FLAGS,
  ...ANSWER_FLAGS,
} as const;

/** For yargs's `conflicts`. */
const REQUEST_CONFLICTS = { plan: ["state", "all-workspaces"], "all-workspaces": ["state", "workspace"] };
/** For `refuseRepeats`. */
const REQUEST_SINGLES = ["plan", "base", "workspace", "binary"] as const;

export type AnswerFlags = Partial<InferredOptionTypes<typeof ANSWER_FLAGS>>;
export type RequestFlags = Partial<InferredOptionTypes<typeof REQUEST_FLAGS>> & { readonly dir?: Dirs };
type Dirs = string | readonly string[];

type FlagsOf<Define extends (command: Argv) => unknown> = ReturnType<Define> extends Argv<infer Flags> ? Flags : never;

const ROOTS = {
  type: "string",
  array: true,
  default: ["."],
  describe: "The root module; name several to move resources between their states",
} as const satisfies PositionalOptions;

function formatFlag<const Other extends string>(others: readonly Other[], describe = "The output format") {
  return { ...TEXT, choices: ["text", "json", ...others], default: "text", describe } as const;
}

export function suggestFlags(command: Argv) {
  return command
    .positional("dir", ROOTS)
    .options({
      write: {
        type: "boolean",
        describe: "Append the blocks to each module's moved.tf, and save any script and answers",
      },
      "accept-exact": {
        type: "boolean",
        describe: "Accept each question that has one candidate whose known arguments are all equal",
      },
      accept: {
        ...TEXT,
        describe: "Accept the clearly best candidate for old addresses that match this pattern (repeatable)",
      },
      "show-values": SHOW_VALUES_FLAG,
      out: { ...TEXT, describe: "Put all blocks in this file of the root module instead" },
      format: formatFlag(["markdown", "blocks", "script"], "The output format; script prints every move as state mv"),
      shell: {
        ...TEXT,
        choices: ["sh", "powershell"] as const,
        default: "sh" as const,
        describe: "The shell to write scripts for",
      },
      "across-states": {
        ...TEXT,
        choices: ["script", "import"] as const,
        default: "script" as const,
        describe: "How to move resources to another root module's state",
      },
      "across-types": {
        ...TEXT,
        choices: ["import", "moved"] as const,
        describe: "How to change a resource's type (default: import, unless the provider is known to support moved)",
      },
      ...REQUEST_FLAGS,
    })
    .conflicts(REQUEST_CONFLICTS)
    .check(refuseRepeats("out", "format", "shell", "across-states", "across-types", ...REQUEST_SINGLES))
    .example("$0", "Review the moves interactively")
    .example("$0 suggest", "Report what moved")
    .example("$0 suggest --write", "Also write the blocks")
    .example("$0 suggest --move 'a_b.old[*]=a_b.new[*]'", "Answer questions")
    .example("$0 suggest --recursive --write", "Write the blocks of every deployment")
    .example("$0 suggest app network", "Find resources that moved between two states");
}

export type SuggestFlags = FlagsOf<typeof suggestFlags>;

export function checkFlags(command: Argv) {
  return command
    .positional("dir", ROOTS)
    .options({
      "fail-on": {
        ...TEXT,
        choices: ["destroy", "unchecked"] as const,
        describe: "Also fail on unconfirmed deletions and replacements, or on anything not checked (repeatable)",
      },
      format: formatFlag(["markdown", "github", "sarif"]),
      summary: { ...TEXT, describe: "Also append the Markdown report to this file" },
      ...REQUEST_FLAGS,
    })
    .conflicts(REQUEST_CONFLICTS)
    .check(refuseRepeats("format", "summary", ...REQUEST_SINGLES))
    .example("$0 check", "Against the state")
    .example("$0 check --base origin/main", "With no state and no credentials")
    .example("$0 check --recursive --base HEAD", "Each root module that changed");
}

export type CheckFlags = FlagsOf<typeof checkFlags>;

export function releaseFlags(command: Argv) {
  return command
    .positional("dir", { type: "string", default: ".", describe: "The module" })
    .options({
      base: { ...TEXT, describe: "The last release, as a git ref or a folder (default: the highest version tag)" },
      "tag-prefix": { ...TEXT, describe: "The text before the version in the module's tags, as vpc/ in vpc/v1.2.0" },
      write: { type: "boolean", describe: "Append the blocks to each module's moved.tf, and save the answers" },
      check: {
        type: "boolean",
        describe: "Exit 1 on a missing move, an open question, a faulty block or a version tag that is too low",
      },
      "allow-deleted-blocks": {
        type: "boolean",
        describe: "Let --check pass even if released moved blocks were deleted",
      },
      "fetch-modules": FETCH_MODULES_FLAG,
      format: formatFlag(["markdown"], "The output format; markdown prints upgrade notes"),
      ...ANSWER_FLAGS,
      binary: {
        ...TEXT,
        choices: ["terraform", "tofu"] as const,
        describe: "Whose language rules apply (default: terraform, unless a .tofu file has no matching .tf)",
      },
    })
    .conflicts({ check: "write" })
    .check(refuseRepeats("base", "tag-prefix", "format", "binary"))
    .example("$0 release --write", "Add the blocks that this release needs")
    .example("$0 release --check", "Fail a release that lacks one")
    .example("$0 release --format markdown", "Print upgrade notes");
}

export type ReleaseFlags = FlagsOf<typeof releaseFlags>;

export function explainFlags(command: Argv) {
  return command
    .positional("address", { type: "string", demandOption: true, describe: "An old or a new address" })
    .positional("other", { type: "string", describe: "A second address to compare it with: one old and one new" })
    .options({
      dir: { ...TEXT, describe: "The root module (default: the current folder); repeat it for moves between states" },
      format: formatFlag([]),
      "show-values": SHOW_VALUES_FLAG,
      ...REQUEST_FLAGS,
    })
    .conflicts(REQUEST_CONFLICTS)
    .check(refuseRepeats("format", "address", "other", ...REQUEST_SINGLES))
    .example("$0 explain 'aws_subnet.private[0]'", "Show what happens to it, and why")
    .example("$0 explain aws_vpc.old aws_vpc.new", "Show why these two were or were not matched");
}

export type ExplainFlags = FlagsOf<typeof explainFlags>;

export function verifyFlags(command: Argv) {
  return command
    .positional("dir", { type: "string", default: ".", describe: "The root module" })
    .options({
      format: formatFlag([]),
      plan: { ...TEXT, describe: "Check this saved plan, binary or JSON, instead of running one" },
      refresh: { type: "boolean", describe: "Refresh the state while planning (default); --no-refresh skips that" },
      ...INPUT_FLAGS,
    })
    .conflicts({ plan: ["var", "var-file", "refresh"] })
    .check(refuseRepeats("format", "plan", "workspace", "binary"))
    .example("$0 verify", "Run a plan and report on each move")
    .example("$0 verify --plan tfplan", "Check the plan that you will apply");
}

export type VerifyFlags = FlagsOf<typeof verifyFlags>;

export function pruneFlags(command: Argv) {
  return command
    .positional("dir", { type: "string", default: ".", describe: "The root module" })
    .options({
      write: { type: "boolean", describe: "Delete the blocks" },
      modules: { type: "boolean", describe: "Also prune local modules, and files linked from outside the root module" },
      format: formatFlag([]),
      state: { ...TEXT, nargs: 1, describe: "One more state file that runs this code (repeatable)" },
      workspaces: { type: "boolean", describe: "Read every workspace (default); --no-workspaces reads none" },
      var: INPUT_FLAGS.var,
      "var-file": INPUT_FLAGS["var-file"],
      binary: INPUT_FLAGS.binary,
    })
    .check(refuseRepeats("format", "binary"))
    .example("$0 prune", "List the blocks that every state has applied")
    .example("$0 prune --write", "Delete them");
}

export type PruneFlags = FlagsOf<typeof pruneFlags>;

export function deploymentsFlags(command: Argv) {
  return command
    .positional("dir", { type: "string", default: ".", describe: "List those in and below this folder" })
    .options({
      write: { type: "boolean", describe: "Save each root module's environments in its .tfmoved.json, for editing" },
      format: formatFlag([]),
    })
    .check(refuseRepeats("format"))
    .example("$0 deployments", "List the states that run this code")
    .example("$0 deployments --write", "Save the list, to correct it");
}

export type DeploymentsFlags = FlagsOf<typeof deploymentsFlags>;

/** What each command that edits the code takes. */
const REFACTOR_FLAGS = {
  write: { type: "boolean", describe: "Make the edit, and add its moved blocks" },
  dir: { ...TEXT, describe: "The module that declares the addresses (default: the current folder)" },
  format: formatFlag([]),
  var: INPUT_FLAGS.var,
  "var-file": INPUT_FLAGS["var-file"],
  binary: {
    ...TEXT,
    choices: ["terraform", "tofu"] as const,
    describe: "Whose language rules apply (default: detected)",
  },
} as const;

const REFACTOR_SINGLES = ["dir", "format", "binary"] as const;
const ADDRESSES = {
  type: "string",
  array: true,
  demandOption: true,
  describe: "Addresses of blocks; * matches any part of a name",
} as const;

export type RefactorFlags = Partial<InferredOptionTypes<typeof REFACTOR_FLAGS>>;

export function mvFlags(command: Argv) {
  return command
    .positional("from", { type: "string", demandOption: true, describe: "A resource, a data source or a module call" })
    .positional("to", { type: "string", demandOption: true, describe: "Its new address" })
    .options(REFACTOR_FLAGS)
    .check(refuseRepeats("from", "to", ...REFACTOR_SINGLES))
    .example("$0 mv aws_vpc.main aws_vpc.core", "Show the diff of a rename")
    .example("$0 mv aws_eip.nat module.vpc.aws_eip.nat", "Move a resource into a local module")
    .example("$0 mv '*.old_*' '*.*' --write", "Drop a prefix from every name");
}

export type MvFlags = FlagsOf<typeof mvFlags>;

export function forEachFlags(command: Argv) {
  return command
    .positional("addresses", ADDRESSES)
    .options({
      name: { ...TEXT, describe: "The name of the resulting block" },
      key: { ...TEXT, describe: "The argument whose value is each instance's key" },
      ...REFACTOR_FLAGS,
    })
    .check(refuseRepeats("name", "key", ...REFACTOR_SINGLES))
    .example("$0 for-each a_b.x a_b.y --name all", "Merge two blocks")
    .example("$0 for-each aws_subnet.private", "Change count to for_each");
}

export type ForEachFlags = FlagsOf<typeof forEachFlags>;

export function extractFlags(command: Argv) {
  return command
    .positional("addresses", ADDRESSES)
    .options({
      module: { ...TEXT, demandOption: true, describe: "The name of the new module block" },
      source: { ...TEXT, describe: "The module's folder (default: ./modules/NAME)" },
      ...REFACTOR_FLAGS,
    })
    .check(refuseRepeats("module", "source", ...REFACTOR_SINGLES))
    .example("$0 extract 'aws_route53_*.*' --module dns", "Make ./modules/dns");
}

export type ExtractFlags = FlagsOf<typeof extractFlags>;

export function inlineFlags(command: Argv) {
  return command
    .positional("address", { type: "string", demandOption: true, describe: "The call, as module.NAME" })
    .options(REFACTOR_FLAGS)
    .check(refuseRepeats("address", ...REFACTOR_SINGLES))
    .example("$0 inline module.dns --write", "Inline a local module");
}

export type InlineFlags = FlagsOf<typeof inlineFlags>;

/** Whether there is a terminal to ask on. Whoever names a format, or says to write, has decided already. */
export function isInteractive(args: readonly string[]): boolean {
  const terminal = process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== "dumb";
  return terminal && !args.some((arg) => /^--(?:write|format)(?:=|$)/.test(arg));
}
