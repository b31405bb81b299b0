import { functionName } from "../../salt/functions.js";
import { parseStamp } from "../../salt/time.js";
import { clip, type Data, isData, nameOf, namesOf, textOf } from "../../salt/values.js";
import type { Speaker } from "../messages/speaker.js";
import type { MinionStatement, Provenance, ReportedJob } from "../observation.js";
import { LONGEST_QUOTE, quoteOf, type Source } from "../source.js";
import type { Line } from "./clean.js";
import { parseLiteral } from "./literal.js";
import type { LogClock } from "./log-clock.js";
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

export type LoggedData = "publish" | "command" | "minion-return" | "client-return";

/** The messages that a dictionary follows, other than events. */
export const LOGGED_DATA = new Map<string, LoggedData>([
  ["Published command details", "publish"],
  ["Command details", "command"],
  ["minion return:", "minion-return"],
  ["return event:", "client-return"],
]);

/** The source of one expression for the start of every message that this file reads. */
export const TELLING_MESSAGE = [
  ...[PUBLISHED, RETURNED, LISTED, EXECUTING, STARTING, RETURNING, RETURN_FAILED, MINION_ID]
    .concat(SIGN_INS.map(([pattern]) => pattern))
    .map(({ source }) => source.replace(/^\^|\$$/g, "")),
  ...LOGGED_DATA.keys(),
].join("|");

/** Reads what master and minion logs say about jobs and keys in plain words. */
export class LogReader {
  constructor(
    private readonly source: Source,
    private readonly speaker: Speaker,
    private readonly clock: LogClock,
  ) {}

  noteEvent(line: Line, log: LogLine | undefined, data: Data): void {
    this.clock.calibrate(line, log, parseStamp(data._stamp));
  }

  /** Returns whether the line said something. */
  read(line: Line, log: LogLine | undefined): boolean {
    const message = (log?.message ?? line.text).trim();
    return /^[A-Z]/.test(message) && (this.readMaster(line, log, message) || this.readMinion(line, log, message));
  }

  private readMaster(line: Line, log: LogLine | undefined, message: string): boolean {
    const provenance = (jid?: string): Provenance => this.clock.provenance(line, log, quoteOf(message), jid);
    const [words = "", minion, returnedJid] = RETURNED.exec(message) ?? [];
    if (minion) {
      // Of a busy log these are most of the lines that are read, and they hold only what a report shows anyway.
      const at = this.clock.provenance(line, log, clip(words, LONGEST_QUOTE));
      return this.emitRun({ provenance: at, jid: returnedJid, results: [{ minion, provenance: at, ret: {} }] });
    }
    const [, user, fun, jid] = PUBLISHED.exec(message) ?? [];
    if (fun)
      return this.emitRun({
        provenance: provenance(jid),
        isPublish: true,
        jid,
        user,
        fun: fun.replace(/u?'|[[\] ]/g, ""),
      });
    const [start, listedJid] = LISTED.exec(message) ?? [];
    const list = start ? parseLiteral(message, start.length - 1) : undefined;
    if (list && !list.fault)
      return this.emitRun({ provenance: provenance(listedJid), jid: listedJid, listed: namesOf(list.value) });
    for (const [pattern, act] of SIGN_INS) {
      const [, id = "", otherId = ""] = pattern.exec(message) ?? [];
      if (!id && !otherId) continue;
      this.speaker.side = "master";
      this.source.emit("master-log", { kind: "sign-in", provenance: provenance(), minion: id || otherId, act });
      return true;
    }
    return false;
  }

  private readMinion(line: Line, log: LogLine | undefined, message: string): boolean {
    const named = MINION_ID.exec(message);
    if (named) [this.speaker.minion, this.speaker.side] = [named[1] ?? named[2], "minion"];
    const [, fun, executed] = EXECUTING.exec(message) ?? [];
    const started = executed ?? STARTING.exec(message)?.[1];
    const returning = RETURNING.exec(message)?.[1];
    const jid = started ?? returning ?? RETURN_FAILED.exec(message)?.[1];
    if (!jid) return named !== null;
    this.emitMinion(line, log, message, {
      says: started ? "started" : returning ? "returning" : "return-failed",
      jid,
      fun,
    });
    return true;
  }

  readData(line: Line, log: LogLine | undefined, what: LoggedData, data: Data): void {
    const [jid, fun] = [nameOf(data.jid), functionName(data.fun)];
    const quote = `${what === "publish" ? "Published command details" : what.replace("-", " ")} ${fun ?? ""} ${jid ?? ""}`;
    if (what === "client-return") {
      for (const [minion, ret] of Object.entries(data)) {
        if (!isData(ret) || !nameOf(ret.jid)) continue;
        const provenance = this.clock.provenance(line, log, quoteOf(`return event: ${minion}`));
        this.emitRun({
          provenance,
          jid: nameOf(ret.jid),
          results: [{ minion, provenance, ret: { return: ret.ret, retcode: ret.retcode, out: ret.out } }],
        });
      }
    } else if (jid && what === "publish") {
      const provenance = this.clock.provenance(line, log, quoteOf(quote), jid);
      const args = Array.isArray(data.arg) ? data.arg : undefined;
      this.emitRun({
        provenance,
        isPublish: true,
        jid,
        fun,
        args,
        tgt: data.tgt,
        tgtType: textOf(data.tgt_type),
        user: textOf(data.user),
      });
    } else if (jid) {
      this.speaker.minion = nameOf(data.id) ?? this.speaker.minion;
      this.emitMinion(
        line,
        log,
        quote,
        what === "command" ? { says: "started", jid, fun } : { says: "returning", jid, fun, ret: data },
      );
    }
  }

  private emitRun(run: Pick<ReportedJob, "provenance"> & Partial<ReportedJob>): true {
    this.speaker.side = "master";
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

  private emitMinion(
    line: Line,
    log: LogLine | undefined,
    message: string,
    statement: Omit<MinionStatement, "kind" | "provenance">,
  ): void {
    this.speaker.side = "minion";
    const provenance = this.clock.provenance(
      line,
      log,
      quoteOf(message),
      statement.says === "started" ? statement.jid : undefined,
    );
    this.source.emit("minion-log", {
      kind: "minion-log",
      provenance,
      minion: this.speaker.minion,
      host: this.speaker.hostOf(line),
      ...statement,
    });
  }
}
