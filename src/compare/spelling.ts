import { createHash } from "node:crypto";
import { isMapping, isSequence, type Value } from "../model/index.ts";
import { hasSegment, isSetting } from "../schema/index.ts";

// How providers respell what they are given. Nothing here knows an attribute's name.

const COLLECTION = /^(?:[a-z]\/|[a-z]+s\/(?=\d+$))/;
const LINK = /^(?:arn:|https?:\/\/|projects\/|\/subscriptions\/)/;

export function isEmpty(value: Value | undefined): boolean {
  if (value === undefined || value === null || value === "") return true;
  if (!isMapping(value)) return isSequence(value) && value.items.every(isEmpty);
  for (const item of value.entries.values()) if (!isEmpty(item)) return false;
  return true;
}

/** IANA's numbers, by which an IP protocol may be given or stored in place of its name. */
const PROTOCOLS = new Map(
  Object.entries({
    all: "-1",
    icmp: "1",
    tcp: "6",
    udp: "17",
    gre: "47",
    esp: "50",
    ah: "51",
    icmpv6: "58",
    sctp: "132",
  }),
);

/** What a string is indexed under: the same for most of its spellings. */
export function tokenOf(text: string): string {
  // Most strings have no other spelling.
  if (/^[a-z\d_-]*$/.test(text)) return PROTOCOLS.get(text) ?? text;
  const tail = LINK.test(text)
    ? text.slice(Math.max(text.lastIndexOf("/"), text.lastIndexOf(":")) + 1)
    : text.replace(COLLECTION, "");
  const token = (tail.length > 1 ? tail : text).toLowerCase().replace(/\s+|\.$/g, "");
  return PROTOCOLS.get(token) ?? token;
}

const UNITS: Readonly<Record<string, number>> = { ms: 0.001, s: 1, m: 60, h: 3600, d: 86_400 };
const SCALES: Readonly<Record<string, number>> = {
  m: 1e-3,
  "": 1,
  k: 1e3,
  M: 1e6,
  G: 1e9,
  Ki: 2 ** 10,
  Mi: 2 ** 20,
  Gi: 2 ** 30,
  Ti: 2 ** 40,
};

function seconds(text: string): number {
  if (!/^(?:[\d.]+(?:ms|[smhd]))+$/.test(text)) return Number.NaN;
  return [...text.matchAll(/([\d.]+)([a-z]+)/g)].reduce(
    (sum, [, amount, unit = ""]) => sum + Number(amount) * (UNITS[unit] ?? 0),
    0,
  );
}

function quantity(text: string): number {
  const [, amount, scale = ""] = /^(-?\d{1,15}(?:\.\d+)?)([a-zA-Z]{0,2})$/.exec(text) ?? [];
  return Number(amount) * (SCALES[scale] ?? Number.NaN);
}

const DIGESTS: Readonly<Record<number, string>> = { 32: "md5", 40: "sha1", 64: "sha256", 128: "sha512" };

export function isDigest(text: string): boolean {
  return text.length in DIGESTS && /^[\da-f]+$/.test(text);
}

function isEncodingOf(stored: string, configured: string): boolean {
  if (!isDigest(stored))
    return (
      stored.length > 16 && stored.length > configured.length && stored === Buffer.from(configured).toString("base64")
    );
  const digest = (data: string | Buffer) =>
    createHash(DIGESTS[stored.length] ?? "")
      .update(data)
      .digest("hex");
  return stored === digest(configured) || stored === digest(Buffer.from(configured, "base64"));
}

function isLinkTo(link: string, name: string): boolean {
  return LINK.test(link) && (link.endsWith(`/${name}`) || link.endsWith(`:${name}`));
}

/** Whether a provider that is given one text may store the other. */
export function isRespelling(configured: string, stored: string): boolean {
  const plain = (text: string) => text.trim().replaceAll("\r\n", "\n").replace(/\.$/, "");
  const left = plain(configured);
  const right = plain(stored);
  // A provider folds a word or a host name to one case. Two mixtures are two names, and so are two paths.
  if (right === left || (!left.includes("/") && (right === left.toLowerCase() || right === left.toUpperCase())))
    return true;
  if (/^[A-Z][\w ]+$/.test(left) && right === left.toLowerCase().replaceAll(" ", "")) return true;
  // Without a unit, `1.10` and `1.1` are two versions and `007` is a code.
  const measured = /^[\d.]/.test(left) && /[a-z]/i.test(left + right);
  if (measured && (quantity(left) === quantity(right) || seconds(left) === seconds(right))) return true;
  if (PROTOCOLS.get(left.toLowerCase()) === right || PROTOCOLS.get(right.toLowerCase()) === left) return true;
  if (LINK.test(left) && left.toLowerCase() === right.toLowerCase() && left.startsWith("/")) return true;
  return isLinkTo(right, left) || isLinkTo(left, right) || isEncodingOf(stored, configured);
}

/** Whether a stored string is a path, URL or ARN that has the configured one as whole segments. */
export function isWrapping(stored: string, configured: string): boolean {
  return (
    /[/:]/.test(stored) &&
    !/\s/.test(stored) &&
    !isSetting(configured) &&
    hasSegment(stored.replaceAll("_", "-"), configured.replaceAll("_", "-"))
  );
}

/** Whether a stored string only puts the collection before the configured name, as in `b/NAME` and `folders/123`. */
export function isInCollection(stored: string, configured: string): boolean {
  return COLLECTION.test(stored) && stored.replace(COLLECTION, "") === configured;
}
