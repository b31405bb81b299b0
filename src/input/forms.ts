/** `if-seen` means that the source may have been filtered, so it shows a kind of event only if it holds one. */
type Shows = "always" | "if-seen" | "never";

/** What a form of input can show. Rules ask this, and never a form's name. */
export interface FormTraits {
  name: string;
  /** Of several forms that show one job, the highest rank speaks for it. */
  rank: number;
  /** Whether a return would be there, so that the lack of one means something. `unless-bare` needs any other event. */
  returns: Shows | "unless-bare";
  /** Whether a minion's refreshes, starts and beacons would be there. */
  signsOfLife: Shows;
  /** Whose account it is. A command's has no publishes or probes, and a line for each minion that it waited for. */
  witness: "master" | "command" | "minion";
  /** Its lines begin with a tag, so one can be quoted by its tag alone. */
  hasTags: boolean;
  /** How `redact` writes a job that this form reported. */
  writtenAs: "events" | "log" | "printed";
  /** It is text, as opposed to files on the master's disk. */
  hasLines: boolean;
}

const BUS = {
  rank: 5,
  returns: "unless-bare",
  signsOfLife: "always",
  witness: "master",
  hasTags: true,
  hasLines: true,
  writtenAs: "events",
} as const;
const NO_JOBS = { ...BUS, rank: 0, returns: "never", signsOfLife: "never", hasTags: false } as const;

const TRAITS = {
  events: { ...BUS, name: "state.event lines" },
  "pretty-events": { ...BUS, name: "pretty-printed events" },
  "event-stream": { ...BUS, name: "salt-api's event stream" },
  eventlisten: { ...BUS, name: "eventlisten.py output" },
  "json-lines": { ...BUS, name: "JSON lines", rank: 4, returns: "if-seen", signsOfLife: "if-seen" },
  table: { ...BUS, name: "an export of Salt's tables", rank: 4, returns: "if-seen", signsOfLife: "if-seen" },
  "master-log": { ...BUS, name: "a master's log", rank: 3, signsOfLife: "if-seen", hasTags: false, writtenAs: "log" },
  "job-cache": { ...NO_JOBS, name: "the job cache", rank: 2, returns: "always", hasLines: false },
  terminal: { ...NO_JOBS, name: "printed output", rank: 1, witness: "command", writtenAs: "printed" },
  "minion-log": { ...NO_JOBS, name: "a minion's log", witness: "minion" },
  log: { ...NO_JOBS, name: "lines of Salt's log" },
  question: { ...NO_JOBS, name: "text about Salt, with no output" },
  context: { ...NO_JOBS, name: "keys, versions or configuration" },
  "master-records": { ...NO_JOBS, name: "the master's records", hasLines: false },
} satisfies Record<string, FormTraits>;

export type Form = keyof typeof TRAITS;
export const FORMS: Record<Form, FormTraits> = TRAITS;
export const isForm = (name: string): name is Form => Object.hasOwn(FORMS, name);

/** A job that is known only from another's mention of it, such as a probe's, is judged as if the bus had shown it. */
export const traitsOf = (form: string | undefined): FormTraits =>
  form !== undefined && isForm(form) ? FORMS[form] : FORMS.events;

export const holdsPrintedOutput = (forms: string[]): boolean =>
  forms.some((form) => traitsOf(form).witness === "command");
