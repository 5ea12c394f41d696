/** The files that a configuration can see. Paths are relative to the root module, or absolute. */
export interface FileTree {
  /** The root module's absolute path. */
  readonly root: string;
  /** `undefined` where there is no such file. */
  read(path: string): Uint8Array | undefined;
  /** A folder's entries, links followed; `undefined` where there is no such folder. */
  list(path: string): readonly FileEntry[] | undefined;
}

export interface FileEntry {
  readonly name: string;
  readonly kind: "file" | "directory";
}
