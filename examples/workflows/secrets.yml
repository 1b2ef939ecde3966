# Two safe ways to pass a secret. Neither reaches Ansible's arguments or the disk.
#
# From the form: make a key with age-keygen, and store it as the secret VARGATE_AGE_KEY. Whoever fills in the form
# runs "vargate encrypt -r PUBLIC_KEY" and types the age:... value into the field.
# From GitHub's secrets: name the variable in secret-env.
name: Deploy with secrets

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
      db_password:
        description: A new database password, from vargate encrypt
        type: string

permissions:
  contents: read

jobs:
  deploy:
    environment: production
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7

      - uses: vargate/vargate@main # Pin a release tag, or its commit.
        env:
          BECOME_PASSWORD: ${{ secrets.BECOME_PASSWORD }}
        with:
          command: run
          args: -i inventory.ini site.yml
          fields: |
            app_version=version
            db_password
          option-fields: |
            limit
            tags
          age-key: ${{ secrets.VARGATE_AGE_KEY }}
          secret-env: ansible_become_password=BECOME_PASSWORD
