import { createRequire } from "node:module";
import type * as Zlib from "node:zlib";
import type * as Csv from "csv-parse/sync";
import type Iconv from "iconv-lite";
import type Ipaddr from "ipaddr.js";
import type Picomatch from "picomatch";
import type * as Re2 from "re2js";
import { onDemand } from "./collections.ts";

const load = createRequire(import.meta.url);

/** Most runs need none of these, and loading them all would be a good part of a run. */
function lazy<T>(name: string): () => T {
  return onDemand(() => load(name) as T);
}

export const csv = lazy<typeof Csv>("csv-parse/sync");
export const iconv = lazy<typeof Iconv>("iconv-lite");
export const ipaddr = lazy<typeof Ipaddr>("ipaddr.js");
export const picomatch = lazy<typeof Picomatch>("picomatch");
export const re2 = lazy<typeof Re2>("re2js");
export const zlib = lazy<typeof Zlib>("node:zlib");
