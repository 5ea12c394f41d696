import { setFlagsFromString } from "node:v8";
import { startParser } from "../hcl/wasm.ts";

/** Tunes V8 for one short run, and starts the parser while the rest of the program loads. A library must do neither. */
export function warmUp(): void {
  // It would optimize the parser's WebAssembly at once, which takes longer than most runs, and exit waits for it.
  setFlagsFromString("--wasm-tiering-budget=500000000");
  // It would let the heap grow to four times what is in use.
  setFlagsFromString("--heap-growing-percent=60");
  // A failure shows when the parser is first used.
  startParser().catch(() => {});
}
