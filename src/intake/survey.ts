import { parseStamp } from "../salt/time.js";
import { clip, compareText } from "../salt/values.js";
import { asciiOf, collect, concatBytes } from "./chunks.js";
import type { Decoder } from "./cursor.js";
import type { Attachment, Entry } from "./entry.js";
import { Damaged, Overgrown, PastLimit, Unreadable, whyOf } from "./faults.js";
import { MIB, MOST_HELD, tooLargeToHold } from "./limits.js";
import { marksBundle, type Role, roleOf, SignFinder } from "./roles.js";
import { foreignFormatOf } from "./signatures.js";
import { type Content, Unpacker } from "./unpack.js";

/** A file whose text is to be read. */
export interface Text {
  name: string;
  attachment: Attachment;
  /** Its number in each archive around it, from the outside in. */
  address: number[];
  /** The first time that it shows, or 0. */
  startsAt: number;
  isJournal: boolean;
  /** Unpacked, in bytes. It is known only of a member. */
  size?: number;
  /** A member's whole content, if there was room for it, and the error that ended it. */
  held?: { parts: Uint8Array[]; failure: unknown };
}

/** A file of the job cache or the configuration, or a key, of which only the name is read. */
export interface RecordFile {
  name: string;
  role: "job" | "key" | "settings";
  attachment: Attachment;
  bytes: Uint8Array;
  modifiedAt: number;
}

export interface Fault {
  name: string;
  why: string;
  attachment: Attachment;
  isDamage: boolean;
}

export interface Inventory {
  texts: Text[];
  records: RecordFile[];
  faults: Fault[];
  /** How many files of bundles hold nothing of Salt's. */
  passedOver: number;
}

/** A folder or an archive. That it is a bundle may show only at its last file. */
interface Container {
  isBundle: boolean;
  /** How many of its files show no sign of Salt. */
  strangers: number;
}

interface Place {
  name: string;
  role: Role;
  attachment: Attachment;
  unpacker: Unpacker;
  address: number[];
  depth: number;
  container: Container;
}

const HEAD = 64 * 1024;
/** Members are held so that they can be merged by time. Any that do not fit are unpacked a second time. */
const ROOM = { all: 128 * MIB, each: 32 * MIB };
/** An archive with more files that show no sign of Salt is a bundle, whatever its paths. */
const MOST_STRANGERS = 1000;
const LONGEST_PATH = 1000;
const OFFICE_PART = "[Content_Types].xml";

function firstTimeIn(head: Uint8Array): number {
  const text = asciiOf(head).replace(/\0+/g, "");
  const stamp = /_stamp[\\'"]+: ?u?[\\'"]+([\dT:.-]{19,26})/.exec(text) ?? /^(\d{4}-\d\d-\d\d[ T][\d:]{8})/m.exec(text);
  return parseStamp(stamp?.[1]) ?? 0;
}

const foreign = (format: string): Unreadable => new Unreadable(`it is ${format}, which cannot be read`);

class Survey {
  readonly inventory: Inventory = { texts: [], records: [], faults: [], passedOver: 0 };
  /** Files without a sign of Salt, which a bundle has by the thousand. */
  readonly doubtful = new Map<Text, Container>();
  private heldText = 0;
  private heldRecords = 0;

  async visit(entry: Entry, place: Place): Promise<void> {
    const { name, role, attachment, unpacker } = place;
    if (role === "system") this.inventory.passedOver++;
    if (role === "system" || role === "clutter") return;
    try {
      if (role === "job" || role === "key" || role === "settings") return await this.keepRecord(entry, place, role);
      const content = await unpacker.open(entry, place.depth);
      try {
        if (content.members) await this.visitMembers(content.members, { ...place, depth: content.depth });
        else await this.inspect(content, place);
      } finally {
        await content.close();
      }
    } catch (error) {
      const isInner = place.address.length > 0;
      if (isInner && error instanceof PastLimit && (unpacker.meter.isSpent || role === "job")) throw error;
      this.inventory.faults.push({ name, why: whyOf(error), attachment, isDamage: error instanceof Damaged });
    }
  }

  private async visitMembers(members: AsyncIterable<Entry>, outer: Place): Promise<void> {
    const container = { isBundle: false, strangers: 0 };
    let index = 0;
    for await (const member of members) {
      outer.unpacker.meter.countMember();
      const address = [...outer.address, index++];
      const path = clip(member.path, LONGEST_PATH)
        .replaceAll("\\", "/")
        .replace(/^(?:\.?\/)+/, "");
      if (path === "") continue;
      if (path === OFFICE_PART) throw foreign("an Office document");
      container.isBundle ||= marksBundle(path);
      const name = `${outer.name}/${path}`;
      await this.visit(member, { ...outer, name, role: roleOf(name, path), address, container });
    }
    if (index === 0) throw new Unreadable("the archive is empty");
  }

  private async keepRecord(entry: Entry, { name, attachment }: Place, role: RecordFile["role"]): Promise<void> {
    const parts = role === "key" ? [] : await collect(entry.open(), MOST_HELD - this.heldRecords);
    if (!parts) throw tooLargeToHold(role === "job" ? "its job cache" : "this configuration");
    const bytes = concatBytes(parts);
    this.heldRecords += bytes.length;
    this.inventory.records.push({ name, role, attachment, bytes, modifiedAt: entry.modifiedAt ?? 0 });
  }

  private async inspect({ head, chunks }: Content, place: Place): Promise<void> {
    const { name, role, attachment, address, container } = place;
    const format = foreignFormatOf(head);
    if (format && role !== "other-log" && role !== "hidden") throw foreign(format);
    const needsSign = container.isBundle || role === "journal" || role === "other-log" || role === "hidden";
    const isMember = address.length > 0;
    const signs = role !== "log" && (isMember || needsSign) ? new SignFinder() : undefined;
    const room = isMember ? Math.min(ROOM.each, ROOM.all - this.heldText) : 0;
    const parts: Uint8Array[] = [];
    let size = 0;
    let failure: unknown;
    try {
      for await (const chunk of chunks) {
        if (size < Math.max(room, HEAD)) parts.push(new Uint8Array(isMember ? chunk : chunk.subarray(0, HEAD)));
        size += chunk.length;
        signs?.search(chunk);
        if (size >= HEAD && !isMember && signs?.hasFound !== false) break;
      }
    } catch (error) {
      if (error instanceof Overgrown || size === 0) throw error;
      failure = error;
    }
    const startsAt = firstTimeIn(concatBytes(parts, Math.min(size, HEAD)));
    const isDoubtful = signs?.hasFound === false && !failure;
    if (isDoubtful && role === "hidden") return;
    if (isDoubtful && !needsSign && ++container.strangers > MOST_STRANGERS) container.isBundle = true;
    if (isDoubtful && needsSign) return void this.inventory.passedOver++;
    const isHeld = isMember && size <= room;
    if (isHeld) this.heldText += size;
    const held = isHeld ? { parts, failure } : undefined;
    const text: Text = {
      name,
      attachment,
      address,
      startsAt,
      isJournal: role === "journal",
      held,
      ...(isMember && { size }),
    };
    this.inventory.texts.push(text);
    if (isDoubtful) this.doubtful.set(text, container);
  }
}

/** Finds what there is to read in the attachments. The order in which they were given changes nothing. */
export async function survey(attachments: Attachment[], inflate: Decoder): Promise<Inventory> {
  const bundles = new Set(attachments.flatMap(({ folder, path }) => (folder && marksBundle(path) ? [folder] : [])));
  const found = new Survey();
  for (const attachment of attachments.toSorted((a, b) => compareText(a.name, b.name))) {
    const { name, path, folder } = attachment;
    await found.visit(attachment, {
      name,
      role: folder === undefined ? "unknown" : roleOf(name.replaceAll("\\", "/"), path),
      attachment,
      unpacker: new Unpacker(inflate),
      address: [],
      depth: 0,
      container: { isBundle: folder !== undefined && bundles.has(folder), strangers: 0 },
    });
  }
  const { inventory, doubtful } = found;
  const texts = inventory.texts.filter((text) => !doubtful.get(text)?.isBundle);
  return { ...inventory, texts, passedOver: inventory.passedOver + inventory.texts.length - texts.length };
}
