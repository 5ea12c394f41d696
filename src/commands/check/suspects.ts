import { type Analysis, ConfigComparison, isUnsafe, removalsOf } from "../../analysis/index.ts";
import { moduleAt } from "../../config/index.ts";
import type { Evaluation, Unexpanded } from "../../evaluate/index.ts";
import {
  type Address,
  configAddress,
  type ExpandedConfig,
  formatAddress,
  groupBy,
  lastKey,
  stepsOf,
  surroundings,
} from "../../model/index.ts";
import {
  addressAt,
  declarationsOf,
  History,
  indexBy,
  instancePath,
  isWhole,
  type Path,
  pathId,
  type Statement,
  statementsOf,
} from "../../moves/index.ts";
import type { BaseConfig } from "../../project/index.ts";
import { insideUnknownCalls } from "./inside-calls.ts";
import type { Suspect, Suspicion, Vanished } from "./suspicion.ts";

/** `mended` is the expanded configuration with the suggested blocks. */
export function suspicionOf(analysis: Analysis, mended: ExpandedConfig): Suspicion {
  const { project, pairing } = analysis;
  const { baseConfig, stateless } = project;
  const { unexpanded } = pairing.evaluation;
  if (unexpanded.size === 0 && !(stateless && baseConfig?.evaluation.unexpanded.size))
    return { suspects: [], vanished: [] };
  if (baseConfig) return sinceBase(analysis, baseConfig, mended);

  // With no base to tell what has changed, a block that holds stored objects is taken to hold no others.
  const inhabited = new Set(
    pairing.priorInstances.flatMap(({ address, fate }) =>
      fate === "hidden" ? surroundings(address).map(configAddress) : [],
    ),
  );
  const suspects = [...byBlock(unexpanded.values())].flatMap(([block, [first]]): Suspect | Suspect[] => {
    if (!first) return [];
    const suspect = { address: first.address, needs: first.needs, unknown: "now", isNew: false } as const;
    return inhabited.has(block)
      ? { ...suspect, mayGain: false, doubt: "the state has objects in it" }
      : { ...suspect, mayGain: true };
  });
  return { suspects, vanished: [] };
}

function byBlock<T extends { readonly address: Address }>(items: Iterable<T>): Map<string, T[]> {
  return groupBy(items, ({ address }) => configAddress(address));
}

/** A whole block where its keys are unknown, or else one instance of a module that is not installed. */
function pathOf({ address }: Unexpanded, { expanded }: Evaluation): Path {
  const expansion = expanded.expansions.get(formatAddress(address));
  return instancePath(address).slice(0, expansion && !expansion.keys ? -1 : undefined);
}

/** What could not be expanded at the base, and where the `moved` blocks take it. */
interface Carried extends Unexpanded {
  readonly path: Path;
  readonly end: Path;
}

function carried(base: Evaluation, history: History, expanded: ExpandedConfig): Carried[] {
  return Array.from(base.unexpanded.values(), (block) => {
    const path = pathOf(block, base);
    const end = history.end(path);
    // OpenTofu implies the move of a module between no key and `[0]`.
    const key = end.at(-1);
    const implied =
      expanded.impliesModuleCount && !isWhole(end) && (key ?? 0) === 0 && declarationsOf(expanded).has(end) === false;
    return { ...block, path, end: implied ? end.with(-1, key === 0 ? undefined : 0) : end };
  });
}

/** What is no longer declared. Where blocks take members out of it, nothing shows whether they are all that it had. */
function departuresOf(
  before: readonly Carried[],
  inner: readonly Address[],
  { evaluator, answers }: Analysis,
  expanded: ExpandedConfig,
): Suspicion {
  const removalOf = removalsOf(evaluator.root, expanded.engine);
  const answered = new Set(answers.flatMap(({ kind, from }) => (kind === "destroy" ? from : [])));
  const sources = indexBy("from", statementsOf(expanded));
  const suspects: Suspect[] = [];
  const vanished: Vanished[] = [];
  const depart = ({ address, path, end, needs }: Omit<Carried, "origin">, isInner: boolean) => {
    const removal = removalOf(addressAt(end));
    if (removal === "forgotten") return;
    const confirmed = removal !== undefined || answered.has(formatAddress(address));
    const doubt = "blocks move some of its objects, and it may have others";
    if (!sources.matching(path).some(({ children }) => children.length > 0))
      vanished.push({ address, confirmed, isInner });
    else if (!confirmed) suspects.push({ address, unknown: "base", needs, isNew: false, mayGain: false, doubt });
  };
  for (const block of before) if (declarationsOf(expanded).has(block.end) === false) depart(block, false);
  // A call that is gone as a whole speaks for what it held, and the user's blocks for single keys of it cannot be followed.
  const spokenFor = new Set([
    ...[...suspects, ...vanished].map(({ address }) => configAddress(address)),
    ...statementsOf(expanded).flatMap(({ from, scope }) =>
      from.slice(scope, -2).some(isKeyOfCall) ? configAddress(addressAt(from)) : [],
    ),
  ]);
  for (const address of inner) {
    if (stepsOf(address).some((step) => spokenFor.has(configAddress(step)))) continue;
    const path = instancePath(address).slice(0, lastKey(address) === undefined ? -1 : undefined);
    depart({ address, path, end: path, needs: [] }, true);
  }
  return { suspects, vanished };
}

function isKeyOfCall(segment: Path[number], at: number): boolean {
  return at % 2 === 1 && segment !== undefined;
}

function sinceBase(analysis: Analysis, baseConfig: BaseConfig, mended: ExpandedConfig): Suspicion {
  const { project, evaluator, pairing } = analysis;
  const { evaluation } = pairing;
  const statements = statementsOf(mended);
  const history = new History(statements);
  const { follow } = history;
  const { keys: changes, turnover } = new ConfigComparison(baseConfig.evaluator, evaluator).changes(follow);
  const existed = new Set(
    [...baseConfig.evaluation.expanded.expansions.values()].flatMap(({ address, keys }) =>
      keys?.size === 0 ? [] : configAddress(follow(address, true)),
    ),
  );
  const before = carried(baseConfig.evaluation, history, mended);
  const unknownBefore = groupBy(before, ({ end }) => configAddress(addressAt(end)));
  const unknownNow = byBlock(evaluation.unexpanded.values());
  const attended = destinationsOfNewBlocks(statements, baseConfig.evaluation.expanded);

  const changeOf = (block: string) => {
    const change = changes.get(block);
    const isDoubtful = change && (isUnsafe(change) || change.kind === "unseen");
    return {
      isNew: false,
      mayGain: change?.mayGain ?? false,
      doubt: isDoubtful ? change.reason : undefined,
      rekeyed: change && isUnsafe(change) && !attended.has(block),
      spelling: change?.spelling,
    };
  };

  const expandedBlocks = byBlock(mended.expansions.values());
  const doubted = new Map(
    [...changes.keys()].flatMap((block) => {
      const found = changeOf(block);
      return found.doubt && !expandedBlocks.has(block) ? [[block, found] as const] : [];
    }),
  );
  const inner = insideUnknownCalls(analysis, turnover, {
    unknownBefore: byBlock(before),
    unknownNow,
    doubted,
    attended,
  });
  const { vanished, suspects: emptied } = departuresOf(project.stateless ? before : [], inner.gone, analysis, mended);

  const suspects: Suspect[] = [];
  for (const [block, expansions] of expandedBlocks) {
    const [own = [], former = []] = [unknownNow.get(block), project.stateless ? unknownBefore.get(block) : []];
    const address = expansions.find(({ keys }) => keys?.size !== 0)?.address;
    const old = existed.has(block);
    if (!address || (own.length + former.length === 0 && (old || vanished.length === 0))) continue;
    const unknown = own.length > 0 ? "now" : former.length > 0 ? "base" : "neither";
    const suspect = { address, unknown, needs: (own[0] ?? former[0])?.needs ?? [] } as const;
    if (!old) {
      suspects.push({ ...suspect, ...changeOf(block), isNew: true, mayGain: true });
      continue;
    }

    const arrived = new Set(unknownBefore.get(block)?.map(({ end }) => pathId(end)));
    const grown = own.some((each) => !arrived.has(pathId(pathOf(each, evaluation))));
    const uninstalled = !address.resource && !moduleAt(evaluator.root, address);
    const found = changeOf(block);
    const mayGain = found.mayGain || (grown && uninstalled) || (unknown === "base" && vanished.length > 0);
    if (mayGain || found.doubt) suspects.push({ ...suspect, ...found, mayGain });
  }

  return { suspects: [...suspects, ...inner.suspects, ...emptied], vanished };
}

/** The blocks in which a new `moved` block names a key or a member: the user has seen to those. A rename keeps the keys. */
function destinationsOfNewBlocks(statements: readonly Statement[], base: ExpandedConfig): Set<string> {
  const idOf = ({ from, to }: Statement) => pathId([...from, ...to]);
  const old = new Set(statementsOf(base).map(idOf));
  return new Set(
    statements.flatMap((statement) =>
      old.has(idOf(statement))
        ? []
        : statement.to.map((_, end) => configAddress(addressAt(statement.to.slice(0, end)))).slice(statement.scope + 1),
    ),
  );
}
