import type { Provisioner, Resource } from "../../config/index.ts";
import type { Impact, Instance, StoredObject } from "../../model/index.ts";
import { fixedName } from "../../schema/index.ts";

/** The blocks that have a say in one object's destruction. */
export interface Blocks {
  /** The one that still has its address's names, which is the only one that Terraform asks. */
  readonly remaining: Resource | undefined;
  /** The one that declared it at the base, or at the last commit. */
  readonly baseConfig: Resource | undefined;
  /** The one that would declare it from now on. */
  readonly next: Resource | undefined;
  /** Whether a `removed` block covers it, which may carry the provisioners on. */
  readonly isRemoved: boolean;
}

function typesOf(block: Resource | undefined, time: Provisioner["when"]): string[] | undefined {
  const own = block?.provisioners.filter(({ when }) => when === time);
  return own?.length ? own.map(({ type }) => type) : undefined;
}

/** What the blocks say of destroying an object, and of creating `successor` for it. */
export function lifecycleImpact(
  object: StoredObject,
  successor: Instance | undefined,
  { remaining, baseConfig, next, isRemoved }: Blocks,
): Impact {
  const isGuarded = baseConfig?.preventDestroy || next?.preventDestroy;
  const preventDestroy = remaining?.preventDestroy ? "refuses" : isGuarded ? "lapses" : undefined;
  const provisionersRerun = successor && typesOf(next, "create");
  const destroyProvisionersRun = typesOf(remaining, "destroy");
  const destroyProvisionersSkipped =
    destroyProvisionersRun || isRemoved ? undefined : typesOf(baseConfig ?? next, "destroy");
  const attribute = successor && fixedName(successor, object);
  const certain = [remaining, baseConfig, next].some((block) => block?.createBeforeDestroy);
  return {
    ...(preventDestroy && { preventDestroy }),
    ...(provisionersRerun && { provisionersRerun }),
    ...(destroyProvisionersRun && { destroyProvisionersRun }),
    ...(attribute && { collision: { attribute, certain } }),
    ...(destroyProvisionersSkipped && { destroyProvisionersSkipped }),
  };
}
