import { dirname } from "node:path";
import {
  extract,
  forEach,
  InputError,
  inline,
  mend,
  mv,
  type Outline,
  outline,
  type Refactoring,
  RefactoringError,
  type RefactorOptions,
  type Request,
  writeFiles,
} from "../../index.ts";
import {
  counted,
  fold,
  printable,
  renderDiagnostic,
  renderEdit,
  renderRefactoringOutcome,
  wrap,
} from "../../terminal.ts";
import { painter } from "../print.ts";
import { heading } from "./layout.ts";
import type { Item } from "./menu.ts";
import { Interrupted, Terminal } from "./terminal.ts";

// The wizard's two offers to edit the code.

type Block = Outline["blocks"][number];

function pick<T>(terminal: Terminal, title: string, reason: string, items: readonly Item<T>[], mode?: "search") {
  return terminal.choose({
    items,
    mode,
    head: (_, canvas) => [heading(title, "", canvas), ...(reason ? wrap(reason, canvas.width, 2) : [])],
    hint: `↑↓ move · ${mode ? "type to search · " : ""}enter choose · ctrl-c quit`,
  });
}

/** Shows the diff, and gives whether it was written. */
async function confirm(terminal: Terminal, refactoring: Refactoring): Promise<boolean> {
  const cwd = process.cwd();
  const { rewrites, moves, warnings } = refactoring;
  const write = await terminal.choose({
    items: [
      { value: true, key: "w", label: `Write ${counted(rewrites.length, "file")}` },
      { value: false, key: "q", label: "Leave the code as it is" },
    ],
    head: (_, canvas) => [heading("Preview", counted(moves.length, "move"), canvas)],
    page: ({ width, paint }) => [
      ...warnings.flatMap((warning) => wrap(renderDiagnostic("Warning", warning, cwd), width, 2)),
      ...renderEdit(refactoring, cwd, paint, (line) => fold(line.replaceAll("\t", "  "), width)).split("\n"),
    ],
    hint: "↑↓ move · enter or its key to choose · ctrl-c quit",
  });
  if (!write) return false;
  writeFiles(rewrites);
  process.stdout.write(renderRefactoringOutcome(refactoring, true, painter()));
  return true;
}

/** Where a rename by hand has left references behind, so that the code cannot be read, this offers to mend them first. */
export async function mendingReferences<T>(terminal: Terminal, request: Request, open: () => Promise<T>): Promise<T> {
  try {
    return await open();
  } catch (error) {
    const file = error instanceof InputError ? error.diagnostic.place?.file : undefined;
    const options = { dir: file && dirname(file), variables: request.variables };
    const { strays = [] } = (file && (await outline(options).catch(() => undefined))) || {};
    if (!(error instanceof InputError) || !strays.some(({ address }) => error.message.includes(address))) throw error;
    const renames: { from: string; to: string }[] = [];
    for (const { address: from, references, candidates } of strays) {
      const free = candidates.filter((candidate) => !renames.some(({ to }) => to === candidate));
      const reason = `It is not declared, but is still used by ${counted(references, "reference")}. tfmoved can update them.`;
      const items = [
        ...free.map((to) => ({ value: to, label: `Yes, to ${printable(to)}` })),
        { value: "", label: "No" },
      ];
      const to = free.length > 0 && (await pick(terminal, `Did you rename ${printable(from)}?`, reason, items));
      if (!to) throw error;
      renames.push({ from, to });
    }
    const refactoring = await terminal
      .while("Proving", () => mend({ ...options, renames }))
      .catch((refusal) => {
        throw refusal instanceof RefactoringError ? new InputError(refusal.diagnostic) : refusal;
      });
    if (!(await confirm(terminal, refactoring))) throw error;
    return mendingReferences(terminal, request, open);
  }
}

function pickBlock(terminal: Terminal, title: string, blocks: readonly Block[], done?: string) {
  const items = blocks.map(
    (block): Item<Block | "done"> => ({ value: block, label: printable(block.address), note: block.repetition }),
  );
  return pick(terminal, title, "", done ? [{ value: "done", label: done }, ...items] : items, "search");
}

/** One at a time. `suits` says which may join those so far. */
async function pickBlocks(
  terminal: Terminal,
  title: string,
  blocks: readonly Block[],
  suits: (block: Block, first: Block) => boolean,
) {
  const chosen: Block[] = [];
  for (;;) {
    const [first] = chosen;
    const left = blocks.filter((block) => !chosen.includes(block) && (!first || suits(block, first)));
    const next =
      left.length > 0
        ? await pickBlock(terminal, title, left, first && `Done, with ${counted(chosen.length, "block")}`)
        : "done";
    if (next === undefined || next === "done") return next && chosen;
    chosen.push(next);
  }
}

const typeOf = ({ address }: Block) => address.slice(0, address.lastIndexOf(".") + 1);
const addressesOf = (blocks: readonly Block[]) => blocks.map(({ address }) => address);

/** Each asks for what its command needs, and gives nothing if the user backs out. */
const COMMANDS = {
  async mv(terminal: Terminal, blocks: readonly Block[], options: RefactorOptions) {
    const block = await pickBlock(terminal, "Which block?", blocks);
    if (typeof block !== "object") return undefined;
    const typed = await terminal.type(`The new name or address of ${printable(block.address)}:`, false);
    return (
      typed && (() => mv({ ...options, from: block.address, to: typed.includes(".") ? typed : typeOf(block) + typed }))
    );
  },
  async forEach(terminal: Terminal, blocks: readonly Block[], options: RefactorOptions) {
    const open = blocks.filter(({ repetition }) => repetition !== "for_each");
    const chosen = await pickBlocks(
      terminal,
      "Which blocks?",
      open,
      (block, first) =>
        block.repetition === first.repetition && (first.repetition === "count" || typeOf(block) === typeOf(first)),
    );
    if (!chosen) return undefined;
    const isCounted = chosen[0]?.repetition === "count";
    const typed = await terminal.type(
      isCounted
        ? "The argument that gives the keys (Enter takes the list):"
        : "The name of the merged block (Enter chooses one):",
      false,
    );
    return () =>
      forEach({ ...options, addresses: addressesOf(chosen), [isCounted ? "key" : "name"]: typed || undefined });
  },
  async extract(terminal: Terminal, blocks: readonly Block[], options: RefactorOptions) {
    const chosen = await pickBlocks(terminal, "Which blocks?", blocks, () => true);
    const module = chosen && (await terminal.type("The name of the new module:", false));
    return module && (() => extract({ ...options, addresses: addressesOf(chosen), module }));
  },
  async inline(terminal: Terminal, blocks: readonly Block[], options: RefactorOptions) {
    const block = await pickBlock(
      terminal,
      "Which call?",
      blocks.filter(({ isLocalCall }) => isLocalCall),
    );
    return typeof block === "object" && (() => inline({ ...options, address: block.address }));
  },
};

/** Where nothing has moved, the refactoring may be yet to come. */
export async function offerRefactoring(options: RefactorOptions): Promise<number> {
  const { blocks = [] } = (await outline(options).catch(() => undefined)) ?? {};
  const items: Item<keyof typeof COMMANDS | undefined>[] = [
    { value: undefined, key: "n", label: "Not now" },
    { value: "mv", key: "m", label: "Rename a block, or move it to another module", note: "tfmoved mv" },
    { value: "forEach", key: "f", label: "Merge blocks, or turn count into for_each", note: "tfmoved for-each" },
    { value: "extract", key: "e", label: "Make a module of some blocks", note: "tfmoved extract" },
    ...(blocks.some(({ isLocalCall }) => isLocalCall)
      ? [{ value: "inline", key: "i", label: "Inline a local module", note: "tfmoved inline" } as const]
      : []),
  ];
  try {
    await Terminal.use(async (terminal) => {
      for (let reason = ""; blocks.length > 0; ) {
        const command = await pick(terminal, "Have tfmoved make a refactoring?", reason, items);
        if (!command) return;
        try {
          const job = await COMMANDS[command](terminal, blocks, options);
          if (job && (await confirm(terminal, await terminal.while("Proving", job)))) return;
          reason = "";
        } catch (error) {
          if (!(error instanceof RefactoringError || error instanceof InputError)) throw error;
          reason = renderDiagnostic("Error", error.diagnostic, process.cwd()).replace(/\s+/g, " ");
        }
      }
    });
  } catch (error) {
    // The run itself is over by now.
    if (!(error instanceof Interrupted)) throw error;
  }
  return 0;
}
