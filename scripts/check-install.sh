#!/usr/bin/env bash
# Installs saltscope outside the checkout in each way that the README gives, and runs it there.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

python3 -m zipfile --create ticket.zip "$checkout/samples/printed-output.txt" "$checkout/samples/state-failures.log"

analyses() {
  "$@" "$checkout/samples/healthy.log" | grep "nothing wrong"
  "$@" triage --fail-on never ticket.zip >reply.md
  grep -m 1 "state-failed" reply.md
  "$@" --format html --fail-on never ticket.zip >page.html
  # The report is packed in the page, so only a page that has drawn itself holds this heading.
  "${CHROMIUM:-chromium}" --headless --no-sandbox --disable-background-networking --user-data-dir="$work/browser" \
    --virtual-time-budget=10000 --dump-dom "file://$work/page.html" >drawn.html 2>/dev/null
  grep -o -m 1 '<span class="code">error · state-failed' drawn.html | sort -u
}

# Packing builds again, which would take dist/ away from any test that runs beside this one. So a copy is packed as built.
mkdir built
tar -C "$checkout" -c --exclude ./node_modules --exclude ./.git --exclude ./.cache . | tar -C built -x
(cd built && npm pkg delete scripts.prepare)

for origin in "$work/built" "git+file://$checkout"; do
  echo "Installing from $origin"
  rm -rf prefix ./*.tgz
  npm pack --silent "$origin" >/dev/null
  npm install --silent --global --prefix prefix ./saltscope-*.tgz
  analyses prefix/bin/saltscope
  grep -m 1 "^\.TH" prefix/lib/node_modules/saltscope/dist/saltscope.1
  grep "^preact " prefix/lib/node_modules/saltscope/dist/THIRD-PARTY-NOTICES.txt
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
