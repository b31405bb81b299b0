import { setTimeout as sleep } from "node:timers/promises";
import { idsWith } from "../../report/gate.js";
import { UserError } from "../errors.js";
import type { Watcher } from "../live/live-diagnosis.js";
import type { Session } from "../session.js";
import type { Settings } from "../settings.js";
import { type Bus, PATIENCE_S } from "./bus.js";
import { Child, type Ending } from "./child.js";
import { type ClientConfig, writeClientConfig } from "./client-config.js";
import { ClientLog } from "./client-log.js";
import { claimsMore, OUTPUT_NAME } from "./command-output.js";
import { type Judgement, judgeCommand } from "./judgement.js";
import type { LocalMaster } from "./master.js";
import { progressPrinter } from "./progress.js";
import { type SaltCommand, wordsToRun } from "./salt-command.js";
import { atDeadline, holding, say } from "./verdict.js";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;
/** With `--async` the client waits for nothing, and so logs no jid. It prints 0 if nobody matched. */
const PRINTED_JID = /^Executed (?:batch )?command with job ID: (\d{20}(?:_\d+)?)$/m;
/** Judging takes at most about a tenth of the time. */
const REST_FACTOR = 10;
/** A master that was restarted just before the deploy gets this long to open its port. */
const START_MS = 5000;

/** Runs the command once the listener listens, and stops the reading when there is a verdict, a signal or the deadline. */
export class Supervisor {
  output = "";
  private child: Child | undefined;
  private readonly clientLog = new ClientLog();
  private readonly stopping = new AbortController();
  private readonly hasHeld = holding();
  private showProgress = progressPrinter();
  private jobKeys: string[] = [];
  private nextLook = 0;
  private catchingUp: "begun" | "done" | undefined;
  /** What ended the gate before its verdict, and whether the command was still running then. */
  private cut: { by: string; wasRunning: boolean } | undefined;
  private failure: unknown;
  private clientConfig: ClientConfig | undefined;
  private readonly onSignal = (signal: NodeJS.Signals): void => this.interrupt(signal, signal);

  constructor(
    private readonly command: SaltCommand,
    private readonly settings: Settings,
    private readonly bus: Bus,
    private readonly master: LocalMaster | undefined,
  ) {}

  /** The jobs that were last judged. */
  get view(): { jobKeys: string[] } {
    return { jobKeys: this.jobKeys };
  }

  watch(session: Session, stop: () => void): Watcher {
    this.stopping.signal.addEventListener("abort", stop);
    for (const signal of SIGNALS) process.on(signal, this.onSignal);
    const timer = atDeadline(this.settings, () => this.interrupt("the deadline", "SIGTERM"));
    this.start().catch((error: unknown) => this.fail(error));
    return { update: () => this.look(session), close: () => clearTimeout(timer) };
  }

  /** Leaves nothing running. */
  async close(): Promise<void> {
    this.stopping.abort();
    if (!this.cut) this.child?.signal("SIGTERM");
    await Promise.all([this.child?.reap(), this.bus.close()]);
    this.clientLog.close();
    this.clientConfig?.remove();
    // Until here a second signal kills the command, and does not orphan it.
    for (const signal of SIGNALS) process.off(signal, this.onSignal);
    const down = this.child || this.cut ? undefined : await this.master?.whyDown();
    if (down) throw new UserError(`${down}. The command was not run`);
    if (this.failure) throw this.failure;
  }

  async lastJudgement(session: Session): Promise<Judgement> {
    const judgement = await this.judgeAtEnd(session);
    const { result } = judgement;
    const down = result.state === "passed" ? undefined : await this.master?.whyDown();
    return down ? { ...judgement, result: { ...result, reason: `${result.reason}; ${down}` } } : judgement;
  }

  private async judgeAtEnd(session: Session): Promise<Judgement> {
    const judgement = await this.judge(session);
    const { result } = judgement;
    if (!this.cut && !result.isFinal && this.bus.hasGap)
      return {
        ...judgement,
        result: {
          ...result,
          reason: `${result.reason}; salt-run state.event was down for a while, so events may be missing`,
        },
      };
    if (!this.cut || (!this.cut.wasRunning && result.isFinal)) return judgement;
    const { by, wasRunning } = this.cut;
    const awaited = idsWith(result.minions, "awaited").length;
    const reason = !this.child
      ? `${by} came before saltscope could listen to the bus, so the command was not run`
      : wasRunning
        ? `${by} ended ${this.command.program}${awaited > 0 ? `; its job may still be running on ${awaited} of the minions` : ""}`
        : `${by} came first, and ${result.reason}`;
    return { ...judgement, result: { ...result, state: "unfinished", reason } };
  }

  private async start(): Promise<void> {
    const { signal } = this.stopping;
    const words = wordsToRun(this.command, await this.clientLog.open());
    this.stopIfMasterIsDown().catch((error: unknown) => this.fail(error));
    const isHeard = await this.bus.listens(signal);
    if (signal.aborted) return;
    if (!isHeard)
      throw new UserError(
        `salt-run state.event showed no event in ${PATIENCE_S}s, so the command was not run: ${this.bus.complaint ?? "is the master running?"}`,
      );
    say(`listening to the bus; running ${this.command.program}`);
    this.showProgress = progressPrinter();
    this.clientConfig = writeClientConfig(this.master);
    this.child = new Child(words, true, this.clientConfig?.env);
    await this.child.started;
    await this.child.ended;
    this.output = this.child.output;
    const printed = PRINTED_JID.exec(this.output)?.[1];
    if (printed) this.clientLog.jids.add(printed);
  }

  /** The listener would wait for a master that is down without a word. */
  private async stopIfMasterIsDown(): Promise<void> {
    await sleep(START_MS, undefined, { ref: false });
    const down = this.child ? undefined : await this.master?.whyDown();
    if (down && !this.child) throw new UserError(`${down}. The command was not run`);
  }

  private fail(error: unknown): void {
    this.failure ??= error;
    this.stopping.abort();
  }

  private interrupt(by: string, signal: NodeJS.Signals): void {
    this.child?.signal(this.cut ? "SIGKILL" : signal);
    this.cut ??= { by, wasRunning: !this.child?.ending };
    this.stopping.abort();
  }

  /** A runner that went into the background is still at work for as long as its log is open. */
  private get ending(): Ending | undefined {
    return this.clientLog.isDrained ? this.child?.ending : undefined;
  }

  private async judge(session: Session): Promise<Judgement> {
    const { command, clientLog, ending, output } = this;
    const judgement = await judgeCommand(session, this.settings, { command, jids: clientLog.jids, ending, output });
    this.jobKeys = judgement.jobs.map(({ key }) => key);
    return judgement;
  }

  private async look(session: Session): Promise<void> {
    const began = performance.now();
    if (!this.child || began < this.nextLook) return;
    const [hadEnded, wasCaughtUp] = [this.ending !== undefined, this.catchingUp === "done"];
    const judgement = await this.judge(session);
    const { result } = judgement;
    this.nextLook = began + (performance.now() - began) * REST_FACTOR;
    if (!result.isFinal) this.showProgress(result.minions);
    if (!hadEnded) {
      if (wasCaughtUp) this.catchingUp = undefined;
      return;
    }
    const isAllReturned = judgement.jobs.every(({ counts }) => counts.silent + counts.running + counts.pending === 0);
    if (!this.catchingUp && !(result.isFinal && isAllReturned))
      this.catchUp(session).catch((error: unknown) => this.fail(error));
    if (this.hasHeld(result) || (wasCaughtUp && this.isHopeless(judgement))) this.stopping.abort();
  }

  /** Whether nothing that the bus can still bring would settle a verdict that is open. */
  private isHopeless({ result, hasPublished, isMissed }: Judgement): boolean {
    if (result.isFinal) return false;
    if (!hasPublished || isMissed) return true;
    // After `salt --async` the returns are still to come, and the master itself sends a batch's later waves.
    if (this.command.isAsync && !this.command.runnerJid) return false;
    return this.bus.hasGap || idsWith(result.minions, "awaited").length === 0;
  }

  /** Reads the bus up to the command's end, and then lets the command's output speak for the returns that are missing. */
  private async catchUp(session: Session): Promise<void> {
    const { bus, child, command, settings, stopping } = this;
    this.catchingUp = "begun";
    await bus.catchUp(stopping.signal);
    if (stopping.signal.aborted) return;
    const [job, ...others] = (await this.judge(session)).jobs;
    if (job?.kind === "minion" && others.length === 0 && child?.isOutputWhole && !command.isAsync) {
      const text = `jid: ${job.key}\n${this.output}`;
      // Printed returns have no retcodes, so they stand in for those of a gap only if Salt saw no failure.
      if ((bus.hasGap && child.ending?.status === 0) || !claimsMore(text, job)) session.readText(OUTPUT_NAME, text);
    }
    const judgement = await this.judge(session);
    if (
      !judgement.result.isFinal &&
      !this.isHopeless(judgement) &&
      (settings.deadline ?? settings.timeout) === undefined
    )
      say(
        `${command.program} has ended, and no longer checks on the minions; if one dies now, saltscope waits for ever, unless you give --deadline`,
      );
    this.catchingUp = "done";
  }
}
