import { InputError, memoize, type Place, SharedResults, tooDeep } from "../model/index.ts";
import { wholeExpression } from "./embedded.ts";
import { template } from "./expressions.ts";
import { type BodySchema, jsonTree } from "./json.ts";
import { type Syntax, syntaxErrorIn } from "./judge.ts";
import { nativeTree } from "./native.ts";
import { placeAt } from "./position.ts";
import { NestingError, ParseError, Scanner } from "./scanner.ts";
import type { Expression, SourceFile, SyntaxTree } from "./syntax.ts";

const NO_SCHEMA: BodySchema = {};

export function isJsonFile(path: string): boolean {
  return path.endsWith(".json");
}

/** Parses a file in the syntax that its name says. Only JSON needs the schema. */
export function parseFile(file: SourceFile, schema = NO_SCHEMA): SyntaxTree {
  try {
    return treeOf(file, schema);
  } catch (error) {
    throw reported(error, file, isJsonFile(file.path) ? undefined : "body");
  }
}

/** The same, for a caller that passes over an invalid file, and so need not wait for the wording of its error. */
export function parseFileIfValid(file: SourceFile, schema = NO_SCHEMA): SyntaxTree | undefined {
  try {
    return treeOf(file, schema);
  } catch (error) {
    if (error instanceof ParseError || error instanceof InputError) return undefined;
    throw error;
  }
}

/** Parses one expression in the native syntax, as `--var` takes it. */
export function parseExpression(source: string, place: Place): Expression {
  // A heredoc ends only at a line end.
  const text = `${source}\n`;
  try {
    return wholeExpression(new Scanner(text, false));
  } catch (error) {
    const failure = reported(error, { path: place.file, text }, "expression");
    throw failure instanceof InputError ? new InputError({ ...failure.diagnostic, place }) : failure;
  }
}

/** Parses a file that `templatefile` reads. */
export function parseTemplate(file: SourceFile): Expression {
  try {
    return template(new Scanner(file.text.replace(/^\ufeff/, ""), false));
  } catch (error) {
    throw reported(error, file, undefined);
  }
}

const treesBy = memoize((_: BodySchema) => new SharedResults<SyntaxTree>());

/** One text of a file has one tree, however many deployments, commits and drafts read it. */
function treeOf(file: SourceFile, schema: BodySchema): SyntaxTree {
  return treesBy(schema).get(
    file.path,
    (tree) => tree.file.text === file.text,
    () => parsed(file, schema),
  );
}

function parsed(file: SourceFile, schema: BodySchema): SyntaxTree {
  if (isJsonFile(file.path)) return jsonTree(file, schema);
  const tree = nativeTree(file);
  // Where lines end in CR alone, an opening comment swallows the file, and all its objects would look deleted.
  const isEmpty = tree.body.blocks.length === 0 && tree.body.arguments.size === 0;
  const swallowed = isEmpty ? file.text.search(/\r[ \t]*\w/) : -1;
  if (swallowed >= 0) throw new ParseError("Expected a line feed", swallowed);
  return tree;
}

/** HashiCorp's parser words the error, where it can read that syntax. */
function reported(error: unknown, file: SourceFile, syntax: Syntax | undefined): unknown {
  if (!(error instanceof ParseError)) return error;
  const place = placeAt(file, error.offset);
  if (error instanceof NestingError) return tooDeep(place);
  if (file.text[error.offset] === "\r" && file.text[error.offset + 1] !== "\n")
    return new InputError({
      summary: "Syntax error: A line ends in a carriage return alone, which Terraform does not take for a line end.",
      remedy: "Save the file with LF or CRLF line ends.",
      place,
    });
  const worded = syntax && syntaxErrorIn(file, syntax);
  return new InputError(worded ?? { summary: `Syntax error: ${error.message}.`, remedy: "Correct it.", place });
}
