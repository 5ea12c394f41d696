import { basename, dirname, join } from "node:path";
import { isConfigurationFile, moduleFileNames } from "../../config/index.ts";
import { type Finding, workingDirOf } from "../../model/index.ts";
import { type RunScope, remedyForSource } from "../../project/index.ts";
import { commandLine } from "../../report/index.ts";
import { type Base, isWithin, realPath } from "../../sources/index.ts";
import { andOthers, type CheckContext, findingOf } from "./context.ts";
import { lasting, placeOfAddress } from "./places.ts";

// What a check could not judge, other than single blocks.

const OF_TERRAFORM = /\.(?:tf|tofu|tfvars|hcl)(?:\.json)?$/;

/** The deployments that have no old side, or whose code cannot be read. */
export function unreadDeployments({ unread, repository, base, fetchesModules }: RunScope): Finding[] {
  return unread.map(({ deployment, label, obstacle, init }) => {
    const { name, terragrunt } = deployment;
    const dir = workingDirOf(deployment);
    const unit = terragrunt === undefined ? undefined : repository.unit(terragrunt);
    const [first = "main.tf"] = unit ? ["terragrunt.hcl"] : moduleFileNames(repository.files, dir, "tofu");
    const file = obstacle?.place?.file ?? join(unit?.template ?? dir, first);
    const [why, summary] = obstacle
      ? [`it cannot be read, as at the base. ${obstacle.summary}`, obstacle.remedy]
      : unit?.remote
        ? [`its source ${fetchesModules ? "could not" : "has to"} be downloaded.`, remedyForSource(fetchesModules)]
        : [
            "neither its state nor its old code is available.",
            `${init ? `Run \`${commandLine(init)}\` there, or give` : "Give"} --base.`,
          ];
    const parts = { place: { file, line: obstacle?.place?.line ?? 1 }, addresses: [], fix: { summary } };
    return findingOf("unchecked", { ...label, ...parts, message: `${name}: ${why}` }, [
      name,
      ...contentsOfChange(base, dirname(file)),
    ]);
  });
}

/** The files of one deployment that could not be read, on either side. */
export function unreadFiles(context: CheckContext): Finding[] {
  const { analysis } = context;
  const { base, baseFault, assignments, references, unit } = analysis.project;
  const home = placeOfAddress(analysis, { module: [] });
  const unchecked = (message: string, summary: string, place = home) =>
    context.finding("unchecked", { place, message, addresses: [], fix: { summary } }, [
      message,
      ...contentsOfChange(base, dirname(place.file)),
    ]);

  const unreadable = new Set(
    [...assignments.values()].flatMap(({ unreadable, place }) => (unreadable ? place.file : [])),
  );
  const [unresolved] = references.unresolved;
  // An edit of the code alone leaves what Terragrunt generates as it was.
  const isRegenerated =
    base
      ?.changed()
      ?.some((file) => !isConfigurationFile(file) && !file.endsWith(".lock.hcl") && OF_TERRAFORM.test(file)) ?? true;
  const generated = (isRegenerated && unit?.unknownFiles.filter(isConfigurationFile)) || [];
  return [
    ...(baseFault
      ? [
          unchecked(
            `The old code of ${analysis.deployment.name} cannot be read. ${baseFault.summary}`,
            "Give --base a commit at which the configuration is valid, or check with --state or --plan.",
          ),
        ]
      : []),
    ...[...unreadable]
      .filter((file) => base?.changed()?.includes(realPath(file)))
      .map((file) =>
        unchecked(
          `${basename(file)} has changed, and its values cannot be read.`,
          "Check with --plan, or decrypt it and check against the state.",
          { file, line: 1 },
        ),
      ),
    ...(unresolved
      ? [
          unchecked(
            `${andOthers(unresolved.name, new Set(references.unresolved.map(({ name }) => name)).size)} is not declared in any file, so expressions that use it are unknown.`,
            "If a file that declares it is generated, check with --plan.",
            lasting(analysis.project, unresolved.place),
          ),
        ]
      : []),
    ...generated.map((file) =>
      unchecked(
        `${basename(file)}: only Terragrunt can tell what it generates there.`,
        "Check the unit against its state, without --base.",
        lasting(analysis.project, { file, line: 1 }),
      ),
    ),
  ];
}

/** Where nothing finer is known of a change, the old and new bytes of a folder's changed files stand for it. */
function contentsOfChange(base: Base | undefined, dir: string): string[] {
  const files = base?.changed()?.filter((file) => isWithin(dir, file) && OF_TERRAFORM.test(file)) ?? [];
  return files.flatMap((file) =>
    [base?.before(base.top), base?.after(base.top)].map((tree) =>
      Buffer.from(tree?.read(file) ?? []).toString("base64"),
    ),
  );
}
