#!/usr/bin/env bash
# Installs saltscope outside the checkout in each way that the README gives, and runs it there.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

analyses() {
  "$@" "$checkout/samples/healthy.log" | grep "nothing wrong"
  "$@" --format html "$checkout/samples/healthy.log" | grep -c "<!doctype html>" >/dev/null
}

for origin in "$checkout" "git+file://$checkout"; do
  echo "Installing from $origin"
  rm -rf prefix ./*.tgz
  npm pack --silent "$origin" >/dev/null
  npm install --silent --global --prefix prefix ./saltscope-*.tgz
  analyses prefix/bin/saltscope
done

echo "The one file, alone"
cp prefix/lib/node_modules/saltscope/dist/saltscope.cjs alone.cjs
analyses node alone.cjs

echo "The library and its types"
mkdir user && cd user
echo '{"type": "module"}' >package.json
npm install --silent ../saltscope-*.tgz
cat >use.ts <<'END'
import { analyze, type Report } from "saltscope";
const report: Report = analyze("a:\n    Minion did not return. [Not connected]\n");
console.log(report.findings[0]?.code);
END
node "$checkout/node_modules/typescript/bin/tsc" --strict --module nodenext --target es2023 use.ts
node use.js | grep offline
