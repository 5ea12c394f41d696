import { constants, createHash, privateDecrypt } from "node:crypto";
import { missing, type Value } from "../../model/index.ts";
import { fail, orFail } from "../errors.ts";
import { fromBase64, fromUtf8 } from "./encoding.ts";
import { fileReader } from "./files.ts";
import { type Builtins, fixed, string } from "./signature.ts";

const DIGESTS = [
  ["md5", "hex"],
  ["sha1", "hex"],
  ["sha256", "hex"],
  ["sha512", "hex"],
  ["sha256", "base64"],
  ["sha512", "base64"],
] as const;

/** Each digest has a function of a string, such as `base64sha256`, and one of a file, `filebase64sha256`. */
const digestFunctions = DIGESTS.flatMap(([algorithm, encoding]) => {
  const name = encoding === "hex" ? algorithm : encoding + algorithm;
  const digest = (data: string | Uint8Array) => createHash(algorithm).update(data).digest(encoding);
  return [[name, fixed([string], digest)] as const, [`file${name}`, fileReader(digest)] as const];
});

/** From RFC 4122, appendix C. */
const UUID_NAMESPACES = new Map([
  ["dns", "6ba7b810-9dad-11d1-80b4-00c04fd430c8"],
  ["url", "6ba7b811-9dad-11d1-80b4-00c04fd430c8"],
  ["oid", "6ba7b812-9dad-11d1-80b4-00c04fd430c8"],
  ["x500", "6ba7b814-9dad-11d1-80b4-00c04fd430c8"],
]);

function uuidv5(namespace: string, name: string): string {
  const hex = (UUID_NAMESPACES.get(namespace) ?? namespace).replace(/^urn:uuid:|[{}-]/g, "");
  if (!/^[\da-f]{32}$/i.test(hex)) fail("the namespace is neither a known name nor a UUID");
  const bytes = createHash("sha1").update(hex, "hex").update(name).digest();
  bytes.writeUInt8((bytes.readUInt8(6) & 0x0f) | 0x50, 6);
  bytes.writeUInt8((bytes.readUInt8(8) & 0x3f) | 0x80, 8);
  return bytes.toString("hex", 0, 16).replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

function rsadecrypt(ciphertext: string, key: string): Value {
  if (key.includes("BEGIN OPENSSH")) return missing("function", "rsadecrypt");
  const bytes = fromBase64(ciphertext);
  const message = "the key does not decrypt the string";
  // Node refuses to remove PKCS #1 v1.5 padding itself.
  const padded = orFail(message, () => privateDecrypt({ key, padding: constants.RSA_NO_PADDING }, bytes));
  const separator = padded.indexOf(0, 2);
  return padded.readUInt16BE(0) === 2 && separator >= 10 ? fromUtf8(padded.subarray(separator + 1)) : fail(message);
}

export const cryptoFunctions: Builtins = {
  ...Object.fromEntries(digestFunctions),
  rsadecrypt: fixed([string, string], rsadecrypt),
  uuidv5: fixed([string, string], uuidv5),
};
