name: tfmoved
description: Fails a Terraform or OpenTofu change that lacks its moved blocks, and shows the fix
branding:
  icon: shuffle
  color: purple

inputs:
  directory:
    description: The folders to check, one per line
    default: .
  recursive:
    description: Whether to check every changed root module under them
    default: "true"
  base:
    description: The commit to compare with. By default a pull request's target, or what the default branch was before this change
  var-files:
    description: Variable files, one per line
  fail-on:
    description: What else fails the check, as destroy, unchecked or both
  fetch-modules:
    description: Whether to download the old and the new version of each changed module call, with the binary on PATH
    default: "false"
  binary:
    description: Whose language rules apply, terraform or tofu. It is run only to fetch modules

outputs:
  report:
    description: The path of the Markdown report, which fits a pull-request comment
    value: ${{ steps.check.outputs.report }}

runs:
  using: composite
  steps:
    - name: Build tfmoved
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        npm ci --include=dev --ignore-scripts --no-audit --no-fund
        npm run build

    # Inputs reach the script only as variables, so none is ever read as code.
    - name: Check the moves
      id: check
      shell: bash
      env:
        DIRECTORIES: ${{ inputs.directory }}
        RECURSIVE: ${{ inputs.recursive }}
        BASE: ${{ inputs.base }}
        VAR_FILES: ${{ inputs.var-files }}
        FAIL_ON: ${{ inputs.fail-on }}
        FETCH_MODULES: ${{ inputs.fetch-modules }}
        BINARY: ${{ inputs.binary }}
        QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
        PUSH_BASE: ${{ github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
