import { posix } from "node:path";
import { type Analysis, remoteHomesOf } from "../../analysis/index.ts";
import { allNodes, declarationOf, type ModuleNode, moduleAt, sourceText } from "../../config/index.ts";
import {
  type Address,
  addressOf,
  append,
  configAddress,
  type Destroyed,
  type Finding,
  formatAddress,
  groupBy,
  isContents,
  keyedBy,
  type StoredObject,
  stepsOf,
} from "../../model/index.ts";
import { describeNeeds } from "../../report/index.ts";
import { likelyContentsOf } from "./contents.ts";
import { andOthers, type CheckContext } from "./context.ts";
import { confirmingCommand } from "./destruction.ts";
import { placeOfAddress } from "./places.ts";
import type { Suspect, Suspicion, Vanished } from "./suspicion.ts";
import { spellingOf } from "./waivers.ts";

export interface Unevaluated {
  /** Those of the rule `unchecked` too. */
  readonly findings: readonly Finding[];
  /** What has left its address and can be in no changed block. It may be a block that was unknown at the base. */
  readonly deleted: readonly Destroyed[];
}

/** The blocks that may hide a move. `undetermined` are the objects that left their addresses, perhaps for such a block. */
export function unevaluatedFindings(
  context: CheckContext,
  undetermined: readonly string[],
  { suspects, vanished }: Suspicion,
): Unevaluated {
  const { analysis } = context;
  const { project, evaluator, label } = analysis;
  const homeOf = likeliestHomes(context, suspects, vanished);
  const unconfirmed = vanished.flatMap(({ address, confirmed }) => (confirmed ? [] : formatAddress(address)));
  const housed = groupBy(new Set([...undetermined, ...unconfirmed]), homeOf);
  const objects = groupBy(
    undetermined.filter((address) => !homeOf(address)),
    (address) => addressOf(address).resource?.type ?? "",
  );
  const homeless = vanished.filter(({ address }) => !homeOf(formatAddress(address)));
  const blocks = new Map<string, string[]>();
  const unrelated = unrelatedSwitches(analysis);
  for (const { address, confirmed, isInner } of homeless) {
    const mayHaveMoved = !confirmed && !isInner && !unrelated.has(configAddress(address));
    const kinds = project.baseConfig && mayHaveMoved ? kindsOf(project.baseConfig.evaluator.root, address, true) : [];
    for (const kind of kinds) if (kind !== ANY_TYPE) append(blocks, kind, formatAddress(address));
  }

  const opaque = homeless.flatMap(({ address, confirmed }) =>
    confirmed || address.resource || moduleAt(project.baseConfig?.evaluator.root, address)
      ? []
      : { addresses: [formatAddress(address)], mayBe: likelyContentsOf(analysis, address) },
  );
  const destinations = new Set(context.moves.flatMap(({ to }) => stepsOf(addressOf(to)).map(configAddress)));

  const findings: Finding[] = [];
  const claimed = new Set<string>();
  const listed = new Set<readonly string[]>();
  for (const suspect of suspects) {
    const { address, doubt, rekeyed, spelling = [] } = suspect;
    const isOpaque = suspect.unknown === "now";
    const kinds = suspect.mayGain ? kindsOf(evaluator.root, address, isOpaque) : [];
    const ofKind = (isOpaque ? [objects, blocks] : [blocks]).flatMap((departed) =>
      [...departed].flatMap(([kind, addresses]) =>
        kinds.includes(kind) || (kinds.includes(ANY_TYPE) && !kind.startsWith(SOURCE)) ? [addresses] : [],
      ),
    );
    const isFree = (suspect.isNew || (isOpaque && suspect.mayGain)) && !destinations.has(configAddress(address));
    const calls = isFree
      ? opaque.filter(({ addresses, mayBe }) => !listed.has(addresses) && mayBe(address, suspect.isNew))
      : [];
    const own = housed.get(suspect);
    const held = [...(own ? [own] : []), ...ofKind, ...calls.map(({ addresses }) => addresses)];
    if (held.length === 0 && !doubt) continue;
    // Each object is listed once, or many blocks and many objects would multiply.
    const addresses = [...new Set(held.flatMap((list) => (listed.has(list) ? [] : list)))];
    for (const list of held) listed.add(list);
    for (const address of addresses) claimed.add(address);

    const place = placeOfAddress(analysis, address);
    const change = [configAddress(address), ...spelling, ...spellingOf(analysis, address)];
    const [first] = held[0] ?? [];
    const relation = own || ofKind.length > 0 || !suspect.isNew ? "contain" : "be part of what was";
    const risk = first && `may now ${relation} ${andOthers(first, addresses.length)}`;
    const command = addresses.length > 0 ? confirmingCommand(context, addresses) : undefined;
    const remedy = remedyFor(suspect, analysis);
    findings.push(
      risk || rekeyed
        ? context.finding(
            "unevaluated-block",
            { place, ...describeRisk(suspect, remedy, risk, command), addresses },
            change,
          )
        : context.finding(
            "unchecked",
            { place, ...describeUnchecked(suspect, remedy), addresses: [configAddress(address)] },
            change,
          ),
    );
  }
  const deleted = [
    ...undetermined.map((address) => ({ address, ...label })),
    ...vanished.map(({ address, confirmed }) => ({
      address: formatAddress(address),
      ...label,
      ...(confirmed && { confirmed }),
    })),
  ];
  return { findings, deleted: deleted.filter(({ address }) => !claimed.has(address)) };
}

/** Tells the block that something has most likely gone into: its first candidate, or else its own. No other need answer for it. */
function likeliestHomes(
  { questions }: CheckContext,
  suspects: readonly Suspect[],
  vanished: readonly Vanished[],
): (address: string) => Suspect | undefined {
  const gaining = keyedBy(
    suspects.filter(({ mayGain }) => mayGain),
    ({ address }) => configAddress(address),
  );
  const firsts = new Map(questions.map(({ from, candidates: [best] }) => [from, best?.to]));
  const inner = new Set(vanished.flatMap(({ address, isInner }) => (isInner ? formatAddress(address) : [])));
  const holders = new Map(
    suspects.flatMap((suspect) => suspect.holds?.map((block) => [block, suspect] as const) ?? []),
  );
  return (address) =>
    holders.get(configAddress(addressOf(address))) ??
    (inner.has(address) ? [] : stepsOf(addressOf(firsts.get(address) ?? address)))
      .flatMap((step) => gaining.get(configAddress(step)) ?? [])
      .at(-1);
}

/** The resources behind an unknown switch that the comparison for every input finds no new block for, nor asks about. */
function unrelatedSwitches({ unseen }: Analysis): Set<string> {
  if (!unseen) return new Set();
  const blockOf = ({ address }: StoredObject) => configAddress(address);
  const open = new Set(
    [...unseen.pairs, ...unseen.questions, ...remoteHomesOf(unseen)].map(({ object }) => blockOf(object)),
  );
  // With keys that an input decides, too little is known of each object to call it another.
  const taken = new Set(unseen.pairs.map(({ instance }) => instance.id));
  const newKeyedTypes = new Set(
    unseen.after.instances.flatMap(({ id, address }) =>
      !taken.has(id) && stepsOf(address).some(unseen.after.isMany) ? address.resource.type : [],
    ),
  );
  const isSwitch = ({ address }: StoredObject) =>
    !isContents(address) && !unseen.before.isMany(address) && !newKeyedTypes.has(address.resource.type);
  const byBlock = groupBy(unseen.objects, blockOf);
  return new Set(
    [...byBlock].flatMap(([block, objects]) => (!open.has(block) && objects.every(isSwitch) ? block : [])),
  );
}

type Description = Pick<Finding, "message" | "fix">;

function isUninstalled({ needs }: Suspect): boolean {
  return needs.length > 0 && needs.every(({ kind }) => kind === "module");
}

function lackOf(suspect: Suspect): string {
  const { unknown, needs } = suspect;
  if (isUninstalled(suspect)) return `The module is not installed${unknown === "now" ? "" : " as it was at the base"}.`;
  if (unknown === "neither") return "The contents of the old block could not be evaluated.";
  const lack = unknown === "now" ? "It could not be evaluated" : "Its old version could not be evaluated";
  return `${lack}${needs.length > 0 ? `: it ${describeNeeds(needs)}` : ""}.`;
}

function remedyFor(suspect: Suspect, { scope }: Analysis): string {
  if (isUninstalled(suspect))
    return scope.fetchesModules ? "Check with --plan." : "Run with --fetch-modules, or check with --plan.";
  return `${suspect.needs.length > 0 ? "Supply what it needs, or check" : "Check"} with --state or --plan.`;
}

function describeRisk(
  suspect: Suspect,
  remedy: string,
  risk: string | undefined,
  command: string | undefined,
): Description {
  const { address, doubt } = suspect;
  const confirm = command ? " If you mean to destroy it, say so with a removed block or --destroy." : "";
  return {
    message: `${configAddress(address)} ${risk ?? `may have instances at new addresses: ${doubt}`}. ${lackOf(suspect)}`,
    fix: {
      summary: `${remedy} If something has moved, add a moved block for each address.${confirm}`,
      command,
    },
  };
}

function describeUnchecked(suspect: Suspect, remedy: string): Description {
  return {
    message: `${configAddress(suspect.address)}: ${suspect.doubt}. ${lackOf(suspect)}`,
    fix: { summary: remedy },
  };
}

/** What a module that is not installed may declare. */
const ANY_TYPE = "*";
const SOURCE = "source ";

/** What could be the same in two blocks: the type of a resource, the source of a module, and with `deep` those inside it. */
function kindsOf(root: ModuleNode, address: Address, deep: boolean): string[] {
  const declared = declarationOf(root, address);
  if (!declared) return address.resource ? [address.resource.type] : [];
  const { node, block } = declared;
  if ("type" in block) return [block.type];
  const sourceOf = (caller: ModuleNode, name: string): string[] => {
    const call = caller.module.calls.get(name);
    const text = call ? sourceText(call) : "";
    const kind = SOURCE + (text.startsWith(".") ? posix.join(caller.dir, text, "/") : text);
    return deep && !caller.children.has(name) ? [kind, ANY_TYPE] : [kind];
  };
  const called = deep ? node.children.get(block.name) : undefined;
  const inside = (called ? allNodes(called) : []).flatMap((each) => [
    ...[...each.module.resources.values()].flatMap(({ mode, type }) => (mode === "managed" ? type : [])),
    ...[...each.module.calls.keys()].flatMap((name) => sourceOf(each, name)),
  ]);
  return [...new Set([...sourceOf(node, block.name), ...inside])];
}
