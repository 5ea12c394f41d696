import { NOT_CREATED, ProviderCheck, pathsOf } from "../compare/index.ts";
import {
  attributeOf,
  configAddress,
  type Equivalence,
  type Evidence,
  formatAddress,
  groupBy,
  type Instance,
  isContents,
  isKnown,
  keyedBy,
  type Mapping,
  mapDefined,
  NONE,
  type Pair,
  type Reference,
  type ResolvedAnswer,
  type ResourceAddress,
  type StoredObject,
  trimmed,
  type Value,
} from "../model/index.ts";
import { isFree, type NewInstance, type OldObject } from "./entries.ts";
import { MovePatterns } from "./patterns.ts";
import { Pool } from "./pool.ts";
import { MAX_REFERENTS, Resolver, readReference, referencesIn } from "./resolver.ts";
import { isUnrelated } from "./weights.ts";

export interface MatchInput {
  readonly objects: readonly {
    readonly object: StoredObject;
    /** Where the existing blocks and implied moves take it. */
    readonly address: ResourceAddress;
    /** Whether a block of the user's does so: that is a decision, where an unchanged address is only a presumption. */
    readonly decided: boolean;
    readonly resolvedAnswer?: ResolvedAnswer;
    /** Set where it is offered as another type than it has, so that Terraform would not leave it at that address. */
    readonly retyped?: true;
    /** The instance whose block is written where the object's was. */
    readonly inPlace?: string;
  }[];
  readonly instances: readonly Instance[];
  /** The settings of each provider configuration, by name. */
  readonly providers: ReadonlyMap<string, Mapping>;
  /** The ID that each target of an `import` block is given. */
  readonly imports: ReadonlyMap<string, Value>;
  readonly equivalences: readonly Equivalence[];
}

/** What is concluded of an instance: the object that it is, or with none, that it is new. */
export interface Decision {
  readonly target: NewInstance;
  readonly old: OldObject | undefined;
  readonly evidence: readonly Evidence[];
}

/** Old objects and new instances, and what has been decided about them so far. */
export class Matching {
  readonly objects: readonly OldObject[];
  readonly instances: ReadonlyMap<string, NewInstance>;
  /** Past the last position of any object or instance. */
  readonly size: number;
  readonly pairs: Pair[] = [];
  /** The instances that an answer paired, itself or through what its object holds. */
  readonly answered = new Set<NewInstance>();
  /** How many decisions have been made. */
  decisionCount = 0;
  readonly patterns = new MovePatterns();
  readonly #pools = new Map<string, Pool>();
  readonly #providers: ProviderCheck;
  readonly #equivalences: readonly Equivalence[];
  #free: readonly NewInstance[];
  readonly #resolver = new Resolver((reference) => this.lookup(reference));

  constructor({ objects, instances, providers, imports, equivalences }: MatchInput) {
    this.size = Math.max(objects.length, instances.length);
    this.#equivalences = equivalences;
    this.#providers = new ProviderCheck(providers);
    const importIdOf = ({ id, address }: Instance) =>
      imports.has(id) || imports.size === 0 ? imports.get(id) : imports.get(configAddress(address));
    const targets = instances.map(
      (instance, position): NewInstance => ({
        position,
        instance,
        type: this.#pool(instance.address.resource.type).type,
        importId: importIdOf(instance),
        args: instance.arguments,
        awaits: NONE,
        watchers: undefined,
        compared: undefined,
        backReferences: [],
        atAddress: undefined,
        inPlace: undefined,
        pairedWith: undefined,
        created: false,
        group: undefined,
        stale: false,
        refused: undefined,
      }),
    );
    this.instances = keyedBy(targets, ({ instance }) => instance.id);
    this.#free = [...this.instances.values()];
    const given: Decision[] = [];
    this.objects = objects.map(({ object, address, decided, resolvedAnswer, retyped, inPlace }, position) => {
      const old: OldObject = {
        object,
        position,
        address,
        type: this.#pool(address.resource.type).type,
        resolvedAnswer,
        atAddress: retyped ? undefined : this.instances.get(formatAddress(address)),
        inPlace: retyped || inPlace === undefined ? undefined : this.instances.get(inPlace),
        pairedWith: undefined,
        listedBy: undefined,
      };
      this.poolOf(old).addObject(old);
      if (old.atAddress) old.atAddress.atAddress = old;
      if (old.inPlace) old.inPlace.inPlace = old;
      const named = resolvedAnswer?.is ? this.instances.get(resolvedAnswer.is) : undefined;
      if (old.atAddress && decided) given.push({ target: old.atAddress, old, evidence: [{ kind: "address" }] });
      else if (named?.instance.address.resource.type === address.resource.type) {
        const accepted = resolvedAnswer?.accepted;
        const stays: Evidence[] = named === old.atAddress ? [{ kind: "address" }] : [];
        given.push({ target: named, old, evidence: [...stays, { kind: "answer", ...(accepted && { accepted }) }] });
      }
      return old;
    });
    for (const target of this.instances.values()) {
      this.poolOf(target).addInstance(target);
      if (!isKnown(target.args)) this.#refresh(target);
    }
    // An answer gives way to a block, and two answers for one instance cancel out.
    const claims = groupBy(given, ({ target }) => target);
    const isAnswer = ({ evidence }: Decision) => evidence.at(-1)?.kind === "answer";
    this.commit(given.filter((decision) => !isAnswer(decision) || claims.get(decision.target)?.length === 1));
  }

  poolOf({ type }: NewInstance | OldObject): Pool {
    return this.#pool(type);
  }

  freeInstances(): readonly NewInstance[] {
    this.#free = this.#free.filter(isFree);
    return this.#free;
  }

  /** The instances whose arguments refer to this one. */
  waitingFor(target: NewInstance): Iterable<NewInstance> {
    return target.watchers ?? NONE;
  }

  /** What the decisions so far tell of a reference. */
  lookup(reference: Reference): Value {
    const target = this.instances.get(reference.instance);
    if (target?.pairedWith) return readReference(reference, target.pairedWith.object);
    if (!target?.created) return reference;
    // A new module that is not installed may have taken over the very object that it gives.
    return isContents(target.instance.address) ? attributeOf(target.instance.address, reference.path) : NOT_CREATED;
  }

  /** The instances that a value waits for, unless they are too many to reason about. */
  referents(value: Value): NewInstance[] | undefined {
    const references = referencesIn(value);
    if (references.length > MAX_REFERENTS) return undefined;
    const referents = this.#instancesOf(references);
    return referents.length > 1 ? [...new Set(referents)] : referents;
  }

  /** Makes the decisions, and gives the free instances that they tell something new about. */
  commit(decisions: readonly Decision[]): Set<NewInstance> {
    this.decisionCount += decisions.length;
    for (const { target, old } of decisions) {
      target.pairedWith = old;
      target.created = !old;
      if (old) old.pairedWith = target;
      this.poolOf(target).withdraw(target);
    }
    const affected = new Set<NewInstance>();
    for (const { target } of decisions) for (const watcher of target.watchers ?? NONE) affected.add(watcher);
    for (const target of affected) this.#refresh(target);

    for (const { target, old, evidence } of decisions) {
      if (!old) continue;
      if (evidence.some((item) => this.#restsOnAnswer(item))) this.answered.add(target);
      const pool = this.poolOf(target);
      const assessment = pool.assess(target, old);
      target.compared = undefined;
      this.pairs.push({
        object: old.object,
        instance: target.instance,
        evidence,
        differing: pathsOf(assessment.conflicts),
        resolved: isKnown(target.args),
      });
      // What merely replaces an object at its address says nothing of that object's surroundings.
      if (!assessment.clean && isUnrelated(pool, assessment)) continue;
      this.patterns.add(target);
      for (const pendingReference of [...assessment.pendingReferences, ...assessment.hints]) {
        for (const referent of this.referents(pendingReference.value) ?? []) {
          referent.backReferences.push({ consumer: target, ...pendingReference });
          affected.add(referent);
        }
      }
    }
    return new Set([...affected].filter(isFree));
  }

  #restsOnAnswer(evidence: Evidence): boolean {
    const consumer = evidence.kind === "consumer" ? this.instances.get(evidence.address) : undefined;
    return evidence.kind === "answer" || (consumer !== undefined && this.answered.has(consumer));
  }

  #pool(type: string): Pool {
    return this.#pools.get(type) ?? this.#newPool(type);
  }

  #newPool(type: string): Pool {
    const pool = new Pool(type, {
      providers: this.#providers,
      rules: this.#equivalences.filter((rule) => rule.type === type),
    });
    this.#pools.set(type, pool);
    return pool;
  }

  #instancesOf(references: readonly Reference[]): NewInstance[] {
    return mapDefined(references, ({ instance }) => this.instances.get(instance));
  }

  #refresh(target: NewInstance): void {
    const { args, awaits } = this.#resolver.resolve(target.instance.arguments);
    target.args = args;
    target.awaits = trimmed(this.#instancesOf(awaits));
    for (const referent of target.awaits) {
      referent.watchers ??= new Set();
      referent.watchers.add(target);
    }
    this.poolOf(target).changed(target);
  }
}

/** A table for objects or for instances, by their positions. A map of a hundred thousand is several times slower. */
export function byPosition<T>({ size }: Matching): (T | undefined)[] {
  return new Array<T | undefined>(size).fill(undefined);
}

/** Remembers a function's result for a matching, until a decision may have changed it. */
export function untilNextDecision<T>(compute: (matching: Matching) => T): (matching: Matching) => T {
  const results = new WeakMap<Matching, { readonly at: number; readonly value: T }>();
  return (matching) => {
    const earlier = results.get(matching);
    if (earlier?.at === matching.decisionCount) return earlier.value;
    const value = compute(matching);
    results.set(matching, { at: matching.decisionCount, value });
    return value;
  };
}
