import {
  type Assessment,
  assess,
  type ComparedValue,
  isIgnored,
  isWaived,
  prefixVariants,
  type Standards,
} from "../compare/index.ts";
import {
  entryOf,
  fingerprint,
  isMapping,
  isUnknown,
  mapDefined,
  speller,
  stringsIn,
  structureOf,
  take,
  type Unknown,
  type Value,
} from "../model/index.ts";
import { isStored } from "../schema/index.ts";
import { type Group, isFree, type NewInstance, type OldObject, type Shortlist } from "./entries.ts";
import { type Posting, ValueIndex } from "./value-index.ts";

/** A type with no more free objects than this has them all compared. */
const FEW = 24;
/** A value that no more objects than this hold is rare enough to make each a candidate by itself. */
const RARE = 4;

const withoutInstances = speller(({ form }) => (form === "reference" ? "" : undefined));

function shapeOf(unknown: Unknown): string {
  const structure = structureOf(unknown);
  if (structure !== undefined) return fingerprint(structure, shapeOf);
  if (unknown.form === "symbol") return withoutInstances(unknown);
  if (unknown.form === "reference" && unknown.symbolic) return withoutInstances(unknown);
  if (unknown.form === "template") return fingerprint({ kind: "tuple", items: unknown.parts }, shapeOf);
  return unknown.form === "missing" && unknown.clues ? `?${fingerprint(unknown.clues, shapeOf)}` : "?";
}

/** The objects and instances of one type, indexed by value so that no search compares all pairs. */
export class Pool {
  readonly objects: OldObject[] = [];
  readonly instances: NewInstance[] = [];
  readonly type: string;
  readonly standards: Standards;
  readonly #index = new ValueIndex(this.objects);
  #freeCount = 0;
  /** Those that were free when last asked for. */
  #free: readonly OldObject[] = this.objects;
  readonly #groups = new Map<string, Group>();
  /** The instances that have yet to be grouped as they now are. */
  #stale: NewInstance[] = [];
  /** Groups with too many candidates to list, under their rarest value: those that fit some object, and the rest. */
  readonly #broad = new Map<Posting, { readonly fitting: Set<Group>; readonly others: Set<Group> }>();

  constructor(type: string, standards: Standards) {
    this.type = type;
    this.standards = standards;
  }

  addObject(old: OldObject): void {
    this.objects.push(old);
    this.#freeCount++;
  }

  addInstance(target: NewInstance): void {
    this.instances.push(target);
    this.changed(target);
  }

  /** To be called when an instance's arguments become better known. */
  changed(target: NewInstance): void {
    if (!target.stale) this.#stale.push(target);
    target.stale = true;
  }

  /** To be called when an instance is decided. */
  withdraw(target: NewInstance): void {
    target.group?.free.delete(target);
    if (target.pairedWith) this.#freeCount--;
  }

  /** The free objects, unless there are more than so many. */
  freeObjects(limit: number): readonly OldObject[] | undefined {
    if (this.#freeCount > limit) return undefined;
    if (this.#free.length > this.#freeCount) this.#free = this.#free.filter(isFree);
    return this.#free;
  }

  assess(target: NewInstance, old: OldObject): Assessment {
    const { group, args } = target;
    if (group?.sample === target && group.args === args) return this.assessGroup(group, old);
    if (target.compared?.old !== old || target.compared.args !== args)
      target.compared = { old, args, assessment: assess(target.instance, args, old.object, this.standards) };
    return target.compared.assessment;
  }

  /** As `assess`, but remembered. The pending references are those of any one member. */
  assessGroup(group: Group, old: OldObject): Assessment {
    let assessment = old === group.firstCompared ? group.firstAssessment : group.assessments?.get(old);
    if (assessment) return assessment;
    assessment = assess(group.sample.instance, group.args, old.object, this.standards);
    if (group.firstCompared) {
      group.assessments ??= new Map();
      group.assessments.set(old, assessment);
    } else {
      group.firstCompared = old;
      group.firstAssessment = assessment;
    }
    return assessment;
  }

  /** How many objects of the type, paired or not, hold the value that a value is about. */
  holderCount(value: ComparedValue): number {
    return this.#postingOf(value)?.size ?? 1;
  }

  someHolder(value: ComparedValue, passes: (old: OldObject) => boolean): boolean {
    return (this.#postingOf(value)?.first(1, passes).length ?? 0) > 0;
  }

  /** Whether no other object of the type, paired or not, holds all of these values. */
  singlesOut(values: readonly ComparedValue[]): boolean {
    const { rarest, inAll } = this.#intersection(mapDefined(values, (value) => this.#postingOf(value)));
    return rarest.first(2, inAll).length < 2;
  }

  /** The free objects that hold a string under an attribute. */
  holders(attribute: string, text: string, limit: number): OldObject[] {
    return this.#index.find(attribute, text)?.firstFree(limit) ?? [];
  }

  groupOf(target: NewInstance): Group {
    this.#regroup();
    if (!target.group) throw new Error("An instance is in no group.");
    return target.group;
  }

  shortlist(group: Group): Shortlist {
    const { shortlist } = group;
    if (shortlist && (shortlist.exhaustive || shortlist.candidates.every(isFree))) return shortlist;
    group.shortlist = this.#search(group);
    return group.shortlist;
  }

  /** The free objects with which a group has no conflict. */
  fits(group: Group): OldObject[] {
    return this.shortlist(group).candidates.filter((old) => this.#fits(group, old));
  }

  fitsOf(target: NewInstance): OldObject[] {
    return this.fits(this.groupOf(target));
  }

  hasFit(target: NewInstance): boolean {
    const group = this.groupOf(target);
    return this.shortlist(group).candidates.some((old) => this.#fits(group, old));
  }

  #fits(group: Group, old: OldObject): boolean {
    return isFree(old) && this.assessGroup(group, old).clean;
  }

  /** The groups with a free member that may be this object. All that fit it are among them. */
  claimants(old: OldObject): Group[] {
    this.#regroup();
    const hasFree = ({ free }: Group) => free.size > 0;
    const groups = old.listedBy?.filter(hasFree) ?? [];
    if (this.#broad.size > 0) {
      for (const posting of this.#index.postingsOf(old)) {
        const broad = this.#broad.get(posting);
        if (!broad) continue;
        for (const group of broad.fitting) if (hasFree(group)) groups.push(group);
        groups.push(...take(broad.others, FEW, hasFree));
      }
    }
    return groups.length > 1 ? [...new Set(groups)] : groups;
  }

  #regroup(): void {
    if (this.#stale.length === 0) return;
    const touched: Group[] = [];
    for (const target of this.#stale) {
      target.stale = false;
      if (target.group) {
        target.group.size--;
        target.group.free.delete(target);
      }
      const { provider, ignoreChanges } = target.instance;
      const key = `${provider} ${ignoreChanges} ${target.importId !== undefined} ${fingerprint(target.args, shapeOf)}`;
      target.group = entryOf(this.#groups, key, () => ({
        sample: target,
        args: target.args,
        size: 0,
        free: new Set(),
        firstCompared: undefined,
        firstAssessment: undefined,
        assessments: undefined,
        shortlist: undefined,
      }));
      target.group.size++;
      if (!isFree(target)) continue;
      target.group.free.add(target);
      if (touched.at(-1) !== target.group) touched.push(target.group);
    }
    this.#stale = [];
    for (const group of touched) this.shortlist(group);
  }

  #search(group: Group): Shortlist {
    const few = this.freeObjects(FEW);
    const shortlist = few ? { candidates: few, exhaustive: true } : this.#searchByValue(group);
    for (const old of shortlist.candidates) {
      if (!old.listedBy) old.listedBy = [group];
      else if (!group.shortlist?.candidates.includes(old)) old.listedBy.push(group);
    }
    return shortlist;
  }

  #searchByValue(group: Group): Shortlist {
    const required = new Set<Posting>();
    const hints = new Set<Posting>();
    const { rules } = this.standards;
    const add = (attribute: string, value: Value, into: Set<Posting>) => {
      for (const text of stringsIn(value)) {
        const posting = this.#index.find(attribute, text);
        // Zero and false also agree with nothing stored.
        if (posting) (text === "0" || text === "false" ? hints : into).add(posting);
        if (rules.length === 0) continue;
        for (const variant of prefixVariants(rules, attribute, text)) {
          const other = this.#index.find(attribute, variant);
          if (other) hints.add(other);
        }
      }
    };
    for (const [attribute, value] of group.args.entries) {
      if (!isStored(attribute)) continue;
      const addPart = (part: Value, name: string) => {
        const path = [attribute, name];
        add(attribute, part, isIgnored(group.sample.instance, path) || isWaived(rules, path) ? hints : required);
      };
      if (isMapping(value)) value.entries.forEach(addPart);
      else addPart(value, "");
      if (isUnknown(value) && value.form === "missing") add(attribute, value.clues ?? null, hints);
    }

    const { rarest, inAll } = this.#intersection([...required]);
    const agreeing = rarest.firstFree(FEW + 1, inAll);
    const rare: OldObject[] = [];
    for (const postings of [required, hints]) {
      for (const posting of postings) if (posting.size <= RARE) rare.push(...posting.firstFree(RARE));
    }
    const candidates = agreeing.concat(
      rare.filter((old, at) => at < FEW && rare.indexOf(old) === at && !agreeing.includes(old)),
    );
    if (agreeing.length <= FEW)
      return { candidates: candidates.length > 0 ? candidates : rarest.firstFree(RARE), exhaustive: true };

    const broad = entryOf(this.#broad, rarest, () => ({ fitting: new Set<Group>(), others: new Set<Group>() }));
    const fitting = candidates.some((old) => this.assessGroup(group, old).clean);
    broad[fitting ? "fitting" : "others"].add(group);
    return { candidates, exhaustive: false };
  }

  #postingOf({ path, stored }: ComparedValue): Posting | undefined {
    return this.#index.find(path[0] ?? "", stored);
  }

  /** The smallest of some postings, and a test for being in the others too. */
  #intersection(postings: Posting[]): { rarest: Posting; inAll: (old: OldObject) => boolean } {
    const rarest = postings.reduce(
      (fewest, next) => (next.size < fewest.size ? next : fewest),
      postings[0] ?? this.#index.all,
    );
    return { rarest, inAll: (old) => postings.every((posting) => posting === rarest || posting.has(old)) };
  }
}
