#!/bin/sh
# Build the static replay viewer into FOLDER, from scratch. PYTHON names an interpreter that has Spillover installed.
set -eu

if [ "$#" -ne 1 ]; then
    echo "usage: $0 FOLDER" >&2
    exit 2
fi

project_python="$(dirname "$0")/../.venv/bin/python"
[ -x "$project_python" ] || project_python=python3
exec "${PYTHON:-$project_python}" -m spillover.viewer.bundle "$1"
