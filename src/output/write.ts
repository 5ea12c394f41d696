import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { requireValidSyntax, type SourceFile } from "../hcl/index.ts";
import { decodeText, InputError, type Rewrite } from "../model/index.ts";
import { isGenerated } from "../project/index.ts";
import { deferSignals } from "../sources/index.ts";
import type { FileEdit } from "./files.ts";

const HCL_FILE = /\.(?:tf|tofu|tfvars|hcl)$/;

function refusal(file: string, summary: string, remedy: string): InputError {
  return new InputError({ summary, remedy, place: { file } });
}

/** What is there stays byte for byte, and the new blocks follow in the same line endings. */
function appended({ file, text: blocks }: FileEdit, existing: Buffer): Buffer {
  // A comment may be in any encoding that keeps ASCII as it is.
  const text = existing.toString();
  if (decodeText(existing) !== text.replace(/^\ufeff/, ""))
    throw refusal(file, "Terraform reads only UTF-8, and this file is not.", "Save it as UTF-8.");
  const gap = text === "" ? "" : text.endsWith("\n") ? (/\n\r?\n$/.test(text) ? "" : "\n") : "\n\n";
  const addition = (gap + blocks).replaceAll("\n", text.includes("\r\n") ? "\r\n" : "\n");
  // A file that Terraform does not load still holds the last run's blocks.
  return text.endsWith(addition.trimStart()) ? existing : Buffer.concat([existing, Buffer.from(addition)]);
}

function replaced({ file, text }: FileEdit, existing: Buffer): string {
  if (existing.length > 0 && !existing.includes("tfmoved"))
    throw refusal(file, "tfmoved did not write this file, so it will not overwrite it.", "Rename it.");
  return text;
}

function rewritten({ file, was, text }: Rewrite, existing: Buffer): string {
  // Settings may be in UTF-16, and are then saved as UTF-8.
  if ((was.includes("\ufffd") || !file.endsWith(".tfmoved.json")) && !isUtf8(existing))
    throw refusal(file, "Some of this file is not UTF-8, and an edit would garble it.", "Save it as UTF-8.");
  if (decodeText(existing) !== was)
    throw refusal(file, "It has changed since it was read, so nothing was written.", "Run the command again.");
  return (existing.toString().startsWith("\ufeff") ? "\ufeff" : "") + text;
}

function contentOf(edit: FileEdit | Rewrite, existing: Buffer = Buffer.alloc(0)): string | Buffer {
  if (edit.kind !== "script" && isGenerated(edit.file))
    throw refusal(
      edit.file,
      "Terragrunt generates this folder, so what is written there is lost. No file was changed.",
      "Put the blocks in the unit's source, or make the moves with --format script.",
    );
  if (edit.kind === "rewrite") return rewritten(edit, existing);
  return (edit.kind === "blocks" ? appended : replaced)(edit, existing);
}

/** Writes a file in full beside its place, with the owner and permissions of what is there. */
function stage(target: string, content: string | Buffer, mode: number, temporaries: string[]): string {
  const temporary = join(dirname(target), `.tfmoved-${process.pid}-${randomUUID()}.tmp`);
  const old = fs.statSync(target, { throwIfNoEntry: false });
  temporaries.push(temporary);
  fs.writeFileSync(temporary, content, { flag: "wx", flush: true, mode: old?.mode ?? mode });
  if (old && process.geteuid?.() === 0) fs.chownSync(temporary, old.uid, old.gid);
  if (old) fs.chmodSync(temporary, old.mode);
  return temporary;
}

/** Removes what a run that was killed outright had staged. */
function removeAbandoned(folder: string): void {
  for (const name of fs.readdirSync(folder)) {
    const writer = /^\.tfmoved-(\d+)-[\da-f-]{36}\.tmp$/.exec(name)?.[1];
    if (writer && !isRunning(Number(writer))) fs.rmSync(join(folder, name), { force: true });
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

function makeFolder(folder: string, made: string[]): void {
  if (fs.existsSync(folder)) return;
  makeFolder(dirname(folder), made);
  fs.mkdirSync(folder);
  made.push(folder);
}

/** Writes all of the files or none: each is complete on the disk, and HashiCorp's parser has accepted it, before any takes its place. */
export function writeFiles(edits: readonly (FileEdit | Rewrite)[]): void {
  const temporaries: string[] = [];
  /** Those that are new or lose a file, which go if they end up empty. */
  const folders: string[] = [];
  const native: SourceFile[] = [];
  const undos: (() => void)[] = [];
  let current = "";
  deferSignals();
  try {
    const staged = edits.map((edit) => {
      current = edit.file;
      const exists = fs.lstatSync(current, { throwIfNoEntry: false });
      // A link stays a link, and a read-only file stays untouched.
      const target = exists ? fs.realpathSync(current) : current;

      const existing = exists && fs.readFileSync(target, { flag: "r+" });
      const mode = edit.kind === "script" ? 0o777 : 0o666;
      const content = contentOf(edit, existing);
      if (edit.kind === "blocks" || HCL_FILE.test(edit.file))
        native.push({ path: edit.file, text: content.toString() });
      if (edit.kind === "rewrite") makeFolder(dirname(target), folders);
      const deletes = edit.kind === "rewrite" && edit.deletes;
      if (deletes) folders.push(dirname(current));
      const temporary = deletes ? undefined : stage(target, content, mode, temporaries);
      return {
        target: deletes ? current : target,
        temporary,
        backup: existing && stage(target, existing, mode, temporaries),
      };
    });
    requireValidSyntax(native);
    for (const folder of new Set(temporaries.map(dirname))) removeAbandoned(folder);
    for (const { target, temporary, backup } of staged) {
      current = target;
      if (temporary) fs.renameSync(temporary, target);
      else fs.rmSync(target);
      undos.push(() => (backup ? fs.renameSync(backup, target) : fs.rmSync(target)));
    }
  } catch (error) {
    for (const undo of undos) undo();
    const { code } = error as NodeJS.ErrnoException;
    if (!code) throw error;
    const remedy = "No file was changed. Check that its folder exists, is writable and has room.";
    throw refusal(current, `It cannot be written (${code}).`, remedy);
  } finally {
    for (const temporary of temporaries) if (fs.existsSync(temporary)) fs.rmSync(temporary);
    for (const folder of folders.reverse())
      if (fs.existsSync(folder) && fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
  }
}
