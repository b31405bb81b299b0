import { openSync } from "node:fs";
import { emitKeypressEvents, type Interface, type Key as Keypress } from "node:readline";
import { ReadStream } from "node:tty";
import type { Key } from "../../render/screen/keys.js";

/** How long an Escape waits to become an arrow key. Node's half second makes going back feel slow. */
const ESCAPE_MS = 50;
const ESCAPE = "\x1b";

function keysOf({ name = "", sequence = "", ctrl, shift, meta }: Keypress): Key[] {
  if (name === "escape") return [...sequence].map(() => "escape");
  // Node takes Escape and a key that follows at once for that key with Alt.
  const isAfterEscape = meta && (sequence.length === 2 || sequence[1] === ESCAPE);
  const typed = isAfterEscape ? sequence.slice(1) : sequence;
  const named = name === "return" ? "enter" : `${ctrl ? "ctrl-" : shift ? "shift-" : ""}${name}`;
  const key = /^\P{C}$/u.test(typed) ? typed : named;
  return isAfterEscape ? ["escape", key] : [key];
}

/** The terminal's keys, also where standard input carries the events. Nothing if the process has no terminal. */
export function openKeyboard(onKey: (key: Key) => void): ReadStream | undefined {
  let keyboard: ReadStream;
  try {
    keyboard = process.stdin.isTTY ? process.stdin : new ReadStream(openSync("/dev/tty", "r"));
  } catch {
    return undefined;
  }
  emitKeypressEvents(keyboard, { escapeCodeTimeout: ESCAPE_MS } as unknown as Interface);
  return keyboard.on("keypress", (_: unknown, key: Keypress) => keysOf(key).forEach(onKey));
}
