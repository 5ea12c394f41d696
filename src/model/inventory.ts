import { configAddress, type ResourceAddress } from "./address.ts";
import { keyedBy, memoize } from "./collections.ts";
import type { Mapping, Path, Value } from "./value.ts";

/** The old side: one instance as a state records it. */
export interface StoredObject {
  readonly address: ResourceAddress;
  /** As `providerName` spells it; `undefined` where the source does not tell the alias. */
  readonly provider: string | undefined;
  readonly attributes: Mapping;
  /** The provider's own statement of which real thing this is, or null. */
  readonly identity: Value;
  /** The attributes that the state marks as sensitive, in whole or in part. */
  readonly sensitive: readonly string[];
  /** Addresses with no keys, transitive. */
  readonly dependencies: readonly string[];
  /** Set where it was applied with `destroy = false`, which outlasts its block. */
  readonly skipsDestroy?: true;
  /** What the configuration at the base set for it, where there is both a state and a base. */
  readonly baseArguments?: Mapping;
  /** Set where it comes from an older configuration. It then holds its arguments and no more, with symbols in them. */
  readonly declared?: { readonly providerSettings: Mapping | undefined };
}

/** The new side: one managed resource instance that the configuration declares. */
export interface Instance {
  readonly address: ResourceAddress;
  /** The formatted address, by which a `Reference` names it. */
  readonly id: string;
  /** As `providerName` spells it. */
  readonly provider: string;
  readonly arguments: Mapping;
  readonly ignoreChanges: readonly Path[] | "all";
  /** The resources that it reads or depends on with no other resource between, as addresses with no keys. */
  readonly dependencies: readonly string[];
}

/** Names a provider configuration. The registry is left out, as Terraform and OpenTofu spell it differently. */
export function providerName(module: string, type: string, alias: string): string {
  return [module, type, alias].filter(Boolean).join(".");
}

/** The same without its module: the type, and any alias. */
export function localProviderName(name = ""): string {
  return name.replace(/^(?:module\.[^.]+\.)*/, "");
}

/** Whether an `import` block fills an instance. `imports` has a block whose keys are unknown without any. */
export function isImportTarget(imports: ReadonlyMap<string, Value>, { id, address }: Instance): boolean {
  return imports.size > 0 && (imports.has(id) || imports.has(configAddress(address)));
}

/** Some instances by their formatted addresses. Several stages ask, and so does each round of an interview. */
export const instancesById = memoize(
  (instances: readonly Instance[]): ReadonlyMap<string, Instance> => keyedBy(instances, ({ id }) => id),
);
