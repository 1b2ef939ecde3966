# Both hooks judge the whole repo, since a change to one file can break what another relies on.
- id: vargate-audit
  name: vargate audit
  description: Audit an Ansible repo for silent precedence and trust mistakes. Builds vargate with Go.
  entry: vargate audit
  language: golang
  pass_filenames: false
  always_run: true
  # Warnings do not fail the hook, and would otherwise never be shown.
  verbose: true
- id: vargate-audit-system
  name: vargate audit
  description: The same, with the vargate that is on PATH.
  entry: vargate audit
  language: system
  pass_filenames: false
  always_run: true
  verbose: true
