import type { BusEvent } from "../input/observation.js";
import { functionName } from "../salt/functions.js";
import { passesGlobs } from "../salt/glob.js";
import { topicOf, unwrapRelay } from "../salt/tags.js";
import { detach, namesOf, textOf } from "../salt/values.js";

export interface EventFilters {
  tags?: string[];
  funs?: string[];
  minions?: string[];
  users?: string[];
}

const MOST_JOBS = 100_000;

const fits = (patterns: string[] | undefined, texts: (string | undefined)[]): boolean =>
  !patterns || texts.some((text) => passesGlobs(patterns, text));

/** Chooses events. Progress names no function or user, so each job's are remembered from its publish. */
export function eventFilter({ tags, funs, minions, users }: EventFilters): (event: BusEvent) => boolean {
  const jobs = new Map<string, { fun?: string; user?: string }>();
  return ({ tag, data }) => {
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
    return (
      fits(tags, [tag]) && fits(funs, job.fun?.split(",") ?? []) && fits(users, [job.user]) && fits(minions, named)
    );
  };
}
