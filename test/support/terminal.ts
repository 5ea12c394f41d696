import { execFile, execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { onTestFinished, vi } from "vitest";
import { describeWith } from "./binaries.ts";
import { folderWith } from "./workspace.ts";

const BIN = fileURLToPath(new URL("../../bin/tfmoved.js", import.meta.url));

export function describeOnTerminal(name, suite) {
  describeWith("tmux", name, suite, { probe: ["-V"] });
}

/** A shell in an 80x24 pseudo-terminal of its own, with the built command on its PATH. */
export function openTerminal(cwd, env = {}) {
  const home = folderWith({ tfmoved: `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n` });
  chmodSync(join(home, "tfmoved"), 0o755);
  const server = ["-u", "-S", join(home, "socket"), "-f", "/dev/null"];
  const options = { env: { PATH: `${home}:${process.env.PATH}`, HOME: home, LANG: "C.UTF-8", ...env } };
  const tmux = async (...args) => (await promisify(execFile)("tmux", [...server, ...args], options)).stdout;
  const shell = ["env", "PS1=$ ", "sh"];
  execFileSync("tmux", [...server, "new-session", "-d", "-x", "80", "-y", "24", "-c", cwd, ...shell], options);
  onTestFinished(() => tmux("kill-server"));

  /** Waits until the screen shows all of these, and gives its text. */
  const sees = (...wanted) =>
    vi.waitFor(
      async () => {
        const screen = await tmux("capture-pane", "-p", "-J");
        const missing = wanted.find((text) => (typeof text === "string" ? !screen.includes(text) : !text.test(screen)));
        if (missing) throw new Error(`${missing} is not on the screen:\n${screen}`);
        return screen;
      },
      { timeout: 30_000, interval: 40 },
    );
  return {
    sees,
    tmux,
    /** Keys as tmux names them, parted by spaces. */
    async press(keys, ...wanted) {
      await tmux("send-keys", ...keys.split(" "));
      return sees(...wanted);
    },
    /** Types a line, and Enter. */
    async enter(text, ...wanted) {
      await tmux("send-keys", "-l", text, ";", "send-keys", "Enter");
      return sees(...wanted);
    },
  };
}
