import { type FastAnswer, type FastAnswers, mayBeError } from "../../salt/fast-answers.js";
import { hashText } from "../../salt/values.js";
import type { FastKind } from "../fast-events.js";
import type { Source } from "../source.js";
import { needsCleaning } from "../text/clean.js";
import type { Abridger } from "./abridge.js";
import * as at from "./layout.js";
import type { ScannedEvent } from "./scanned-event.js";

export interface Kind extends FastKind {
  /** Its place in the list. */
  number: number;
  /** An earlier event of this kind would be news. */
  acceptedFrom: number;
  subjectHash: number;
  /** Events are of one kind if these three are equal. */
  word: number;
  signature: number;
  slsHash: number;
}

const HEALTHY = at.HAS_CMD | at.HAS_RETCODE_0 | at.HAS_SUCCESS;
/** They are searched one by one, so more than this begin a new list. */
const MOST_KINDS = 32;

/** Sorts events without news into kinds. What holds for a kind is then worked out once for a whole run of events. */
export class Kinds {
  private list: Kind[] = [];
  private lastArguments: { json: string; args?: unknown } = { json: "" };

  constructor(
    private readonly source: Source,
    private readonly abridger: Abridger,
    private readonly skipsQuietStates: boolean,
  ) {}

  /** Starts a new list, since any event that was filed may have changed what is news. */
  begin(): Kind[] {
    this.list = [];
    return this.list;
  }

  /** Nothing if the event may hold news, or must wait for the next list. */
  of(event: ScannedEvent): Kind | undefined {
    const body = event.get(at.BODY);
    if (body === at.TEXT && mayBeError(event.get(at.TEXT_HEAD))) return undefined;
    const word = event.get(at.SUBJECT);
    const signature =
      event.get(at.TOPIC) |
      (event.get(at.FRAMING) << 2) |
      (body << 4) |
      (event.get(at.TRAITS) << 7) |
      (event.get(at.FUNCTION) << 14);
    const slsHash = body === at.QUIET_STATES ? event.get(at.SLS_HASH) : 0;
    const { list } = this;
    // Each scheduled run is a job, and so a kind, of its own.
    const isScheduled = (event.get(at.TRAITS) & at.IS_SCHEDULED) !== 0;
    if (!isScheduled)
      for (let number = 0; number < list.length; number++) {
        const kind = list[number] as Kind;
        if (kind.word === word && kind.signature === signature && kind.slsHash === slsHash) return kind;
      }
    return list.length < MOST_KINDS ? this.add(event, signature, slsHash) : undefined;
  }

  private add(event: ScannedEvent, signature: number, slsHash: number): Kind | undefined {
    const { list, source } = this;
    const topic = event.get(at.TOPIC);
    const traits = event.get(at.TRAITS);
    const says = topic === at.BEACON ? "beacon" : topic === at.REFRESH ? "refresh" : this.answerOf(event);
    if (!says) return undefined;
    const isReturn = topic === at.RETURN;
    const isScheduled = isReturn && (traits & at.IS_SCHEDULED) !== 0;
    const scheduledArgs = isScheduled ? this.argumentsOf(event.word(at.ARGUMENTS)) : undefined;
    if (isScheduled ? scheduledArgs === undefined : isReturn && (traits & at.HAS_TARGET) !== 0) return undefined;
    const subject = isScheduled ? event.text(at.JID_START, at.JID_END) : event.word(at.SUBJECT);
    const subjectHash = isScheduled ? hashText(subject) : (event.words.hashes[event.get(at.SUBJECT)] as number);
    // The job that the first of them makes is not filed yet.
    if (isScheduled && list.some((other) => other.subjectHash === subjectHash)) return undefined;
    const kind: Kind = {
      says,
      subject,
      fun: event.word(at.FUNCTION),
      slsList: isReturn && event.get(at.BODY) === at.QUIET_STATES ? this.abridger.slsListOf(event) : "",
      scheduledArgs,
      hasUser: (traits & at.HAS_USER) !== 0,
      hasLongerTag: (traits & at.HAS_LONGER_TAG) !== 0,
      form: source.declaredForm ?? event.form,
      number: list.length,
      acceptedFrom: Number.POSITIVE_INFINITY,
      subjectHash,
      word: event.get(at.SUBJECT),
      signature,
      slsHash,
    };
    kind.acceptedFrom = source.host.acceptsFastFrom(kind);
    list.push(kind);
    return kind;
  }

  /** A fleet has few schedules, so the arguments are mostly those of the run before. */
  private argumentsOf(json: string): unknown {
    if (json !== this.lastArguments.json)
      this.lastArguments = { json, args: json === "" || needsCleaning(json) ? undefined : JSON.parse(json) };
    return this.lastArguments.args;
  }

  /** What a return amounts to, if its own bytes show no news. */
  private answerOf(event: ScannedEvent): FastAnswer | undefined {
    const fun = event.get(at.FUNCTION);
    if ((event.get(at.TRAITS) & HEALTHY) !== HEALTHY || !event.words.isName[fun]) return undefined;
    const answers = event.words.answers[fun] as FastAnswers;
    switch (event.get(at.BODY)) {
      case at.SIMPLE:
      case at.TEXT:
        return answers.simple;
      case at.EMPTY:
        return answers.empty;
      case at.RECORD:
        return answers.record;
      case at.QUIET_STATES:
        return this.skipsQuietStates ? answers.quietStates : undefined;
    }
    return undefined;
  }
}
