import type { Side } from "../observation.js";
import type { Line } from "../text/line.js";

export const FROM_MINION = /salt-minion|\[salt\.(?:minion|cli\.caller)\b|MinionEvent P/;
export const FROM_MASTER =
  /salt-(?:master|api|syndic)|\[salt\.(?:master|client|utils\.job|channel\.server)\b|MasterEvent P/;
/** What people type, or write, just before they show a log or an error. A package's name says nothing of that. */
const ABOUT_MINION =
  /salt-(?:call|minion)\b(?![-_]\d)|log[/\\](?:salt[/\\])?minion|(?:minion|client)(?:'s|s)?[ ._-](?:debug )?log|log (?:from|on|of) (?:the |a )?minion/i;
const ABOUT_MASTER =
  /salt-(?:master|run|key|api)\b(?![-_]\d)|log\/salt\/master|master(?:'s)?[ ._-](?:debug )?log|log (?:from|on|of) (?:the )?master/i;
const PROMPT_HOST = /^\s{0,8}(?:\([\w.-]{1,40}\) )?\[?[\w.-]{1,40}@([\w.-]{1,100})[: \]]/;
const JOURNAL = /(?:^|\d\d:\d\d[\d:.+Z-]{0,20}) (?![A-Z]{4,8} )([\w.-]{1,255}) ([\w./@-]{1,60})(?:\[\d{1,10}\])?: ?$/;

/** The host and the program in a journal's or syslog's prefix. */
export function journalOf({ prefix }: Line): { host: string; program: string } | undefined {
  const [, host, program] = JOURNAL.exec(prefix.slice(-330)) ?? [];
  return host && program ? { host, program } : undefined;
}

function sideIn(text: string, minion: RegExp, master: RegExp): Side | undefined {
  const [isMinion, isMaster] = [minion.test(text), master.test(text)];
  return isMinion === isMaster ? undefined : isMinion ? "minion" : "master";
}

/** Keeps track of whose words the lines are, by the file's name, prompts, captions and the lines themselves. */
export class Speaker {
  side: Side | undefined;
  /** The minion's id, where its own log has given it. */
  minion: string | undefined;
  /** Anything so far has spoken of Salt, so an error in another program's words is likely to concern it. */
  hasMentionedSalt = false;
  private promptHost: string | undefined;

  constructor(file: string) {
    // Of two such words the later counts, as in `master-down.minion.log`.
    const name = /^(?:.*[/\\._-])?(minion|master)(?:[._-][^/\\]*)?$/.exec(file)?.[1];
    this.side = name === "minion" || name === "master" ? name : undefined;
  }

  hostOf(line: Line): string | undefined {
    const host = journalOf(line)?.host ?? this.promptHost;
    return host === "localhost" ? undefined : host;
  }

  /** Gives the side that the line itself shows. */
  noteLog({ prefix, log }: Line): Side | undefined {
    const origin = `${prefix}${log?.fields}${log?.message.slice(0, 16)}`;
    const side = FROM_MINION.test(origin) ? "minion" : FROM_MASTER.test(origin) ? "master" : undefined;
    this.side = side ?? this.side;
    this.hasMentionedSalt = true;
    return side;
  }

  noteText({ text, prefix }: Line, isPrompt: boolean): void {
    const start = text.slice(0, 300);
    if (isPrompt) this.promptHost = PROMPT_HOST.exec(start)?.[1];
    if (!/salt|minion|master|client/i.test(prefix + start)) return;
    this.hasMentionedSalt ||= /salt|minion/i.test(prefix + start);
    const isCaption = isPrompt || start.length < 100 || start.endsWith(":");
    const side =
      sideIn(prefix, FROM_MINION, FROM_MASTER) ?? (isCaption ? sideIn(start, ABOUT_MINION, ABOUT_MASTER) : undefined);
    if (!/^\s/.test(start) || isPrompt) this.side = side ?? (isPrompt ? undefined : this.side);
  }
}
