# Two safe ways to pass a secret. Neither reaches Ansible's arguments or the disk.
#
# From the form: make a key with age-keygen, and store it as the secret VARGATE_AGE_KEY. Whoever fills in the form
# runs "vargate encrypt -r PUBLIC_KEY" and types db_password=age:... into the box.
# From GitHub's secrets: name the variable in secret-env.
name: Deploy with secrets

on:
  workflow_dispatch:
    inputs:
      overrides:
        description: Extra vars. Encrypt a secret with vargate encrypt first.
        type: string

permissions:
  contents: read

jobs:
  deploy:
    environment: production
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4

      - uses: vargate/vargate@main # Pin a release tag, or its commit.
        env:
          BECOME_PASSWORD: ${{ secrets.BECOME_PASSWORD }}
        with:
          command: run
          args: -i inventory.ini site.yml
          propose-input: overrides
          age-key: ${{ secrets.VARGATE_AGE_KEY }}
          secret-env: ansible_become_password=BECOME_PASSWORD
