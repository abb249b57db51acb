#!/bin/sh
# Installs gpunet and the locked versions of its dependencies into a new environment.
# Usage, from the repository's root: sh docker/install.sh FOLDER "EXTRA..."
set -eu
environment=$1
extras=${2-}

tools=$(mktemp -d)
trap 'rm -rf "$tools"' EXIT
python3 -m venv "$tools"
"$tools/bin/pip" install --quiet --no-cache-dir "uv==0.14.0"

set --
for extra in $extras; do
    set -- "$@" --extra "$extra"
done
UV_PROJECT_ENVIRONMENT=$environment "$tools/bin/uv" sync --locked --no-default-groups --no-editable \
    --no-cache --compile-bytecode --python python3 "$@"
