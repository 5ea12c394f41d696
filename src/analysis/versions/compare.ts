import {
  ALWAYS,
  both,
  type Condition,
  exclude,
  isNothing,
  newAttributesAtDefault,
  Symbolizer,
} from "../../evaluate/index.ts";
import {
  type Answer,
  type ExpandedConfig,
  type Expansion,
  fingerprint,
  groupBy,
  isKnown,
  isMapping,
  MAX_CANDIDATES,
  members,
  type StoredObject,
  type Value,
} from "../../model/index.ts";
import { type Refusal, simulate } from "../../moves/index.ts";
import { declaredObjects, type Evaluator } from "../../project/index.ts";
import type { Matcher } from "../pairing.ts";
import { type BlockChange, blockChanges, type Follow } from "./block-changes.ts";
import { publishableBlocks, type Shipment } from "./blocks.ts";
import { pairVersions, type VersionPairing } from "./pairing.ts";
import { anyInputs, expandSymbolically, type SymbolicConfig, type SymbolicConfigs } from "./symbolic-config.ts";
import { type Turnover, turnoverOf } from "./turnover.ts";

/** Two versions of a configuration, expanded for any inputs. */
export interface Versions extends SymbolicConfigs {
  readonly objects: readonly StoredObject[];
  /** With each new input at its default, as a consumer who upgrades has it. */
  readonly after: SymbolicConfig;
  /** That the new optional attributes are at their defaults. */
  readonly unset: Condition;
  /** With the new inputs that switch something on left unknown, where there are any. They may be old ones renamed. */
  readonly optedIn: SymbolicConfig | undefined;
}

/** What became of everything that the older version may have made, for any inputs. */
export interface VersionComparison extends Versions, Shipment, VersionPairing {
  /** Of every key that the newer version may have, and without the blocks that Terraform refuses. */
  readonly expanded: ExpandedConfig;
  readonly refusals: readonly Refusal[];
}

/** Compares two configurations with no state, for `--base` and `release` alike. Each is expanded when first needed. */
export class ConfigComparison {
  readonly #older: Evaluator;
  readonly #newer: Evaluator;
  #forAnyInputs: Versions | undefined;

  constructor(older: Evaluator, newer: Evaluator) {
    this.#older = older;
    this.#newer = newer;
  }

  /** Pairs the blocks, for any inputs. Doing so again, as after an answer, is cheap. */
  pair(match: Matcher, answers: readonly Answer[]): VersionComparison {
    this.#forAnyInputs ??= expandVersions(this.#older, this.#newer);
    return compareVersions(this.#forAnyInputs, match, answers);
  }

  /** For the inputs that each side was given. `keys` tells how those of each block have changed, by the new block. */
  changes(follow: Follow): { readonly keys: Map<string, BlockChange>; readonly turnover: Turnover } {
    const [was, is] = [this.#older.root.module.variables, this.#newer.root.module.variables];
    const symbolizer = new Symbolizer((name) => was.has(name) === is.has(name), { keepsConditions: true });
    const before = expandSymbolically(this.#older, symbolizer);
    const after = expandSymbolically(this.#newer, symbolizer);
    const scalars = [this.#older, this.#newer].flatMap((side) =>
      [...side.variables.keys()].filter((name) => ["string", "number"].includes(side.typeOf(name)?.kind ?? "")),
    );
    return {
      keys: blockChanges({ before, after }, follow, new Set(scalars)),
      turnover: turnoverOf({ before, after }, follow),
    };
  }
}

function expandVersions(older: Evaluator, newer: Evaluator): Versions {
  const [was, is] = [older.root.module.variables, newer.root.module.variables];
  // Under another default, a variable is another value for whoever does not set it.
  const keepsDefault = (name: string) => {
    const [before = null, after = null] = [older, newer].map(({ variables }) => variables.get(name));
    return !isKnown(before) || !isKnown(after) || fingerprint(before) === fingerprint(after);
  };
  const symbolizer = new Symbolizer((name) => was.has(name) === is.has(name) && keepsDefault(name));
  const expand = (evaluator: Evaluator, given: readonly [string, Value][]) =>
    expandSymbolically(evaluator, symbolizer, anyInputs(evaluator.root, new Map(given)));
  const defaults = [...newer.variables].filter(([name, value]) => !was.has(name) && isKnown(value));
  const switchedOn = defaults.filter(([, value]) => !isOff(value));
  const before = expand(older, []);
  const atDefaults = expand(newer, defaults);
  const unset = [...is.keys()]
    .flatMap((name) => newAttributesAtDefault(name, older.typeOf(name), newer.typeOf(name)))
    .reduce(both, ALWAYS);
  const instances = atDefaults.instances.filter(
    ({ address }) => unset === ALWAYS || !exclude(atDefaults.conditionOf(address), unset),
  );
  const anyOff = switchedOn.length < defaults.length || instances.length < atDefaults.instances.length;
  return {
    before,
    objects: declaredObjects(before.instances, before.evaluation.providers),
    after: { ...atDefaults, instances },
    unset,
    optedIn: anyOff ? expand(newer, switchedOn) : undefined,
  };
}

function isOff(value: Value): boolean {
  return isNothing(value) || value === false || value === 0 || (isMapping(value) && members(value).some(isOff));
}

function compareVersions(versions: Versions, match: Matcher, answers: readonly Answer[]): VersionComparison {
  const { before, objects, after, optedIn } = versions;
  const possible = optedIn ? unitedConfig(after, optedIn) : after.evaluation.expanded;
  const { refusals } = simulate([], possible);
  const refused = new Set(refusals.map(({ block }) => block));
  const accepted = (expanded: ExpandedConfig): ExpandedConfig => ({
    ...expanded,
    modules: expanded.modules.map((module) => ({
      ...module,
      moved: module.moved.filter((block) => !refused.has(block)),
    })),
  });
  const pairWith = (config: SymbolicConfig) =>
    pairVersions(objects, { before, after: config }, accepted(config.evaluation.expanded), { match, answers });

  const atDefaults = pairWith(after);
  const pairing = optedIn ? completedBy(atDefaults, () => pairWith(optedIn)) : atDefaults;
  const expanded = accepted(possible);
  // Its instances stay those of a consumer who sets no new input.
  const united: SymbolicConfig = {
    ...after,
    isMany: (step) => after.isMany(step) || optedIn?.isMany(step) === true,
    keysOf: (step) => (!after.isMany(step) && optedIn?.isMany(step) ? optedIn : after).keysOf(step),
  };
  const shipped = publishableBlocks(pairing.pairs, pairing.priorInstances, { before, after: united }, expanded);
  return { ...versions, ...pairing, ...shipped, after: united, expanded, refusals };
}

/** A second pairing speaks only of the objects, and only for the instances, that the first has left over. */
function completedBy(first: VersionPairing, pairAgain: () => VersionPairing): VersionPairing {
  const paired = new Set(first.pairs.map(({ object }) => object));
  if (first.priorInstances.every(({ object, fate }) => fate !== "open" || paired.has(object))) return first;
  const second = pairAgain();
  const taken = new Set(first.pairs.map(({ instance }) => instance.id));
  const late = second.pairs.filter(({ object, instance }) => !paired.has(object) && !taken.has(instance.id));
  for (const { object } of late) paired.add(object);
  const asked = groupBy([...first.questions, ...second.questions], ({ object }) => object);
  const questions = [...asked].flatMap(([object, [question, other]]) => {
    if (!question || paired.has(object)) return [];
    const listed = new Set(question.candidates.map(({ instance }) => instance.id));
    const more = other?.candidates.filter(({ instance: { id } }) => !listed.has(id) && !taken.has(id)) ?? [];
    const candidates = [...question.candidates, ...more].slice(0, MAX_CANDIDATES);
    return { ...question, candidates, candidateCount: question.candidateCount + more.length };
  });
  return { ...first, pairs: [...first.pairs, ...late], questions };
}

function unitedConfig(after: SymbolicConfig, optedIn: SymbolicConfig): ExpandedConfig {
  const expansions = new Map<string, Expansion>(after.evaluation.expanded.expansions);
  for (const [id, expansion] of optedIn.evaluation.expanded.expansions) {
    const keys = expansion.keys && new Set([...expansion.keys, ...(expansions.get(id)?.keys ?? [])]);
    expansions.set(id, { ...expansion, keys });
  }
  return { ...after.evaluation.expanded, expansions };
}
