/** A file's whole new text. It is written only if the file still holds what was read. */
export interface Rewrite {
  readonly kind: "rewrite";
  readonly file: string;
  /** As `decodeText` gave it, or "" for a new file. */
  readonly was: string;
  /** A byte-order mark that the file has is put back. */
  readonly text: string;
}
