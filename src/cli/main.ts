import yargs from "yargs";
import packageJson from "../../package.json" with { type: "json" };
import { InputError } from "../index.ts";
import { renderDiagnostic } from "../terminal.ts";
import { completionFlags, runCompletion } from "./completion.ts";
import {
  checkFlags,
  deploymentsFlags,
  explainFlags,
  extractFlags,
  forEachFlags,
  inlineFlags,
  isInteractive,
  mvFlags,
  pruneFlags,
  releaseFlags,
  suggestFlags,
  verifyFlags,
} from "./flags.ts";

/** Runs the command line, and gives its exit code. */
export async function main(given: readonly string[]): Promise<number> {
  // Flags get copied from a Terraform command line, which gives them one dash.
  const args = given.map((arg) => arg.replace(/^-(?=(?:var|var-file|state)(?:=|$))/, "--"));
  // A reader such as `head` may close the pipe. Files are written before anything is printed.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") return;
    process.stderr.write(`Error: Standard output cannot be written (${error.code}).\n`);
    process.exit(2);
  });
  process.stderr.on("error", () => {});
  // Given an async handler, yargs would first lay out the whole help, in case it fails.
  let job: (() => Promise<number> | number) | undefined;
  const later =
    <Flags>(run: (flags: Flags) => Promise<number> | number) =>
    (flags: Flags) => {
      job = () => run(flags);
    };
  try {
    await yargs(args)
      .scriptName("tfmoved")
      .usage("Finds what a Terraform or OpenTofu refactoring moved, and writes the moved blocks.")
      .command(
        ["suggest [dir..]", "$0"],
        "Find what you moved, and write moved blocks or a script",
        suggestFlags,
        later(async (flags) =>
          flags._.length === 0 && isInteractive(args)
            ? (await import("./wizard/wizard.ts")).runWizard(flags, args)
            : (await import("./suggest.ts")).runSuggest(flags, args),
        ),
      )
      .command(
        "check [dir..]",
        "Fail if moved blocks are missing or wrong",
        checkFlags,
        later(async (flags) => (await import("./check.ts")).runCheck(flags, args)),
      )
      .command(
        "release [dir]",
        "Compare a module with its last release, and add its moved blocks",
        releaseFlags,
        later(async (flags) => (await import("./release.ts")).runRelease(flags, args)),
      )
      .command(
        "explain <address> [other]",
        "Show why two addresses were or were not matched",
        explainFlags,
        later(async (flags) => (await import("./explain.ts")).runExplain(flags, args)),
      )
      .command(
        "verify [dir]",
        "Confirm the moves with a real plan, without applying it",
        verifyFlags,
        later(async (flags) => (await import("./verify.ts")).runVerify(flags, args)),
      )
      .command(
        "prune [dir]",
        "Delete the moved, removed and import blocks that every state has applied",
        pruneFlags,
        later(async (flags) => (await import("./prune.ts")).runPrune(flags, args)),
      )
      .command(
        "mv <from> <to>",
        "Rename a block with its references, or move it into or out of a module",
        mvFlags,
        later(async (flags) => (await import("./refactor.ts")).runMv(flags, args)),
      )
      .command(
        "for-each <addresses..>",
        "Merge blocks into one with for_each, or turn count into for_each",
        forEachFlags,
        later(async (flags) => (await import("./refactor.ts")).runForEach(flags, args)),
      )
      .command(
        "extract <addresses..>",
        "Move blocks into a new local module",
        extractFlags,
        later(async (flags) => (await import("./refactor.ts")).runExtract(flags, args)),
      )
      .command(
        "inline <address>",
        "Replace a call of a local module with the module's blocks",
        inlineFlags,
        later(async (flags) => (await import("./refactor.ts")).runInline(flags, args)),
      )
      .command(
        "deployments [dir]",
        "List each root module's environments, and each Terragrunt unit",
        deploymentsFlags,
        later(async (flags) => (await import("./deployments.ts")).runDeployments(flags)),
      )
      .command(
        "completion <shell>",
        "Print a script that completes commands and flags",
        completionFlags,
        later(runCompletion),
      )
      .parserConfiguration({
        "dot-notation": false,
        "camel-case-expansion": false,
        "parse-numbers": false,
        "parse-positional-numbers": false,
      })
      .strict()
      .detectLocale(false)
      .version(packageJson.version)
      .alias("help", "h")
      .wrap(Math.min(100, process.stdout.columns ?? 100))
      .exitProcess(false)
      .fail((message, error) => {
        if (error && error.name !== "YError") throw error;
        throw new InputError({ summary: `${message.replace(/\s+/g, " ")}.`, remedy: "See `tfmoved --help`." });
      })
      .parseAsync();
    return (await job?.()) ?? 0;
  } catch (error) {
    process.stderr.write(describeFailure(error));
    return 2;
  }
}

function describeFailure(error: unknown): string {
  if (error instanceof InputError) return renderDiagnostic("Error", error.diagnostic, process.cwd());
  const { syscall, code, path, stack = String(error) }: Partial<NodeJS.ErrnoException> = Object(error);
  if (!syscall) return `tfmoved has hit a bug. Please report it with this trace:\n${stack}\n`;
  const diagnostic = {
    summary: `The system call ${syscall} failed (${code}).`,
    remedy: "Check the path and its permissions, and that the disk has room.",
    place: path === undefined ? undefined : { file: path },
  };
  return renderDiagnostic("Error", diagnostic, process.cwd());
}
