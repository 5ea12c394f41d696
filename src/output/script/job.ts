import { createHash } from "node:crypto";
import {
  formatAddress,
  portablePath,
  SCRIPT_HEADER,
  type Script,
  type ScriptHeader,
  type ScriptState,
  type Shell,
  type StateAddress,
  type StateIdentity,
} from "../../model/index.ts";
import { printable } from "../../report/index.ts";

/** What a script says, in either shell. */
export interface Job {
  /** The comments at its top. */
  readonly header: string;
  /** The moves and the fingerprints, as lines that both shells read alike. `sources/scripts.ts` reads them too. */
  readonly plan: string;
  readonly settings: Readonly<Record<"backups" | "identifiers" | "encrypted", string>>;
  readonly states: readonly JobState[];
}

interface JobState {
  /** What is not known or not set is empty. */
  readonly settings: Readonly<
    Record<"name" | "dir" | "binary" | "engine" | "workspace" | "backend" | "file" | "lineage" | "serial", string>
  >;
  readonly flags: readonly Flag[];
}

/** Some text, and after it the script's folder with a `path` in it, or the value of an environment `variable`. */
export interface Flag {
  readonly text: string;
  readonly path?: string;
  readonly variable?: string;
}

/** What the scripts print. Both shells read these between double quotes, and fill in the variables of the same name. */
export const SAY = {
  usage: "The only argument that this script takes is undo.",
  backend: "$dir is not initialized for the backend that this script was made for, which has $setting.",
  lineage: "$name is not the one that this script was made for: its lineage differs.",
  objects: "$name has these objects neither at their old addresses nor at their new ones. Run tfmoved again.",
  undecided: "Cannot tell whether $name has had these moves, as its objects look alike. Run tfmoved on it again.",
  halfway: "Only some of the states have had the moves. Finish with the script that began, where it ran.",
  astray: "The moves did not give the expected addresses in a copy of $name, so it was not pushed.",
  changed: "$name has changed since it was read, so it was not pushed.",
  nothing: "Nothing to do: the objects are at their $to addresses.",
  backedUp: "Backed up to $backups/$runs, unencrypted. Delete it when you no longer need it.",
  unfinished:
    "If this stops before it is done, run it again: until then, $backups has unencrypted copies of the states.",
  pushed: "Wrote $name.",
  done: "Done: the objects are at their $to addresses.",
} as const;

const PRINTS_A_LINE = 8;

export function jobOf(script: Script, shell: Shell, folder: string, deployment: string | undefined): Job {
  // A script numbers its states in the order of their pushes, and leaves out those that do not change.
  const states = script.pushOrder.flatMap((index) => script.states[index] ?? []);
  const word = ({ state, address }: StateAddress) =>
    `${script.pushOrder.indexOf(state)} '${quotable(formatAddress(address), shell)}'`;
  const holds = (state: number, side: string, prints: readonly string[]) =>
    Array.from({ length: Math.ceil(prints.length / PRINTS_A_LINE) }, (_, line) => {
      return `holds ${state} ${side} '${prints.slice(line * PRINTS_A_LINE, (line + 1) * PRINTS_A_LINE).join(" ")}'`;
    });
  const plan = [
    ...script.steps.map(({ from, to }) => `state_mv ${word(from)} ${word(to)}`),
    "# The fingerprints of those objects, at their old and at their new addresses.",
    ...states.flatMap(({ before, after }, index) => [...holds(index, "old", before), ...holds(index, "new", after)]),
  ];
  const header: ScriptHeader = {
    version: 1,
    deployment,
    states: states.map(({ location, serial }) => ({ ...portableIdentity(location, folder), serial })),
    identifiers: script.identifiers,
  };
  const attributes = Object.entries(script.identifiers).flatMap(([type, names]) =>
    (names.length > 0 ? names : [""]).map((name) => `${type}.${name}`),
  );
  return {
    header: `# Made by tfmoved: gives objects their new addresses in the state, or with the argument undo their old ones.
# It checks which object is at each address, makes the moves in a copy, and pushes that. It is safe to run again.
${SCRIPT_HEADER}${JSON.stringify(header).replace(/[^ -~]/g, escaped)}`,
    plan: plan.map((line) => `  ${line}`).join("\n"),
    settings: {
      // Hidden, or Terragrunt would copy the backups into its cache.
      backups: `.tfmoved-backups/${digest([header, plan], 12)}`,
      identifiers: attributes.join(" "),
      encrypted: states.some(({ location }) => location.encrypted && !location.file) ? "yes" : "",
    },
    states: states.map((state) => jobState(state, folder)),
  };
}

export function digest(data: unknown, length: number): string {
  return createHash("sha256").update(JSON.stringify(data)).digest("hex").slice(0, length);
}

export function portableIdentity(
  { dir, workspace, file, lineage, backend }: StateIdentity,
  folder: string,
): StateIdentity {
  return { dir: portablePath(folder, dir), workspace, file: file && portablePath(folder, file), lineage, backend };
}

function escaped(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16);
  return hex.length > 4 ? `\\U${hex.padStart(8, "0")}` : `\\u${hex.padStart(4, "0")}`;
}

/** The same address with HCL's escapes for what would end a quoted word. PowerShell takes smart quotes for quotes too. */
function quotable(address: string, shell: Shell): string {
  return address.replace(/"(?:[^"\\]|\\.)*"/g, (key) => key.replace(shell === "sh" ? /'/g : /'|[^ -~]/gu, escaped));
}

function jobState({ location, serial }: ScriptState, folder: string): JobState {
  const { binary, wrapped = binary, variables = [] } = location;
  const { dir, workspace = "", file = "", lineage = "", backend = {} } = portableIdentity(location, folder);
  const place = `${dir === "." ? "this folder" : dir}${workspace && workspace !== "default" ? ` (${workspace})` : ""}`;
  return {
    settings: {
      name: printable(file || `the state of ${place}`),
      dir,
      binary,
      engine: wrapped,
      workspace,
      backend: Object.entries(backend)
        .map(([name, value]) => `"${name}":"${value}"`)
        .join(" "),
      file,
      lineage,
      serial: serial === undefined ? "" : String(serial ?? "unknown"),
    },
    flags: variables.map((option) =>
      "file" in option
        ? { text: "-var-file=", path: portablePath(folder, option.file) }
        : option.value === undefined
          ? { text: `-var=${option.name}=`, variable: `TF_VAR_${option.name.replace(/\W/g, "_")}` }
          : { text: `-var=${option.name}=${option.value}` },
    ),
  };
}
