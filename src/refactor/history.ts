import { allNodes, type ModuleNode, supports, valueIn } from "../config/index.ts";
import { renderMoved } from "../edits/index.ts";
import { isJsonFile, removeBlocks } from "../hcl/index.ts";
import {
  type Address,
  configAddress,
  type Diagnostic,
  distinctBy,
  entryOf,
  formatAddress,
  type InstanceKey,
  type MovedBlock,
  memoize,
  primitiveString,
  type Refactoring,
  UNKNOWN_KEY,
} from "../model/index.ts";
import {
  addressAt,
  asEnds,
  History,
  instancePath,
  namesOf,
  type Path,
  PathTree,
  pathId,
  samePath,
  statementsOf,
} from "../moves/index.ts";
import { movedFile } from "../project/index.ts";
import { type Draft, Edits } from "./draft.ts";
import { declaredItem, itemsOf, kindOf, repetitionOf } from "./items.ts";
import { checkDefaults, keysByRule, nameOfSite, presentKeys } from "./keys.ts";
import { refuse } from "./refusal.ts";
import { addressAlong, type Edited, type KeyRule, type Relocation, type Step, stepsAlong } from "./relocation.ts";
import type { Setting } from "./setting.ts";
import { removeItems } from "./source.ts";

// The moved blocks of a refactoring, and what they need of those that are there, so that every earlier state arrives.

interface Move extends MovedBlock {
  /** `undefined` for the module's own file. */
  readonly file?: string;
}

export function movedFileOf({ files, engine }: Draft): string {
  return movedFile({ files, engine, unit: undefined }, ".");
}

function keyed(path: readonly string[], depth: number, key: Step<InstanceKey>["key"]): Step<InstanceKey>[] {
  return path.map((subject, index) => ({ subject, key: index === depth ? key : undefined }));
}

/** Where callers give different keys, each root module gets blocks of its own. */
function movesByRule(setting: Setting, { from, to }: Relocation, rule: KeyRule): Move[] {
  const [subject = ""] = from;
  const sites = keysByRule(setting, subject, rule);
  const movesFrom = (isInRoot: boolean) =>
    sites.flatMap(({ site, keys }) => {
      const outer = isInRoot ? stepsAlong({ module: site.scope.address }) : [];
      return keys.map((key, index) => ({
        site,
        file: isInRoot ? site.evaluated.deployment.movedFile : undefined,
        from: addressAlong([...outer, ...keyed(from, 0, index)]),
        to: addressAlong([...outer, ...keyed(to, 0, primitiveString(key))]),
      }));
    });
  const clashIn = (moves: ReturnType<typeof movesFrom>) => {
    const first = new Map<string, (typeof moves)[number]>();
    for (const move of moves)
      for (const end of [move.from, move.to]) {
        const other = entryOf(first, `${move.file} ${formatAddress(end)}`, () => move);
        if (spelled(other) !== spelled(move) || move.from.module.some(({ key }) => key === UNKNOWN_KEY))
          return [other, move] as const;
      }
    return undefined;
  };
  const shared = movesFrom(false);
  const clash = clashIn(shared);
  if (!clash) return shared;
  const own = movesFrom(true);
  const [one, other] = clashIn(own) ?? [];
  if (!one || !other) return own;
  const [a, b] = (one === other ? clash : [one, other]).map(
    ({ site, from, to }) => `${formatAddress(from)} is ${formatAddress(to)} in ${nameOfSite(site)}`,
  );
  return refuse(
    declaredItem(setting.draft.root.module, subject).syntax,
    `No moved blocks are right for every deployment: ${a}, and ${b}.`,
    "Make the change by hand, and have `tfmoved suggest --write` give each state a script.",
  );
}

function spelled({ from, to }: MovedBlock): string {
  return `${formatAddress(from)} ${formatAddress(to)}`;
}

function movesOf(setting: Setting, relocation: Relocation, defaults: Set<string>): Move[] {
  const { from, to, key } = relocation;
  const [subject = ""] = from;
  const item = declaredItem(setting.draft.root.module, subject);
  if (!/^(?:resource|module)$/.test(kindOf(from.at(-1) ?? ""))) return [];
  if (typeof key === "object") {
    for (const name of checkDefaults(item, keysByRule(setting, subject, key), key.key)) defaults.add(name);
    return movesByRule(setting, relocation, key);
  }
  const move = (old: InstanceKey, now: InstanceKey) => ({
    from: addressAlong(keyed(from, 0, old)),
    to: addressAlong(keyed(to, to.length - 1, now)),
  });
  // A block cannot say "each instance" of a call that is gone.
  if (from.length === 1 || !repetitionOf(item.block)) return [move(undefined, key)];
  const sites = presentKeys(setting, subject, true);
  for (const name of checkDefaults(item, sites)) defaults.add(name);
  return sites.flatMap(({ keys }) => keys.map((each) => move(each, each)));
}

function historyIn(nodes: readonly ModuleNode[]): History {
  const modules = nodes.map(({ path, dir, own, module }) => ({ path, dir, own, moved: module.moved }));
  return new History(statementsOf({ modules }));
}

const historyOf = memoize((root: ModuleNode) => historyIn(allNodes(root)));

/** Whether earlier blocks lead from an address to the block of that name in this call, which may then take it back. */
export function leadsInto(root: ModuleNode, address: Address, call: string): boolean {
  const path = instancePath(address);
  const end = historyOf(root).end(path);
  return end[0] === call && samePath(namesOf(end).slice(1), namesOf(path));
}

/**
 * A move may go back to an address that an earlier block leads away from. That block has to go, and those that named
 * what lay on its way now name the end of it. Gives the blocks that go, and the new ends of the others.
 */
function reopen(root: ModuleNode, moves: readonly Move[]) {
  const blocks = root.module.moved;
  const endsOf = ({ from, to }: MovedBlock) => asEnds(instancePath(from), instancePath(to));
  const byFrom = new Map(blocks.map((block) => [formatAddress(block.from), block]));
  /** By the address that is taken back. */
  const deleted = new Map<string, (typeof blocks)[number]>();
  const aliases = new PathTree<{ alias: Path; end: Path }>();
  for (const move of moves) {
    const away = move.file ? undefined : byFrom.get(formatAddress(move.to));
    const [from, end] = endsOf(move);
    if (!away || endsOf(away)[0].length !== end.length) continue;
    if (!samePath(historyOf(root).end(end), from))
      refuse(
        away.origin,
        `This block says that ${formatAddress(away.from)} is now ${formatAddress(away.to)}, so that name cannot be used again.`,
        "Choose another name, or delete the block with `tfmoved prune` once every state has applied it.",
      );
    deleted.set(pathId(end), away);
    const way = new Set<MovedBlock>([away]);
    for (const { to } of way) way.add(byFrom.get(formatAddress(to)) ?? away);
    for (const alias of [from, ...Array.from(way, (block) => endsOf(block)[1])]) aliases.add(alias, { alias, end });
  }
  const renamed = (path: Path) => {
    const found = aliases.along(path).find(({ alias }) => alias.length < path.length);
    return addressAt(found ? [...found.end, ...path.slice(found.alias.length)] : path);
  };
  const changed = blocks.flatMap((block) => {
    const [from, to] = endsOf(block);
    const now = { from: renamed(from), to: deleted.get(pathId(to))?.to ?? renamed(to) };
    return spelled(now) === spelled(block) ? [] : [[block, now] as const];
  });
  return { deleted: [...deleted.values()], changed };
}

export function withMovedBlocks(setting: Setting, edited: Edited): Edited & Pick<Refactoring, "moves"> {
  const { draft, relocations, warnings = [] } = edited;
  const { root } = draft;
  const defaults = new Set<string>();
  const planned = distinctBy(
    relocations.flatMap((relocation) => movesOf(setting, relocation, defaults)),
    (move) => `${move.file} ${spelled(move)}`,
  );
  const place = { file: draft.dir };
  if (planned.length > 0 && !supports({ engine: draft.engine, root }, "moved"))
    refuse(place, "`required_version` rules out moved blocks, which came with Terraform 1.1.", "Raise it first.");
  for (const { from, origin } of root.module.removed)
    if (planned.some(({ to }) => configAddress(to) === configAddress(from)))
      refuse(
        origin,
        `This block removes ${formatAddress(from)}, so that name cannot be used again.`,
        "Choose another name.",
      );

  const edits = new Edits();
  const { deleted, changed } = reopen(root, planned);
  const going = new Set(deleted.map(({ origin }) => origin.block));
  const items = itemsOf(root.module).filter(({ block }) => going.has(block));
  removeItems(
    edits,
    items.filter(({ block }) => !isJsonFile(block.file.path)),
  );
  for (const { file, body } of root.module.files)
    for (const edit of isJsonFile(file.path) ? removeBlocks(file, body, going) : [])
      edits.replace(file, edit, edit.text);
  for (const [{ origin }, ends] of changed)
    for (const end of going.has(origin.block) ? [] : (["from", "to"] as const)) {
      const [value, text] = [valueIn(origin.block.body, end), formatAddress(ends[end])];
      if (value)
        edits.replace(origin.file, value, isJsonFile(origin.file.path) ? JSON.stringify(text).slice(1, -1) : text);
    }

  // Two blocks may not end at one address, so a move into a module joins that module's own chain at its start.
  const ofChildren = historyIn(allNodes(root).slice(1));
  const written = new Set(root.module.moved.map(spelled));
  const moves = planned
    .filter((move) => move.file || !written.has(spelled(move)))
    .map(({ from, to, file }) => ({
      from: formatAddress(from),
      to: formatAddress(file ? to : addressAt(ofChildren.start(asEnds(instancePath(from), instancePath(to))[1]))),
      file: file ?? movedFileOf(draft),
    }));
  for (const move of moves) edits.append(move.file, renderMoved(move));
  const assumed = Array.from(
    defaults,
    (name): Diagnostic => ({
      summary: `The keys depend on ${name}.`,
      remedy: "If another value is applied, run this with --var or --var-file.",
    }),
  );
  return { ...edited, draft: draft.with(edits), moves, warnings: [...warnings, ...assumed] };
}
