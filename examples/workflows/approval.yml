# Check, wait for a reviewer, then run exactly what the reviewer saw in the first job's summary.
# Give the environment "production" required reviewers in the repo's settings.
name: Deploy with approval

on:
  workflow_dispatch:
    inputs:
      overrides:
        description: Extra vars, such as app_version=2.4.1 workers=4
        type: string

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    outputs:
      digest: ${{ steps.gate.outputs.digest }}
    steps:
      - uses: actions/checkout@v4

      - id: gate
        uses: vargate/vargate@main # Pin a release tag, or its commit.
        with:
          args: -i inventory.ini site.yml
          propose-input: overrides

  deploy:
    needs: check
    environment: production
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4

      - uses: vargate/vargate@main
        with:
          command: run
          args: -i inventory.ini site.yml
          propose-input: overrides
          expect: ${{ needs.check.outputs.digest }}
