/** Whether there is a terminal to ask on. Whoever names a format, or says to write, has decided already. */
export function isInteractive(args: readonly string[]): boolean {
  const terminal = process.stdin.isTTY && process.stdout.isTTY && process.env.TERM !== "dumb";
  return terminal && !args.some((arg) => /^--(?:write|format)(?:=|$)/.test(arg));
}
