import type { BusEvent } from "../input/observation.js";
import { functionName } from "../salt/functions.js";
import { passesGlobs } from "../salt/glob.js";
import { NameFilter } from "../salt/name-filter.js";
import { topicOf, unwrapRelay } from "../salt/tags.js";
import { detach, namesOf, textOf } from "../salt/values.js";

export interface EventFilters {
  tags?: string[];
  funs?: string[];
  minions?: string[];
  users?: string[];
}

const MOST_JOBS = 100_000;

const NOUNS = { tags: "tag", funs: "function", users: "user", minions: "minion" } as const;

export interface EventFilter {
  passes(event: BusEvent): boolean;
  /** A phrase for each pattern that no event so far has matched. */
  misses(): string[];
}

/** Chooses events. Progress names no function or user, so each job's are remembered from its publish. */
export function eventFilter(filters: EventFilters): EventFilter {
  const { funs, users } = filters;
  const given = (Object.keys(NOUNS) as (keyof EventFilters)[])
    .filter((kind) => filters[kind])
    .map((kind) => ({ kind, filter: new NameFilter(NOUNS[kind], filters[kind]) }));
  const jobs = new Map<string, { fun?: string; user?: string }>();
  const passes = ({ tag, data }: BusEvent): boolean => {
    const topic = topicOf(unwrapRelay(tag).tag, data);
    const jid = "jid" in topic ? topic.jid : undefined;
    const known = jobs.get(jid ?? "");
    const job = { fun: functionName(data.fun) ?? known?.fun, user: textOf(data.user) ?? known?.user };
    if (jobs.size >= MOST_JOBS) jobs.clear();
    if (jid !== undefined && (funs ?? users) && job.fun && !known) jobs.set(detach(jid), job);
    const named =
      "minion" in topic
        ? [topic.minion]
        : [data.minions, data.present, data.new, data.lost].flatMap((list) => namesOf(list) ?? []);
    const names = { tags: [tag], funs: job.fun?.split(",") ?? [], users: [job.user], minions: named };
    for (const { kind, filter } of given) filter.see(names[kind]);
    return given.every(({ kind }) => names[kind].some((name) => passesGlobs(filters[kind], name)));
  };
  return { passes, misses: () => given.flatMap(({ filter }) => filter.misses) };
}
