/// <reference types="node" preserve="true" />
export * from "./engine/index.ts";
export type { Rewrite } from "./model/rewrite.ts";
export { type FileEdit, fileEdits, type Shell } from "./output/files.ts";
export { renderGithub } from "./output/github.ts";
export { renderCheckMarkdown } from "./output/markdown/check.ts";
export { renderSuggestionMarkdown } from "./output/markdown/suggestion.ts";
export { releaseEdits } from "./output/release/files.ts";
export { renderNotes } from "./output/release/notes.ts";
export { renderSarif } from "./output/sarif.ts";
export { writeFiles } from "./output/write.ts";
