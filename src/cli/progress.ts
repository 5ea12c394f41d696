import { printable } from "../output/terminal.ts";

const FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";

/** Shows the task at hand on a terminal while `run` waits for another program, and leaves no trace. */
export async function withSpinner<T>(run: (onProgress: (task: string | undefined) => void) => Promise<T>): Promise<T> {
  const { stderr } = process;
  if (!stderr.isTTY || process.env.TERM === "dumb") return run(() => {});
  let timer: NodeJS.Timeout | undefined;
  const show = (task: string | undefined) => {
    if (timer) stderr.write("\r\x1b[K");
    clearInterval(timer);
    let frame = 0;
    const line = () =>
      `${FRAMES[frame++ % FRAMES.length]} ${printable(task ?? "")}`.slice(0, (stderr.columns || 80) - 1);
    timer = task === undefined ? undefined : setInterval(() => stderr.write(`\r${line()}`), 80);
  };
  try {
    return await run(show);
  } finally {
    show(undefined);
  }
}
