import type { Provenance } from "../../input/observation.js";
import { formatDuration, MINUTE, SECOND } from "../../salt/time.js";
import { bisect } from "../../salt/values.js";
import { BEACONS } from "../../store/activity.js";
import type { RuleContext } from "../context.js";
import { beaconRhythm, periodOf } from "../rhythm.js";
import { endOfRun, SCHEDULE_TOLERANCE } from "../schedules.js";
import { type MasterTrouble, sampleOf, wasCaught } from "./trouble.js";

const SHORTEST_PAUSE = MINUTE;
const MISSED_BEATS = 3;
const MOST_SAMPLED = 20;
const MOST_PAUSES = 500;

interface Beat {
  what: string;
  /** Its minion, or nothing for the master's own. */
  minion: number | undefined;
  last: Provenance;
  period: number;
}

function beatsOf({ facts, schedules }: RuleContext): (upTo: number) => Beat[] {
  const beaconing = sampleOf(facts.minions.filter(({ activity }) => activity.has(BEACONS)));
  const series = [
    { what: "presence events", minion: undefined, marks: facts.presence.toSorted((a, b) => a.at - b.at) },
    ...schedules.slice(0, MOST_SAMPLED).map((runs) => ({
      what: "scheduled returns",
      minion: runs[0]?.replies.anyMinion,
      marks: runs.map((run): Provenance => ({ ...run.first, ...run.lastReturn, at: endOfRun(run) })),
    })),
  ];
  return (upTo) => [
    ...series.flatMap(({ what, minion, marks }) => {
      const end = bisect(marks.length, (index) => (marks[index] as Provenance).at > upTo);
      const recent = marks.slice(Math.max(0, end - 12), end);
      const period = periodOf(
        recent.map(({ at }) => at),
        SCHEDULE_TOLERANCE,
      );
      return period ? [{ what, minion, last: recent.at(-1) as Provenance, period }] : [];
    }),
    ...beaconing.flatMap((minion) => {
      const rhythm = beaconRhythm(minion, upTo);
      return rhythm ? [{ what: "beacons", minion: minion.index, ...rhythm }] : [];
    }),
  ];
}

/** Episodes with no event at all, in which the master's own events or those of several minions were due. */
export function quietEpisodesOf(context: RuleContext): MasterTrouble[] {
  const { stamp, busy } = context.facts.coverage;
  const stretches = busy.all.slice(-MOST_PAUSES);
  const pauses = stretches.flatMap(({ to: from }, at) => {
    const [next, listened] = [stretches[at + 1]?.from, stamp.listenedSince(from)];
    const length = next === undefined ? listened : next - from;
    return length >= SHORTEST_PAUSE && listened >= length ? [{ from, length, isOver: next !== undefined }] : [];
  });
  if (pauses.length === 0) return [];
  const beatsUpTo = beatsOf(context);
  return pauses.flatMap(({ from, length, isOver }): MasterTrouble[] => {
    const missed = beatsUpTo(from).filter(
      ({ last, period }) => from - last.at <= period && length > MISSED_BEATS * period,
    );
    const sources = new Set(missed.map(({ minion }) => minion));
    const [beat] = missed;
    if (!beat || (sources.size < 2 && !sources.has(undefined))) return [];
    const [time, period] = [length, beat.period].map((each) => formatDuration(each / SECOND));
    return [
      {
        reason: "bus-quiet",
        from,
        to: from + length,
        isOver,
        confidence: "medium",
        title: isOver ? `the bus was quiet for ${time}` : "the bus has fallen quiet",
        evidence: [
          {
            provenance: beat.last,
            note: `${beat.what} had been coming every ${period}; then no event came for ${time}`,
          },
        ],
        explains: (silence) =>
          isOver
            ? wasCaught(silence, from, from + length, 0)
            : !silence.answers.notRunning &&
              silence.job.endAt > from - MINUTE &&
              (silence.minion.lastSeenAt ?? 0) > from - MISSED_BEATS * beat.period,
      },
    ];
  });
}
