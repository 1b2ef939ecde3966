#!/bin/sh
# Judge a deploy on your own machine, and print a report to paste into the request for approval:
#
#   ./dry-run.sh 'app_version=2.4.1 workers=4' > approval.md
#
# It connects to no host. Keep what follows -- the same as in the pipeline, and the digest will be the same too.
set -eu

OVERRIDES="$*" exec vargate check --propose-env OVERRIDES --format markdown -- -i inventory.ini site.yml
