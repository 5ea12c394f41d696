import { relative } from "node:path";
import { deployments, InputError, type Interview, type SuggestRound, suggestInterview } from "../../index.ts";
import { commonFolder, namesOfDeployments, printable, renderDiagnostic, wrap } from "../../terminal.ts";
import { variableOptions } from "../flags.ts";
import { withSpinner } from "../progress.ts";
import { heading } from "./layout.ts";
import type { Terminal } from "./terminal.ts";

/** A run as it stands: what the user typed, and what the wizard was told since, as the flags that would say it. */
export interface Run {
  readonly args: readonly string[];
  readonly request: Parameters<typeof suggestInterview>[0];
  readonly interview: Interview<SuggestRound>;
}

type Start = Omit<Run, "interview">;

async function openRun(terminal: Terminal, { args, request: given }: Start): Promise<Run> {
  const request = { ...given, variables: variableOptions(args) };
  const open = () => withSpinner((onProgress) => suggestInterview({ ...request, onProgress }));
  return { args, request, interview: await terminal.while("Reading", open) };
}

/** Where the folder is no root module, it offers the deployments below. */
export async function openFirstRun(terminal: Terminal, start: Start): Promise<Run> {
  try {
    return await openRun(terminal, start);
  } catch (error) {
    const [dir = ".", second] = [start.request.dir ?? []].flat();
    if (!(error instanceof InputError) || second || !isAboutAll(start)) throw error;
    const found = (await deployments({ dir }).catch(() => undefined))?.deployments ?? [];
    const folders = [...new Set(found.map(({ root, terragrunt = root }) => relative(".", terragrunt)))];
    if (folders.length === 0 || folders.includes(relative(".", dir))) throw error;
    const chosen = await pick(
      terminal,
      "Which deployments?",
      "This folder is not a root module, but it contains these.",
      [
        ...(folders.length > 1 ? [{ value: inFolder(start, dir, true), label: `All ${found.length}` }] : []),
        ...folders.map((folder) => ({ value: inFolder(start, folder, false), label: printable(folder) })),
      ],
    );
    if (!chosen) throw error;
    return openRun(terminal, chosen);
  }
}

/** Whether no flag ties the run to one deployment. */
function isAboutAll({ request: { state = [], plan, workspace, variables = [], out, recursive } }: Start): boolean {
  return [state].flat().length + variables.length === 0 && !(plan || workspace || out || recursive);
}

function inFolder({ args, request }: Start, dir: string, recursive: boolean): Start {
  const flags = args.filter((arg, index) => ![request.dir].flat().includes(arg) || args[index - 1]?.startsWith("--"));
  return {
    args: [...(dir === "." ? [] : [dir]), ...flags, ...(recursive ? ["--recursive"] : [])],
    request: { ...request, dir: [dir], recursive },
  };
}

function withWorkspace({ args, request }: Start, workspace: string): Start {
  return { args: [...args, "--workspace", workspace], request: { ...request, workspace } };
}

function pick<T>(terminal: Terminal, title: string, reason: string, items: { value: T; label: string }[]) {
  return terminal.choose({
    items,
    head: (_, canvas) => [heading(title, "", canvas), ...wrap(reason, canvas.width, 2)],
    hint: "↑↓ move · enter choose · ctrl-c quit",
  });
}

/** Asks for each input that would settle something, and gives the run anew after each. */
export async function* supplyInputs(terminal: Terminal, first: Run): AsyncGenerator<Run> {
  const asked = new Set<string>();
  for (let run = first; ; ) {
    const [input, ask] = inputsToAsk(terminal, run).find(([name]) => !asked.has(name)) ?? [];
    if (!input || !ask) return;
    asked.add(input);
    const next = await ask();
    try {
      if (next) run = await openRun(terminal, next);
      yield run;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      process.stderr.write(renderDiagnostic("Error", error.diagnostic, process.cwd()));
      asked.delete(input);
    }
  }
}

function inputsToAsk(terminal: Terminal, run: Run): [string, () => Promise<Start | undefined>][] {
  const { variableFiles, variables, workspace } = run.interview.round.missingInputs();
  const adding = (...flag: string[]) => ({ ...run, args: [...run.args, ...flag] });
  const { deployments: own, elsewhere } = run.interview.round.suggestion;
  const beyond = elsewhere.filter(({ root }) => !own.some((each) => each.root === root));
  const askScope = async () => {
    const top = relative(".", commonFolder([...own, ...beyond].map(({ root }) => root))) || ".";
    const reason = `The changed code also runs in ${namesOfDeployments(beyond)}.`;
    return pick(terminal, "Include those too?", reason, [
      { value: inFolder(run, top, true), label: "Yes, for every deployment" },
      { value: undefined, label: `No, only for ${namesOfDeployments(own)}` },
    ]);
  };
  const askFile = async () => {
    const file = await pick(
      terminal,
      "Which variable file do you give Terraform?",
      "It may answer the remaining questions.",
      [
        { value: "", label: "None" },
        ...variableFiles.map((path) => relative(".", path)).map((path) => ({ value: path, label: path })),
      ],
    );
    return file ? adding("--var-file", file) : undefined;
  };
  const askWorkspace = async () => {
    const name = await terminal.type("New addresses depend on the workspace. Its name (Enter skips):", false);
    return name ? withWorkspace(run, name) : undefined;
  };
  const askVariable = async ({ name, sensitive, hasDefault }: (typeof variables)[number]) => {
    const lacks = hasDefault ? "has only its default" : "has no value";
    const length = run.interview.round.deployments;
    const wanted =
      length > 1
        ? `If it differs among the ${length} states, skip, and give each its own variable file.\n  Its value in all`
        : "Its value";
    const value = await terminal.type(
      `Addresses depend on var.${printable(name)}, which ${lacks}.\n  ${wanted} (Enter skips):`,
      sensitive,
    );
    return value ? adding("--var", `${name}=${value}`) : undefined;
  };
  const inputs: ReturnType<typeof inputsToAsk> = variables.map((variable) => [
    `var.${variable.name}`,
    () => askVariable(variable),
  ]);
  if (workspace) inputs.unshift(["workspace", askWorkspace]);
  if (variableFiles.length > 0) inputs.unshift(["file", askFile]);
  if (beyond.length > 0 && isAboutAll(run) && [run.request.dir].flat().length === 1)
    inputs.unshift(["scope", askScope]);
  return inputs;
}
