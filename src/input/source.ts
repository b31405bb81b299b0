import { maskSecrets } from "../salt/secrets.js";
import { parseStamp } from "../salt/time.js";
import { clip, type Data } from "../salt/values.js";
import { isCoveringNote, LONGEST_NOTE } from "./covering-note.js";
import type { Block } from "./document/block.js";
import type { FastEvents, FastKind } from "./fast-events.js";
import type { Form } from "./forms.js";
import { LOSS_TAG, whyLost } from "./losses.js";
import { type Observation, type Provenance, placeOf } from "./observation.js";

export interface InputProblem {
  file: string;
  line: number | null;
  message: string;
}

export interface SourceHost {
  observe(observation: Observation): void;
  /** From what time on events of this kind hold no news. The others must be parsed. */
  acceptsFastFrom(kind: FastKind): number;
  /** How many of them may be filed together. */
  readonly fastRoom: number;
  observeFast(events: FastEvents): void;
  keep(block: Block): void;
  complain(problem: InputProblem): void;
  /** Tells that a file was not read in full, and why. */
  giveUp(file: string, why: string, isDamage: boolean): void;
  /** Turns a log's local time, read as if it were UTC, into UTC. Absent if the user named no zone. */
  localToUtc?: (local: number) => number;
}

export interface FoundEvent {
  form: Form;
  tag: string;
  data: Data;
  isDamaged?: boolean;
  isTagInferred?: boolean;
}

export const LONGEST_QUOTE = 200;

export const quoteOf = (text: string): string => clip(maskSecrets(text.slice(0, 2000).trim()), LONGEST_QUOTE);

/** One file or pipe: what its readers share, and what the report says about it. */
export class Source {
  lines = 0;
  /** The lines of its file that stand before the part that is read. */
  linesBefore = 0;
  usedLines = 0;
  readonly forms = new Set<Form>();
  /** The latest time seen, from which facts without a time of their own take their order. */
  latest = 0;
  hasBinaryBytes = false;
  hasApiRefusal = false;
  hasLogLines = false;
  /** It shows one of Salt's commands or states, or denies a known error, though perhaps nothing that happened. */
  asksAboutSalt = false;
  hasText = false;
  /** It is a configuration or an SLS, which shows no run. */
  isTreeFile = false;
  /** Its first lines, for as long as it may be only a covering note. */
  private opening = "";
  /** The form that the events had before `redact` rewrote them, where a marker line has said so. */
  declaredForm: Form | undefined;
  readonly firstPlace: number;
  private hasBadStamps = false;

  constructor(
    readonly name: string,
    index: number,
    readonly host: SourceHost,
  ) {
    this.firstPlace = placeOf(index, 0);
  }

  /** It holds text that gave nothing, and that may have been evidence. */
  get isUnread(): boolean {
    return this.hasText && this.forms.size === 0 && !isCoveringNote(this.name, this.opening);
  }

  noteText(line: string): void {
    if (this.forms.size > 0 || line.trim() === "") return;
    this.hasText = true;
    if (this.opening.length <= LONGEST_NOTE) this.opening += `${line.slice(0, LONGEST_NOTE)}\n`;
  }

  /** A mark just after everything seen so far. */
  guess(line: number, quote?: string): Provenance {
    return { at: ++this.latest, timing: "guess", place: this.firstPlace + line, quote };
  }

  /** A line that has no time of its own, with its masked text. */
  cite({ after, number, text }: { after: number; number: number; text: string }): Provenance {
    return { at: after, timing: "guess", place: this.firstPlace + number, quote: quoteOf(text) };
  }

  emit(form: Form, observation: Observation): void {
    this.forms.add(form);
    this.host.observe(observation);
  }

  emitFast(events: FastEvents): void {
    // The last kind may be that of the event which ended the run.
    const used = events.kindNumbers.subarray(0, events.count);
    events.kinds.forEach(({ form }, number) => {
      if (!this.forms.has(form) && used.includes(number)) this.forms.add(form);
    });
    this.latest = events.times[events.count - 1] as number;
    this.host.observeFast(events);
  }

  emitEvent(line: number, { tag, data, isDamaged = false, isTagInferred = false, ...found }: FoundEvent): void {
    if (tag === LOSS_TAG) {
      this.host.giveUp(this.name, quoteOf(whyLost(data)), data.damaged === true);
      return;
    }
    const form = this.declaredForm ?? found.form;
    const at = parseStamp(data._stamp);
    if (at !== undefined) this.latest = at;
    else if (data._stamp !== undefined && !this.hasBadStamps) {
      this.hasBadStamps = true;
      this.complain(
        line,
        "the _stamp is not a time as Salt writes it; such events cannot show that a minion is overdue",
      );
    }
    const provenance: Provenance =
      at === undefined ? this.guess(line) : { at, timing: "stamp", place: this.firstPlace + line };
    this.emit(form, {
      kind: "event",
      provenance,
      form,
      tag,
      data,
      isDamaged: isDamaged || data._damaged === true,
      isTagInferred: isTagInferred || data._tag_inferred === true,
    });
  }

  complain(line: number | null, message: string): void {
    this.host.complain({ file: this.name, line, message });
  }
}
