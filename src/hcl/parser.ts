import { InputError, type Place } from "../model/diagnostic.ts";
import { isTooDeep, type Json, tooDeep } from "../model/json.ts";

export interface Ranged {
  readonly range: { readonly start: { readonly byte: number }; readonly end: { readonly byte: number } };
}

/** A node of hcl2json's syntax tree, as far as it can be trusted. */
export interface SyntaxNode extends Ranged {
  readonly type: string;
  readonly children: readonly SyntaxNode[];
  readonly meta?: {
    /** The node's source text. */
    readonly value: string;
    readonly type?: string;
    readonly name?: string;
    readonly operator?: string;
    readonly expandedFinalArgument?: boolean;
    readonly traversal?: readonly (Ranged & { readonly type: string; readonly segment?: string })[];
    readonly keyVar?: string;
    readonly valVar?: string;
    readonly keyExpression?: string;
    readonly groupedValue?: boolean;
  };
}

let library: Promise<typeof import("@cdktf/hcl2json")> | undefined;

/** Starting HashiCorp's parser takes much of a small run, so callers begin it before their other work. */
export function startParser(): Promise<typeof import("@cdktf/hcl2json")> {
  library ??= import("@cdktf/hcl2json");
  return library;
}

// The conversion rounds long integers, and splices `${"$"}` into its template, where it turns into an escape.
// It leaves alone what is in parentheses. The odd spacing finds them again, also where they fell inside a string.
const FRAGILE = /(?<![\w.]|\w-)\d{16,}(?![\w.])|(?<=\$\{ *)"[^"\\\n$%]*[$%]"(?= *\})/g;
const SHIELDED = /\( \t {2}\t(.*?)\t {2}\t \)/g;

function unshield(json: Json): Json {
  if (typeof json === "string") return json.replace(SHIELDED, "$1");
  if (Array.isArray(json)) return json.map(unshield);
  if (json === null || typeof json !== "object") return json;
  return Object.fromEntries(Object.entries(json).map(([key, item]) => [key.replace(SHIELDED, "$1"), unshield(item)]));
}

/** Converts native syntax to Terraform's JSON syntax, in which every string is a template. */
export async function toJsonSyntax(text: string, file: string): Promise<Json> {
  const { parse } = await startParser();
  const shielded = text.replace(FRAGILE, "( \t  \t$&\t  \t )");
  const json: Json = await parse("", shielded).catch((error: unknown) => {
    throw syntaxError(error, (line) => ({ file, line }));
  });
  if (isTooDeep(json)) throw tooDeep({ file });
  return shielded === text ? json : unshield(json);
}

export async function toSyntaxTree(source: string, place: Place): Promise<SyntaxNode> {
  const { getExpressionAst } = await startParser();
  try {
    return (await getExpressionAst("", source)) as unknown as SyntaxNode;
  } catch (error) {
    throw syntaxError(error, () => place);
  }
}

/** Keeps the first of the parser's diagnostics, since the rest follow from it, and none of the source that it quotes. */
function syntaxError(error: unknown, placeAt: (line: number | undefined) => Place): InputError {
  if (error instanceof RangeError) return tooDeep(placeAt(undefined));
  const message = error instanceof Error ? error.message : String(error);
  const first =
    /(?:^parse config: \[|': ):(\d+),\d+-[\d,]+: ([^;]*); (.*?)(?: :\d+,\d+-[\d,]+: |, and \d+ other|\]?\s*$)/s;
  const [, line, summary, detail] = first.exec(message) ?? [];
  if (summary === undefined || detail === undefined) {
    return new InputError({
      summary: `Syntax error: ${message.replace(/^(?:convert[^:]*: )+/, "")}.`,
      remedy: "Check the labels of its blocks; `terraform validate` shows the place.",
      place: placeAt(undefined),
    });
  }
  return new InputError({
    summary: `Syntax error: ${summary}.`,
    // Some details quote the source, which in a variable file may be secret.
    remedy: detail
      .replace(/^"[^"]*" is not/, "This is not")
      .replace(/ at :(\d+),[\d,-]+/, " on line $1")
      .replace(/\s+/g, " "),
    place: placeAt(Number(line)),
  });
}
