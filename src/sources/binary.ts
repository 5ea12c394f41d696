import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import which from "which";
import { type Binary, decodeText, type FileTree, InputError } from "../model/index.ts";
import { onInterruption } from "./signals.ts";
import { engineOfRegistry, type State } from "./state.ts";
import type { Environment } from "./working-directory.ts";

export interface Invocation {
  readonly binary: Binary;
  readonly dir: string;
  /** For this run only. `undefined` leaves the selected one. */
  readonly workspace: string | undefined;
  /** All that the program sees. */
  readonly environment: Environment;
  /** What the backend has answered in this run, so that it is asked once. */
  readonly results?: Map<string, Promise<CommandResult>>;
}

export interface CommandResult {
  readonly status: number;
  readonly stdout: Buffer;
  /** It may quote a state or a variable. */
  readonly stderr: string;
}

/** The program that a folder is run with. It looks at files, and starts nothing. */
export function detectBinary(files: FileTree, environment: Environment, state?: State): Binary {
  const names = (files.list(".") ?? []).flatMap(({ name, kind }) => (kind === "file" ? name : []));
  if (names.includes("terragrunt.hcl") || names.includes("terragrunt.hcl.json")) return "terragrunt";
  const has = (pattern: RegExp) => names.some((name) => pattern.test(name));
  const hasTofuFiles = has(/^[^.].*\.tofu(?:\.json)?$/);
  if (hasTofuFiles && !has(/^[^.].*\.tf(?:\.json)?$/)) return "tofu";

  // After a migration, `init` rewrites the lock file before anything rewrites the state.
  const lock = decodeText(files.read(".terraform.lock.hcl") ?? new Uint8Array());
  const recorded = engineOfRegistry(lock.match(/^provider ".*"/gm) ?? []) ?? state?.engine;
  if (recorded) return recorded;
  return hasTofuFiles || (!isOnPath("terraform", environment) && isOnPath("tofu", environment)) ? "tofu" : "terraform";
}

export function isOnPath(program: Binary, { PATH, Path }: Environment): boolean {
  const path = PATH ?? Path;
  return Boolean(path && which.sync(program, { path, nothrow: true }));
}

/** A Terraform command as the user would type it. */
export function commandLine(binary: Binary, command: string): string {
  return binary === "terragrunt" ? `terragrunt run -- ${command}` : `${binary} ${command}`;
}

/** Runs a Terraform command. Terragrunt runs it in another folder, so paths in `args` must be absolute. */
export function runBinary(invocation: Invocation, args: readonly string[]): Promise<CommandResult> {
  const wrapped = invocation.binary === "terragrunt" ? ["run", "--tf-forward-stdout", "--", ...args] : args;
  return runProgram(invocation, wrapped);
}

/** Runs the program with just these arguments, with no shell and no prompts. */
export async function runProgram(
  { binary, dir, workspace, environment }: Invocation,
  args: readonly string[],
): Promise<CommandResult> {
  const env = {
    ...environment,
    ...(workspace !== undefined && { TF_WORKSPACE: workspace }),
    TF_INPUT: "0",
    TG_NON_INTERACTIVE: "true",
    CHECKPOINT_DISABLE: "1",
  };
  const child = spawn(binary, args, { cwd: dir, env, stdio: ["ignore", "pipe", "pipe"], windowsHide: true });
  const release = onInterruption(() => child.kill());
  const exit = new Promise<number>((resolve, reject) => {
    child.on("close", (status) => resolve(status ?? 1));
    child.on("error", (error) => reject(notStarted(binary, dir, error)));
  }).finally(release);
  const [status, stdout, stderr] = await Promise.all([exit, buffer(child.stdout), buffer(child.stderr)]);
  return { status, stdout, stderr: stderr.toString() };
}

function notStarted(binary: Binary, dir: string, { code }: NodeJS.ErrnoException): InputError {
  if (!existsSync(dir))
    return new InputError({ summary: "There is no such folder.", remedy: "Correct the path.", place: { file: dir } });
  return new InputError({
    summary: code === "ENOENT" ? `${binary} is needed here, and is not on PATH.` : `${binary} did not start (${code}).`,
    remedy: "Install it, or name the program that you use with --binary.",
  });
}

/** What the program printed may quote the state, so it is only searched for these. */
const CAUSES: readonly { readonly pattern: RegExp; readonly cause: string; readonly first?: string }[] = [
  {
    pattern: /credential|AccessDenied|InvalidAccessKeyId|ExpiredToken|Unauthorized|Forbidden|Required token/i,
    cause: "the credentials for the backend are missing or were rejected",
    first: "Log in",
  },
  {
    pattern: /initialization required|(?:terraform|tofu) init|failed to load plugin schemas/i,
    cause: "this folder is not initialized for its present configuration",
  },
  {
    pattern: /decrypt|encrypt|key.provider|passphrase/i,
    cause: "it could not be decrypted",
    first: "Give the key as you do for a plan",
  },
];

/** Why a program failed, and what to run next. `check` is a command that fails alike and prints no secret. */
export function failure(
  { binary, dir }: Invocation,
  task: string,
  check: string,
  { stderr }: CommandResult,
): InputError {
  const known = CAUSES.find(({ pattern }) => pattern.test(stderr));
  const remedy = !known
    ? `Run \`${check}\` there to see why.`
    : known.first
      ? `${known.first}, and check with \`${check}\`.`
      : `Run \`${commandLine(binary, "init")}\` there.`;
  const summary = `${binary} could not ${task}${known ? `: ${known.cause}` : ""}.`;
  return new InputError({ summary, remedy, place: { file: dir } });
}
