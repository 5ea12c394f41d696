import { spellAnswer } from "../../config/answers.ts";
import { abridged } from "../../engine/interview/abridge.ts";
import type { Interview } from "../../engine/interview/interview.ts";
import { ANSWER_KINDS } from "../../model/answer.ts";
import { printable, shellWord } from "../../output/terminal.ts";

const ANSWER_FLAG = new RegExp(`^--(?:${ANSWER_KINDS.join("|")})(=|$)`);

/** The arguments of a run, but for its answers. */
export function withoutAnswers(args: readonly string[]): string[] {
  return args.filter((arg, index) => !ANSWER_FLAG.test(arg) && ANSWER_FLAG.exec(args[index - 1] ?? "")?.[1] !== "");
}

/** What to print when the wizard is left: a command for a POSIX shell that goes on from the answers so far. */
export function resumption(
  args: readonly string[],
  { answers, round }: Pick<Interview, "answers" | "round">,
  isShowable: (name: string, value: string) => boolean,
): string {
  const withheld = new Set<string>();
  const words = withoutAnswers(args).map((arg, index, all) => {
    const assigns = arg.startsWith("--var=") || all[index - 1] === "--var";
    const [, flag = "", name = "", value = ""] = (assigns && /^(--var=|)([^=]*)=(.*)$/s.exec(arg)) || [];
    if (!name || isShowable(name, value)) return printable(shellWord(arg));
    // A placeholder would be taken for the value. An unset variable stops the shell instead.
    const variable = `VAR_${name.replace(/\W/g, "_")}`;
    withheld.add(variable);
    return `${shellWord(`${flag}${name}=`)}"\${${variable}:?}"`;
  });
  const flags = abridged(answers, round.stored).map(
    (answer) => `--${answer.kind} ${printable(shellWord(spellAnswer(answer, process.cwd()).join("=")))}`,
  );
  const setting = withheld.size > 0 ? `set ${[...withheld].join(" and ")} to what you gave, and ` : "";
  const command = [["tfmoved", ...words].join(" "), ...flags].join(" \\\n    ");
  return `To go on from here, ${setting}run:\n\n  ${command}\n`;
}
