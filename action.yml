name: vargate
description: Judge an ansible-playbook command and its extra vars before it runs.
author: The vargate authors
branding:
  icon: shield
  color: green

inputs:
  args:
    description: >-
      The arguments of ansible-playbook. They are split as a shell would split them, and nothing is expanded.
      Never paste a form field in here: use propose-input. Only diff can do without them.
  command:
    description: >-
      check to judge the command, run to judge it and then start ansible-playbook with what was judged,
      or diff to show what a pull request changes.
    default: check
  ref:
    description: What diff compares with. For a pull request it is the target branch, which needs a checkout with fetch-depth 2.
  propose-input:
    description: >-
      The name of the workflow_dispatch input that holds the box: untrusted free text with extra vars.
      It is read from the event file, so the runner does not log it.
  propose:
    description: The box as text. The runner logs it before the step starts, so prefer propose-input.
  working-directory:
    description: The folder to work in, from the root of the workspace.
    default: .
  mode:
    description: enforce, or warn to report denials and go on. By default the config decides.
  config:
    description: The config file, if it is not .vargate.yml.
  policy:
    description: Folders of custom Rego policies, one a line.
  policy-ref:
    description: The git ref that config and policies come from, so that a branch cannot loosen its own gate.
  context:
    description: KEY=VALUE for custom policies, one a line.
  expect:
    description: The digest that was approved. Any other run is denied. An empty value is an error.
    default: any
  age-key:
    description: The age key that opens encrypted overrides. Pass it from a secret.
  secret-env:
    description: Extra vars whose values are in the step's environment, as VAR=ENVNAME, one a line. A check may give VAR alone.
  inventory-snapshot:
    description: A file with the output of ansible-inventory --list, for a dynamic inventory.

outputs:
  verdict:
    description: allow, deny or error.
    value: ${{ steps.gate.outputs.verdict }}
  digest:
    description: What was judged, for the input expect of a later job.
    value: ${{ steps.gate.outputs.digest }}
  vars-file:
    description: After a check that passes, the file of judged extra vars for -e @FILE. Empty if one is a secret that may not be written to disk.
    value: ${{ steps.gate.outputs.vars-file }}
  sarif-file:
    description: The SARIF report.
    value: ${{ steps.gate.outputs.sarif-file }}

# Every input travels in the environment. None is pasted into a script.
runs:
  using: composite
  steps:
    - id: install
      name: Install vargate
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"

    - id: gate
      name: Judge the command
      shell: bash
      env:
        VARGATE_BINARY: ${{ steps.install.outputs.binary }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_REF: ${{ inputs.ref }}
        INPUT_PROPOSE_INPUT: ${{ inputs.propose-input }}
        INPUT_PROPOSE: ${{ inputs.propose }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_POLICY: ${{ inputs.policy }}
        INPUT_POLICY_REF: ${{ inputs.policy-ref }}
        INPUT_CONTEXT: ${{ inputs.context }}
        INPUT_EXPECT: ${{ inputs.expect }}
        INPUT_AGE_KEY: ${{ inputs.age-key }}
        INPUT_SECRET_ENV: ${{ inputs.secret-env }}
        INPUT_INVENTORY_SNAPSHOT: ${{ inputs.inventory-snapshot }}
      run: exec "$VARGATE_BINARY" action
