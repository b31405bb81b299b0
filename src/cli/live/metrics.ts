import { once } from "node:events";
import { createServer } from "node:http";
import { Counter, Gauge, Registry } from "prom-client";
import { RULES } from "../../diagnose/catalog.js";
import type { Change } from "../../report/changes.js";
import type { Report } from "../../report/types.js";
import { STATUSES } from "../../store/minion.js";
import { reasonOf, UserError } from "../errors.js";
import type { Log } from "../log.js";
import type { Address } from "../values.js";
import type { Watcher } from "./live-diagnosis.js";

/** Serves Prometheus metrics. Labels are only statuses and codes, never text from the capture, so they are bounded. */
export async function serveMetrics({ host, port }: Address, log: Log): Promise<Watcher> {
  const registry = new Registry();
  const about = <T extends string>(name: string, help: string, ...labelNames: T[]) => ({
    name: `saltscope_${name}`,
    help,
    labelNames,
    registers: [registry],
  });
  const events = new Counter(about("events_total", "Bus events read."));
  const unreadable = new Counter(about("unreadable_lines_total", "Lines that could be read only in part."));
  const gaps = new Counter(about("gaps_total", "Times that nobody was listening."));
  const unsaved = new Counter(about("unsaved_lines_total", "Lines of the capture that --save could not write."));
  const unprinted = new Counter(about("unprinted_lines_total", "Lines that standard output did not take."));
  const jobs = new Counter(
    about(
      "jobs_settled_total",
      "Jobs that settled, by their worst status. A late return counts its job again.",
      "status",
    ),
  );
  const raised = new Counter(about("findings_raised_total", "Findings that appeared.", "code", "severity"));
  const findings = new Gauge(
    about("findings", "Findings whose minions have not been seen to recover.", "code", "severity"),
  );
  const minions = new Gauge(about("minions", "Minions by their status in their latest job.", "status"));
  const inFlight = new Gauge(about("jobs_in_flight", "Jobs that have not settled."));
  const lastEvent = new Gauge(about("last_event_timestamp_seconds", "The stamp of the latest event."));
  for (const { code, severity } of RULES) {
    raised.inc({ code, severity }, 0);
    findings.set({ code, severity }, 0);
  }
  for (const status of STATUSES) jobs.inc({ status }, 0);

  const server = createServer(async (request, response) => {
    if (request.url?.split("?")[0] === "/metrics")
      response.writeHead(200, { "Content-Type": registry.contentType }).end(await registry.metrics());
    else response.writeHead(404).end("The metrics are at /metrics\n");
  });
  await once(server.listen(port, host), "listening").catch((error: unknown) => {
    throw new UserError(`--metrics ${host}:${port}: ${reasonOf(error)}`);
  });
  log.write("info", "serving metrics", { address: server.address() });

  const setTotal = (counter: Counter<never>, total: number): void => {
    counter.reset();
    counter.inc(total);
  };
  return {
    update({ input, summary, ...report }: Report, changes: Change[]) {
      setTotal(events, input.events);
      setTotal(unreadable, input.problemCount);
      setTotal(gaps, input.gaps.length);
      setTotal(unsaved, log.lost.unsaved);
      setTotal(unprinted, log.lost.unprinted);
      inFlight.set(summary.unfinishedJobs);
      lastEvent.set(input.to ? Date.parse(input.to) / 1000 : 0);
      // An error that a log shows has the severity of its reason, so one code may have several.
      findings.reset();
      for (const { code, severity } of RULES) findings.set({ code, severity }, 0);
      for (const { code, severity, recovered } of report.findings) if (!recovered) findings.inc({ code, severity });
      for (const status of STATUSES)
        minions.set({ status }, report.minions.filter((each) => each.status === status).length);
      for (const change of changes) {
        if (change.type === "job") jobs.inc({ status: change.job.status });
        else if (change.type === "finding")
          raised.inc({ code: change.finding.code, severity: change.finding.severity });
      }
    },
    close() {
      server.close().closeAllConnections();
    },
  };
}
