import { type Fate, isAbandoned, isLost, type Verification, type VerifiedMove } from "../model/index.ts";
import { commandLine, counted, locatedFrom, type Paint, printable, some } from "../report/index.ts";
import { portableJson } from "./json.ts";

/** For the sections that need no attention. JSON has the rest. */
const MAX_UNEVENTFUL = 20;

const ACTIONS: Readonly<Record<Fate["action"], string>> = {
  none: "unchanged",
  update: "would be updated",
  replace: "would be replaced",
  destroy: "would be destroyed",
  forget: "leaves the state, and is not destroyed",
  create: "no longer exists, and would be created",
};

const REASONS: Readonly<Record<string, string>> = {
  replace_because_tainted: "it is tainted",
  replace_by_triggers: "replace_triggered_by names something that changes",
  replace_by_request: "-replace names it",
};

function describeFate({ action, attributes, reason = "" }: Fate): string {
  const names = attributes.join(", ");
  if (action === "replace" && names) return `${ACTIONS.replace}, forced by ${names}`;
  const detail = names || REASONS[reason];
  return detail ? `${ACTIONS[action]}: ${detail}` : ACTIONS[action];
}

function describeMove(move: VerifiedMove): string {
  const fate = describeFate(move);
  switch (move.kind) {
    case "moved":
      return move.action === "destroy" ? `moved to an address that is not declared; ${fate}` : `moved; ${fate}`;
    case "imported":
      return `imported; ${fate}`;
    case "forgotten":
      return fate;
    case "blocked":
      return `not moved, as its destination is occupied; ${fate}`;
    case "unwritten":
      if (!move.script) return `not moved, as the move is not written; ${fate}`;
      return `not moved, as ${move.script} has not run; ${move.from ? fate : "would be created a second time"}`;
    case "unanswered":
      return `not moved, as its question is unanswered; ${fate}`;
  }
}

export function renderVerification(verification: Verification, paint: Paint, cwd: string): string {
  const at = locatedFrom(cwd);
  function section(style: Parameters<Paint>[0], title: string, items: readonly [string, string][], limit = Infinity) {
    if (items.length === 0) return [];
    const lines = items
      .slice(0, limit)
      .flatMap(([subject, note]) => [`  ${printable(subject)}`, paint("dim", `      ${printable(note)}`)]);
    if (items.length > limit)
      lines.push(`  … and ${(items.length - limit).toLocaleString("en")} more; --format json lists all`);
    return [[paint("bold", paint(style, `${title} (${items.length.toLocaleString("en")})`)), ...lines].join("\n")];
  }
  const moves = (belongs: (move: VerifiedMove) => boolean) =>
    verification.moves
      .filter(belongs)
      .map((move): [string, string] => [
        at(move, [move.from, move.to].filter(Boolean).join(" → ")),
        describeMove(move),
      ]);
  const uneventful = ({ action }: Fate) => action === "none" || action === "forget";
  const others = verification.others.map((other): [string, string] => [
    at(other, other.deposed ? `${other.address} (a deposed object)` : other.address),
    describeFate(other),
  ]);

  const clean = moves((move) => move.tookEffect && uneventful(move));
  const changed = moves((move) => move.tookEffect && !uneventful(move) && !isLost(move));
  const lost = moves((move) => move.tookEffect && isLost(move));
  const missed = moves((move) => !move.tookEffect);
  const sections = [
    ...section("green", "Took effect", clean, MAX_UNEVENTFUL),
    ...section("yellow", "Took effect, with changes", changed),
    ...section("red", "Took effect, but the object would be lost", lost),
    ...section("red", "Did not take effect", missed),
    ...section("yellow", "Other objects that would be destroyed or replaced", others),
  ];
  return `${[...sections, [conclusion(verification, paint), ...coverage(verification)].join("\n")].join("\n\n")}\n`;
}

function conclusion({ passed, moves }: Verification, paint: Paint): string {
  if (moves.length === 0) return "The plan holds no moves, and none was found missing.";
  const has = (wanted: VerifiedMove["kind"]) => moves.some(({ kind, script }) => kind === wanted && !script);
  const lost = moves.filter(isLost).length;
  const scripts = [...new Set(moves.flatMap(({ script }) => script ?? []))];
  return [
    passed
      ? paint("green", "Passed: no moved object would be destroyed or replaced.")
      : paint(
          "red",
          lost > 0
            ? `Failed: ${counted(lost, "moved object")} would be destroyed or replaced.`
            : moves.some(isAbandoned)
              ? "Failed: an object would be forgotten, and its new type created with no import."
              : "Failed: a script has not run.",
        ),
    ...(has("unwritten")
      ? ["Write the missing moves with `tfmoved suggest --write`, and run any script that it saves."]
      : []),
    ...(scripts.length > 0 ? [`Run ${printable(some(scripts))} before any apply.`] : []),
    ...(has("unanswered")
      ? ["Answer the questions: run `tfmoved` on a terminal, or `tfmoved suggest` with --move or --destroy."]
      : []),
    ...(moves.some((move) => move.kind === "imported" && isLost(move))
      ? [
          "An import restores only what the provider can read. Set the attributes that force the replacement to the object's own values, or add them to ignore_changes.",
        ]
      : []),
    ...(has("blocked")
      ? ["Two objects cannot share an address: change the block, or move the other object away first."]
      : []),
  ].join("\n");
}

function coverage({ verified, unverified }: Verification): string[] {
  return [
    ...(verified.length + unverified.length > 1 ? [`Planned: ${printable(some(verified))}`] : []),
    ...unverified.map(
      ({ name, init }) => printable(`Not planned: ${name}`) + (init ? `, which needs \`${commandLine(init)}\`` : ""),
    ),
  ];
}

/** A warning's place is left to standard error, so that the same plan gives the same bytes anywhere. */
export function renderVerificationJson(verification: Verification, folder: string): string {
  const warnings = verification.warnings.map(({ summary, remedy }) => ({ summary, remedy }));
  return portableJson({ ...verification, warnings }, folder);
}

/** What another program printed, with its lines kept and nothing that a terminal would act on. */
export function renderOutput(output: string): string {
  return output.trim() === "" ? "" : `${output.trim().split(/\r?\n/).map(printable).join("\n")}\n\n`;
}
