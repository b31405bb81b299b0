#!/usr/bin/env bash
# Runs the built command's tests on the current long-term release of Node, which it installs into .cache once.
set -euo pipefail
cd "$(dirname "$0")/.."
lts=26
home=$PWD/.cache/node-$lts

if [ ! -x "$home/bin/node" ]; then
  if command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --prefix "$home" --channel conda-forge "nodejs=$lts"
  else
    npm install --silent --global --prefix "$home" "node@$lts"
  fi
fi

export PATH=$home/bin:$PATH
node --version | grep "^v$lts\."
# The tests start the command with the Node that runs them.
node node_modules/vitest/vitest.mjs run --project unit test/cli/ test/released.test.ts
