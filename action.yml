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
      Never paste a form field in here: use fields, option-fields or propose-input. Only diff can do without them.
  command:
    description: >-
      check to judge the command, run to judge it and then start ansible-playbook with what was judged,
      or diff to show what a pull request changes.
    default: check
  ref:
    description: What diff compares with. For a pull request it is the target branch, which needs a checkout with fetch-depth 2.
  fields:
    description: >-
      The workflow_dispatch inputs that each fill one variable, as VAR=INPUT, one a line. They are not trusted,
      and are read from the event file, so the runner does not log them.
  option-fields:
    description: The same for those that fill limit, tags or skip-tags, as NAME=INPUT.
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
    description: The digest that was approved, or the path of its JSON report. Any other run is denied. An empty value is an error.
    default: any
  waive:
    description: RULE or RULE:VARIABLE for each denial to let through in this run, one a line. The config must list the rule as waivable.
  reason:
    description: Why, for waive.
  age-key:
    description: The age key that opens encrypted overrides. Pass it from a secret.
  secret-env:
    description: Extra vars whose values are in the step's environment, as VAR=ENVNAME, one a line. A check may give VAR alone.
  inventory-snapshot:
    description: A file with the output of ansible-inventory --list, for a dynamic inventory.
  ansible-version:
    description: The version of ansible-core that will run it, such as "2.16", in quotes. By default the config decides.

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
  limit:
    description: After a check that passes, the value to give --limit in place of the command's own. Empty if there is none.
    value: ${{ steps.gate.outputs.limit }}
  tags:
    description: The same for --tags.
    value: ${{ steps.gate.outputs.tags }}
  skip-tags:
    description: The same for --skip-tags.
    value: ${{ steps.gate.outputs.skip-tags }}
  report-file:
    description: The JSON report. After run, it has the playbook's exit status too.
    value: ${{ steps.gate.outputs.report-file }}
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
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"

    - id: gate
      name: Judge the command
      shell: bash
      env:
        VARGATE_BINARY: ${{ steps.install.outputs.binary }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_REF: ${{ inputs.ref }}
        INPUT_FIELDS: ${{ inputs.fields }}
        INPUT_OPTION_FIELDS: ${{ inputs.option-fields }}
        INPUT_PROPOSE_INPUT: ${{ inputs.propose-input }}
        INPUT_PROPOSE: ${{ inputs.propose }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_POLICY: ${{ inputs.policy }}
        INPUT_POLICY_REF: ${{ inputs.policy-ref }}
        INPUT_CONTEXT: ${{ inputs.context }}
        INPUT_EXPECT: ${{ inputs.expect }}
        INPUT_WAIVE: ${{ inputs.waive }}
        INPUT_REASON: ${{ inputs.reason }}
        INPUT_AGE_KEY: ${{ inputs.age-key }}
        INPUT_SECRET_ENV: ${{ inputs.secret-env }}
        INPUT_INVENTORY_SNAPSHOT: ${{ inputs.inventory-snapshot }}
        INPUT_ANSIBLE_VERSION: ${{ inputs.ansible-version }}
      run: exec "$VARGATE_BINARY" action
