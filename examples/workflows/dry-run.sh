#!/bin/sh
# Judge a deploy on your own machine, and print a report to paste into the request for approval:
#
#   ./dry-run.sh VERSION [LIMIT [TAGS]] > approval.md
#
# It connects to no host. Keep the fields and what follows -- the same as in the pipeline, and the digest will be the same too.
set -eu

export VERSION="${1-}" LIMIT="${2-}" TAGS="${3-}"
exec vargate check --field app_version=VERSION --option-field limit=LIMIT --option-field tags=TAGS \
  --format markdown -- -i inventory.ini site.yml
