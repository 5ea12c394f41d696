// What to do when a provider refuses a block that changes a type, or the key of an import.

/** By the words of Terraform, OpenTofu and the providers' libraries. The first that fits counts. */
const REMEDIES: readonly (readonly [RegExp, string])[] = [
  [
    /Move Resource State Not Supported|Unable to Move Resource State|Unsupported `moved` across resource types|Resource type mismatch/i,
    "The provider does not support a moved block between these types. Delete that block, and run `tfmoved suggest --across-types import --write` with your answers.",
  ],
  [
    /no schema available for \S+ while reading state|Missing resource schema from provider/i,
    "The provider no longer knows the old type. If it supports a moved block from that type, delete the removed and import blocks, and run `tfmoved suggest --across-types moved --write` with your answers. If not, keep the import block and run `BINARY state rm` on the old address.",
  ],
  [
    /(?:doesn't|does not) support import|Resource Import Not Implemented/i,
    "The provider cannot import this type. Delete the removed and import blocks. If the type has changed, try `tfmoved suggest --across-types moved --write` with your answers. To move it to another state, run `tfmoved suggest` without --across-states import.",
  ],
  [
    /Error: [^\n]*(?:import[^\n]*identity|identity[^\n]*import)|does not support identity|unknown identity type|in import:\s+\d+:\s+identity\b/i,
    "The provider rejects this identity. In the import block, put an `id` in its place, as the type's documentation gives it under Import, and run `tfmoved verify` again.",
  ],
  [
    /Cannot import non-existent remote object|Error: [^\n]*(?:import|unexpected (?:ID )?format|invalid ID|parsing[^\n]* ID)/i,
    "The provider rejects the ID of an import block. Correct it, as the type's documentation gives it under Import, and run `tfmoved verify` again. Keep the removed block, or the object is destroyed.",
  ],
];

export function remedyFor(output: string, binary: string): string {
  const [, remedy = "Fix what it reports, and run `tfmoved verify` again."] =
    REMEDIES.find(([words]) => words.test(output)) ?? [];
  return remedy.replace("BINARY", () => binary);
}
