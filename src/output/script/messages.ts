/** What the scripts print. Both shells read these between double quotes, and fill in the variables of the same name. */
export const SAY = {
  lineage: "$name is not the one that this script was made for: its lineage differs.",
  addresses: "$name does not have the addresses that this script expects. Run tfmoved again.",
  ranBefore: "This script has already run, and $name has changed since. Run tfmoved again.",
  undecided:
    "Cannot tell whether $name has had these moves, as its addresses are the same either way. Run tfmoved again.",
  halfway: "Only some of the states have had the moves. Finish with the script that began, where it ran.",
  astray: "The moves did not give the expected addresses in a copy of $name, so it was not pushed.",
  changed: "$name has changed since it was backed up, so it was not pushed.",
  nothing: "Nothing to do: the objects are at their $to addresses.",
  backedUp: "Backed up to $run, unencrypted. Delete it when you no longer need it.",
  pushed: "Wrote $name.",
  done: "Done: the objects are at their $to addresses.",
} as const;
