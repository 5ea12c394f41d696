import { isAbsolute, relative } from "node:path";
import type { Diagnostic, Located, Place } from "../model/index.ts";

export type Paint = (style: "bold" | "dim" | "green" | "yellow" | "red", text: string) => string;

/** Spells out control and formatting characters, which a terminal would act on. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
    (found) => `\\u${(found.codePointAt(0) ?? 0).toString(16).padStart(4, "0")}`,
  );
}

/** Relative to a folder, unless that is the longer way to say it. */
export function shownPath(path: string, from: string): string {
  const near = isAbsolute(path) ? relative(from, path) || "." : path;
  return printable(near.startsWith("..") && near.length > path.length ? path : near);
}

/** An address with its root or environment, where there are several. */
export function locatedFrom(cwd: string): (where: Located, address: string) => string {
  return (label, address) => {
    const where = describeLabel(label, cwd);
    return where ? `${where}: ${address}` : address;
  };
}

export function renderPlace({ file, line }: Place, from: string): string {
  return shownPath(file, from) + (line === undefined ? "" : `:${line}`);
}

export function renderDiagnostic(
  severity: "Error" | "Warning",
  { summary, remedy, place }: Diagnostic,
  from: string,
): string {
  return `${severity}: ${place ? `${renderPlace(place, from)}: ` : ""}${printable(summary)}\n  ${printable(remedy)}\n`;
}

/** One word for a POSIX shell, whatever it holds. */
export function shellWord(text: string): string {
  return /^[\w./=:@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

export function figure(count: number): string {
  // `toLocaleString` would first load the tables of all locales.
  return String(count).replace(/\B(?=(?:\d{3})+$)/g, ",");
}

export function counted(count: number, noun: string): string {
  return `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export type Showable = (name: string, value: string) => boolean;

/** The arguments that are one of these flags, or its value. */
export function isOfFlags(flags: readonly string[]): (arg: string, index: number, args: readonly string[]) => boolean {
  const names = flags.map((flag) => `--${flag}`);
  return (arg, index, args) => names.includes(arg.split("=")[0] ?? "") || names.includes(args[index - 1] ?? "");
}

/**
 * A command for a POSIX shell. The value of a `--var` may be secret, so it is read from a shell variable. That stops
 * the shell if it is unset, where a placeholder would be taken for the value and end up in addresses.
 */
export function commandLine(words: readonly string[], isShowable: Showable = () => false): string {
  const assigns = isOfFlags(["var"]);
  const spelled = words.map((word, index) => {
    const [, flag, name, value = ""] = (assigns(word, index, words) && /^(--var=|)([^=]*)=(.*)$/s.exec(word)) || [];
    if (!name || isShowable(name, value)) return shellWord(word);
    return `${shellWord(`${flag}${name}=`)}"\${VAR_${name.replace(/\W/g, "_")}:?}"`;
  });
  return printable(spelled.join(" "));
}

/** A deployment among those of one run: its root, its environment, or both. */
export function describeLabel({ root, environment }: Located, cwd: string): string {
  return [root && shownPath(root, cwd), environment && printable(environment)].filter(Boolean).join("@");
}
