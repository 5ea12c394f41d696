import { isUtf8 } from "node:buffer";
import {
  accessSync,
  constants,
  existsSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";

import { InputError } from "../model/diagnostic.ts";
import type { FileEdit } from "./files.ts";

/** What is there stays byte for byte, and the new blocks follow in the same line endings. */
function appended(file: string, existing: Buffer, blocks: string): Buffer {
  if (!isUtf8(existing)) {
    throw new InputError({
      summary: "Terraform reads only UTF-8, and this file is not.",
      remedy: "Save it as UTF-8.",
      place: { file },
    });
  }
  const text = existing.toString();
  const gap = text === "" ? "" : text.endsWith("\n") ? (/\n\r?\n$/.test(text) ? "" : "\n") : "\n\n";
  const addition = (gap + blocks).replaceAll("\n", text.includes("\r\n") ? "\r\n" : "\n");
  // A file that Terraform does not load still holds the last run's blocks.
  return text.endsWith(addition.trimStart()) ? existing : Buffer.concat([existing, Buffer.from(addition)]);
}

function replaced(file: string, existing: Buffer, script: string): Buffer {
  if (existing.length > 0 && !existing.includes("tfmoved")) {
    throw new InputError({
      summary: "This is not a script of tfmoved's, so it is not replaced.",
      remedy: "Rename it.",
      place: { file },
    });
  }
  return Buffer.from(script);
}

/** Every file is written in full beside its place before any takes that place. */
export function writeFiles(edits: readonly FileEdit[]): void {
  const staged: { temporary: string; target: string }[] = [];
  let current = "";
  try {
    for (const { file, kind, text } of edits) {
      current = file;
      const exists = existsSync(file);
      // A link stays a link, and a read-only file stays untouched.
      const target = exists ? realpathSync(file) : file;
      if (exists) accessSync(target, constants.W_OK);
      const content = (kind === "blocks" ? appended : replaced)(
        file,
        exists ? readFileSync(target) : Buffer.alloc(0),
        text,
      );
      const temporary = join(dirname(target), `.${basename(target)}.${process.pid}.tmp`);
      staged.push({ temporary, target });
      writeFileSync(temporary, content, {
        flag: "wx",
        flush: true,
        mode: exists ? statSync(target).mode : kind === "script" ? 0o777 : 0o666,
      });
    }
    for (const { temporary, target } of staged) renameSync(temporary, target);
  } catch (error) {
    for (const { temporary } of staged) if (existsSync(temporary)) rmSync(temporary);
    const { code } = error as NodeJS.ErrnoException;
    if (!code) throw error;
    const remedy = "Check that its folder exists, is writable and has room; or print the blocks with --format blocks.";
    throw new InputError({ summary: `It cannot be written (${code}).`, remedy, place: { file: current } });
  }
}
