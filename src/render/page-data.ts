import type { Job, JobMinion, ProbeAnswer, Report } from "../report/types.js";

/**
 * A report for the page. A large fleet's is nearly all rows that say only "succeeded after so long" and
 * answers that say only "running"; those are packed into strings, and a job is unpacked when it is opened.
 */
export interface PageData extends Omit<Report, "jobs"> {
  jobs: PackedJob[];
  /** The zone in which times are shown, if not UTC. */
  zone?: string;
}

export interface PackedJob extends Job {
  packedRows: string;
  packedAnswers: string[];
}

const FIRST_DIGIT = 40;
/** Digits are the 64 characters from `(`, of which only `<` and `\` need an escape. The upper half says that more follow. */
const HALF = 32;

function packNumber(number: number): string {
  const digit = String.fromCharCode(FIRST_DIGIT + (number % HALF) + (number >= HALF ? HALF : 0));
  return number >= HALF ? digit + packNumber(Math.floor(number / HALF)) : digit;
}

/** Packs minions' numbers, each as its distance from the one before, with their times in milliseconds. */
function pack(pairs: [minion: number, seconds: number][]): string {
  return pairs
    .sort((a, b) => a[0] - b[0])
    .map(
      ([minion, seconds], at) =>
        packNumber(minion - (pairs[at - 1]?.[0] ?? 0)) + packNumber(Math.round(seconds * 1000)),
    )
    .join("");
}

/** Calls back with each packed minion's place in `minions`, and its seconds. */
export function forEachPacked(packed: string, visit: (minion: number, seconds: number) => void): void {
  let at = 0;
  const next = (): number => {
    let number = 0;
    for (let scale = 1, digit = HALF; digit >= HALF; scale *= HALF) {
      digit = packed.charCodeAt(at++) - FIRST_DIGIT;
      number += (digit % HALF) * scale;
    }
    return number;
  };
  for (let minion = 0; at < packed.length; ) {
    minion += next();
    visit(minion, next() / 1000);
  }
}

/** A job of a few minions keeps the details of its healthy state runs and progress. */
const MOST_DETAILED_ROWS = 200;

export function packReport(report: Report): PageData {
  const places = new Map(report.minions.map(({ id }, index) => [id, index]));
  const split = <T>(items: T[], idOf: (item: T) => string, secondsOf: (item: T) => number | null): [T[], string] => {
    const kept: T[] = [];
    const pairs: [number, number][] = [];
    for (const item of items) {
      const [place, seconds] = [places.get(idOf(item)), secondsOf(item)];
      if (place === undefined || seconds === null || seconds < 0) kept.push(item);
      else pairs.push([place, seconds]);
    }
    return [kept, pack(pairs)];
  };
  const jobs = report.jobs.map((job): PackedJob => {
    const isPlain = (row: JobMinion): boolean =>
      row.status === "succeeded" &&
      row.data === undefined &&
      row.sent === undefined &&
      (job.minions.length > MOST_DETAILED_ROWS || !(row.states ?? row.progress));
    const [minions, packedRows] = split(
      job.minions,
      ({ id }) => id,
      (row) => (isPlain(row) ? row.seconds : null),
    );
    const answers = job.probes.map((probe) =>
      split(
        probe.answers,
        ({ minion }) => minion,
        ({ answer, seconds }) => (answer === "running" ? seconds : null),
      ),
    );
    const probes = job.probes.map((probe, index) => ({ ...probe, answers: answers[index]?.[0] ?? [] }));
    return { ...job, minions, probes, packedRows, packedAnswers: answers.map(([, packed]) => packed) };
  });
  return { ...report, jobs };
}

export function unpackJob({ minions: fleet }: PageData, { packedRows, packedAnswers, ...job }: PackedJob): Job {
  const idAt = (place: number): string => fleet[place]?.id ?? "";
  const minions = [...job.minions];
  forEachPacked(packedRows, (place, seconds) =>
    minions.push({ id: idAt(place), status: "succeeded", cause: null, seconds }),
  );
  const probes = job.probes.map((probe, index) => {
    const answers: ProbeAnswer[] = [...probe.answers];
    forEachPacked(packedAnswers[index] ?? "", (place, seconds) =>
      answers.push({ minion: idAt(place), answer: "running", seconds }),
    );
    return { ...probe, answers };
  });
  return { ...job, minions, probes };
}
