import { join } from "node:path";
import type { Round, Source } from "../../model/interview.ts";
import type { ModuleRelease, Release } from "../../model/release.ts";
import { Interview } from "../interview/interview.ts";
import { keyless } from "./callers.ts";
import { openRelease, type ReleaseOptions } from "./release.ts";

export interface ReleaseRound extends Round {
  readonly release: Release;
}

/** The `release` job as an interview. To the wizard, a nested module is another root. */
export async function releaseInterview(options: ReleaseOptions): Promise<Interview<ReleaseRound>> {
  const report = await openRelease(options);
  return Interview.open(async (answers) => roundOf((await report(answers)).release), options.answers);
}

/** A resource's type, or `module`. */
const kindOf = (address: string) => keyless(address).split(".").at(-2);

function roundOf(release: Release): ReleaseRound {
  const modules = new Map<string | undefined, ModuleRelease>([
    [undefined, release],
    ...release.nested.map((module) => [join(release.folder, module.dir), module] as const),
  ]);
  const all = <T extends object>(list: (module: ModuleRelease) => readonly T[]) =>
    [...modules].flatMap(([root, module]) => list(module).map((item) => ({ ...item, root })));
  const moves = all(({ moves }) => moves.filter(({ within }) => !within));
  const questions = all(({ questions }) => questions.filter(({ within }) => !within));
  const destroyed = all(({ destroyed }) => destroyed);
  return {
    release,
    moves: moves.map((move) => ({ ...move, via: "block" })),
    // The author can vouch for an address in a module that is not installed.
    questions: questions.map((asked) => (asked.reason === "unknown" ? { ...asked, reason: "thin" } : asked)),
    destroyed,
    created: all(({ created }) => created),
    stored: [...destroyed, ...[...moves, ...questions].map(({ from, root }) => ({ address: from, root }))],
    isDeclared: () => false,
    destinations({ root, from }: Source) {
      const { questions: open = [], created = [] } = modules.get(root) ?? {};
      const offered = open.flatMap(({ candidates }) => candidates.map(({ to }) => to));
      const free = new Set([...offered, ...created.map(({ address }) => address)]);
      return [...free].filter((to) => kindOf(to) === kindOf(from)).map((to) => ({ to }));
    },
    // Values that rest on the consumer's inputs have no spelling, so the rows only name the arguments.
    compare({ root, from }, { to }) {
      const { questions: open = [], moves: made = [] } = modules.get(root) ?? {};
      const candidate = open.find((asked) => asked.from === from)?.candidates.find((other) => other.to === to);
      const move = made.find((other) => other.from === from && other.to === to);
      const agreeing =
        candidate?.agreeing ?? move?.evidence.flatMap((item) => (item.kind === "attributes" ? item.attributes : []));
      return [
        ...((candidate ?? move)?.differing ?? []).map((path) => ({
          path,
          verdict: "differs" as const,
          stored: "…",
          configured: "(edited)",
        })),
        ...(agreeing ?? []).map((path) => ({ path, verdict: "same" as const, stored: "…", configured: "…" })),
      ];
    },
  };
}
