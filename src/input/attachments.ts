import type { Decoder } from "../intake/cursor.js";
import type { Attachment } from "../intake/entry.js";
import { Damaged, whyOf } from "../intake/faults.js";
import { lanesOf } from "../intake/lanes.js";
import { mergeByTime, type Sink } from "../intake/merge.js";
import { survey, type Text } from "../intake/survey.js";
import { compareText } from "../salt/values.js";
import type { Reading } from "./reading.js";
import type { Source } from "./source.js";
import { keepTree } from "./tree-files.js";

/** Is told what there is to read, and then of each chunk that has been read. */
export interface ReadingWatcher {
  surveyed(texts: Text[]): void;
  parsed(text: Text, bytes: number): void;
}

export interface IntakeOptions {
  /** The platform's decoder of raw deflate. */
  inflate: Decoder;
  /** May hold the reading back. */
  afterChunk?: () => Promise<void>;
  watcher?: ReadingWatcher;
}

/** Reads files for the command and for the page. Gives the names of those that the user named and that are of no format that can be read. */
export async function readAttachments(
  attachments: Attachment[],
  reading: Reading,
  { inflate, afterChunk, watcher }: IntakeOptions,
): Promise<string[]> {
  const { texts, records, treeFiles, faults, passedOver } = await survey(attachments, inflate);
  watcher?.surveyed(texts);
  reading.passedOver += passedOver;
  // An archive of other things must not count as read.
  const explained = new Set([...texts, ...records, ...treeFiles, ...faults].map(({ attachment }) => attachment));
  for (const { name, folder } of attachments
    .filter((each) => !explained.has(each))
    .sort((a, b) => compareText(a.name, b.name)))
    if (folder === undefined) reading.giveUp(name, "it holds none of Salt's logs, output, jobs or keys");
  for (const { name, why, isDamage } of faults) reading.giveUp(name, why, isDamage);
  const failed = new Set(faults.flatMap(({ attachment, isDamage }) => (isDamage ? [] : [attachment])));
  // The order of an archive's members must not decide which of two equal lines is cited.
  const sorted = texts.toSorted((a, b) => compareText(a.name, b.name));
  const sources = new Map(sorted.map((text) => [text, reading.addSource(text.name)]));
  const sinkOf = (text: Text): Sink => {
    const source = sources.get(text) as Source;
    const reader = reading.readerOf(source);
    return {
      write(chunk) {
        reader.write(chunk);
        watcher?.parsed(text, chunk.length);
        return source.latest;
      },
      end(failure) {
        if (failure) reading.giveUp(text.name, whyOf(failure), failure instanceof Damaged);
        reader.end();
        const isBinary = source.hasBinaryBytes && source.forms.size === 0;
        if (isBinary && !failure) reading.faults.set(text.name, "it is binary data");
        if (failure ? !(failure instanceof Damaged) : isBinary) failed.add(text.attachment);
        // A journal in which Salt only starts and stops was still read.
        if (text.isOptional) source.hasText = false;
      },
    };
  };
  await mergeByTime(lanesOf(texts, inflate), sinkOf, afterChunk);
  if (records.length > 0) (await import("./bundle-records.js")).readRecords(records, reading);
  keepTree(treeFiles, reading);

  for (const [{ attachment }, { forms }] of sources) if (forms.size > 0) failed.delete(attachment);
  for (const { attachment } of [...records, ...treeFiles]) failed.delete(attachment);
  return [...failed].flatMap(({ name, folder }) => (folder === undefined ? [name] : []));
}
