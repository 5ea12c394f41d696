import { SAY } from "./messages.ts";

/** The part that every sh script shares. `powershell-runtime.ts` mirrors it, function by function. */
export const SH_RUNTIME = String.raw`
# The rest is the same in every script.

say() { printf '%s\n' "$1"; }
fail() { say "Error: $1" >&2; exit 1; }
field() { tr ',' '\n' <"$2" | sed -n "/\"$1\":/{s/.*\"$1\": *//;s/[^[:graph:]]//g;s/[\"}]//g;p;q;}"; }
stamp() { say "$(field lineage "$1") $(field serial "$1")"; }
# Leaves out what a push may rewrite.
digest() {
  tr -d ' \r\n' <"$1" |
    sed 's/"terraform_version":"[^"]*"//;s/"serial":[0-9]*//;s/"lineage":"[^"]*"//;s/],"check_results":.*//' | cksum
}

online() (
  cd -P -- "$dir"
  [ -z "$workspace" ] || export TF_WORKSPACE="$workspace"
  [ "$binary" != terragrunt ] || set -- run --non-interactive --tf-forward-stdout -- "$@"
  exec "$binary" "$@"
)

# Works on the copies, out of reach of the backend and of OpenTofu's encryption.
offline() (
  cd -P -- "$dir"
  if [ "$binary" = terragrunt ]; then
    [ -f "$work/info" ] || terragrunt info print --non-interactive >"$work/info"
    binary=$(sed -n 's/.*"terraform_binary": *"\([^"]*\)".*/\1/p' "$work/info")
  fi
  unset TF_DATA_DIR TF_WORKSPACE TF_ENCRYPTION
  exec "$binary" -chdir="$work" "$@"
)

pull() {
  if [ -z "$file" ]; then online state pull; elif [ -e "$file" ]; then cat -- "$file"; fi >"$1"
  # Some backends print a blank state where there is none yet.
  [ -n "$(field lineage "$1")" ] || [ -n "$file" ] || : >"$1"
}

push() {
  if [ -z "$file" ]; then online state push "$1"
  elif [ -h "$file" ]; then cat "$1" >"$file"
  else cp -- "$1" "$file.tfmoved"; mv -f -- "$file.tfmoved" "$file"
  fi
}

state_mv() {
  "state_$1"
  say "$2 -> $4"
  if [ "$1" = "$3" ]; then set -- -state="$1.tfstate" "$2" "$4"
  else set -- -state="$1.tfstate" -state-out="$3.tfstate" -backup-out=out.backup "$2" "$4"
  fi
  offline state mv -backup=in.backup "$@" >/dev/null
}

# Sets $fits to the sides, old and new, whose addresses the copy of state $1 has.
compare() {
  if [ -s "$work/$1.tfstate" ]; then offline state list -state="$1.tfstate"; fi >"$work/all"
  { "old_$1"; "new_$1"; } >"$work/touched"
  grep -Fxf "$work/touched" "$work/all" | sort >"$work/found"
  fits=
  for each in old new; do
    if "$each"_"$1" | sort | cmp -s - "$work/found"; then fits=$fits$each; fi
  done
}

# Sets $side to where the last run left state $1, if its record tells.
recall() {
  side=
  [ -d "$run" ] || return 0
  read -r start end <"$run/sides"
  now=$(digest "$work/$1.tfstate")
  if [ "$now" = "$(digest "$run/$1.tfstate")" ]; then side=$start
  elif [ -f "$run/$1.pushed" ]; then side=$end
  elif [ -f "$run/$1.pushing" ] && [ "$now" = "$(cat "$run/$1.pushing")" ]; then side=$end; : >"$run/$1.pushed"
  fi
}

# Sets $side to where state $1 stands, or refuses it.
locate() {
  [ -z "$lineage" ] || [ "$lineage" = "$(field lineage "$work/$1.tfstate")" ] ||
    fail "${SAY.lineage}"
  compare "$1"
  recall "$1"
  if [ "$fits" = oldnew ]; then
    if [ ! -d "$run" ] && [ "$from" = old ]; then
      if [ -z "$serial" ] || [ "$serial" = "$(field serial "$work/$1.tfstate")" ]; then side=old; fi
    fi
    [ -n "$side" ] || fail "${SAY.undecided}"
  elif [ "$side" = "$to" ] && [ "$fits" != "$to" ] && [ "$start" = "$from" ]; then
    fail "${SAY.ranBefore}"
  else
    side=$fits
    [ -n "$side" ] || fail "${SAY.addresses}"
  fi
}

main() {
  unset CDPATH
  export LC_ALL=C
  here=$(dirname -- "$0")
  case $(basename -- "$0") in tfmoved-move.sh | tfmoved-undo.sh)
    if [ -f "$here/tfmoved-move.sh" ] && [ -f "$here/tfmoved-undo.sh" ]; then cd -P -- "$here"; fi
  esac
  umask 077
  mkdir -p "$backups"
  say '*' >"$backups/../.gitignore"
  rm -rf "$backups"/work.*
  work=$PWD/$backups/work.$$
  trap 'rm -rf "$work"' EXIT
  trap 'exit 1' HUP INT PIPE TERM
  mkdir "$work" "$work/run"
  runs=0
  while [ -d "$backups/$((runs + 1))" ]; do runs=$((runs + 1)); done
  run=$backups/$runs

  pending= start=
  for i in $states; do
    "state_$i"
    pull "$work/$i.tfstate"
    locate "$i"
    [ "$side" = "$to" ] || pending="$pending $i"
  done
  [ -n "$pending" ] || { say "${SAY.nothing}"; return; }

  if [ "$pending" = " $states" ]; then
    run=$backups/$((runs + 1))
    cp "$work"/*.tfstate "$work/run"
    say "$from $to" >"$work/run/sides"
    mv "$work/run" "$run"
    say "${SAY.backedUp}"
  else
    # The last run stopped between two pushes, so make the same moves from its backups.
    [ "$start" = "$from" ] || fail "${SAY.halfway}"
    cp "$run"/*.tfstate "$work"
  fi

  moves
  for i in $pending; do
    "state_$i"
    compare "$i"
    [ "$fits" = "$to" ] || [ "$fits" = oldnew ] || fail "${SAY.astray}"
    # With the very next serial, the push itself refuses a state that anyone has written since.
    last=$(field serial "$run/$i.tfstate" | tr -cd 0-9)
    sed "1,5s/\"serial\": *[0-9]*/\"serial\": $((last + 1))/" "$work/$i.tfstate" >"$work/$i.next"
  done

  set -- $pending
  while [ $# -gt 0 ]; do
    for i do
      "state_$i"
      pull "$work/latest"
      [ "$(stamp "$work/latest")" = "$(stamp "$run/$i.tfstate")" ] ||
        fail "${SAY.changed}"
    done
    "state_$1"
    digest "$work/$1.next" >"$run/$1.pushing"
    push "$work/$1.next"
    : >"$run/$1.pushed"
    say "${SAY.pushed}"
    shift
  done
  say "${SAY.done}"
}

main </dev/null
`;
