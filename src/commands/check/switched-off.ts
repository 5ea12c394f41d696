import { type Analysis, analyse, guessesBehindKeys, mayRekey } from "../../analysis/index.ts";
import {
  type Address,
  addressOf,
  configAddress,
  contentsOf,
  distinctBy,
  type Finding,
  memoize,
  stepsOf,
} from "../../model/index.ts";
import { History, statementsOf } from "../../moves/index.ts";
import { type BaseConfig, type Project, withoutDefaults } from "../../project/index.ts";
import type { CheckContext } from "./context.ts";
import { destructionFindings } from "./destruction.ts";
import { suspicionOf } from "./suspects.ts";
import { unevaluatedFindings } from "./unevaluated.ts";

// A block that only a default turns off may be on where the change is applied. It is judged as it would be if the
// variable had no default.

/** `deployments` are all those of its folder. */
export async function switchedOffFindings(context: CheckContext, deployments: readonly Analysis[]): Promise<Finding[]> {
  const { project } = context.analysis;
  const blocks = switchedOff(context.analysis, deployments);
  if (!project.baseConfig || blocks.length === 0) return [];
  const names = [...new Set(blocks.flatMap(({ variables }) => variables))];
  const analysis = await analyse({ ...context.analysis, project: withoutDefaults(project, project.baseConfig, names) });
  const mended = { ...analysis.pairing.evaluation.expanded, modules: context.mended.modules };
  const { suspects, vanished } = suspicionOf(analysis, mended);

  const history = new History(statementsOf(mended));
  const ends = blocks.map(({ address }) => history.follow(address, true));
  const wasOff = within([...blocks.map(({ address }) => address), ...ends]);
  const isAsked = within(
    context.questions.flatMap(({ from, candidates }) => [from, ...candidates.map(({ to }) => to)].map(addressOf)),
  );
  const isOpen = (address: Address) => wasOff(address) && !isAsked(address);
  const suspicion = {
    suspects: suspects.map((suspect) =>
      suspect.rekeyed && isOpen(suspect.address) ? suspect : { ...suspect, doubt: undefined, rekeyed: false },
    ),
    vanished: vanished.filter(({ address }) => isOpen(address)),
  };
  const supposed = { ...context, analysis, mended };
  const { findings, deleted } = unevaluatedFindings(supposed, [], suspicion);
  return [...findings, ...destructionFindings(supposed, deleted, false)].map((finding) => ({
    ...finding,
    message: `${finding.message} A default turns it off, but may not be what you apply with.`,
  }));
}

/** The blocks of the base that only defaults turn off and that the change touches, each with those variables. */
function switchedOff({ project, evaluator, unseen }: Analysis, deployments: readonly Analysis[]) {
  const { baseConfig, stateless } = project;
  if (!baseConfig || !stateless || !unseen) return [];
  const { root } = baseConfig.evaluator;
  const off = [...baseConfig.evaluation.expanded.expansions.values()].flatMap(({ address, keys }) =>
    keys?.size === 0 && address.resource?.mode !== "data" ? address : [],
  );
  return distinctBy(off, configAddress).flatMap((address) => {
    const { module, resource } = address;
    const variables = guessesBehindKeys(project, root, resource ? { module, resource } : contentsOf(module)).flatMap(
      ({ kind, name }) => (kind === "variable" ? name : []),
    );
    if (variables.length === 0 || !mayRekey(root, evaluator.root, address)) return [];
    // A deployment that has it switched on has more to go by.
    return deployments.some((other) => isOnIn(other.project, address)) ? [] : { address, variables };
  });
}

function isOnIn({ baseConfig }: Project, address: Address): boolean {
  return baseConfig !== undefined && blocksOn(baseConfig).has(configAddress(address));
}

const blocksOn = memoize(
  ({ evaluation }: BaseConfig) =>
    new Set(
      [...evaluation.expanded.expansions.values()].flatMap(({ address, keys }) =>
        keys?.size === 0 ? [] : configAddress(address),
      ),
    ),
);

/** Tells whether an address is one of these blocks, or lies in one. */
function within(blocks: readonly Address[]): (address: Address) => boolean {
  const names = new Set(blocks.map(configAddress));
  return (address) => stepsOf(address).some((step) => names.has(configAddress(step)));
}
