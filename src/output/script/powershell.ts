import type { Job } from "./job.ts";
import { POWERSHELL_RUNTIME } from "./powershell-runtime.ts";

export function renderPowerShell({ header, settings, states, steps }: Job): string {
  const moves = steps.map(
    ({ from, to }) => `  Move-Object ${from.state} ${literal(from.address)} ${to.state} ${literal(to.address)}\n`,
  );
  const definitions = states.map(
    (state) => `  @{
    index = ${state.index}; ${assignments(state.settings).join("; ")}
    old = ${array(state.old)}
    new = ${array(state.new)}
  }\n`,
  );
  // The block keeps its names out of a session that the script is piped into.
  return `${header}
& {
$ErrorActionPreference = 'Stop'

function Invoke-Moves {
${moves.join("")}}

$${assignments(settings).join("; $")}
$states = @(
${definitions.join("")})
${POWERSHELL_RUNTIME}}

`;
}

/** In ASCII alone: PowerShell takes smart quotes for quotes, and 5.1 reads a file in the machine's code page. */
function literal(text: string): string {
  const quoted = `'${text.replaceAll("'", "''")}'`;
  const spelled = quoted.replace(/[^ -~]/g, (unit) => `' + [char]0x${unit.charCodeAt(0).toString(16)} + '`);
  return spelled === quoted ? quoted : `(${spelled})`;
}

function assignments(values: Readonly<Record<string, string>>): string[] {
  return Object.entries(values).map(([name, value]) => `${name} = ${literal(value)}`);
}

function array(items: readonly string[]): string {
  return items.length === 0 ? "@()" : `@(\n${items.map((item) => `      ${literal(item)}\n`).join("")}    )`;
}
