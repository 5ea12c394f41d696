import { InputError } from "../model/diagnostic.ts";
import { commandLine, type Invocation, type Outcome, runBinary } from "./binary.ts";
import { parseState, type State } from "./state.ts";

/** What the program printed may quote the state, so it is only searched for these. */
const CAUSES: readonly { readonly pattern: RegExp; readonly cause: string; readonly first?: string }[] = [
  {
    pattern: /credential|AccessDenied|InvalidAccessKeyId|ExpiredToken|Unauthorized|Forbidden|Required token/i,
    cause: "the backend has no credentials that it accepts",
    first: "Log in",
  },
  {
    pattern: /initialization required|(?:terraform|tofu) init/i,
    cause: "this folder is not initialized for its present configuration",
  },
  {
    pattern: /decrypt|encrypt|key.provider|passphrase/i,
    cause: "it could not be decrypted",
    first: "Give the key as you do for a plan",
  },
];

/** Why a program failed, and what to run next. `check` is a command that fails alike and prints no secret. */
export function failure({ binary, dir }: Invocation, task: string, check: string, { stderr }: Outcome): InputError {
  const known = CAUSES.find(({ pattern }) => pattern.test(stderr));
  const remedy = !known
    ? `Run \`${check}\` there to see why.`
    : known.first
      ? `${known.first}, and check with \`${check}\`.`
      : `Run \`${commandLine(binary, "init")}\` there.`;
  const summary = `${binary} could not ${task}${known ? `: ${known.cause}` : ""}.`;
  return new InputError({ summary, remedy, place: { file: dir } });
}

export async function backendWorkspaces(invocation: Invocation, flags: readonly string[]): Promise<string[]> {
  const outcome = await runBinary({ ...invocation, workspace: undefined }, ["workspace", "list", ...flags]);
  // The `http` backend, for one, has only the default.
  if (/workspaces not supported/i.test(outcome.stderr)) return ["default"];
  if (outcome.status !== 0)
    throw failure(invocation, "list the workspaces", commandLine(invocation.binary, "workspace list"), outcome);
  return outcome.stdout.toString().match(/(?<=^[* ] )\S+(?=\r?$)/gm) ?? [];
}

/** A workspace's state, which never touches the disk; `undefined` where there is none yet. */
export async function pullState(invocation: Invocation, flags: readonly string[]): Promise<State | undefined> {
  const { binary, workspace = "default" } = invocation;
  // Asked for the state of a workspace that does not exist, most backends create it.
  if (workspace !== "default" && !(await backendWorkspaces(invocation, flags)).includes(workspace)) return undefined;
  const outcome = await runBinary(invocation, ["state", "pull", ...flags]);
  if (outcome.status !== 0) throw failure(invocation, "read the state", commandLine(binary, "state list"), outcome);
  return outcome.stdout.length > 0 ? parseState(outcome.stdout, commandLine(binary, "state pull")) : undefined;
}
