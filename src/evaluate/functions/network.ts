import { ipaddr, list, type Value } from "../../model/index.ts";
import { fail, orFail } from "../errors.ts";
import { type Builtins, bigInt, fixed, int, type Parameter, string, variadic } from "./signature.ts";

interface Network {
  readonly first: bigint;
  /** The length of the prefix, out of the `bits` of an address. */
  readonly length: number;
  readonly bits: number;
}

function size({ bits, length }: Network): bigint {
  return 1n << BigInt(bits - length);
}

function parseNetwork(text: string): Network {
  const message = "the string is not an address prefix in CIDR notation";
  const [, address = "", prefix] = /^(\d+(?:\.\d+){3}|[\da-f]*:[\da-f:.]+)\/(\d+)$/i.exec(text) ?? fail(message);
  // To Terraform an octet with a leading zero is still decimal.
  const plain = address.includes(":") ? address : address.split(".").map(Number).join(".");
  const { parse } = ipaddr();
  const bytes = orFail(message, () => parse(plain).toByteArray());
  const network = {
    first: BigInt(`0x${Buffer.from(bytes).toString("hex")}`),
    length: Number(prefix),
    bits: bytes.length * 8,
  };
  if (network.length > network.bits) fail(message);
  return { ...network, first: network.first - (network.first % size(network)) };
}

function formatIp(address: bigint, bits: number): string {
  const bytes = Buffer.from(address.toString(16).padStart(bits / 4, "0"), "hex");
  return ipaddr()
    .fromByteArray([...bytes])
    .toString();
}

function formatNetwork({ first, length, bits }: Network): string {
  return `${formatIp(first, bits)}/${length}`;
}

const network: Parameter<Network> = { ...string, read: (value) => parseNetwork(string.read(value)) };

function extend(parent: Network, newBits: number): Network {
  const length = parent.length + newBits;
  return newBits < 0 || length > parent.bits
    ? fail("the prefix cannot be extended by that much")
    : { ...parent, length };
}

function cidrhost(parent: Network, host: bigint): string {
  const offset = host < 0n ? size(parent) + host : host;
  if (offset < 0n || offset >= size(parent)) fail("the prefix has no host of that number");
  return formatIp(parent.first + offset, parent.bits);
}

function cidrsubnet(parent: Network, newBits: number, index: bigint): string {
  const subnet = extend(parent, newBits);
  const offset = index * size(subnet);
  if (offset < 0n || offset >= size(parent)) fail("the prefix has no subnet of that number");
  return formatNetwork({ ...subnet, first: parent.first + offset });
}

function cidrsubnets(parent: Network, extensions: readonly number[]): Value {
  let free = 0n;
  return list(
    extensions.map((newBits) => {
      if (newBits < 1) fail("a prefix must be extended by at least one bit");
      const span = size(extend(parent, newBits));
      const index = (free + span - 1n) / span;
      free = (index + 1n) * span;
      return cidrsubnet(parent, newBits, index);
    }),
  );
}

function cidrcontains(outer: Network, text: string): boolean {
  const inner = parseNetwork(text.includes("/") ? text : `${text}/${text.includes(":") ? 128 : 32}`);
  if (inner.bits !== outer.bits) fail("the addresses are of different families");
  return inner.first >= outer.first && inner.first + size(inner) <= outer.first + size(outer);
}

export const networkFunctions: Builtins = {
  cidrcontains: fixed([network, string], cidrcontains),
  cidrhost: fixed([network, bigInt], cidrhost),
  cidrnetmask: fixed([network], (parent) =>
    parent.bits === 32 ? formatIp((1n << 32n) - size(parent), 32) : fail("only IPv4 has netmasks"),
  ),
  cidrsubnet: fixed([network, int, bigInt], cidrsubnet),
  cidrsubnets: variadic([network], int, cidrsubnets),
};
