import { resolve } from "node:path";
import { type Answer, InputError, type Place, parsePattern, portablePath } from "../model/index.ts";

// How answers are spelled, in flags and in `.tfmoved.json`. An address may be `DIR:ADDRESS` among several roots, and
// `ADDRESS@NAME` among several environments.

type Kind = Answer["kind"];

function readEnd(text: string, base: string) {
  const [, dir, address = "", environment] = /^(?:([^"]+):)?(.*?)(?:@([^"\]]+))?$/s.exec(text.trim()) ?? [];
  return { root: dir && resolve(base, dir), address, environment, pattern: parsePattern(address) };
}

/** Folders are taken from `base`. */
export function readAnswer(kind: Kind, ends: readonly string[], base: string, place?: () => Place): Answer {
  const refuse = (summary: string, remedy: string) => new InputError({ summary, remedy, place: place?.() });
  const [from, to] = ends.map((text) => {
    const { pattern, ...end } = readEnd(text, base);
    if (pattern) return { ...end, pattern };
    const remedy = /\[[^\d"*]/.test(text)
      ? `A key needs its double quotes, so put the whole address in single quotes for the shell: 'aws_subnet.a["web"]'.`
      : 'Write it as a plan does: aws_subnet.a, aws_subnet.a[0], module.net["eu"].';
    throw refuse(`"${text}" is not the address of a managed resource or a module.`, remedy);
  });
  const environment = from?.environment ?? to?.environment;
  if (from && kind === "destroy") return { kind, from: from.address, root: from.root, environment };
  if (!from || !to || kind === "destroy")
    throw refuse(`--${kind} takes FROM=TO.`, `For example: --${kind} aws_vpc.old=aws_vpc.new`);
  if (!from.pattern.resource !== !to.pattern.resource)
    throw refuse(
      `${from.address} and ${to.address} are different kinds of address.`,
      "Move a resource to a resource and a module to a module. For all the resources of a module, write module.NAME.*.*",
    );
  if (to.pattern.stars > from.pattern.stars)
    throw refuse(
      `${to.address} has more * than ${from.address}.`,
      "Each * of the destination repeats one of the source, in order.",
    );
  return { kind, from: from.address, root: from.root, environment, to: to.address, toRoot: to.root };
}

/** The value of `--move`, `--not-move` or `--destroy`. */
export function parseAnswerFlag(kind: Kind, value: string, cwd: string): Answer {
  const halves = kind === "destroy" ? null : /^((?:[^"=]|"(?:[^"\\]|\\.)*")+)=(.+)$/s.exec(value);
  return readAnswer(kind, halves?.slice(1) ?? [value], cwd);
}

/** Its one or two ends, as `readAnswer` reads them. */
export function spellAnswer(answer: Answer, base: string): string[] {
  const end = (root: string | undefined, address: string) =>
    root === undefined ? address : `${portablePath(base, root)}:${address}`;
  const from = end(answer.root, answer.from) + (answer.environment ? `@${answer.environment}` : "");
  return [from, ...(answer.kind === "destroy" ? [] : [end(answer.toRoot, answer.to)])];
}
