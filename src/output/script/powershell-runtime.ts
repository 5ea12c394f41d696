import { SAY } from "./messages.ts";

/** The part that every PowerShell script shares. It mirrors `sh-runtime.ts`, and keeps to what PowerShell 5.1 has. */
export const POWERSHELL_RUNTIME = String.raw`
# The rest is the same in every script.

function Read-Text($path) { if ([IO.File]::Exists($path)) { [IO.File]::ReadAllText($path) } else { '' } }
function Write-Text($path, $text) { [IO.File]::WriteAllText($path, $text) }
function Get-Field($key, $text) { [regex]::Match($text, '"' + $key + '": *"?([^",}\r\n]*)').Groups[1].Value }
function Get-Stamp($text) { "$(Get-Field lineage $text) $(Get-Field serial $text)" }
# Leaves out what a push may rewrite.
function Get-Digest($text) {
  $text = $text -replace '[ \r\n]'
  foreach ($part in '"terraform_version":"[^"]*"', '"serial":\d*', '"lineage":"[^"]*"', '],"check_results":.*') {
    $text = ([regex]$part).Replace($text, '', 1)
  }
  [Convert]::ToBase64String([Security.Cryptography.SHA256]::Create().ComputeHash([Text.Encoding]::UTF8.GetBytes($text)))
}

# Starts the process itself, since PowerShell's versions differ in how they pass quotes and decode output.
function Invoke-Program($program, $words, $dir = '.', $variables = @{}) {
  $info = New-Object Diagnostics.ProcessStartInfo
  $info.FileName = @(Get-Command $program -CommandType Application)[0].Path
  $info.Arguments = ($words | ForEach-Object { '"' + ($_ -replace '(\\*)"', '$1$1\"' -replace '(\\+)$', '$1$1') + '"' }) -join ' '
  $info.WorkingDirectory = [IO.Path]::Combine($root, $dir)
  $info.UseShellExecute = $false
  $info.RedirectStandardOutput = $true
  $info.StandardOutputEncoding = [Text.Encoding]::UTF8
  foreach ($key in $variables.Keys) {
    if ($variables[$key]) { $info.EnvironmentVariables[$key] = $variables[$key] } else { $info.EnvironmentVariables.Remove($key) }
  }
  $process = [Diagnostics.Process]::Start($info)
  $output = $process.StandardOutput.ReadToEnd()
  $process.WaitForExit()
  if ($process.ExitCode -ne 0) { throw "$program failed with exit code $($process.ExitCode)." }
  $output
}

function Invoke-Online($state, $words) {
  $variables = if ($state.workspace) { @{ TF_WORKSPACE = $state.workspace } } else { @{} }
  if ($state.binary -eq 'terragrunt') { $words = @('run', '--non-interactive', '--tf-forward-stdout', '--') + $words }
  Invoke-Program $state.binary $words $state.dir $variables
}

# Works on the copies, out of reach of the backend and of OpenTofu's encryption.
function Invoke-Offline($state, $words) {
  if ($state.binary -eq 'terragrunt' -and -not $state.engine) {
    $state.engine = (Invoke-Program terragrunt @('info', 'print', '--non-interactive') $state.dir | ConvertFrom-Json).terraform_binary
  }
  $program = if ($state.engine) { $state.engine } else { $state.binary }
  Invoke-Program $program (@("-chdir=$work") + $words) $state.dir @{ TF_DATA_DIR = ''; TF_WORKSPACE = ''; TF_ENCRYPTION = '' }
}

function Protect-Path($path) {
  $null = if ([Environment]::OSVersion.Platform -eq 'Unix') { Invoke-Program chmod @('-R', 'go-rwx', $path) } else {
    $rights = if ([IO.Directory]::Exists($path)) { '(OI)(CI)F' } else { 'F' }
    Invoke-Program icacls @($path, '/inheritance:r', '/grant:r', "*$([Security.Principal.WindowsIdentity]::GetCurrent().User):$rights")
  }
}

function Receive-State($state) {
  if ($state.file) { return Read-Text ([IO.Path]::Combine($root, $state.file)) }
  $text = Invoke-Online $state @('state', 'pull')
  # Some backends print a blank state where there is none yet.
  if (Get-Field lineage $text) { $text } else { '' }
}

function Send-State($state, $path) {
  if (-not $state.file) { $null = Invoke-Online $state @('state', 'push', $path); return }
  $file = [IO.Path]::Combine($root, $state.file)
  $exists = [IO.File]::Exists($file)
  if ($exists -and (Get-Item -Force -LiteralPath $file).LinkType) { Write-Text $file (Read-Text $path); return }
  Write-Text "$file.tfmoved" ''
  Protect-Path "$file.tfmoved"
  Write-Text "$file.tfmoved" (Read-Text $path)
  if ($exists) { [IO.File]::Replace("$file.tfmoved", $file, [NullString]::Value) } else { [IO.File]::Move("$file.tfmoved", $file) }
}

function Move-Object($source, $address, $target, $destination) {
  Write-Host "$address -> $destination"
  $words = @('state', 'mv', '-backup=in.backup', "-state=$source.tfstate")
  if ($source -ne $target) { $words += "-state-out=$target.tfstate", '-backup-out=out.backup' }
  $null = Invoke-Offline ($states | Where-Object { $_.index -eq $source }) ($words + $address + $destination)
}

# The sides, old and new, whose addresses the copy of a state has.
function Compare-Addresses($state) {
  $copy = "$($state.index).tfstate"
  $all = if (Read-Text "$work/$copy") { Invoke-Offline $state @('state', 'list', "-state=$copy") } else { '' }
  $found = [Collections.Generic.HashSet[string]]::new([string[]]($all -split '\r?\n'))
  $found.IntersectWith([string[]]($state.old + $state.new))
  -join @('old', 'new' | Where-Object { $found.SetEquals([string[]]$state[$_]) })
}

# Where the last run left a state, if its record tells.
function Get-RecordedSide($state, $text) {
  if (-not $start) { return }
  $record = "$root/$run/$($state.index)"
  $now = Get-Digest $text
  if ($now -ceq (Get-Digest (Read-Text "$record.tfstate"))) { $start }
  elseif ([IO.File]::Exists("$record.pushed")) { $end }
  elseif ($now -ceq (Read-Text "$record.pushing")) { $end; Write-Text "$record.pushed" '' }
}

# Where a state stands, unless it is refused.
function Get-Side($state, $text) {
  $name = $state.name
  if ($state.lineage -and $state.lineage -cne (Get-Field lineage $text)) {
    throw "${SAY.lineage}"
  }
  $fits = Compare-Addresses $state
  $side = Get-RecordedSide $state $text
  if ($fits -eq 'oldnew') {
    if (-not $start -and $from -eq 'old' -and $state.serial -in '', (Get-Field serial $text)) { $side = 'old' }
    if (-not $side) { throw "${SAY.undecided}" }
    return $side
  }
  if ($side -eq $to -and $fits -ne $to -and $start -eq $from) { throw "${SAY.ranBefore}" }
  if (-not $fits) { throw "${SAY.addresses}" }
  $fits
}

$root = (Get-Location -PSProvider FileSystem).ProviderPath
if ($PSCommandPath -match '[\\/]tfmoved-(move|undo)\.ps1$' -and
  [IO.File]::Exists("$PSScriptRoot/tfmoved-move.ps1") -and [IO.File]::Exists("$PSScriptRoot/tfmoved-undo.ps1")) { $root = $PSScriptRoot }
$work = "$root/$backups/work.$PID"
try {
  $null = [IO.Directory]::CreateDirectory("$root/$backups")
  Protect-Path "$root/$backups"
  Write-Text "$root/$backups/../.gitignore" '*'
  foreach ($stale in [IO.Directory]::GetDirectories("$root/$backups", 'work.*')) { [IO.Directory]::Delete($stale, $true) }
  $null = [IO.Directory]::CreateDirectory("$work/run")
  $runs = 0
  while ([IO.Directory]::Exists("$root/$backups/$($runs + 1)")) { $runs++ }
  $run = "$backups/$runs"
  $start, $end = -split (Read-Text "$root/$run/sides")

  $pending = @(foreach ($state in $states) {
    $text = Receive-State $state
    Write-Text "$work/$($state.index).tfstate" $text
    if ((Get-Side $state $text) -ne $to) { $state }
  })
  if (-not $pending) { Write-Host "${SAY.nothing}"; return }

  if ($pending.Count -eq $states.Count) {
    $run = "$backups/$($runs + 1)"
    foreach ($i in $states.index) { [IO.File]::Copy("$work/$i.tfstate", "$work/run/$i.tfstate") }
    Write-Text "$work/run/sides" "$from $to"
    Protect-Path "$work/run"
    [IO.Directory]::Move("$work/run", "$root/$run")
    Write-Host "${SAY.backedUp}"
  } else {
    # The last run stopped between two pushes, so make the same moves from its backups.
    if ($start -ne $from) { throw "${SAY.halfway}" }
    foreach ($i in $states.index) { [IO.File]::Copy("$root/$run/$i.tfstate", "$work/$i.tfstate", $true) }
  }

  Invoke-Moves
  foreach ($state in $pending) {
    $i, $name = $state.index, $state.name
    if ((Compare-Addresses $state) -notin $to, 'oldnew') { throw "${SAY.astray}" }
    # With the very next serial, the push itself refuses a state that anyone has written since.
    $next = 1 + (Get-Field serial (Read-Text "$root/$run/$i.tfstate"))
    Write-Text "$work/$i.next" ([regex]'"serial": *\d+').Replace((Read-Text "$work/$i.tfstate"), '"serial": ' + $next, 1)
  }

  while ($pending) {
    foreach ($state in $pending) {
      $i, $name = $state.index, $state.name
      if ((Get-Stamp (Receive-State $state)) -cne (Get-Stamp (Read-Text "$root/$run/$i.tfstate"))) {
        throw "${SAY.changed}"
      }
    }
    $state, $pending = $pending
    $i, $name = $state.index, $state.name
    Write-Text "$root/$run/$i.pushing" (Get-Digest (Read-Text "$work/$i.next"))
    Send-State $state "$work/$i.next"
    Write-Text "$root/$run/$i.pushed" ''
    Write-Host "${SAY.pushed}"
  }
  Write-Host "${SAY.done}"
} catch {
  # Without a file of its own, exit would close the user's session.
  if (-not $PSCommandPath) { throw }
  [Console]::Error.WriteLine("Error: $($_.Exception.Message)")
  exit 1
} finally {
  if ([IO.Directory]::Exists($work)) { [IO.Directory]::Delete($work, $true) }
}
`;
