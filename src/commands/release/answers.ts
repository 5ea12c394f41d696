import { type AddressChanges, movesOf, noSuchObject, type VersionComparison } from "../../analysis/index.ts";
import { type ModuleCall, type ModuleNode, settingsWith } from "../../config/index.ts";
import {
  type Address,
  type Answer,
  distinctBy,
  formatAddress,
  InputError,
  type Instance,
  isContents,
  lastKey,
  overlaps,
  parseAddress,
  type Rewrite,
  type StoredObject,
  spellEnds,
  stepsOf,
  UNKNOWN_KEY,
  wholeOf,
  withoutUnknownKeys,
} from "../../model/index.ts";
import { realPath } from "../../sources/index.ts";
import type { PublishedModule } from "./modules.ts";

type Answered = AddressChanges & { readonly versions: VersionComparison };

/** An answer is about the module that was given, unless it names another's folder. */
export function answersFor({ dir, path }: PublishedModule, answers: readonly Answer[]): Answer[] {
  return answers
    .filter(({ root }) => (root === undefined ? dir === "." : realPath(root) === path))
    .map((answer) => ({ ...answer, root: undefined }));
}

/** Refuses an answer that has had no effect, since its author would take the matter for settled. */
export function checkAnswers(comparisons: ReadonlyMap<PublishedModule, Answered>, answers: readonly Answer[]): void {
  for (const answer of answers) {
    const [, changes] = [...comparisons].find(([module]) => answersFor(module, [answer]).length > 0) ?? [];
    if (changes && isHeeded(answer, changes)) continue;
    const priors = changes?.versions.priorInstances;
    if (priors && !priors.some(({ object }) => overlaps(answer.from, formatAddress(object.address)))) {
      const { summary, remedy } = noSuchObject(answer, "base", priors);
      throw new InputError({
        summary: `--${answer.kind}: ${summary}`,
        remedy: `${remedy} For a nested module, put \`DIR:\` before the address.`,
      });
    }
    const said = answer.kind === "destroy" ? answer.from : `${answer.from}=${answer.to}`;
    throw new InputError({
      summary: `--${answer.kind} ${said} does not match any object that lost its address.`,
      remedy:
        "Write it as the report does, with `DIR:` before the address for a nested module. A moved block may cover it already.",
    });
  }
}

function isHeeded(answer: Answer, { versions, rekeyed, destroyed }: Answered): boolean {
  const { module } = versions.before.root;
  const answered = movesOf(versions).filter(({ evidence }) => evidence.some(({ kind }) => kind === "answer"));
  const sources = {
    move: [...answered, ...rekeyed.map(spellEnds)].map(({ from }) => from),
    destroy: destroyed.map(formatAddress),
    "not-move": [...module.resources.keys(), ...Array.from(module.calls.keys(), (name) => `module.${name}`)],
  };
  return sources[answer.kind].some((address) => overlaps(answer.from, address));
}

/** A move's block is its record. One that only a consumer can write has none. */
export function isRecorded({ kind, from }: Answer, { rekeyed }: Answered): boolean {
  return kind === "move" && !rekeyed.some((move) => overlaps(from, formatAddress(move.from)));
}

/** Each module's `.tfmoved.json` with the new answers that no block records. */
export function settingsWithAnswers(
  comparisons: ReadonlyMap<PublishedModule, Answered>,
  answers: readonly Answer[],
): Rewrite[] {
  return [...comparisons].flatMap(([module, comparison]): Rewrite[] => {
    const fresh = answersFor(module, answers).filter((answer) => !isRecorded(answer, comparison));
    return module.after ? settingsWith(module.after.files, module.path, fresh) : [];
  });
}

/** A called module's answers, at its caller's addresses. */
export function atCall(node: ModuleNode, answers: readonly Answer[]): Answer[] {
  const prefixOf = ({ caller }: ModuleNode): string =>
    caller ? `${prefixOf(caller.node)}module.${caller.call.name}${isKeyed(caller.call) ? "[*]" : ""}.` : "";
  const isKeyed = ({ repetition }: ModuleCall) => repetition !== undefined && repetition.kind !== "enabled";
  const prefix = prefixOf(node);
  return answers.map((answer) => ({
    ...answer,
    from: prefix + answer.from,
    ...(answer.kind !== "destroy" && { to: prefix + answer.to }),
  }));
}

/** Those that an answer's address means. It may leave out the keys that a consumer chooses, or the last key. */
function meantBy<T extends { readonly address: Address }>(items: readonly T[], text: string): T[] {
  const spell = (address: Address) => formatAddress(withoutUnknownKeys(address));
  const given = parseAddress(text, { wildcards: true });
  const wanted = given && spell(given);
  return items.filter(({ address }) => spell(address) === wanted || spell(wholeOf(address)) === wanted);
}

export function objectsAt({ objects }: VersionComparison, address: string): StoredObject[] {
  return meantBy(objects, address);
}

/** Those that only a new input switches on are among them, where the matcher has found them. */
export function instancesAt({ after, pairs, questions }: VersionComparison, address: string): Instance[] {
  const found = [...pairs, ...questions.flatMap(({ candidates }) => candidates)].map(({ instance }) => instance);
  return meantBy(
    distinctBy([...found, ...after.instances], ({ id }) => id),
    address,
  );
}

/** An answer may leave out a key that the consumer chooses. This puts it in. */
export function withUnknownKeys(answer: Answer, versions: VersionComparison): Answer {
  if (answer.kind === "destroy") return answer;
  const [object, another] = objectsAt(versions, answer.from);
  const [instance, rival] = instancesAt(versions, answer.to).filter(({ address }) =>
    stepsOf(address).some((step) => lastKey(step) === UNKNOWN_KEY),
  );
  if (!object || !instance || isContents(instance.address) || another || rival) return answer;
  return { ...answer, from: formatAddress(object.address), to: instance.id };
}
