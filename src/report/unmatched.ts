import { RULES } from "../diagnose/catalog.js";
import type { Diagnosis } from "../diagnose/diagnose.js";
import { NameFilter } from "../salt/name-filter.js";
import { REASONS } from "../salt/reasons/catalog.js";
import type { Filters } from "./options.js";
import { findJobs, funNamesOf } from "./selection.js";

/**
 * A phrase for each filter's pattern that matches nothing in the whole input.
 * A cause is compared with all that exist, since a cause that did not occur is a true answer.
 */
export function unmatchedFilters({ minions, funs, users, causes, job }: Filters, diagnosis: Diagnosis): string[] {
  const { facts, jobs, eventful } = diagnosis.context;
  const isJobMissing = job !== undefined && findJobs(diagnosis, job).length === 0;
  return [
    minions &&
      new NameFilter("minion", minions)
        .see(facts.minions.map(({ id }) => id))
        .see(eventful.flatMap((each) => diagnosis.context.strangersIn(each))),
    funs && new NameFilter("function", funs).see(jobs.flatMap(({ fun }) => funNamesOf(fun))),
    users && new NameFilter("user", users).see(jobs.map(({ user }) => user)),
    causes && new NameFilter("cause", causes).see(RULES.map(({ code }) => code)).see(REASONS.map(({ name }) => name)),
    isJobMissing ? new NameFilter("jid", [job]).see(jobs.map(({ key }) => key)) : undefined,
  ].flatMap((filter) => filter?.misses ?? []);
}
