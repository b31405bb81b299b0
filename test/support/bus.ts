import { analyze } from "../../src/index.js";

const START = Date.UTC(2025, 4, 6, 10);

export const stampAt = (seconds) => {
  const micros = Math.round(seconds * 1e6);
  return (
    new Date(START + Math.floor(micros / 1000)).toISOString().slice(0, -1) + String(micros % 1000).padStart(3, "0")
  );
};

/** JSON with the separators that Python writes. */
export function python(value) {
  if (Array.isArray(value)) return `[${value.map(python).join(", ")}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const members = Object.entries(value).filter(([, item]) => item !== undefined);
  return `{${members.map(([key, item]) => `${JSON.stringify(key)}: ${python(item)}`).join(", ")}}`;
}

/** All times are seconds from a fixed start. */
export const event = (at, tag, data = {}) => `${tag}\t${python({ ...data, _stamp: stampAt(at) })}`;
export const capture = (...events) => `${events.flat(3).join("\n")}\n`;

export const beacon = (at, id = "bystander") => event(at, `salt/beacon/${id}/load/`, { "1m": 0.2, id });
export const refresh = (at, id) => event(at, `minion/refresh/${id}`, { "Minion data cache refresh": id });
export const auth = (at, id, act = "accept") =>
  event(at, "salt/auth", { result: act === "accept" || act === "pend", act, id, pub: "KEY" });
export const startup = (at, id) => [
  auth(at, id),
  refresh(at + 0.1, id),
  event(at + 0.3, `salt/minion/${id}/start`, { id, cmd: "_minion_event", data: "started" }),
];

/** A job, whose methods give the lines of its events. */
export function job(
  at,
  fun,
  minions,
  { tgt = "*", type = "glob", arg = [], missing = [], jid = stampAt(at).replace(/\D/g, "") } = {},
) {
  const ret = (time, id, body = true, fields = {}) =>
    event(time, `salt/job/${jid}/ret/${id}`, {
      cmd: "_return",
      id,
      success: true,
      return: body,
      retcode: 0,
      jid,
      fun,
      fun_args: arg,
      ...fields,
    });
  return {
    jid,
    publish: event(at, `salt/job/${jid}/new`, { jid, tgt_type: type, tgt, user: "root", fun, arg, minions, missing }),
    ret,
    fail: (time, id, body, retcode = 1) => ret(time, id, body, { success: false, retcode }),
    progress: (time, id, step = 0) =>
      event(time, `salt/job/${jid}/prog/${id}/${step}`, {
        id,
        cmd: "_minion_event",
        data: { ret: { __id__: `step ${step}` }, len: 3 },
      }),
    /** `answers` has true for running, false for not running, and null for no answer. */
    probe(time, answers) {
      const asked = Object.keys(answers);
      const probe = job(time, "saltutil.find_job", asked, { tgt: asked, type: "list", arg: [jid] });
      return [
        probe.publish,
        ...asked
          .filter((id) => answers[id] !== null)
          .map((id) => probe.ret(time + 0.1, id, answers[id] ? { pid: 7, jid, fun } : {})),
      ];
    },
  };
}

export const grainJob = (at, fun, minions, tgt) => job(at, fun, minions, { tgt, type: "grain" });

export function states(...results) {
  return Object.fromEntries(
    results.map(({ id, fun = "cmd.run", ...rest }, index) => [
      `${fun.split(".")[0]}_|-${id}_|-${id}_|-${fun.split(".")[1]}`,
      { result: true, comment: "", changes: {}, duration: 1, __id__: id, __sls__: "app", __run_num__: index, ...rest },
    ]),
  );
}

/** The code of every finding that `reportOn` has given in this test file. */
export const firedCodes = new Set();

export function reportOn(events, options = {}) {
  const report = analyze(capture(events), options);
  for (const { code } of report.findings) firedCodes.add(code);
  return report;
}

export const codesOf = ({ findings }) => findings.map(({ code }) => code).sort();

/** A minion's status in a job, or its cause where it has one. */
export function outcomeIn(report, { jid }, id) {
  const row = report.jobs.find((each) => each.jid === jid)?.minions.find((each) => each.id === id);
  return row?.cause ?? row?.status;
}

export const fleetOf = (size, prefix = "node") =>
  Array.from({ length: size }, (_, index) => `${prefix}${String(index).padStart(4, "0")}`);
