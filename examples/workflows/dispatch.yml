# A form with a version, a limit and tags. Ansible gets what was judged, never the form's own text.
name: Deploy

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
  deploy:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7

      - id: gate
        uses: vargate/vargate@main # Pin a release tag, or its commit.
        with:
          args: -i inventory.ini site.yml
          fields: app_version=version # The field's name. Its text would be logged.
          option-fields: |
            limit
            tags

      - name: Deploy
        env:
          VARS_FILE: ${{ steps.gate.outputs.vars-file }}
          LIMIT: ${{ steps.gate.outputs.limit }}
          TAGS: ${{ steps.gate.outputs.tags }}
        run: |
          if [ -z "$VARS_FILE" ]; then
            echo '::error::The form holds a secret, so there is no vars file. Deploy it as secrets.yml does, with "command: run".'
            exit 1
          fi
          ansible-playbook -i inventory.ini site.yml -e "@$VARS_FILE" ${LIMIT:+"--limit=$LIMIT"} ${TAGS:+"--tags=$TAGS"}
