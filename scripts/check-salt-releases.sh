#!/usr/bin/env bash
# Runs the tests on real Salt once for each release, or for those that are given.
set -euo pipefail
cd "$(dirname "$0")/.."
# 3006.25 is the last of its series to list a minion without cached data for every grain target.
# The wheel of 3007.14, which is the last of its own, declares no requirements and does not start.
(($#)) || set -- 3006.25 3007.16 newest

failed=()
for release; do
  SALT_RELEASE=$release npm run test:salt || failed+=("$release")
done
if ((${#failed[@]})); then
  echo "Failed on Salt ${failed[*]}" >&2
  exit 1
fi
echo "Passed on Salt $*"
