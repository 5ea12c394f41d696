import { checkLimit, MAX_NESTING, MAX_YAML_VALUES } from "../limits.ts";
import { blockScalar, DOCUMENT_MARKER, invalid, matchAt, plainScalar, quotedScalar, type Scanned } from "./scalars.ts";

export type ScalarStyle = "plain" | "quoted" | "block";

/** Indentation is made explicit: `mapping` and `sequence` open a block collection, and `end` closes it. */
export type Punctuation =
  "mapping" | "sequence" | "end" | "-" | "?" | ":" | "," | "[" | "]" | "{" | "}" | "---" | "..." | "%";

export type Token = Punctuation | { readonly kind: ScalarStyle | "anchor" | "alias" | "tag"; readonly text: string };

/** A token that a `:` further on its line would make a key. */
interface PossibleKey {
  readonly index: number;
  readonly offset: number;
  readonly lineStart: number;
  /** In the column of a block collection, it can be nothing else. */
  readonly required: boolean;
}

const MAX_KEY_LENGTH = 1024;
const UNPRINTABLE = /[^\t\n -~\xa0-\ufffd]/;
const NAME = /[&*]([\w-]+)(?=[ \t\n?:,\]}%@`]|$)/y;
const TAG = /(?:!<([\w;/?:@&=+$,.!~*'()[\]%-]+)>|![\w;/?:@&=+$,.!~*'()[\]%-]*)(?=[ \t\n]|$)/y;
const DIRECTIVE = /%(?:YAML[ \t]+1\.1|TAG[ \t]+\S+[ \t]+\S+)[ \t]*(?:#[^\n]*)?(?=\n|$)/y;
const COMMENT = /#[^\n]*/y;

export function tokensOf(text: string): Token[] {
  const source = text.replace(/^\ufeff/, "").replace(/\r\n?|\x85/g, "\n");
  return UNPRINTABLE.test(source) ? invalid() : new Tokenizer(source).run();
}

class Tokenizer {
  readonly #source: string;
  readonly #tokens: Token[] = [];
  /** The columns of the open block collections. */
  readonly #indents: number[] = [];
  /** One for the block context, and one for each open bracket. */
  readonly #keys: (PossibleKey | undefined)[] = [undefined];
  #offset = 0;
  #lineStart = 0;
  #mayStartKey = true;
  #values = 0;

  constructor(source: string) {
    this.#source = source;
  }

  get #inFlow(): boolean {
    return this.#keys.length > 1;
  }

  get #indent(): number {
    return this.#indents.at(-1) ?? -1;
  }

  get #column(): number {
    return this.#offset - this.#lineStart;
  }

  run(): Token[] {
    for (this.#skipSpace(); this.#offset < this.#source.length; this.#skipSpace()) {
      this.#closeBlocks(this.#column);
      this.#next();
      checkLimit(this.#keys.length + this.#indents.length - 1, MAX_NESTING, "levels of nesting");
      checkLimit(this.#values, MAX_YAML_VALUES, "values in one YAML document");
    }
    this.#closeBlocks(-1);
    this.#setKey(undefined);
    return this.#tokens;
  }

  /** A tab cannot indent. */
  #skipSpace(): void {
    for (;;) {
      const letter = this.#source[this.#offset];
      if (letter === "#") this.#offset += matchAt(COMMENT, this.#source, this.#offset)?.[0].length ?? 1;
      else if (letter === " " || (letter === "\t" && (this.#inFlow || !this.#mayStartKey))) this.#offset++;
      else if (letter === "\n") {
        this.#lineStart = ++this.#offset;
        this.#mayStartKey ||= !this.#inFlow;
      } else return;
    }
  }

  #next(): void {
    const [source, offset] = [this.#source, this.#offset];
    const letter = source.charAt(offset);
    const standsAlone = " \t\n".includes(source.charAt(offset + 1));
    const marker = this.#column === 0 && matchAt(letter === "%" ? DIRECTIVE : DOCUMENT_MARKER, source, offset)?.[0];
    if (marker) {
      this.#closeBlocks(-1);
      this.#punctuation(marker === "---" || marker === "..." ? marker : "%", false, marker.length);
    } else if (letter === "[" || letter === "{") {
      this.#startNode();
      this.#keys.push(undefined);
      this.#punctuation(letter, true);
    } else if (letter === "]" || letter === "}") {
      if (!this.#inFlow) invalid();
      this.#punctuation(letter, false);
      this.#keys.pop();
    } else if (letter === ",") this.#punctuation(letter, true);
    else if (letter === "-" && standsAlone) this.#entry(letter, "sequence");
    else if (letter === "?" && (standsAlone || this.#inFlow)) this.#entry(letter, "mapping");
    else if (letter === ":" && (standsAlone || this.#inFlow)) this.#colon();
    else if ("\t%@`".includes(letter)) invalid();
    else this.#content(letter);
  }

  #content(letter: string): void {
    const [source, offset] = [this.#source, this.#offset];
    if (letter !== "|" && letter !== ">") this.#startNode();
    if (letter === "&" || letter === "*" || letter === "!") {
      const [whole, name = whole] = matchAt(letter === "!" ? TAG : NAME, source, offset) ?? invalid();
      this.#push(letter === "!" ? "tag" : letter === "&" ? "anchor" : "alias", [name, offset + whole.length]);
    } else if (letter === "'" || letter === '"') this.#push("quoted", quotedScalar(source, offset));
    else if (letter === "|" || letter === ">") {
      if (this.#inFlow) invalid();
      this.#setKey(undefined);
      this.#push("block", blockScalar(source, offset, this.#indent));
    } else this.#push("plain", plainScalar(source, offset, this.#indent, this.#inFlow));
  }

  #push(kind: Exclude<Token, string>["kind"], [text, end]: Scanned): void {
    const passed = this.#source.slice(this.#offset, end);
    const lastLine = passed.lastIndexOf("\n") + 1;
    if (lastLine > 0) this.#lineStart = this.#offset + lastLine;
    this.#mayStartKey = lastLine > 0 && !/[^ \t]/.test(passed.slice(lastLine));
    this.#offset = end;
    this.#tokens.push({ kind, text });
  }

  #punctuation(token: Punctuation, mayStartKey: boolean, length = 1): void {
    this.#setKey(undefined);
    this.#mayStartKey = mayStartKey;
    this.#offset += length;
    this.#tokens.push(token);
  }

  #entry(token: "-" | "?" | ":", collection: "sequence" | "mapping"): void {
    if (!this.#inFlow && !this.#mayStartKey) invalid();
    this.#openBlock(collection, this.#column, this.#tokens.length);
    this.#punctuation(token, !this.#inFlow);
  }

  #colon(): void {
    const key = this.#keys.at(-1);
    if (key?.lineStart !== this.#lineStart || this.#offset - key.offset > MAX_KEY_LENGTH) {
      this.#entry(":", "mapping");
      return;
    }
    this.#keys[this.#keys.length - 1] = undefined;
    this.#tokens.splice(key.index, 0, "?");
    this.#openBlock("mapping", key.offset - key.lineStart, key.index);
    this.#punctuation(":", false);
  }

  #startNode(): void {
    this.#values++;
    if (!this.#mayStartKey) return;
    const required = !this.#inFlow && this.#indent === this.#column;
    this.#setKey({ index: this.#tokens.length, offset: this.#offset, lineStart: this.#lineStart, required });
  }

  #setKey(key: PossibleKey | undefined): void {
    if (this.#keys.at(-1)?.required) invalid();
    this.#keys[this.#keys.length - 1] = key;
  }

  #openBlock(token: "sequence" | "mapping", column: number, index: number): void {
    if (this.#inFlow || column <= this.#indent) return;
    this.#indents.push(column);
    this.#tokens.splice(index, 0, token);
  }

  /** Between brackets, indentation means nothing. */
  #closeBlocks(column: number): void {
    while (!this.#inFlow && this.#indent > column) {
      this.#indents.pop();
      this.#tokens.push("end");
    }
  }
}
