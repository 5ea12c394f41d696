import type { Evidence, ManualReason, Need, ReportedMove, ReportedQuestion } from "../model/index.ts";

export function some(names: readonly string[]): string {
  return names.length > 4 ? `${names.slice(0, 3).join(", ")} and ${names.length - 3} more` : names.join(", ");
}

export function describeEvidence(evidence: Evidence): string {
  switch (evidence.kind) {
    case "address":
      return "same block as before";
    case "attributes":
      return `same ${some(evidence.attributes)}`;
    case "identity":
      return `same ${evidence.attribute}, which identifies it`;
    case "consumer":
      return `${evidence.address} uses its value in ${evidence.attribute}`;
    case "dependant":
      return `${evidence.address} depends on it, as before`;
    case "siblings":
      return "the rest of its module or resource moved the same way";
    case "key":
      return "same key";
    case "label":
      return "same resource name";
    case "import":
      return "an import block gives its ID";
    case "deployment":
      return `renamed the same way in ${evidence.name}`;
    case "answer":
      if (evidence.accepted === "exact") return "accepted as the only candidate, with every known argument equal";
      return evidence.accepted ? "accepted by your pattern, as the best candidate" : "you said so";
    case "elimination":
      return "the only identical object left after your answer";
  }
}

const MANUAL_REASONS: Readonly<Record<ManualReason, string>> = {
  "no-import": "its type cannot be imported",
  "no-id": "the state has no ID to import it by",
  "no-state": "importing it needs its ID, so run tfmoved with access to the state",
  secret: "its ID contains a secret, which is never written into a file",
  version: "required_version does not allow a removed block",
  declared: "its old address is still declared",
  deployments: "the blocks would be wrong in another deployment that loads their file",
  "import-exists": "an import block for that address leaves this deployment out, so add its ID there",
  "no-block":
    "`state mv` cannot change a type, and blocks are either turned off by --format script or wrong for some deployment",
};

export function describeManual(reason: ManualReason): string {
  return MANUAL_REASONS[reason];
}

export function describeMove({ evidence, differing, stakes, manual }: ReportedMove): string {
  // `describeAfterMove` says it better, where there is a plan to speak of.
  const edits = differing.length > 0 && !stakes?.afterMove ? [`edited: ${some(differing)}`] : [];
  return [...evidence.map(describeEvidence), ...edits, ...(manual ? [describeManual(manual)] : [])].join("; ");
}

function describeNeed({ kind, name }: Need): string {
  switch (kind) {
    case "variable":
      return `a value for var.${name} (--var, --var-file or TF_VAR_${name})`;
    case "workspace":
      return "the workspace's name (--workspace)";
    case "var-file":
      return `to know whether ${name} applies (--var-file)`;
    case "module":
      return `${name} to be installed (terraform init)`;
    case "data":
      return `the result of ${name}, which is not in the state`;
    case "resource":
      return `an attribute of ${name}, which matches nothing in the state`;
    case "file":
      return `the file ${name}`;
    case "function":
      return `the result of ${name}, which only Terraform can give`;
    case "error":
      return `a fix for this error: ${name}`;
  }
}

export function describeNeeds(needs: readonly Need[]): string {
  return `needs ${some(needs.map(describeNeed))}`;
}

export function describeDoubt({ reason, needs, candidates: [best] }: ReportedQuestion): string {
  const same = best && best.agreeing.length > 0 ? `same ${some(best.agreeing)}, but ` : "";
  switch (reason) {
    case "tie":
      return "several objects look the same, so the right match is unclear";
    case "edited":
      return `${same}different ${some(best?.differing ?? [])}`;
    case "provider":
      return `${same}a different provider configuration`;
    case "reference":
      return `${same}it refers to an object that also has an open question`;
    case "thin":
      return same ? `${same}that is too little to be sure` : "nothing to compare but the names";
    case "occupied":
      return `${same}it could also have been edited at its old address`;
    case "scope":
      return `${same}it leaves out a part of its ID, such as a namespace`;
    case "siblings":
      return `${same}other objects with the same key or in the same module do not match`;
    case "secret":
      return `${same}it is a secret: if you are rotating it, a move would keep the old value`;
    case "type":
      return `${same}a different type: accept it to keep the object under the new type`;
    case "assumed":
      return `its new address depends on an input that you did not give; ${describeNeeds(needs)}`;
    case "unknown":
      return `the block could not be evaluated; ${describeNeeds(needs)}`;
  }
}
