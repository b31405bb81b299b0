import type { ReadingWatcher } from "../input/attachments.js";
import type { Attachment } from "../intake/entry.js";
import type { Text } from "../intake/survey.js";
import { groupBy } from "../salt/values.js";
import type { Progress } from "./messages.js";

/** The most of the bar that unpacking takes, and where reading ends and the report is made. */
const [UNPACKED, READ] = [0.3, 0.95];
const LEAST_STEP = 0.01;

const sum = (numbers: number[]): number => numbers.reduce((all, each) => all + each, 0);
const sizeOf = ({ seekable }: Attachment): number => seekable?.size ?? 0;

/**
 * How far an analysis has come. An archive is unpacked first, which goes by its own bytes, and its members are read
 * afterwards, which goes by theirs. Any other file is only glanced at first.
 */
export class ProgressMeter implements ReadingWatcher {
  private share = 0;
  private told = 0;
  private sharePerByte: number;
  /** For each archive, how many of its own bytes one byte of a member stands for. */
  private readonly ratios = new Map<Attachment, number>();
  private limit = UNPACKED;

  constructor(
    totalSize: number,
    private readonly tell: (progress: Progress) => void,
  ) {
    this.sharePerByte = UNPACKED / Math.max(1, totalSize);
  }

  fetched(attachment: Attachment, bytes: number): void {
    if (!this.ratios.has(attachment)) this.advance(attachment.name, bytes);
  }

  surveyed(texts: Text[]): void {
    const byAttachment = groupBy(texts, ({ attachment }) => attachment);
    for (const [attachment, own] of byAttachment) {
      const unpacked = sum(own.map(({ size = 0 }) => size));
      if (unpacked > 0) this.ratios.set(attachment, sizeOf(attachment) / unpacked);
    }
    this.limit = READ;
    this.sharePerByte = (READ - this.share) / Math.max(1, sum([...byAttachment.keys()].map(sizeOf)));
  }

  parsed({ name, attachment }: Text, bytes: number): void {
    this.advance(name, bytes * (this.ratios.get(attachment) ?? 0));
  }

  private advance(name: string, bytes: number): void {
    this.share = Math.min(this.limit, this.share + bytes * this.sharePerByte);
    if (this.share - this.told < LEAST_STEP) return;
    this.told = this.share;
    this.tell({ kind: "progress", name, share: this.share });
  }
}
