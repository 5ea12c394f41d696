import { fail } from "../errors.ts";
import { floor, multiply, parseDecimal, whole } from "../fraction.ts";
import { compareNumbers } from "../numbers.ts";
import { type Builtins, fixed, type Parameter, string } from "./signature.ts";

interface Timestamp {
  /** Nanoseconds since 1970 on the clock of its own zone. */
  readonly local: bigint;
  /** Minutes east of UTC. */
  readonly offset: number;
}

const MILLISECOND = 1_000_000n;
const SECOND = 1000n * MILLISECOND;
const MINUTE = 60n * SECOND;
const UNITS: Readonly<Record<string, bigint>> = {
  ns: 1n,
  us: 1000n,
  µs: 1000n,
  μs: 1000n,
  ms: MILLISECOND,
  s: SECOND,
  m: MINUTE,
  h: 60n * MINUTE,
};

const RFC_3339 = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d+))?(?:Z|([+-])([01]\d|2[0-3]):([0-5]\d))$/;

function parseTimestamp(text: string): Timestamp {
  const [, clock = "", decimals = "", sign, hours = 0, minutes = 0] = RFC_3339.exec(text) ?? [];
  const date = new Date(`${clock}Z`);
  // A Date would take the 30th of February for a day in March.
  if (!clock || !date.toJSON()?.startsWith(clock)) fail("the string is not an RFC 3339 timestamp");
  return {
    local: BigInt(date.getTime()) * MILLISECOND + BigInt(decimals.padEnd(9, "0").slice(0, 9)),
    offset: (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)),
  };
}

function parseDuration(text: string): bigint {
  if (/^[+-]?0$/.test(text)) return 0n;
  const message = "the string is not a duration";
  const terms = text.replace(/^[+-]/, "").split(/(?<=[^\d.])(?=[\d.])/);
  let total = 0n;
  for (const term of terms) {
    const [, amount = "", unit = ""] = /^([\d.]+)([nuµμm]?s|m|h)$/.exec(term) ?? [];
    total += floor(multiply(parseDecimal(amount) ?? fail(message), whole(UNITS[unit] ?? fail(message))));
  }
  if (total >= 2n ** 63n) fail(message);
  return text.startsWith("-") ? -total : total;
}

function digits(value: number, count: number): string {
  return String(value).padStart(count, "0");
}

function zone(offset: number, separator: string): string {
  const size = Math.abs(offset);
  return `${offset < 0 ? "-" : "+"}${digits(Math.floor(size / 60), 2)}${separator}${digits(size % 60, 2)}`;
}

function dateField(verb: string, date: Date, offset: number): string | undefined {
  const name = (options: Intl.DateTimeFormatOptions) => date.toLocaleString("en-US", { ...options, timeZone: "UTC" });
  const hour = date.getUTCHours();
  switch (verb) {
    case "YYYY":
      return digits(date.getUTCFullYear(), 4);
    case "YY":
      return digits(date.getUTCFullYear() % 100, 2);
    case "MMMM":
    case "MMM":
      return name({ month: verb === "MMM" ? "short" : "long" });
    case "EEEE":
    case "EEE":
      return name({ weekday: verb === "EEE" ? "short" : "long" });
    case "AA":
      return hour < 12 ? "AM" : "PM";
    case "aa":
      return hour < 12 ? "am" : "pm";
    case "ZZZZZ":
      return zone(offset, ":");
    case "ZZZZ":
      return zone(offset, "");
    case "ZZZ":
      return offset === 0 ? "UTC" : zone(offset, "");
    case "Z":
      return offset === 0 ? "Z" : zone(offset, ":");
  }
  const numbers: Readonly<Record<string, number>> = {
    M: date.getUTCMonth() + 1,
    D: date.getUTCDate(),
    h: hour,
    H: hour % 12 || 12,
    m: date.getUTCMinutes(),
    s: date.getUTCSeconds(),
  };
  const value = numbers[verb.charAt(0)];
  return value === undefined || verb.length > 2 ? undefined : digits(value, verb.length);
}

function formatdate(format: string, { local, offset }: Timestamp): string {
  const date = new Date(Number(floor({ top: local, bottom: MILLISECOND })));
  return format.replace(/''|'((?:[^']|'')*)'|([a-zA-Z])\2*|'/g, (token, quoted?: string) => {
    if (token === "''") return "'";
    return quoted?.replaceAll("''", "'") ?? dateField(token, date, offset) ?? fail("the date format is not valid");
  });
}

function instant({ local, offset }: Timestamp): bigint {
  return local - BigInt(offset) * MINUTE;
}

const timestamp: Parameter<Timestamp> = { ...string, read: (value) => parseTimestamp(string.read(value)) };

export const timeFunctions: Builtins = {
  formatdate: fixed([string, timestamp], formatdate),
  timeadd: fixed([timestamp, string], ({ local, offset }, duration) =>
    formatdate("YYYY-MM-DD'T'hh:mm:ssZ", { local: local + parseDuration(duration), offset }),
  ),
  timecmp: fixed([timestamp, timestamp], (left, right) => compareNumbers(instant(left), instant(right))),
};
