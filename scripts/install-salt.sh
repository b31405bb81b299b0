#!/usr/bin/env bash
# Installs the release of Salt that $SALT_RELEASE names into .cache, once, and prints its bin folder.
set -euo pipefail
cd "$(dirname "$0")/.."
release=${SALT_RELEASE:-3006.25}
mkdir -p .cache
# A virtual environment keeps its own path, and .cache may be a link that checkouts share.
home=$(realpath .cache)/salt-$release

if [ ! -e "$home/installed" ]; then
  # Python builds from version managers are seldom optimised, and Salt starts Python hundreds of times.
  python=${PYTHON:-$(/usr/bin/python3 -c 'import ensurepip' 2>/dev/null && echo /usr/bin/python3 || echo python3)}
  "$python" -m venv --clear "$home"
  # Most of Salt's modules are never loaded, so each is compiled at its first use.
  # Salt 3008 needs a C library that takes minutes to compile with optimisation.
  CFLAGS=-O0 "$home/bin/pip" install --quiet --no-compile "salt$([ "$release" = newest ] || echo "==$release")" >&2
  touch "$home/installed"
fi
echo "$home/bin"
