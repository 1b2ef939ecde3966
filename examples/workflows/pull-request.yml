# Show what a pull request changes on each host. Then judge the deploy as it would leave it, by the policies of the base branch.
name: Check the deploy

on: pull_request

permissions:
  actions: read # In a private repo, the upload needs it.
  contents: read
  security-events: write

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # policy-ref needs the base branch.

      - uses: vargate/vargate@main
        with:
          command: diff
          policy-ref: origin/${{ github.base_ref }}

      - id: gate
        uses: vargate/vargate@main # Pin a release tag, or its commit.
        with:
          args: -i inventory.ini site.yml
          policy-ref: origin/${{ github.base_ref }}

      - if: ${{ !cancelled() && (steps.gate.outputs.verdict == 'allow' || steps.gate.outputs.verdict == 'deny') }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.gate.outputs.sarif-file }}
          category: vargate
