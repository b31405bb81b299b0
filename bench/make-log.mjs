#!/usr/bin/env node
// Writes a made-up but realistic `salt-run state.event` capture, and the faults planted in it.
//
// usage: make-log.mjs PROFILE MEGABYTES OUT [SEED]     writes OUT.log and OUT.expected.json
//   chatty     2,000 minions, small events: pings, commands, probes, auth, beacons
//   highstate  500 minions, state runs of 200 states, about 85 kB a return
import { closeSync, openSync, writeFileSync, writeSync } from "node:fs";

const [profile, megabytes, out, seed = "1"] = process.argv.slice(2);
if (!["chatty", "highstate"].includes(profile) || !(megabytes > 0) || !out) {
  console.error("usage: make-log.mjs chatty|highstate MEGABYTES OUT [SEED]");
  process.exit(2);
}

let state = Math.imul(Number(seed), 2654435761) >>> 0;
function random() {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return state / 2 ** 32;
}
const below = (n) => Math.floor(random() * n);
const pick = (items) => items[below(items.length)];

const ROLES = ["web", "db", "cache", "queue", "build"];
const fleet = Array.from({ length: profile === "chatty" ? 2000 : 500 }, (_, i) => ({
  id: `${ROLES[i % 5]}-${String(i).padStart(4, "0")}.dc${i % 3}.example.net`,
  role: ROLES[i % 5],
}));
// A ghost is an accepted key with no cache: every grain target lists it. A down minion has its cache.
for (const fault of ["ghost", "ghost", "down", "down", "down"]) pick(fleet.filter((m) => !m.fault)).fault = fault;

/** JSON with the separators that Python writes. */
function python(value) {
  if (Array.isArray(value)) return `[${value.map(python).join(", ")}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([k, v]) => `${JSON.stringify(k)}: ${python(v)}`)
    .join(", ")}}`;
}

const START = Date.UTC(2026, 2, 2, 8);
const stamp = (micros) =>
  new Date(START + Math.floor(micros / 1e3)).toISOString().slice(0, 23) + String(micros % 1e3).padStart(3, "0");
const jidAt = (micros) => stamp(micros).replace(/\D/g, "");

const file = openSync(`${out}.log`, "w");
const expected = { about: `Made up: ${profile}, seed ${seed}.`, events: 0, complete: true, jobs: [] };
let queue = [];
let bytes = 0;
const emit = (at, tag, data) => queue.push({ at, tag, data });

function flush(until) {
  queue.sort((a, b) => a.at - b.at);
  for (const { at, tag, data } of queue.filter((event) => event.at < until)) {
    bytes += writeSync(file, `${tag}\t${python({ ...data(), _stamp: stamp(at) })}\n`);
    expected.events++;
  }
  queue = queue.filter((event) => event.at >= until);
}

function publish(at, tgt_type, tgt, fun, arg, targeted) {
  const jid = jidAt(at);
  const minions = targeted.map((m) => m.id);
  emit(at + 400, jid, () => ({ minions }));
  emit(at + 1500, `salt/job/${jid}/new`, () => ({ jid, tgt_type, tgt, user: "root", fun, arg, minions, missing: [] }));
  return jid;
}

function reply(at, jid, fun, fun_args, { id }, body, retcode = 0) {
  const extra = fun === "state.apply" ? { out: "highstate" } : {};
  emit(at, `salt/job/${jid}/ret/${id}`, () => ({
    cmd: "_return",
    id,
    success: retcode === 0,
    return: body(),
    retcode,
    jid,
    fun,
    fun_args,
    ...extra,
  }));
}

function states(fails) {
  const run = {};
  for (let i = 0; i < 200; i++) {
    const name = `/etc/app/conf.d/${i}.conf`;
    const changed = random() < 0.1;
    const broken = fails && i === 57;
    run[`file_|-config ${i}_|-${name}_|-managed`] = {
      changes: changed
        ? { diff: `--- \n+++ \n@@ -1 +1 @@\n-setting = "${below(1e6)}"\n+setting = {"größe": ${below(1e6)}}\n` }
        : {},
      comment: broken
        ? "Parent directory not present"
        : `File ${name} ${changed ? "updated" : "is in the correct state"}`,
      name,
      result: !broken,
      __sls__: `app.part${i % 12}`,
      __run_num__: i,
      start_time: `08:00:${10 + below(50)}.${100000 + below(900000)}`,
      duration: below(90000) / 1000,
      __id__: `config ${i}`,
    };
  }
  return run;
}

function job(at) {
  const role = random() < 0.7 ? pick(ROLES) : undefined;
  const targeted = fleet.filter((m) => !role || m.role === role || m.fault === "ghost");
  const [fun, arg, seconds] =
    profile === "highstate"
      ? ["state.apply", [], 40]
      : pick([
          ["test.ping", [], 2],
          ["cmd.run", ["uptime"], 3],
          ["pkg.version", ["openssl"], 9],
        ]);
  const jid = publish(at, role ? "grain" : "glob", role ? `role:${role}` : "*", fun, arg, targeted);
  const outcomes = {};
  const probes = [];
  const ends = new Map();
  for (const minion of targeted) {
    if (minion.fault) {
      outcomes[minion.id] = {
        status: ["silent"],
        cause: [role && minion.fault === "ghost" ? "missing-cache" : "offline"],
      };
      continue;
    }
    const fails = fun !== "test.ping" && fun !== "pkg.version" && random() < 0.004;
    if (fails)
      outcomes[minion.id] = { status: ["failed"], cause: [fun === "cmd.run" ? "nonzero-exit" : "state-failed"] };
    else if (ends.size % 50 === 0) outcomes[minion.id] = { status: ["succeeded"] };
    const body = {
      "test.ping": () => true,
      "cmd.run": () =>
        fails
          ? "uptime: cannot get boot time"
          : ` 08:00:01 up ${below(400)} days,  0 users,  load average: 0.${below(99)}`,
      "pkg.version": () => "3.0.15-1~deb12u1",
      "state.apply": () => states(fails),
    }[fun];
    ends.set(minion, at + 200_000 + below(seconds * 1e6));
    if (fun === "state.apply")
      emit(at + 100_000 + below(90_000), `minion/refresh/${minion.id}`, () => ({
        "Minion data cache refresh": minion.id,
      }));
    reply(ends.get(minion), jid, fun, arg, minion, body, fails ? (fun === "cmd.run" ? 1 : 2) : 0);
  }
  // As the salt command does: ask after 5 s, then every 10 s for as long as a minion says that it is running.
  for (let ask = at + 5_100_000, running = true; running; ask += 10_000_000) {
    const waiting = targeted.filter((m) => (ends.get(m) ?? Infinity) > ask);
    const probe = publish(
      ask,
      "list",
      waiting.map((m) => m.id),
      "saltutil.find_job",
      [jid],
      waiting,
    );
    const alive = waiting.filter((m) => !m.fault);
    probes.push({
      jid: probe,
      answers: Object.fromEntries(waiting.filter((m) => m.fault).map((m) => [m.id, "unanswered"])),
    });
    for (const minion of alive) {
      const answered = ask + 50_000 + below(400_000);
      const body = () =>
        answered < ends.get(minion) ? { pid: 1000 + below(60000), fun, arg, jid, ret: "", user: "root" } : {};
      reply(answered, probe, "saltutil.find_job", [jid], minion, body);
    }
    running = alive.length > 0;
  }
  expected.jobs.push({ jid, fun, minions: outcomes, probes });
}

function noise(from, span) {
  const alive = fleet.filter((m) => !m.fault);
  for (let i = 0; i < 150; i++) {
    const { id } = pick(alive);
    if (i % 30)
      emit(from + below(span), `salt/beacon/${id}/load/`, () => ({
        "1m": below(400) / 100,
        "5m": below(400) / 100,
        id,
      }));
    else
      emit(from + below(span), "salt/auth", () => ({
        result: true,
        act: "accept",
        id,
        pub: `-----BEGIN PUBLIC KEY-----\n${"MIIBIjAN".repeat(49)}\n-----END PUBLIC KEY-----`,
      }));
  }
}

const gap = profile === "chatty" ? 7_000_000 : 60_000_000;
let now = 0;
for (; bytes < megabytes * 1e6; now += gap) {
  job(now + below(1e6));
  noise(now, gap);
  flush(now + gap);
}
noise(now + 60_000_000, gap);
flush(Infinity);
closeSync(file);
writeFileSync(`${out}.expected.json`, JSON.stringify(expected));
console.error(`${out}.log: ${Math.round(bytes / 1e6)} MB, ${expected.events} events, ${expected.jobs.length} jobs`);
