import { foldersAround, withSlashes } from "../salt/paths.js";
import { parseStamp } from "../salt/time.js";
import { clip, compareText, groupBy } from "../salt/values.js";
import { asciiOf, collect, concatBytes } from "./chunks.js";
import type { Decoder } from "./cursor.js";
import type { Attachment, Entry, TreeFile } from "./entry.js";
import { Damaged, Overgrown, PastLimit, Unreadable, whyOf } from "./faults.js";
import { MIB, MOST_HELD, tooLargeToHold } from "./limits.js";
import {
  isNamedLikeCapture,
  looksLikeConfig,
  marksBundle,
  mayBeScript,
  roleOf,
  roleOfNamed,
  SignFinder,
} from "./roles.js";
import { foreignFormatOf } from "./signatures.js";
import { LARGEST_TREE_FILE, type Member, rolesInTree } from "./trees.js";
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
  /** It is no loss if it holds nothing of Salt's. */
  isOptional: boolean;
  /** Unpacked, in bytes. It is known only of a member. */
  size?: number;
  /** A member's whole content, if there was room for it, and the error that ended it. */
  held?: { parts: Uint8Array[]; failure: unknown };
}

/** A file of the job cache, or a key, of which only the name is read. */
export interface RecordFile {
  name: string;
  role: "job" | "key";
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
  treeFiles: (TreeFile & { attachment: Attachment })[];
  /** How many files of bundles hold nothing of Salt's. */
  passedOver: number;
}

/** A folder or an archive. That it is a bundle may show only at its last file. */
interface Container {
  isBundle: boolean;
  /** How many of its files show no sign of Salt. */
  strangers: number;
}

interface Place extends Member {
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
const LINK_OUT = "it is a link out of the folder, and was not followed; to read it, name it by itself";
const OFFICE_PART = "[Content_Types].xml";

const textIn = (parts: Uint8Array[]) => (): string => new TextDecoder().decode(concatBytes(parts));

function firstTimeIn(head: string): number {
  const text = head.replace(/\0+/g, "");
  const stamp = /_stamp[\\'"]+: ?u?[\\'"]+([\dT:.-]{19,26})/.exec(text) ?? /^(\d{4}-\d\d-\d\d[ T][\d:]{8})/m.exec(text);
  return parseStamp(stamp?.[1]) ?? 0;
}

const foreign = (format: string): Unreadable => new Unreadable(`it is ${format}, which cannot be read`);

class Survey {
  readonly inventory: Inventory = { texts: [], records: [], treeFiles: [], faults: [], passedOver: 0 };
  /** Files without a sign of Salt, which a bundle has by the thousand. */
  readonly doubtful = new Map<Text, Container>();
  /** Members that were visited before it showed that they belong to a tree. */
  readonly mistaken = new Set<string>();
  /** The files of bundles that hold nothing of Salt's. */
  readonly passed = new Set<string>();
  /** Files that are not taken for captures if they lie beside a tree. */
  private readonly unlikely = new Set<string>();
  private heldTree = 0;
  private heldText = 0;
  private heldRecords = 0;

  async visit(entry: Entry, place: Place): Promise<void> {
    const { name, role, attachment, unpacker } = place;
    if (role === "system") this.passed.add(name);
    if (role === "system" || role === "clutter") return;
    try {
      if (role === "job" || role === "key") return await this.keepRecord(entry, place, role);
      if (role.endsWith("tree") || role === "config") await this.keepTreeFile(entry, place);
      if (role === "tree" || role === "config") return;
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
      if (role.endsWith("-tree") && !(error instanceof Damaged)) return;
      this.inventory.faults.push({ name, why: whyOf(error), attachment, isDamage: error instanceof Damaged });
    }
  }

  private async visitMembers(members: AsyncIterable<Entry>, outer: Place): Promise<void> {
    const container = { isBundle: false, strangers: 0 };
    const visited: Place[] = [];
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
      const place = { ...outer, name, path, role: roleOf(name, path), address, container };
      visited.push(place);
      await this.visit(member, place);
    }
    if (index === 0) throw new Unreadable("the archive is empty");
    this.moveToTree(visited);
  }

  /** An archive is read only once, so which of its members lie in a tree is known only at its end. */
  private moveToTree(members: Place[]): void {
    const { inventory } = this;
    const roles = rolesInTree(members);
    const texts = new Map(roles.size > 0 ? inventory.texts.map((text) => [text.name, text]) : []);
    const kept = new Map(roles.size > 0 ? inventory.treeFiles.map((file) => [file.path, file]) : []);
    for (const [place, role] of roles) {
      const text = texts.get(place.name);
      const parts = (text?.size ?? 0) <= LARGEST_TREE_FILE ? [...(text?.held?.parts ?? [])] : [];
      const known = kept.get(withSlashes(place.name));
      if (!known) this.addTreeFile(place, textIn(parts));
      else if (role === "tree") known.isConfig = false;
      this.passed.delete(place.name);
      // It may be an archive that a state hands out, whose own members were visited too.
      if (role === "tree") this.mistaken.add(`${place.name}/`);
      if (role === "tree" || (role === "beside-tree" && this.unlikely.has(place.name)) || !text)
        this.mistaken.add(place.name);
      else {
        text.isOptional = true;
        this.doubtful.delete(text);
      }
    }
  }

  private async keepTreeFile(entry: Entry, place: Place): Promise<void> {
    const { readText } = place.attachment;
    if (readText && place.address.length === 0) return this.addTreeFile(place, readText);
    const parts = (await collect(entry.open(), Math.min(LARGEST_TREE_FILE, ROOM.all - this.heldTree))) ?? [];
    for (const part of parts) this.heldTree += part.length;
    this.addTreeFile(place, textIn(parts));
  }

  addTreeFile({ name, path, role, attachment, address }: Place, read: () => string): void {
    const whole = withSlashes(name);
    const isAlone = attachment.folder === undefined && address.length === 0;
    const folder = isAlone ? undefined : whole.slice(0, whole.length - path.length);
    const [isConfig, isClosed] = [role === "config", attachment.link === "closed"];
    this.inventory.treeFiles.push({ path: whole, folder, isConfig, isClosed, read, attachment });
  }

  private async keepRecord(entry: Entry, { name, attachment }: Place, role: RecordFile["role"]): Promise<void> {
    const parts = role === "key" ? [] : await collect(entry.open(), MOST_HELD - this.heldRecords);
    if (!parts) throw tooLargeToHold("its job cache");
    const bytes = concatBytes(parts);
    this.heldRecords += bytes.length;
    this.inventory.records.push({ name, role, attachment, bytes, modifiedAt: entry.modifiedAt ?? 0 });
  }

  private async inspect({ head, chunks }: Content, place: Place): Promise<void> {
    const { name, role, attachment, address, container } = place;
    const format = foreignFormatOf(head);
    const isUncounted = role === "hidden" || role === "beside-tree";
    if (format && role !== "other-log" && !isUncounted) throw foreign(format);
    const needsSign = container.isBundle || role === "journal" || role === "other-log" || isUncounted;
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
    const start = asciiOf(concatBytes(parts, Math.min(size, HEAD)));
    if ((role === "unknown" || role === "beside-tree") && looksLikeConfig(withSlashes(name), start)) {
      return this.addTreeFile({ ...place, role: "config" }, (!isMember && attachment.readText) || textIn(parts));
    }
    const startsAt = firstTimeIn(start);
    const isDoubtful = signs?.hasFound === false && !failure;
    if (isDoubtful || mayBeScript(withSlashes(name), start)) this.unlikely.add(name);
    if (role === "beside-tree" ? this.unlikely.has(name) : isDoubtful && isUncounted) return;
    if (isDoubtful && !needsSign && ++container.strangers > MOST_STRANGERS) container.isBundle = true;
    if (isDoubtful && needsSign) return void this.passed.add(name);
    const isHeld = isMember && size <= room;
    if (isHeld) this.heldText += size;
    const held = isHeld ? { parts, failure } : undefined;
    const text: Text = {
      name,
      attachment,
      address,
      startsAt,
      isJournal: role === "journal",
      isOptional: role === "journal" || role.endsWith("tree"),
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
  const places = attachments
    .toSorted((a, b) => compareText(a.name, b.name))
    .map((attachment): Place => {
      const { name, path, folder } = attachment;
      return {
        name,
        path,
        role: folder === undefined ? roleOfNamed(withSlashes(name)) : roleOf(withSlashes(name), path),
        attachment,
        unpacker: new Unpacker(inflate),
        address: [],
        depth: 0,
        container: { isBundle: folder !== undefined && bundles.has(folder), strangers: 0 },
      };
    });
  for (const [folder, members] of groupBy(places, ({ attachment }) => attachment.folder))
    if (folder !== undefined) for (const [place, role] of rolesInTree(members)) place.role = role;
  for (const place of places) {
    const { attachment, role, name } = place;
    if (!attachment.link) await found.visit(attachment, place);
    else {
      if (role.endsWith("tree") || role === "config") found.addTreeFile(place, attachment.readText ?? (() => ""));
      const mayBeLog = role === "log" || role === "unknown" || (role === "beside-tree" && isNamedLikeCapture(name));
      if (attachment.link === "closed" && mayBeLog)
        found.inventory.faults.push({ name, why: LINK_OUT, attachment, isDamage: false });
    }
  }
  const { inventory, doubtful, mistaken, passed } = found;
  const isMistaken = (name: string): boolean => [name, ...foldersAround(name)].some((each) => mistaken.has(each));
  const kept = inventory.texts.filter(({ name }) => !isMistaken(name));
  const texts = kept.filter((text) => !doubtful.get(text)?.isBundle);
  const faults = inventory.faults.filter(({ name, isDamage }) => isDamage || !isMistaken(name));
  return { ...inventory, texts, faults, passedOver: passed.size + kept.length - texts.length };
}
