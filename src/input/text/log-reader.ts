import { functionName } from "../../salt/functions.js";
import { clip, type Data, isData, nameOf, namesOf, textOf } from "../../salt/values.js";
import type { Speaker } from "../messages/speaker.js";
import type { MinionStatement, Provenance, ReportedJob } from "../observation.js";
import { LONGEST_QUOTE, quoteOf, type Source } from "../source.js";
import type { Line } from "./line.js";
import { parseLiteral } from "./literal.js";
import type { LogClock } from "./log-clock.js";

/** A jid of fewer than twenty digits has been cut by a line wrap, unless it is masked. */
const JID = String.raw`(\d{20}(?:_\d+)?|(?!\d+(?![\w#*]))[\w#*-]{3,64})`;
const PUBLISHED = new RegExp(`^(?:User (\\S+) )?Published command (\\S+|\\[.{1,500}?\\]) with jid ${JID}`);
const RETURNED = new RegExp(`^Got return from (\\S+) for job ${JID}`);
const LISTED = new RegExp(`^Adding minions for job ${JID}: \\[`);
const STARTED = new RegExp(
  `^(?:(?:User \\S+ )?Executing command (\\S+) with jid ${JID}|Starting a new job ${JID} with PID)`,
);
const ENDED = new RegExp(
  `^(?:(Returning) information for job:|The minion failed to return the job information for job) ${JID}`,
);
const MINION_ID = /^(?:Setting up the Salt Minion "(.+)"|Minion ['"](\S+)['"] .{0,30}ready)/;
const SIGN_INS = Object.entries({
  accept: /^Authentication accepted from (\S+)$/,
  denied: /^Authentication attempt from (\S+) failed, the public/,
  pend: /^(?:Authentication failed from host (\S+), the key is in pending|New public key for (\S+) placed in pending)/,
  reject: /^(?:Public key rejected for (\S+)\. Key is|(?:New|Pending) public key for (\S+) rejected via)/,
  full: /^Too many minions connected \(max_minions=\d+\)\. Rejecting connection from id (\S+)/,
});

/** The messages that a dictionary follows, other than events. */
export const LOGGED_DATA = ["Published command details", "Command details", "minion return:", "return event:"] as const;
export type LoggedData = (typeof LOGGED_DATA)[number];

/** The source of one expression for the start of every message that this file reads. */
export const TELLING_MESSAGE = [
  PUBLISHED,
  RETURNED,
  LISTED,
  STARTED,
  ENDED,
  MINION_ID,
  ...SIGN_INS.map(([, each]) => each),
]
  .map(({ source }) => source.replace(/^\^|\$$/g, ""))
  .concat(LOGGED_DATA)
  .join("|");

/** Reads what master and minion logs say about jobs and keys in plain words. */
export class LogReader {
  constructor(
    private readonly source: Source,
    private readonly speaker: Speaker,
    private readonly clock: LogClock,
  ) {}

  /** Returns whether the line said something. */
  read(line: Line): boolean {
    const message = line.log?.message.trimStart() ?? line.words;
    const isUsed = /^[A-Z]/.test(message) && (this.readMaster(line, message) || this.readMinion(line, message));
    if (isUsed) this.source.usedLines++;
    return isUsed;
  }

  readData(line: Line, what: LoggedData, data: Data): void {
    const [jid, fun] = [nameOf(data.jid), functionName(data.fun)];
    const quote = `${what.replace(":", "").replace("Command details", "command")} ${fun ?? ""} ${jid}`;
    if (what === "return event:") {
      for (const [minion, each] of Object.entries(data)) {
        if (!isData(each) || !nameOf(each.jid)) continue;
        const provenance = this.clock.provenance(line, quoteOf(`${what} ${minion}`));
        const ret = { return: each.ret, retcode: each.retcode, out: each.out };
        this.emitRun(provenance, { jid: nameOf(each.jid), results: [{ minion, provenance, ret }] });
      }
    } else if (jid && what === "Published command details") {
      const target = { tgt: data.tgt, tgtType: textOf(data.tgt_type) };
      const call = { jid, fun, args: Array.isArray(data.arg) ? data.arg : undefined, user: textOf(data.user) };
      this.emitRun(this.clock.provenance(line, quoteOf(quote), jid), { isPublish: true, ...call, ...target });
    } else if (jid) {
      this.speaker.minion = nameOf(data.id) ?? this.speaker.minion;
      const ret = what === "minion return:" ? data : undefined;
      this.emitMinion(line, quote, { says: ret ? "returning" : "started", jid, fun, ret });
    }
  }

  private readMaster(line: Line, message: string): boolean {
    const cite = (jid?: string): Provenance => this.clock.provenance(line, quoteOf(message), jid);
    const [words = "", minion, returnedJid] = RETURNED.exec(message) ?? [];
    if (minion) {
      // Of a busy log these are most of the lines that are read, and they hold only what a report shows anyway.
      const provenance = this.clock.provenance(line, clip(words, LONGEST_QUOTE));
      return this.emitRun(provenance, { jid: returnedJid, results: [{ minion, provenance, ret: {} }] });
    }
    const [, user, fun, jid] = PUBLISHED.exec(message) ?? [];
    if (fun) return this.emitRun(cite(jid), { isPublish: true, jid, user, fun: fun.replace(/u?'|[[\] ]/g, "") });
    const [start, listedJid] = LISTED.exec(message) ?? [];
    const list = start ? parseLiteral(message, start.length - 1) : undefined;
    if (list && !list.fault) return this.emitRun(cite(listedJid), { jid: listedJid, listed: namesOf(list.value) });
    for (const [act, pattern] of SIGN_INS) {
      const id = pattern.exec(message)?.slice(1).find(Boolean);
      if (!id) continue;
      this.speaker.side = "master";
      this.source.emit("master-log", { kind: "sign-in", provenance: cite(), minion: id, act });
      return true;
    }
    return false;
  }

  private readMinion(line: Line, message: string): boolean {
    const named = MINION_ID.exec(message);
    if (named) [this.speaker.minion, this.speaker.side] = [named[1] ?? named[2], "minion"];
    const [, fun, executed, started = executed] = STARTED.exec(message) ?? [];
    const [, isReturning, ended] = ENDED.exec(message) ?? [];
    if (started) this.emitMinion(line, message, { says: "started", jid: started, fun });
    if (ended) this.emitMinion(line, message, { says: isReturning ? "returning" : "return-failed", jid: ended });
    return Boolean(named ?? started ?? ended);
  }

  private emitRun(provenance: Provenance, run: Partial<ReportedJob>): true {
    const form = "master-log";
    this.speaker.side = "master";
    this.source.emit(form, { kind: "run", form, client: "salt", isPublish: false, results: [], provenance, ...run });
    return true;
  }

  private emitMinion(line: Line, message: string, statement: Omit<MinionStatement, "kind" | "provenance">): void {
    const { source, speaker, clock } = this;
    const provenance = clock.provenance(
      line,
      quoteOf(message),
      statement.says === "started" ? statement.jid : undefined,
    );
    const who = { minion: speaker.minion, host: speaker.hostOf(line) };
    speaker.side = "minion";
    source.emit("minion-log", { kind: "minion-log", provenance, ...who, ...statement });
  }
}
