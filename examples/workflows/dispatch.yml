# A form with a box for extra vars. Ansible gets the vars that were judged, never the box itself.
name: Deploy

on:
  workflow_dispatch:
    inputs:
      overrides:
        description: Extra vars, such as app_version=2.4.1 workers=4
        type: string

permissions:
  contents: read

jobs:
  deploy:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4

      - id: gate
        uses: vargate/vargate@main # Pin a release tag, or its commit.
        with:
          args: -i inventory.ini site.yml
          propose-input: overrides # The field's name. Its text would be logged.

      - name: Deploy
        env:
          VARS_FILE: ${{ steps.gate.outputs.vars-file }}
        run: ansible-playbook -i inventory.ini site.yml -e "@$VARS_FILE"
