#!/bin/sh
# Makes the template database that OSCAR_DATABASE names, which must not exist yet.
set -eu
cd "$(dirname "$0")"
export DATABASE_URL="$OSCAR_DATABASE" DJANGO_SETTINGS_MODULE=settings
createdb --maintenance-db "${OSCAR_DATABASE%/*}/postgres" "${OSCAR_DATABASE##*/}"
"$OSCAR_PYTHON" -m django migrate --verbosity 0
"$OSCAR_PYTHON" -W ignore -m django shell --verbosity 0 --command "import seed"
