# Check, wait for a reviewer, then run exactly what the reviewer saw in the first job's summary.
# Give the environment "production" required reviewers in the repo's settings.
name: Deploy with approval

on:
  workflow_dispatch:
    inputs:
      version:
        description: The version to deploy, such as 2.4.1
        type: string
      limit:
        description: Only these hosts or groups
        type: string
      tags:
        description: Only the tasks with these tags
        type: string

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    outputs:
      digest: ${{ steps.gate.outputs.digest }}
    steps:
      - uses: actions/checkout@v7

      - id: gate
        uses: vargate/vargate@main # Pin a release tag, or its commit.
        with:
          args: -i inventory.ini site.yml
          fields: app_version=version
          option-fields: |
            limit
            tags

  deploy:
    needs: check
    environment: production
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7

      - id: deploy
        uses: vargate/vargate@main
        with:
          command: run
          args: -i inventory.ini site.yml
          fields: app_version=version
          option-fields: |
            limit
            tags
          expect: ${{ needs.check.outputs.digest }}

      # One file says who deployed what, from which commit, and how it ended.
      - if: ${{ always() && steps.deploy.outputs.report-file != '' }}
        uses: actions/upload-artifact@v7
        with:
          name: deploy-record-${{ github.run_attempt }}
          path: ${{ steps.deploy.outputs.report-file }}
