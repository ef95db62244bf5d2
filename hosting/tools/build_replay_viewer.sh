#!/bin/sh
# `coworld build` looks for this hook beside the templates.
exec "$(dirname "$0")/../../tools/build_replay_viewer.sh" "$@"
