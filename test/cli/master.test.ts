import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { encode } from "@msgpack/msgpack";
import { expect, test } from "vitest";
import { beacon, capture, grainJob, job, refresh, stampAt } from "../support/bus.js";
import { reportOf, saltscope, scratch } from "../support/command.js";

const CACHE = "var/cache/salt/master";
const KEY = { "etc/salt/pki/master/minions/b": "KEY" };

/** Writes files, each with its content and perhaps its time. What is not text is packed as Salt packs it. */
function folderWith(files) {
  const root = scratch();
  for (const [name, entry] of Object.entries(files)) {
    const { content, at } = entry.content === undefined ? { content: entry } : entry;
    const path = join(root, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === "string" ? content : encode(content));
    if (at !== undefined) utimesSync(path, new Date(`${stampAt(at)}Z`), new Date(`${stampAt(at)}Z`));
  }
  return root;
}

const byGrain = grainJob(0, "test.ping", ["a", "b"], "role:web");
const silence = [byGrain.publish, byGrain.ret(1, "a"), beacon(20)];
const data = { grains: { role: "web" }, pillar: { password: "hunter2" } };

test.each([
  { is: "missing-cache high", when: "its folder is not there", files: { [`${CACHE}/minions/a/data.p`]: data } },
  { is: "offline medium", when: "its data is there", files: { [`${CACHE}/minions/b/data.p`]: data } },
  { is: "offline medium", when: "3008 holds its grains", files: { [`${CACHE}/grains/b.p`]: data.grains } },
  {
    is: "missing-cache high",
    when: "only the cache that 3008 abandoned does",
    files: { [`${CACHE}/minions/b/data.p`]: data, [`${CACHE}/grains/a.p`]: data.grains },
  },
  {
    is: "missing-cache low",
    when: "its data came only after the job",
    files: { [`${CACHE}/minions/b/data.p`]: data },
    events: [refresh(500, "b")],
  },
  {
    is: "missing-cache low",
    when: "the master keeps its cache elsewhere",
    files: { [`${CACHE}/minions/a/data.p`]: data, "etc/salt/master.d/cache.conf": "cache: redis\n" },
  },
  {
    is: "offline medium",
    when: "its data is in another cachedir",
    files: {
      [`${CACHE}/minions/a/data.p`]: data,
      "data/salt/minions/b/data.p": data,
      "etc/salt/master": "cachedir: /data/salt\n",
    },
  },
  {
    is: "missing-cache low",
    when: "the configured cachedir is not there",
    files: { [`${CACHE}/minions/a/data.p`]: data, "etc/salt/master.d/dirs.conf": "cachedir: /data/salt\n" },
  },
  {
    is: "key-not-accepted medium",
    when: "another pki_dir has a denied key",
    files: { "srv/pki/minions/b": "KEY", "srv/pki/minions_denied/b": "KEY", "etc/salt/master": "pki_dir: /srv/pki\n" },
  },
  {
    is: "key-not-accepted medium",
    when: "it has a denied key",
    files: { "etc/salt/pki/master/minions_denied/b": "KEY" },
  },
])("a suspect is $is when $when", ({ is, files, events = [] }) => {
  const report = reportOf(["--master-root", folderWith({ ...KEY, ...files })], { input: capture(silence, events) });
  expect(report.findings.map(({ code, confidence }) => `${code} ${confidence}`)).toEqual([is]);
  expect(report.notes.join()).toContain("show the present");
  expect(JSON.stringify(report)).not.toContain("hunter2");
});

function cached(bucket, at, load, minions, returns, isTimed) {
  const folder = `jobs/${bucket}/${"0".repeat(62)}`;
  const timed = (content, time) => ({ content, at: isTimed ? time : undefined });
  // Salt writes `jid` again at each return.
  const rewritten = Object.keys(returns).length > 0 ? at + 1.5 + 60 : at;
  const files = { jid: timed(job(at, "", []).jid, rewritten), ".load.p": timed(load, at), ".minions.p": minions };
  for (const [id, ret] of Object.entries(returns)) files[`${id}/return.p`] = timed(ret, at + 1);
  return Object.fromEntries(Object.entries(files).map(([name, entry]) => [`${folder}/${name}`, entry]));
}

const jobCache = (isTimed) =>
  folderWith({
    ...cached(
      "0a",
      0,
      { fun: "cmd.run", arg: ["x"], tgt: "*", tgt_type: "glob" },
      ["a", "b", "c"],
      { a: { return: "ok", retcode: 0 }, c: { return: "no", retcode: 3 } },
      isTimed,
    ),
    ...cached(
      "0b",
      5,
      { fun: "saltutil.find_job", arg: [byGrain.jid], tgt: ["b"], tgt_type: "list" },
      ["b"],
      {},
      isTimed,
    ),
    ...cached("0c", 7200, { fun: "test.ping", tgt: "a", tgt_type: "glob" }, ["a"], { a: "\xc1 not msgpack" }, isTimed),
  });

test("the job cache gives jobs, probes and causes, and says what it cannot show", () => {
  const { jobs, findings, notes, input } = reportOf([jobCache(true)]);
  expect(jobs[0]).toMatchObject({
    fun: "cmd.run",
    minions: [{ seconds: 1 }, { cause: "offline" }, { cause: "nonzero-exit" }],
    probes: [{ unanswered: 1 }],
  });
  expect(findings[0].evidence[0]).toMatchObject({ line: null, file: `job cache, ${byGrain.jid}` });
  expect(notes.join()).toContain("The job cache does not record restarts");
  expect(input.problems).toMatchObject([{ message: "a/return.p is not valid msgpack" }]);
});

test("the job cache of salt_cache gives the same job as the default one", () => {
  const { jid } = job(0, "", []);
  const load = { fun: "cmd.run", arg: ["x"], tgt: "*", tgt_type: "glob" };
  const returns = { a: { return: "ok", retcode: 0 }, "c.example": { return: "no", retcode: 3 } };
  const minions = ["a", "b", "c.example"];
  const byKind = folderWith({
    [`jobs/loads/${jid}.p`]: { content: load, at: 0 },
    [`jobs/minions/${jid}.p`]: { content: minions, at: 0 },
    ...Object.fromEntries(
      Object.entries(returns).map(([id, content]) => [`jobs/returns/${jid}/${id}.p`, { content, at: 1 }]),
    ),
  });
  const { jobs } = reportOf([byKind]);
  expect(jobs[0].minions).toHaveLength(3);
  expect(jobs).toEqual(reportOf([folderWith(cached("0a", 0, load, minions, returns, true))]).jobs);
});

test("a minion that missed a run in the job cache, and answered a later job, was silent in it", () => {
  const ok = { return: true, retcode: 0 };
  const { jobs, minions } = reportOf([
    folderWith({
      ...cached("0a", 0, { fun: "state.highstate", tgt: "*" }, ["a", "b"], { a: ok }, true),
      ...cached("0b", 600, { fun: "test.ping", tgt: "*" }, ["a", "b"], { a: ok, b: ok }, true),
    }),
  ]);
  expect(jobs[0].minions).toMatchObject([{ status: "succeeded" }, { status: "silent" }]);
  expect(minions[1].lastSeen).toBe(`${stampAt(601)}Z`);
});

test("a store of keys that cannot be read confirms nothing, and the report says so", () => {
  const files = {
    "etc/salt/pki/master/minions/.keep": "",
    [`${CACHE}/minions/b/data.p`]: data,
    "etc/salt/master": "keys.cache_driver: mmap_key\n",
  };
  const { findings, notes } = reportOf(["--master-root", folderWith(files)], { input: capture(silence) });
  expect(findings.map(({ code }) => code)).toEqual(["offline"]);
  expect(notes.join()).toContain("kept by mmap_key");
});

test("a runner in the job cache is judged by the event that it stored", () => {
  const ret = { return: { fun: "runner.x.y", return: "Exception occurred in runner x.y: boom", success: false } };
  const folder = folderWith(cached("0a", 0, { fun: "runner.x.y", tgt: "m_master" }, [], { m_master: ret }, true));
  expect(reportOf([folder]).findings).toMatchObject([{ code: "exception", minions: [] }]);
});

test("a copy of the job cache that lost its times calls nobody late or silent", () => {
  expect(reportOf([jobCache(false)]).jobs[0].minions.map(({ status }) => status)).toEqual([
    "succeeded",
    "pending",
    "failed",
  ]);
});

test("the job cache can be redacted into a capture", () => {
  expect(
    reportOf([], { input: saltscope(["redact", jobCache(true)]).stdout }).findings.map(({ code }) => code),
  ).toContain("nonzero-exit");
});
