import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { forEachPacked, type PackedJob, type PageData } from "../render/page-data.js";
import { positionText } from "../render/wording.js";
import type { Excerpts, Surroundings } from "../report/excerpts.js";
import { isAboutRow, type Query, Search } from "../report/search.js";
import { totalOf } from "../report/tally.js";
import type { Finding, Job, JobMinion, Minion, Place, Position, Status, Time } from "../report/types.js";
import { addTo } from "../salt/values.js";
import { STATUSES } from "../store/minion.js";
import { clockIn } from "./clock.js";
import { shortPaths } from "./short-paths.js";

export type PageSearch = Search<PackedJob>;

interface Column {
  /** For each minion's place, one more than its status's place in `STATUSES`. */
  codes: Uint8Array;
  listed: number;
}

/** A report, with the look-ups that keep a large one quick. */
export class Model {
  readonly jobsByKey: Map<string, PackedJob>;
  readonly zone: string;
  readonly clock: (time: Time | null) => string;
  private readonly shortPaths: Map<string, string>;
  private readonly places: Map<string, number>;
  private readonly columns = new Map<PackedJob, Column>();
  private readonly findingsByMinion = new Map<string, Finding[]>();

  constructor(
    readonly data: PageData,
    readonly excerpts: Excerpts = { texts: [], places: [] },
  ) {
    this.jobsByKey = new Map(data.jobs.map((job) => [job.key, job]));
    this.places = new Map(data.minions.map(({ id }, place) => [id, place]));
    const { files, omissions = [] } = data.input;
    const cited = [...omissions, ...data.findings.flatMap(({ evidence }) => evidence)];
    this.shortPaths = shortPaths([...files.map(({ name }) => name), ...cited.map(({ file }) => file)]);
    this.zone = data.zone ?? "UTC";
    this.clock = clockIn(this.zone);
    for (const finding of data.findings) for (const id of finding.minions) addTo(this.findingsByMinion, id, finding);
  }

  timeText(time: Time): string {
    return `${this.clock(time)} ${this.zone}`;
  }

  placeText({ file, line }: Position): string {
    return positionText({ file: this.shortPaths.get(file) ?? file, line }, this.data.input);
  }

  surroundingsOf({ file, line }: Place): Surroundings | undefined {
    return this.excerpts.places.find((each) => each.file === file && each.line === line);
  }

  /** The masked line, where the page shows the text that holds it. */
  lineAt({ file, line }: Position): string | undefined {
    const text = this.excerpts.texts.find((each) => each.file === file);
    return text?.blocks.flatMap(({ lines }) => lines).find(({ number }) => number === line)?.text;
  }

  /** A headline names the files that were not read. The list below it has their whole paths, and the causes. */
  withShortPaths(headline: string): string {
    const omissions = (this.data.input.omissions ?? []).toSorted((a, b) => b.file.length - a.file.length);
    return omissions.reduce(
      (text, { file, why }) => text.replace(`${file} (${why})`, () => this.shortPaths.get(file) ?? file),
      headline,
    );
  }

  /** A probe's jid leads to its job. */
  findJob(key: string): PackedJob | undefined {
    return this.jobsByKey.get(key) ?? this.data.jobs.find(({ probes }) => probes.some(({ jid }) => jid === key));
  }

  findMinion(id: string): Minion | undefined {
    return this.data.minions[this.places.get(id) ?? -1];
  }

  search(query: Query): PageSearch {
    const { minions } = this.data;
    return new Search(this.data, query, (job, visit) =>
      forEachPacked(job.packedRows, (place) => visit(minions[place]?.id ?? "")),
    );
  }

  statusOf(job: PackedJob, id: string): Status | undefined {
    return STATUSES[(this.columnOf(job).codes[this.places.get(id) ?? -1] ?? 0) - 1];
  }

  rowOf(job: PackedJob, id: string): JobMinion | undefined {
    let row = job.minions.find((each) => each.id === id);
    const wanted = this.places.get(id);
    forEachPacked(row ? "" : job.packedRows, (place, seconds) => {
      if (place === wanted) row = { id, status: "succeeded", cause: null, seconds };
    });
    return row;
  }

  /** How many of a job's minions the command line's filters, or `--only-problems`, left out. */
  unlistedIn(job: PackedJob): number {
    return totalOf(job.counts) - this.columnOf(job).listed;
  }

  /** A row's cause, and the reason behind it where a finding gives one. */
  causeOf(job: Job, row: JobMinion): string {
    const explains = (finding: Finding): boolean =>
      (finding.error?.cause ?? finding.code) === row.cause &&
      finding.jobs.includes(job.key) &&
      isAboutRow(finding, row);
    const [first, ...others] = (row.cause && this.findingsByMinion.get(row.id)?.filter(explains)) || [];
    // Several errors with one cause may fit, and then only the row's own error line can choose.
    const own = others.length === 0 ? first : [first, ...others].find((each) => each?.error?.message === row.note);
    const reason = own?.reason;
    return [row.cause, reason && reason !== row.cause && `(${reason})`, row.ignored && "(ignored)"]
      .filter(Boolean)
      .join(" ");
  }

  /** A job's column of statuses is made when it is first looked at. */
  private columnOf(job: PackedJob): Column {
    const known = this.columns.get(job);
    if (known) return known;
    const column = { codes: new Uint8Array(this.places.size), listed: job.minions.length };
    const succeeded = STATUSES.indexOf("succeeded") + 1;
    forEachPacked(job.packedRows, (place) => {
      column.codes[place] = succeeded;
      column.listed++;
    });
    for (const { id, status } of job.minions) column.codes[this.places.get(id) ?? -1] = STATUSES.indexOf(status) + 1;
    this.columns.set(job, column);
    return column;
  }
}

export const ModelContext = createContext<Model | undefined>(undefined);
export const useModel = (): Model => useContext(ModelContext) as Model;
