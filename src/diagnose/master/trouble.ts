import { MINUTE } from "../../salt/time.js";
import { compareText } from "../../salt/values.js";
import type { Minion } from "../../store/minion.js";
import type { Citation, Confidence } from "../advice.js";
import type { Silence } from "../silence.js";

const NEARBY = 10 * MINUTE;

/** One episode in which the master was at fault. */
export interface MasterTrouble {
  reason: "master-restarted" | "master-not-responding" | "master-key-changed" | "bus-quiet";
  from: number;
  to: number;
  /** The input shows that it ended at `to`. */
  isOver?: boolean;
  confidence: Confidence;
  title: string;
  evidence: [Citation, ...Citation[]];
  /** Whether this silence is one of its symptoms, and no fault of the minion's. */
  explains(silence: Silence): boolean;
}

const SAMPLE_SIZE = 30;

/** What strikes a whole fleet shows in any part of it, and unpacking every minion's events is costly. */
export function sampleOf(minions: Minion[]): Minion[] {
  const step = Math.ceil(minions.length / SAMPLE_SIZE);
  return minions.toSorted((a, b) => compareText(a.id, b.id)).filter((_, at) => at % step === 0);
}

/** Joins those that overlap, since one episode shows in several ways. The earlier in the list keeps its title. */
export function joinOverlapping(troubles: MasterTrouble[]): MasterTrouble[] {
  const joined: MasterTrouble[][] = [];
  let end = Number.NEGATIVE_INFINITY;
  for (const trouble of troubles.toSorted((a, b) => a.from - b.from)) {
    if (trouble.from > end) joined.push([]);
    joined.at(-1)?.push(trouble);
    end = Math.max(end, trouble.to);
  }
  const rank = new Map(troubles.map((trouble, at) => [trouble, at]));
  return joined.map((parts) => {
    const [lead, ...others] = parts.toSorted((a, b) => (rank.get(a) ?? 0) - (rank.get(b) ?? 0)) as [
      MasterTrouble,
      ...MasterTrouble[],
    ];
    return {
      ...lead,
      from: parts[0]?.from ?? lead.from,
      to: parts.reduce((latest, { to }) => Math.max(latest, to), lead.to),
      confidence: parts.some(({ confidence }) => confidence === "high") ? "high" : lead.confidence,
      evidence: [...lead.evidence, ...others.slice(0, 2).map(({ evidence }) => evidence[0])],
      explains: (silence) => parts.some((part) => part.explains(silence)),
    };
  });
}

/** Printed output has at most its jid's time, and no signs of life. There only a silence of most minions fits. */
function isPrintedIn({ job, published }: Silence, from: number, to: number): boolean {
  const fitsInTime = job.jid === undefined || (published.at > from - NEARBY && published.at < to);
  return fitsInTime && job.size >= 2 && job.answered * 2 < job.size;
}

/** The job was under way in that time, had not been lost before it, and the minion has been heard of since. */
export function wasCaught(silence: Silence, from: number, to: number, slack: number): boolean {
  const { published, worked, answers, minion } = silence;
  if (published.timing === "guess") return isPrintedIn(silence, from, to);
  const verdict = answers.notRunning ?? answers.unanswered;
  const wasUnderWay = worked ? (verdict?.at ?? from) >= from - slack : published.at >= from - slack;
  return (
    published.at <= to &&
    wasUnderWay &&
    (minion.lastSeenAt ?? 0) > Math.max(from, worked?.at ?? published.at) &&
    !silence.startAfter(worked ?? published)
  );
}
