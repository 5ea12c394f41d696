import type { Move } from "../model/layout.ts";
import type { Suggestion } from "../model/report.ts";
import { changesType } from "../moves/retype.ts";
import { planScript } from "../moves/script.ts";
import type { Analysis } from "./analysis.ts";
import { occupants } from "./existing.ts";
import type { Crossing, Share } from "./shares.ts";

/** `state mv` refuses to change a type. */
export function isScriptable(move: Move): boolean {
  return !changesType(move);
}

/** One script for some states, if any of them needs it. */
export function scriptFor(
  analyses: readonly Analysis[],
  shares: readonly Share[],
  crossings: readonly Crossing[],
): Suggestion["scripts"] {
  const step = ({ from, to }: Move, source: number, destination: number) => ({
    from: { state: source, address: from },
    to: { state: destination, address: to },
  });
  const own = shares.flatMap(({ byScript, along }, state) =>
    byScript.some(isScriptable)
      ? [...byScript, ...along].filter(isScriptable).map((move) => step(move, state, state))
      : [],
  );
  const moves = [...own, ...crossings.map((crossing) => step(crossing, crossing.source, crossing.destination))];
  if (moves.length === 0) return [];
  const states = analyses.map(({ project, pairing }) => ({
    location: project.location,
    serial: project.state.serial,
    objects: occupants(project.state),
    layout: pairing.evaluation.layout,
  }));
  return [{ environment: analyses[0]?.label.environment, script: planScript({ states, moves }) }];
}
