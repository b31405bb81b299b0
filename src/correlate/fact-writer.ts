import { FORMS, type Form } from "../input/forms.js";
import { type Provenance, sourceOf, type Timing } from "../input/observation.js";
import { killedJids, killsJobs, PROBE_FUNCTION, subjectJid } from "../salt/functions.js";
import { judgeReturn, type ReturnResult } from "../salt/returns.js";
import { type Mask, maskFor, unmasked } from "../salt/secrets.js";
import { matchesById, parseTarget } from "../salt/targets.js";
import { clip, type Data, detach, isData, nameOf, textOf } from "../salt/values.js";
import { timingCode } from "../store/activity.js";
import type { Facts } from "../store/facts.js";
import type { Job } from "../store/job.js";
import type { Minion } from "../store/minion.js";
import { MinionSet } from "../store/minion-set.js";
import type { Reply, Row } from "../store/reply-table.js";
import { Calls } from "./calls.js";
import {
  type ReturnOrigin,
  recordCleanSls,
  recordHighstate,
  recordRelease,
  recordStateRun,
} from "./return-contents.js";

export interface Description {
  fun?: string;
  args?: unknown;
  tgt?: unknown;
  tgtType?: unknown;
  user?: unknown;
}

const LONGEST_SHARED = 2000;
const MOST_SHARED = 500;
/** Of two accounts of one reply, the one that says more stands, and bad news before good. */
const REPLY_WEIGHT: Record<Reply, number> = {
  none: 0,
  returned: 1,
  succeeded: 2,
  "not-running": 2,
  failed: 3,
  running: 3,
};

export const isBetterProvenance = (provenance: Provenance, than: Provenance | undefined): boolean =>
  !than ||
  (provenance.timing === than.timing
    ? provenance.timing !== "guess" && provenance.at < than.at
    : timingCode(provenance.timing) > timingCode(than.timing));

/** Whether `describe` has nothing left to fill in. */
export const isDescribed = (job: Job | undefined): boolean =>
  job?.fun !== undefined && Boolean(job.call && job.user && job.target) && job.target?.type !== "nodegroup";

/** Writes publishes and returns into the facts, in the same way whatever source told of them. */
export class FactWriter {
  /** The fast path hands over the same array for a list that comes again. */
  private readonly knownLists = new WeakMap<readonly string[], MinionSet>();
  private readonly judged = new Map<string, ReturnResult>();

  readonly calls: Calls;

  constructor(readonly facts: Facts) {
    this.calls = new Calls(facts.plan.keepsData);
  }

  maskOf(job: Job, args?: unknown): Mask {
    return this.facts.plan.keepsData ? unmasked : maskFor(args, job.fun);
  }

  noteForm(job: Job, form: Form): void {
    if (job.form === undefined || FORMS[form].rank > job.shows.rank) job.form = form;
  }

  /** Fills in what the job still lacks. */
  describe(job: Job, { fun, args, tgt, tgtType, user }: Description, provenance: Provenance): void {
    if (fun !== undefined && job.fun === undefined) {
      job.fun = clip(fun, 200);
      // Arguments from a damaged event were read without knowing whose they are.
      if (args !== undefined) job.call = undefined;
    }
    if (job.fun === PROBE_FUNCTION) {
      job.probe ??= { asksByList: false, firstRunningAt: Number.POSITIVE_INFINITY };
      job.probe.asksByList ||=
        tgt !== undefined && (tgtType === "list" || (tgtType === undefined && Array.isArray(tgt)));
      this.linkProbe(job, subjectJid(args), provenance);
      return;
    }
    if (args !== undefined) job.call ??= this.calls.of(job.fun, args);
    if (textOf(user)) job.user ??= clip(user as string, 200);
    if (tgtType === "nodegroup") job.nodegroup ??= nameOf(tgt);
    if (tgt === undefined || (job.target && (job.target.type !== "nodegroup" || tgtType === "nodegroup"))) return;
    job.target = parseTarget(tgt, tgtType);
    if (!job.target || matchesById(job.target)) return;
    job.targetAnswers = this.facts.answersTo(job.target);
    for (const { minion, timing, at, place } of job.replies.rows((reply) => reply !== "none"))
      job.targetAnswers.keepEarliest(minion, timing, at, place);
  }

  private linkProbe(job: Job, jid: string | undefined, provenance: Provenance): void {
    if (!job.probe || job.probe.subject !== undefined || jid === undefined || jid === job.jid) return;
    const subject = this.facts.job(jid, provenance);
    job.probe.subject = subject.key;
    subject.probes.push(job);
  }

  publish(job: Job, provenance: Provenance): void {
    if (job.origin === "unknown") job.origin = "publish";
    if (isBetterProvenance(provenance, job.publish)) job.publish = provenance;
  }

  /** Records the master's own list of who will run the job. */
  recordListing(job: Job, ids: readonly string[], provenance: Provenance, isWhole: boolean): void {
    this.list(job, ids);
    job.listing ??= { isWhole };
    job.listing.isWhole ||= isWhole;
    if (isBetterProvenance(provenance, job.listing.provenance)) job.listing.provenance = provenance;
  }

  list(job: Job, ids: readonly string[]): void {
    const minions = this.knownLists.get(ids) ?? MinionSet.of(ids.map((id) => this.facts.minion(id).index));
    this.knownLists.set(ids, minions);
    job.replies.list(minions);
  }

  /** Reads a return's fields, records its outcome, and keeps what explains it. */
  readReturn(job: Job, minion: Minion, ret: Data, provenance: Provenance, origin: ReturnOrigin): void {
    const body = ret.return;
    if (job.probe) {
      const isRunning = isData(body) && Object.keys(body).length > 0;
      const isEmpty = (isData(body) || body === "") && !isRunning && !(origin.isDamaged && ret.retcode === undefined);
      if (isRunning) this.linkProbe(job, nameOf(body.jid), provenance);
      const subject = isRunning ? this.facts.jobs.get(job.probe.subject ?? "") : undefined;
      if (isRunning && subject) {
        this.describe(
          subject,
          { fun: textOf(body.fun), args: body.arg, tgt: body.tgt, tgtType: body.tgt_type, user: body.user },
          provenance,
        );
      }
      this.reply(
        job,
        minion.index,
        isRunning ? "running" : isEmpty ? "not-running" : "returned",
        origin.isDirect,
        provenance.timing,
        provenance.at,
        provenance.place,
      );
      return;
    }
    const result = this.judge(job, ret, origin.isDamaged);
    const judged = { minion: minion.index, ret, result, provenance, origin };
    recordStateRun(this, job, judged);
    recordHighstate(this.facts, job, judged);
    recordRelease(this.facts, job, judged);
    if (
      !this.reply(
        job,
        minion.index,
        result.outcome,
        origin.isDirect,
        provenance.timing,
        provenance.at,
        provenance.place,
      )
    )
      return;
    this.keepDetail(job, minion, result, body, provenance);
    recordCleanSls(job, judged);
    if (killsJobs(job.fun) && result.outcome !== "failed")
      job.detailOf(minion.index).killed = killedJids(ret.fun_args, body).map(detach);
  }

  /** When a command fails across a fleet it mostly says the same everywhere, and those returns share one result. */
  judge(job: Job, ret: Data, isDamaged: boolean): ReturnResult {
    const { return: body, fun_args, retcode, success, schedule, out } = ret;
    const said = { return: body, fun_args, retcode, success, schedule, out };
    const judge = (): ReturnResult =>
      judgeReturn(job.fun, said, {
        mask: this.maskOf(job, fun_args),
        countsStates: this.facts.plan.keepsHealthyDetails,
        listsSls: this.facts.plan.listsSls,
        isDamaged,
      });
    if (typeof body !== "string" || body.length >= LONGEST_SHARED || job.origin !== "publish") return judge();
    const key = JSON.stringify([job.fun, said, isDamaged]);
    const result = this.judged.get(key) ?? judge();
    if (this.judged.size === MOST_SHARED) this.judged.clear();
    if (key.length < 2 * LONGEST_SHARED) this.judged.set(key, result);
    return result;
  }

  private keepDetail(job: Job, minion: Minion, result: ReturnResult, body: unknown, provenance: Provenance): void {
    if (result.outcome === "failed") this.facts.failures++;
    if (result.outcome === "failed" || result.states || result.isTrimmed)
      Object.assign(job.detailOf(minion.index), { result, quote: provenance.quote });
    if (this.facts.plan.keepsData && body !== undefined) job.detailOf(minion.index).body = body;
  }

  /** Records a reply, and says whether it is now the one that stands for this minion. */
  reply(job: Job, index: number, reply: Reply, isDirect: boolean, timing: Timing, at: number, place: number): boolean {
    this.facts.activityLog.add(index, job.probe ? "answer" : "return", timing, at, place, job.serial);
    if (reply === "running" && job.probe && at < job.probe.firstRunningAt) job.probe.firstRunningAt = at;
    job.targetAnswers?.keepEarliest(index, timing, at, place);
    return (
      job.replies.setFirstReply(index, reply, isDirect, timing, at, place) ||
      this.replyAgain(job, { minion: index, isListed: false, reply, isDirect, timing, at, place })
    );
  }

  private replyAgain(job: Job, next: Row): boolean {
    const known = job.replies.get(next.minion) as Row;
    // The same return as two masters saw it has two stamps, so only one source can show a second return.
    const isSecond =
      known.isDirect && next.isDirect && sourceOf(known.place) === sourceOf(next.place) && known.at !== next.at;
    if (isSecond && !job.probe && known.timing === "stamp" && next.timing === "stamp") {
      const { at, timing, place } = next.at > known.at ? next : known;
      job.detailOf(next.minion).duplicate = { provenance: { at, timing, place }, differs: known.reply !== next.reply };
    }
    const isBetter = next.isDirect !== known.isDirect ? next.isDirect : isBetterProvenance(next, known);
    // The bus knows the retcode, which printed output lacks; between equals the worse news stands.
    const overrules = next.isDirect !== known.isDirect && next.reply !== "returned" && known.reply !== "returned";
    const wins = overrules
      ? next.isDirect
      : REPLY_WEIGHT[next.reply] === REPLY_WEIGHT[known.reply]
        ? isBetter
        : REPLY_WEIGHT[next.reply] > REPLY_WEIGHT[known.reply];
    const reply = wins ? next.reply : known.reply;
    const cited = reply === "failed" ? (wins ? next : known) : isBetter ? next : known;
    job.replies.replace({ ...cited, reply });
    const detail = job.details?.get(next.minion);
    if (wins && detail) detail.result = undefined;
    return wins;
  }
}
