/** One attribute of a stored object beside the same of a declared instance. Every text is one line that a terminal may show. */
export interface AttributeRow {
  readonly path: string;
  /** `open`: the configured value is not known yet. `stored`: the configuration has no say in it. */
  readonly verdict: "differs" | "open" | "ignored" | "same" | "stored";
  readonly stored: string;
  readonly configured: string;
}
