import type { Chunks } from "./chunks.js";

/** A syslog line names its program well before this. */
const HEAD = 1000;

/** Empties the lines of other programs, whose errors are not Salt's. The rest keep their numbers. */
export async function* saltLinesOf(chunks: Chunks): Chunks {
  const [decoder, encoder] = [new TextDecoder(), new TextEncoder()];
  let start = "";
  /** Whether the line in hand is kept, once its start has been seen. */
  let isKept: boolean | undefined;
  let hasKept = false;
  const keptOf = (part: string, endsLine: boolean): string => {
    start += part;
    if (!endsLine && isKept === undefined && start.length < HEAD) return "";
    // The NULs that a crash leaves may stand where more of Salt's lines were.
    isKept ??= /salt/i.test(start.slice(0, HEAD)) || (hasKept && start.endsWith("\0\0"));
    hasKept ||= isKept;
    const kept = isKept ? start : "";
    start = "";
    if (endsLine) isKept = undefined;
    return kept;
  };
  for await (const chunk of chunks) {
    const parts = decoder.decode(chunk, { stream: true }).split("\n");
    yield encoder.encode(parts.map((part, at) => keptOf(part, at < parts.length - 1)).join("\n"));
  }
  yield encoder.encode(keptOf("", true));
}
