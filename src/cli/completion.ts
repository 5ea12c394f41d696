import type { Argv, CommandModule } from "yargs";
import type { Job } from "./flags.ts";

// yargs supplies the words. Its own scripts need bash 4, which macOS lacks, and offer flags where a path is due.
const ASK = "SHELL= ZSH_NAME= tfmoved --get-yargs-completions";

const SCRIPTS = {
  bash: `_tfmoved() {
  local word=\${COMP_WORDS[COMP_CWORD]} offer
  COMPREPLY=()
  while IFS= read -r offer; do
    [[ $offer == "$word"* && ($offer != -* || $word == -*) ]] && COMPREPLY+=("$offer")
  done < <(${ASK} "\${COMP_WORDS[@]:0:COMP_CWORD+1}" 2>/dev/null)
}
complete -o default -F _tfmoved tfmoved
`,
  zsh: `_tfmoved() {
  local -a offers=(\${(f)"$(${ASK} "\${(@)words[1,CURRENT]}" 2>/dev/null)"})
  [[ $PREFIX == -* ]] || offers=(\${offers:#-*})
  compadd -a offers || _files
}
compdef _tfmoved tfmoved
`,
};

function defineOptions(command: Argv) {
  return command
    .positional("shell", { choices: ["bash", "zsh"] as const, demandOption: true, describe: "Your shell" })
    .example('eval "$($0 completion bash)"', "In ~/.bashrc")
    .example('eval "$($0 completion zsh)"', "In ~/.zshrc, after compinit");
}

export function completionCommand(start: (job: Job) => void): CommandModule<object, { shell: keyof typeof SCRIPTS }> {
  return {
    command: "completion <shell>",
    describe: "Print a script that completes commands and flags",
    builder: defineOptions,
    handler: ({ shell }) =>
      start(async () => {
        process.stdout.write(SCRIPTS[shell]);
        return 0;
      }),
  };
}
