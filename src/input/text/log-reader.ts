import { functionName } from "../../salt/functions.js";
import { parseStamp } from "../../salt/time.js";
import { type Data, isData, nameOf, namesOf, textOf } from "../../salt/values.js";
import type { MinionStatement, ReportedJob, Sighting } from "../observation.js";
import { quoteOf, type Source } from "../source.js";
import type { Line } from "./clean.js";
import { parseLiteral } from "./literal.js";
import { LogClock } from "./log-clock.js";
import type { LogLine } from "./log-line.js";

/** A jid of fewer than twenty digits has been cut by a line wrap, unless it is masked. */
const JID = String.raw`(\d{20}(?:_\d+)?|(?!\d+(?![\w#*]))[\w#*-]{3,64})`;
const PUBLISHED = new RegExp(`^(?:User (\\S+) )?Published command (\\S+|\\[.{1,500}?\\]) with jid ${JID}`);
const RETURNED = new RegExp(`^Got return from (\\S+) for job ${JID}`);
const LISTED = new RegExp(`^Adding minions for job ${JID}: \\[`);
const EXECUTING = new RegExp(`^(?:User \\S+ )?Executing command (\\S+) with jid ${JID}`);
const STARTING = new RegExp(`^Starting a new job ${JID} with PID`);
const RETURNING = new RegExp(`^Returning information for job: ${JID}`);
const RETURN_FAILED = new RegExp(`^The minion failed to return the job information for job ${JID}`);
const MINION_ID = /^(?:Setting up the Salt Minion "(.+)"|Minion ['"](\S+)['"] .{0,30}ready)/;
const SIGN_INS: [RegExp, string][] = [
  [/^Authentication accepted from (\S+)$/, "accept"],
  [/^Authentication attempt from (\S+) failed, the public/, "denied"],
  [
    /^(?:Authentication failed from host (\S+), the key is in pending|New public key for (\S+) placed in pending)/,
    "pend",
  ],
  [/^(?:Public key rejected for (\S+)\. Key is|(?:New|Pending) public key for (\S+) rejected via)/, "reject"],
  [/^Too many minions connected \(max_minions=\d+\)\. Rejecting connection from id (\S+)/, "full"],
];
const FROM_MINION = /salt-minion|\[salt\.(?:minion|cli\.caller)\b|MinionEvent P/;
const FROM_MASTER = /salt-(?:master|api|syndic)|\[salt\.(?:master|client|utils\.job|channel\.server)\b|MasterEvent P/;

export type LoggedData = "publish" | "command" | "minion-return" | "client-return";

/** The messages that a dictionary follows, other than events. */
export const LOGGED_DATA = new Map<string, LoggedData>([
  ["Published command details", "publish"],
  ["Command details", "command"],
  ["minion return:", "minion-return"],
  ["return event:", "client-return"],
]);

/** Reads what master and minion logs say about jobs and keys in plain words. */
export class LogReader {
  /** Whose log the latest lines are from. A minion's `Sending event` lines are about its own bus. */
  role: "master" | "minion" = "master";
  private minion: string | undefined;
  private readonly clock: LogClock;

  constructor(private readonly source: Source) {
    this.clock = new LogClock(source);
  }

  noteOrigin(line: Line, log: LogLine): void {
    const origin = `${line.prefix}${log.fields}${log.message.slice(0, 16)}`;
    if (FROM_MINION.test(origin)) this.role = "minion";
    else if (FROM_MASTER.test(origin)) this.role = "master";
  }

  noteEvent(line: Line, log: LogLine | undefined, data: Data): void {
    this.clock.calibrate(line, log, parseStamp(data._stamp));
  }

  /** Returns whether the line said something. */
  read(line: Line, log: LogLine | undefined): boolean {
    const message = (log?.message ?? line.text).trim();
    return /^[A-Z]/.test(message) && (this.readMaster(line, log, message) || this.readMinion(line, message));
  }

  private readMaster(line: Line, log: LogLine | undefined, message: string): boolean {
    const sighting = (jid?: string): Sighting => this.clock.sighting(line, log, quoteOf(message), jid);
    const [, minion, returnedJid] = RETURNED.exec(message) ?? [];
    if (minion) {
      const at = sighting();
      return this.emitRun({ sighting: at, jid: returnedJid, results: [{ minion, sighting: at, ret: {} }] });
    }
    const [, user, fun, jid] = PUBLISHED.exec(message) ?? [];
    if (fun)
      return this.emitRun({ sighting: sighting(jid), isPublish: true, jid, user, fun: fun.replace(/u?'|[[\] ]/g, "") });
    const [start, listedJid] = LISTED.exec(message) ?? [];
    const list = start ? parseLiteral(message, start.length - 1) : undefined;
    if (list && !list.fault)
      return this.emitRun({ sighting: sighting(listedJid), jid: listedJid, listed: namesOf(list.value) });
    for (const [pattern, act] of SIGN_INS) {
      const [, id = "", otherId = ""] = pattern.exec(message) ?? [];
      if (!id && !otherId) continue;
      this.role = "master";
      this.source.emit("master-log", { kind: "sign-in", sighting: sighting(), minion: id || otherId, act });
      return true;
    }
    return false;
  }

  private readMinion(line: Line, message: string): boolean {
    const named = MINION_ID.exec(message);
    if (named) this.minion = named[1] ?? named[2];
    const [, fun, executed] = EXECUTING.exec(message) ?? [];
    const started = executed ?? STARTING.exec(message)?.[1];
    const returning = RETURNING.exec(message)?.[1];
    const jid = started ?? returning ?? RETURN_FAILED.exec(message)?.[1];
    if (!jid) return false;
    this.emitMinion(line, message, { says: started ? "started" : returning ? "returning" : "return-failed", jid, fun });
    return true;
  }

  readData(line: Line, log: LogLine | undefined, what: LoggedData, data: Data): void {
    const [jid, fun] = [nameOf(data.jid), functionName(data.fun)];
    const quote = `${what === "publish" ? "Published command details" : what.replace("-", " ")} ${fun ?? ""} ${jid ?? ""}`;
    if (what === "client-return") {
      for (const [minion, ret] of Object.entries(data)) {
        if (!isData(ret) || !nameOf(ret.jid)) continue;
        const sighting = this.clock.sighting(line, log, quoteOf(`return event: ${minion}`));
        this.emitRun({
          sighting,
          jid: nameOf(ret.jid),
          results: [{ minion, sighting, ret: { return: ret.ret, retcode: ret.retcode, out: ret.out } }],
        });
      }
    } else if (jid && what === "publish") {
      const sighting = this.clock.sighting(line, log, quoteOf(quote), jid);
      const args = Array.isArray(data.arg) ? data.arg : undefined;
      this.emitRun({
        sighting,
        isPublish: true,
        jid,
        fun,
        args,
        tgt: data.tgt,
        tgtType: textOf(data.tgt_type),
        user: textOf(data.user),
      });
    } else if (jid) {
      this.minion = nameOf(data.id) ?? this.minion;
      this.emitMinion(
        line,
        quote,
        what === "command" ? { says: "started", jid, fun } : { says: "returning", jid, fun, ret: data },
      );
    }
  }

  private emitRun(run: Pick<ReportedJob, "sighting"> & Partial<ReportedJob>): true {
    this.role = "master";
    this.source.emit("master-log", {
      kind: "run",
      form: "master-log",
      client: "salt",
      isPublish: false,
      results: [],
      ...run,
    });
    return true;
  }

  /** A minion's clock says nothing about the master's, so its lines carry no time. */
  private emitMinion(line: Line, message: string, statement: Omit<MinionStatement, "kind" | "sighting">): void {
    this.role = "minion";
    const sighting = this.source.guess(line.number, quoteOf(message));
    this.source.emit("minion-log", { kind: "minion-log", sighting, minion: this.minion, ...statement });
  }
}
