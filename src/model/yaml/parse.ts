import { checkLimit, MAX_NESTING, MAX_YAML_LENGTH, MAX_YAML_VALUES } from "../limits.ts";
import { isMapping, isSequence, object, tuple, type Value } from "../value.ts";
import { InvalidYaml, invalid } from "./scalars.ts";
import { type Punctuation, type ScalarStyle, tokensOf } from "./tokens.ts";

// YAML as Terraform reads it: by the rules of libyaml, which takes much that the specification, and so each library
// for JavaScript, refuses.

/** What scalars and tags mean. A core tag is given as `!!name`. */
export interface YamlSchema {
  scalar(text: string, style: ScalarStyle, tag: string | undefined): Value;
  key(value: Value): string;
  /** Whether a collection may have a tag other than its own. */
  readonly takesAnyTag: boolean;
}

/** How much text a reader keeps the values of. */
const REMEMBERED_LENGTH = 2 * MAX_YAML_LENGTH;

/** Gives a function that reads one document, each distinct text once. What is not YAML is `undefined`. */
export function yamlReader(schema: YamlSchema): (text: string) => Value | undefined {
  const results = new Map<string, Value | undefined>();
  let length = 0;
  return (text) => {
    if (results.has(text)) return results.get(text);
    checkLimit(text.length, MAX_YAML_LENGTH, "characters in one YAML document");
    const value = parse(text, schema);
    length += text.length;
    if (length > REMEMBERED_LENGTH) {
      results.clear();
      length = text.length;
    }
    results.set(text, value);
    return value;
  };
}

function parse(text: string, schema: YamlSchema): Value | undefined {
  try {
    return new Parser(text, schema).document();
  } catch (error) {
    if (error instanceof InvalidYaml) return undefined;
    throw error;
  }
}

interface Anchored {
  readonly value: Value;
  /** With its own aliases written out. */
  readonly size: number;
  readonly depth: number;
}

class Parser {
  readonly #tokens: ReturnType<typeof tokensOf>;
  readonly #schema: YamlSchema;
  readonly #anchors = new Map<string, Anchored>();
  readonly #unfinished: string[] = [];
  #index = 0;
  #size = 0;
  /** The deepest level reached within the node that is being read. */
  #deepest = 0;

  constructor(text: string, schema: YamlSchema) {
    this.#tokens = tokensOf(text);
    this.#schema = schema;
  }

  document(): Value {
    while (this.#take("%"));
    if (!this.#take("---") && (this.#index > 0 || this.#tokens.length === 0 || this.#tokens[0] === "...")) invalid();
    const value = this.#node(0);
    while (this.#take("..."));
    return this.#index === this.#tokens.length ? value : invalid();
  }

  #take(token: Punctuation): boolean {
    const found = this.#tokens[this.#index] === token;
    if (found) this.#index++;
    return found;
  }

  #takeText(kind: "anchor" | "alias" | "tag"): string | undefined {
    const token = this.#tokens[this.#index];
    if (typeof token !== "object" || token.kind !== kind) return undefined;
    this.#index++;
    return token.text;
  }

  #count(size: number, depth: number): void {
    this.#size += size;
    this.#deepest = Math.max(this.#deepest, depth);
    checkLimit(this.#size, MAX_YAML_VALUES, "values in one YAML document, with its aliases expanded");
    checkLimit(depth, MAX_NESTING, "levels of nesting");
  }

  /** A node that is left out is an empty scalar. A mapping's value may be a sequence in the mapping's own column. */
  #node(depth: number, inBlockMapping = false): Value {
    const alias = this.#takeText("alias");
    if (alias !== undefined) {
      const target = (!this.#unfinished.includes(alias) && this.#anchors.get(alias)) || invalid();
      this.#count(target.size, depth + target.depth);
      return target.value;
    }
    const firstTag = this.#takeText("tag");
    const anchor = this.#takeText("anchor");
    const tag = (firstTag ?? this.#takeText("tag"))?.replace(/^tag:yaml\.org,2002:/, "!!");
    if (anchor === undefined) return this.#content(depth, inBlockMapping, tag);

    const [size, deepest] = [this.#size, this.#deepest];
    this.#deepest = depth;
    this.#unfinished.push(anchor);
    const value = this.#content(depth, inBlockMapping, tag);
    this.#unfinished.pop();
    this.#anchors.set(anchor, { value, size: this.#size - size, depth: this.#deepest - depth });
    this.#count(0, deepest);
    return value;
  }

  #content(depth: number, inBlockMapping: boolean, tag: string | undefined): Value {
    this.#count(1, depth);
    const token = this.#tokens[this.#index];
    if (typeof token === "object") {
      const { kind, text } = token;
      if (kind === "anchor" || kind === "alias" || kind === "tag") return invalid();
      this.#index++;
      return this.#schema.scalar(text, kind, tag);
    }
    const value = this.#collection(depth + 1, inBlockMapping);
    if (value === undefined) return this.#schema.scalar("", "plain", tag);
    return !tag || this.#schema.takesAnyTag || tag === (isSequence(value) ? "!!seq" : "!!map") ? value : invalid();
  }

  #collection(depth: number, inBlockMapping: boolean): Value | undefined {
    const items: Value[] = [];
    const entries = new Map<string, Value>();
    const isIndented = this.#take("sequence");
    if (isIndented || (inBlockMapping && this.#tokens[this.#index] === "-")) {
      while (this.#take("-")) items.push(this.#node(depth));
      return !isIndented || this.#take("end") ? tuple(items) : invalid();
    }
    if (this.#take("mapping")) {
      while (this.#take("?")) this.#entry(entries, depth, true);
      return this.#take("end") ? object(entries) : invalid();
    }
    if (this.#take("[")) {
      this.#between("]", () => {
        const isPair = this.#take("?");
        items.push(isPair ? object(this.#entry(new Map(), depth + 1, false)) : this.#node(depth));
      });
      return tuple(items);
    }
    if (!this.#take("{")) return undefined;
    this.#between("}", () => this.#entry(entries, depth, false, this.#take("?")));
    return object(entries);
  }

  #between(close: "]" | "}", readItem: () => void): void {
    while (!this.#take(close)) {
      const start = this.#index;
      readItem();
      if (this.#index === start || !(this.#take(",") || this.#tokens[this.#index] === close)) invalid();
    }
  }

  /** What comes later wins, be it merged in by `<<` or written out. */
  #entry(entries: Map<string, Value>, depth: number, inBlock: boolean, mayHaveValue = true): Map<string, Value> {
    const token = this.#tokens[this.#index];
    const merges = typeof token === "object" && token.kind === "plain" && token.text === "<<";
    const key = this.#schema.key(this.#node(depth, inBlock));
    const value = mayHaveValue && this.#take(":") ? this.#node(depth, inBlock) : null;
    if (!merges) return entries.set(key, value);
    for (const merged of isSequence(value) ? value.items : [value])
      for (const [name, item] of isMapping(merged) ? merged.entries : invalid()) entries.set(name, item);
    return entries;
  }
}
