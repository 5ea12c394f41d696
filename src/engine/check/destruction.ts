import type { ModuleNode } from "../../config/tree.ts";
import { formatAddress } from "../../model/address.ts";
import type { Finding } from "../../model/check.ts";
import { groupBy } from "../../model/collections.ts";
import type { Destroyed } from "../../model/report.ts";
import { declarationOf, placeOfAddress } from "./places.ts";
import { addressOf, andOthers, patternOf, type Scene } from "./scene.ts";

/** The deletions that fail the check: the guarded ones, or with `all` any that the user has not confirmed. */
export async function destructionFindings(scene: Scene, lost: readonly Destroyed[], all: boolean): Promise<Finding[]> {
  const { project, evaluator, pairing } = scene.analysis;
  const removed = new Set(
    pairing.standings.flatMap(({ object, fate }) => (fate === "destroyed" ? formatAddress(object.address) : [])),
  );
  const unsettled = lost.filter(({ address, confirmed }) => !confirmed && !removed.has(address));
  const findings: Finding[] = [];
  for (const [pattern, alike] of groupBy(unsettled, ({ address }) => patternOf(address))) {
    const address = addressOf(pattern);
    const isGuarded = (root: ModuleNode | undefined) => {
      const block = root && declarationOf(root, address)?.block;
      return block !== undefined && "preventDestroy" in block && block.preventDestroy;
    };
    const [guarded, wasGuarded] = [isGuarded(evaluator.root), isGuarded(project.earlier?.root)];
    if (!guarded && !wasGuarded && !all) continue;

    const addresses = alike.map((entry) => entry.address);
    const guard = guarded ? ", and prevent_destroy would fail the plan" : ", and had prevent_destroy at the base";
    const confirm = guarded ? "take the flag off in a change of its own" : "say so with a removed block or --destroy";
    findings.push(
      scene.finding(guarded || wasGuarded ? "protected-destroy" : "destroy", {
        place: await placeOfAddress(scene.analysis, address),
        message: `${andOthers(addresses[0] ?? pattern, addresses.length)} would be destroyed${guarded || wasGuarded ? guard : ""}.`,
        addresses,
        fix: { summary: `If it has a new address, add a moved block. If it is meant to go, ${confirm}.` },
      }),
    );
  }
  return findings;
}
