import type { Provisioner, Resource } from "../../config/module.ts";
import type { Instance, StoredObject } from "../../model/inventory.ts";
import type { Stakes } from "../../model/stakes.ts";
import { fixedName } from "./guesses.ts";

/** The blocks that have a say in one object's destruction. */
export interface Blocks {
  /** The one that still has its address's names, which is the only one that Terraform asks. */
  readonly remaining: Resource | undefined;
  /** The one that declared it at the base, or at the last commit. */
  readonly earlier: Resource | undefined;
  /** The one that would declare it from now on. */
  readonly next: Resource | undefined;
}

function typesOf(block: Resource | undefined, time: Provisioner["when"]): string[] | undefined {
  const types = block?.provisioners.flatMap(({ type, when }) => (when === time ? type : []));
  return types?.length ? types : undefined;
}

/** What the blocks say of destroying an object, and of creating `successor` for it. */
export function lifecycleStakes(
  object: StoredObject,
  successor: Instance | undefined,
  { remaining, earlier, next }: Blocks,
): Stakes {
  const isGuarded = earlier?.preventDestroy || next?.preventDestroy;
  const preventDestroy = remaining?.preventDestroy ? "refuses" : isGuarded ? "lapses" : undefined;
  const provisionersRerun = successor && typesOf(next, "create");
  const destroyProvisionersRun = typesOf(remaining, "destroy");
  const destroyProvisionersSkipped = destroyProvisionersRun ? undefined : typesOf(earlier ?? next, "destroy");
  const attribute = successor && fixedName(successor, object);
  const certain = [remaining, earlier, next].some((block) => block?.createBeforeDestroy);
  return {
    ...(preventDestroy && { preventDestroy }),
    ...(provisionersRerun && { provisionersRerun }),
    ...(destroyProvisionersRun && { destroyProvisionersRun }),
    ...(destroyProvisionersSkipped && { destroyProvisionersSkipped }),
    ...(attribute && { collision: { attribute, certain } }),
  };
}
