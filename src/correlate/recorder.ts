import { type Form, type Mark, sourceOf, type Timing } from "../input/observation.js";
import { killedJids, killsJobs, PROBE_FUNCTION, slsNames, subjectJid } from "../salt/functions.js";
import { judgeReturn, type Verdict } from "../salt/returns.js";
import { type Mask, maskFor } from "../salt/secrets.js";
import { matchesById, parseTarget } from "../salt/targets.js";
import { clip, type Data, detach, hashText, isData, nameOf, textOf } from "../salt/values.js";
import type { Facts } from "./facts.js";
import type { Job } from "./job.js";
import { type Entry, type Ledger, type Reply, TIMINGS } from "./ledger.js";
import type { Minion } from "./minion.js";

/** What to keep beyond the bare outcomes. It is fixed before reading, since input is never read twice. */
export interface Keeping {
  /** Arguments and bodies, unmasked. */
  data: boolean;
  /** The counts and slowest states of healthy state runs. */
  states: boolean;
  /** Whether to keep each progress event of this job, and not just the last. */
  steps(key: string): boolean;
}

export interface Description {
  fun?: string;
  args?: unknown;
  tgt?: unknown;
  tgtType?: unknown;
  user?: unknown;
}

export interface ReturnOrigin {
  isDirect: boolean;
  isDamaged: boolean;
}

const FEWEST_WORTH_COPYING = 50;
const asIs: Mask = (text) => text;
/** Forms that show more of a job come later. */
const FORM_ORDER: (Form | undefined)[] = [undefined, "minion-log", "terminal", "job-cache", "master-log", "json-lines"];
const formRank = (form: Form | undefined): number =>
  FORM_ORDER.includes(form) ? FORM_ORDER.indexOf(form) : FORM_ORDER.length;
const REPLY_WEIGHT: Record<Reply, number> = {
  none: 0,
  returned: 1,
  succeeded: 2,
  "not-running": 2,
  failed: 3,
  running: 3,
};

export const isBetterMark = (mark: Mark, than: Mark | undefined): boolean =>
  !than ||
  (mark.timing === than.timing
    ? mark.timing !== "guess" && mark.at < than.at
    : TIMINGS.indexOf(mark.timing) > TIMINGS.indexOf(than.timing));

/** Writes publishes and returns into the facts, in the same way whatever source told of them. */
export class Recorder {
  /** The bare jid's list comes again at once in `new`, and the fast path hands over the same array. */
  private lastListed: { job?: Job; ids?: readonly string[] } = {};
  /** For a list that has come in two jobs, a ledger for the next ones to start from. */
  private readonly modelLedgers = new WeakMap<readonly string[], Ledger | undefined>();

  constructor(
    readonly facts: Facts,
    readonly keeping: Keeping,
  ) {}

  maskOf(args: unknown): Mask {
    return this.keeping.data ? asIs : maskFor(args);
  }

  noteForm(job: Job, form: Form): void {
    if (job.form !== form && formRank(form) > formRank(job.form)) job.form = form;
  }

  /** Fills in what the job still lacks. */
  describe(job: Job, { fun, args, tgt, tgtType, user }: Description, mark: Mark): void {
    if (fun !== undefined) job.fun ??= clip(fun, 200);
    if (job.fun === PROBE_FUNCTION) {
      job.isProbe = true;
      job.asksByList ||= tgt !== undefined && (tgtType === "list" || (tgtType === undefined && Array.isArray(tgt)));
      this.linkProbe(job, subjectJid(args), mark);
      return;
    }
    if (args !== undefined && job.argsHash === 0) {
      const sls = slsNames(job.fun, args);
      job.sls = sls && detach(sls);
      job.argsHash = hashText(JSON.stringify(args).slice(0, 2000)) || 1;
      if (this.keeping.data) job.args = args;
    }
    if (textOf(user)) job.user ??= clip(user as string, 200);
    if (tgtType === "nodegroup") job.nodegroup ??= nameOf(tgt);
    if (tgt === undefined || (job.target && (job.target.type !== "nodegroup" || tgtType === "nodegroup"))) return;
    job.target = parseTarget(tgt, tgtType);
    if (!job.target || matchesById(job.target)) return;
    job.targetAnswers = this.facts.answersTo(job.target);
    for (const entry of job.ledger.entries())
      if (entry.reply !== "none") job.targetAnswers.keepEarliest(entry.minion, entry.timing, entry.at, entry.place);
  }

  linkProbe(probe: Job, jid: string | undefined, mark: Mark): void {
    if (probe.subject || jid === undefined || jid === probe.jid) return;
    probe.subject = this.facts.job(jid, mark);
    probe.subject.probes.push(probe);
  }

  publish(job: Job, mark: Mark): void {
    if (job.origin === "unknown") job.origin = "publish";
    if (isBetterMark(mark, job.publish)) job.publish = mark;
  }

  list(job: Job, ids: readonly string[]): void {
    const { ledger, folded } = job;
    if (this.lastListed.job === job && this.lastListed.ids === ids) return;
    this.lastListed = { job, ids };
    const isFresh = ledger.size === 0 && !folded && ids.length >= FEWEST_WORTH_COPYING;
    const model = isFresh ? this.modelLedgers.get(ids) : undefined;
    if (model) {
      job.ledger = model.copy();
      return;
    }
    ledger.reserve(ids.length);
    for (const id of ids) {
      const { index } = this.facts.minion(id);
      if (!folded?.roster.has(index)) ledger.add(index, true);
    }
    if (isFresh && !job.isProbe) this.modelLedgers.set(ids, this.modelLedgers.has(ids) ? ledger.copy() : undefined);
  }

  /** Reads a return's fields, records its outcome, and keeps what explains it. */
  readReturn(job: Job, minion: Minion, ret: Data, mark: Mark, origin: ReturnOrigin): void {
    const body = ret.return;
    if (job.isProbe) {
      const isRunning = isData(body) && Object.keys(body).length > 0;
      const isEmpty = (isData(body) || body === "") && !isRunning && !(origin.isDamaged && ret.retcode === undefined);
      if (isRunning) this.linkProbe(job, nameOf(body.jid), mark);
      if (isRunning && job.subject) {
        this.describe(
          job.subject,
          { fun: textOf(body.fun), args: body.arg, tgt: body.tgt, tgtType: body.tgt_type, user: body.user },
          mark,
        );
      }
      this.reply(
        job,
        minion.index,
        isRunning ? "running" : isEmpty ? "not-running" : "returned",
        origin.isDirect,
        mark.timing,
        mark.at,
        mark.place,
      );
      return;
    }
    const verdict = this.judge(job, ret, origin.isDamaged);
    if (!this.reply(job, minion.index, verdict.outcome, origin.isDirect, mark.timing, mark.at, mark.place)) return;
    this.keepDetail(job, minion, verdict, body, mark);
    if (killsJobs(job.fun) && verdict.outcome !== "failed")
      job.detailOf(minion.index).killed = killedJids(ret.fun_args, body).map(detach);
  }

  judge(job: Job, ret: Data, isDamaged: boolean): Verdict {
    return judgeReturn(job.fun, ret, { mask: this.maskOf(ret.fun_args), countsStates: this.keeping.states, isDamaged });
  }

  private keepDetail(job: Job, minion: Minion, verdict: Verdict, body: unknown, mark: Mark): void {
    if (verdict.outcome === "failed" || verdict.states || verdict.isTrimmed)
      Object.assign(job.detailOf(minion.index), { verdict, quote: mark.quote });
    if (this.keeping.data && body !== undefined) job.detailOf(minion.index).body = body;
  }

  /** Records a reply, and says whether it is now the one that stands for this minion. */
  reply(job: Job, index: number, reply: Reply, isDirect: boolean, timing: Timing, at: number, place: number): boolean {
    const kind = job.isProbe ? "answer" : "return";
    if (timing === "stamp") this.facts.signs.add(index, kind, at, place, job.serial);
    else this.facts.minionAt(index).history.add(kind, timing, at, place, job.serial);
    if (job.folded?.roster.has(index)) return false;
    if (reply === "running" && at < job.firstRunningAt) job.firstRunningAt = at;
    job.targetAnswers?.keepEarliest(index, timing, at, place);
    if (!job.ledger.setFirstReply(index, reply, isDirect, timing, at, place)) {
      return this.replyAgain(job, { minion: index, isListed: false, reply, isDirect, timing, at, place });
    }
    job.answered++;
    if (timing === "guess") return true;
    if (!job.lastReturn) job.lastReturn = { at, place, minion: index };
    else if (at > job.lastReturn.at) {
      job.lastReturn.at = at;
      job.lastReturn.place = place;
      job.lastReturn.minion = index;
    }
    return true;
  }

  private replyAgain(job: Job, next: Entry): boolean {
    const known = job.ledger.get(next.minion) as Entry;
    // The same return as two masters saw it has two stamps, so only one source can show a second return.
    const isSecond =
      known.isDirect && next.isDirect && sourceOf(known.place) === sourceOf(next.place) && known.at !== next.at;
    if (isSecond && !job.isProbe && known.timing === "stamp" && next.timing === "stamp") {
      const { at, timing, place } = next.at > known.at ? next : known;
      job.detailOf(next.minion).duplicate = { mark: { at, timing, place }, differs: known.reply !== next.reply };
    }
    const isBetter = next.isDirect !== known.isDirect ? next.isDirect : isBetterMark(next, known);
    // The bus knows the retcode, which printed output lacks; between equals the worse news stands.
    const overrules = next.isDirect !== known.isDirect && next.reply !== "returned" && known.reply !== "returned";
    const wins = overrules
      ? next.isDirect
      : REPLY_WEIGHT[next.reply] === REPLY_WEIGHT[known.reply]
        ? isBetter
        : REPLY_WEIGHT[next.reply] > REPLY_WEIGHT[known.reply];
    const reply = wins ? next.reply : known.reply;
    const cited = reply === "failed" ? (wins ? next : known) : isBetter ? next : known;
    job.ledger.put({ ...cited, reply });
    const detail = job.details?.get(next.minion);
    if (wins && detail) detail.verdict = undefined;
    return wins;
  }
}
