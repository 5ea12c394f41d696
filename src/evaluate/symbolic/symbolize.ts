import {
  ANY_ELEMENT,
  awaitsPairing,
  type Deferred,
  distinctBy,
  fingerprint,
  type Instance,
  isKnown,
  isMapping,
  isPrimitive,
  isSequence,
  isUnknown,
  type Mapping,
  type Missing,
  memoize,
  object,
  operation,
  type Path,
  primitiveString,
  type SymbolValue,
  spellSymbolic,
  symbol,
  symbolsIn,
  template,
  type Unknown,
  type Value,
} from "../../model/index.ts";
import { alternativesOf, type Guard, gathered, isDeferred, isNothing, POSITION } from "./possible.ts";

type Piece = string | Unknown;

/** A string with holes that may each be one of several is spelled out in up to this many ways. */
const MAX_SPELLINGS = 8;
const MAX_DEPTH = 8;

/**
 * Makes values symbolic, so that two configurations can be compared. What cannot be known becomes a symbol, a choice
 * becomes the list of what may be chosen, and only references to instances stay open, for the matcher to fill in.
 */
export class Symbolizer {
  readonly #isShared: (variable: string) => boolean;
  readonly #keepsConditions: boolean;
  readonly #openCalls: ReadonlySet<string>;

  /**
   * `isShared`: whether a variable with no value is the same one on the other side. Without `keepsConditions`, values
   * agree whichever condition picks or filters them, which suits telling objects apart and not telling what has changed.
   * The outputs of `openCalls` stay open as references do.
   */
  constructor(
    isShared: (variable: string) => boolean,
    { keepsConditions = false, openCalls = new Set<string>() } = {},
  ) {
    this.#openCalls = openCalls;
    this.#isShared = isShared;
    this.#keepsConditions = keepsConditions;
  }

  instances(instances: readonly Instance[]): Instance[] {
    return instances.map((instance) => ({ ...instance, arguments: this.#mapping(instance.arguments) }));
  }

  readonly of = (value: Value): Value => {
    if (value === null || isPrimitive(value) || isKnown(value)) return value;
    if (isSequence(value)) return listOf(value.items.map(this.of), value.kind === "set");
    return isMapping(value) ? this.#mapping(value) : this.#unknown(value);
  };

  /** Unlike `of` it drops nothing, so it is equal only for one value, or one of each element. `undefined` where it would have to. */
  exactly(value: Value, depth = 0): Value | undefined {
    if (isKnown(value)) return value;
    if (!isUnknown(value) || depth > MAX_DEPTH) return undefined;
    if (value.form === "reference") return this.of(value);
    if (value.form === "missing") return value.input.kind === "variable" ? this.of(value) : undefined;
    if (value.form !== "deferred" || value.row || value.operation === "splat") return undefined;
    const operands = value.operands.map((operand) => this.exactly(operand, depth + 1));
    return operands.every((operand) => operand !== undefined) ? operation(value.operation, operands) : undefined;
  }

  /** A value together with the conditions that filter its list, since those decide its index. */
  filtered(value: Value, guards: readonly Guard[]): Value {
    const filters = guards.map(({ condition }) => this.of(condition)).filter(variesByElement);
    return filters.length > 0 ? operation("filter", [this.of(value), ...filters]) : this.of(value);
  }

  #mapping({ kind, entries }: Mapping): Mapping {
    return { kind, entries: new Map(Array.from(entries, ([name, value]) => [name, this.of(value)])) };
  }

  readonly #unknown = memoize((value: Unknown): Value => {
    if (value.form === "symbol") return value;
    if (value.form === "missing") return this.#missing(value);
    if (value.form === "reference") return { ...value, configured: undefined, symbolic: true };
    if (value.form === "template") return this.#template(value.parts);
    // Between two plain values, the condition is all that tells one choice from its opposite.
    const branches = value.operation === "conditional" ? value.operands.slice(1) : undefined;
    if (branches && (branches.every(isPrimitive) || (this.#keepsConditions && !branches.some(isNothing))))
      return this.#operation(value);
    const alternatives = alternativesOf(value).map((alternative) => alternative.value);
    return alternatives[0] === value ? this.#operation(value) : oneOf(alternatives.map(this.of));
  });

  #missing({ input: { kind, name }, path = [], clues = null, type = "", operands = [] }: Missing): Value {
    if (kind === "data") return this.#data(type, clues, path);
    if (kind === "variable") return symbol({ source: kind, name, path, wild: !this.#isShared(name) });
    if (kind === "module" && this.#openCalls.has(name))
      return { kind: "unknown", form: "reference", instance: name, path, symbolic: true };
    if (kind === "module") return symbol({ source: kind, name, path });
    const parts = { name: kind === "function" ? name : kind, operands: operands.map(this.of), path };
    return symbol({ source: "operation", ...parts, wild: true });
  }

  /** A data source stands for its arguments, wherever it lives. A document is compared part by part. */
  #data(type: string, args: Value, path: Path): Value {
    if (/json$/.test(String(path[0]))) return operation("jsonencode", [this.of(args)]);
    return symbol({ source: "data", name: type, operands: [this.#operand(args)], path });
  }

  #template(parts: readonly Piece[]): Value {
    let spellings: Piece[][] = [[]];
    for (const part of parts) {
      const symbolic = this.of(part);
      const choice = isDeferred(part) && alternativesOf(part).length > 1 && isSequence(symbolic);
      const options = choice && spellings.length * symbolic.items.length <= MAX_SPELLINGS ? symbolic.items : [symbolic];
      spellings = spellings.flatMap((start) => options.map((option) => [...start, pieceOf(option)]));
    }
    return oneOf(spellings.map(template));
  }

  #operation(value: Deferred): Value {
    const { operation: name, operands } = value;
    if (name === "jsonencode" || name === "yamlencode") return operation("jsonencode", operands.map(this.of));
    if (name === "merge" || name === "concat") return listOf(operands.map(this.of));
    if (name === "step" || name === "data") return this.#step(value, []);
    const entries = gathered(value);
    if (!entries) return operation(name, operands.map(this.#operand));
    return listOf(
      entries.map(({ key, value: item, guards }) => {
        if (typeof key === "string" && key !== item) return object([[key, this.of(item)]]);
        return this.#keepsConditions && key === POSITION ? this.filtered(item, guards) : this.of(item);
      }),
      /^(?:sort|convert|set\w+)$/.test(name) || operands.some((operand) => isUnordered(this.of(operand))),
    );
  }

  readonly #operand = (value: Value): Value => {
    const symbolic = this.of(value);
    return isUnordered(symbolic) ? pieceOf(symbolic) : symbolic;
  };

  #step(value: Value, path: Path): Value {
    if (!isDeferred(value) || (value.operation !== "step" && value.operation !== "data"))
      return operation("", [this.#operand(value)], path);
    const [source = null, step = null] = value.operands;
    if (value.operation === "data") return this.#data(String(step), source, path);
    if (!isPrimitive(step)) return operation("index", value.operands.map(this.#operand), path);
    return this.#step(source, [typeof step === "number" ? step : primitiveString(step), ...path]);
  }
}

function distinct(values: readonly Value[]): Value[] {
  return distinctBy(
    values.filter((value) => !isNothing(value)),
    (value) => fingerprint(value, spellSymbolic),
  );
}

/** Lists agree in any order and at any length, so lists and choices within a list are one list. */
function listOf(items: readonly Value[], unordered = items.some(isUnordered)): Value {
  const flat = distinct(items.flatMap((item) => (isSequence(item) ? item.items : item)));
  return { kind: unordered ? "set" : "tuple", items: flat };
}

/** Whether the order of its items depends on values that only a state has. */
function isUnordered(value: Value): boolean {
  return isSequence(value) && value.kind === "set" && value.items.filter(awaitsPairing).length > 1;
}

function oneOf(alternatives: readonly Value[]): Value {
  const [first = null, ...others] = distinct(alternatives);
  return others.length === 0 ? first : listOf(alternatives);
}

/** A symbolic value as a part of a template. */
function pieceOf(value: Value): Piece {
  if (value === null) return "";
  if (isPrimitive(value)) return primitiveString(value);
  if (isUnordered(value)) return symbol({ source: "operation", name: "order", wild: true });
  return isUnknown(value) ? value : operation("", [value]);
}

/** Whether a symbolic value reads the element, the key or the index of a loop, or an instance, which may be one of many. */
export function variesByElement(value: Value): boolean {
  const isIterator = ({ source, name, operands, path }: SymbolValue) =>
    path.includes(ANY_ELEMENT) || (source === "operation" && (name === "key" || operands[1] === ANY_ELEMENT));
  return symbolsIn(value).some((each) => isIndex(each) || isIterator(each)) || awaitsPairing(value);
}

/** Whether a symbol is the index of a loop or of an instance. */
export function isIndex({ source, name, operands }: SymbolValue): boolean {
  return source === "operation" && name === "index" && operands.length === 0;
}
