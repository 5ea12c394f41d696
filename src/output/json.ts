import { relative, sep } from "node:path";
import type { Report } from "../model/report.ts";

/** Paths are relative to the root module, so that the same input gives the same bytes on any machine. */
export function renderJson(report: Report, root: string): string {
  const portable = (key: string, value: unknown) =>
    key === "file" && typeof value === "string" ? relative(root, value).replaceAll(sep, "/") : value;
  return `${JSON.stringify(report, portable, 2)}\n`;
}
