import { embeddedJson } from "../render/html.js";
import { type PageData, packReport } from "../render/page-data.js";
import type { Report } from "../report/types.js";
import { groupBy } from "../salt/values.js";
import type { TicketFile, WorkerMessage } from "./messages.js";

const HEAD = 2048;
const SAVED_PAGE = /^<!doctype html>.*<title>saltscope</is;
/** `batches` comes first where the keys have been sorted. */
const SAVED_JSON = /^\s*\{\s*"(?:schemaVersion|batches)"\s*:/;

/** The first release did not say when a later wave was sent, but its target names the minions wave by wave. */
function placeWaves({ jobs, batches }: Report): void {
  const wavesByJob = groupBy(
    batches.flatMap(({ waves }) => waves),
    ({ job }) => job,
  );
  for (const { key, target, minions } of jobs) {
    const waves = wavesByJob.get(key) ?? [];
    if (waves.length < 2 || minions.some(({ sent }) => sent !== undefined)) continue;
    const sent = waves.flatMap(({ size, seconds }) =>
      Array<number>(size).fill((seconds ?? 0) - (waves[0]?.seconds ?? 0)),
    );
    const byId = new Map(target?.split(",").map((id, place) => [id, sent[place]]));
    for (const row of minions) row.sent = byId.get(row.id) || undefined;
  }
}

function parse(text: string, isPage: boolean): PageData | string {
  try {
    const report = JSON.parse(isPage ? embeddedJson(text) : text);
    if (report === null) return "this is the empty page, and holds no report";
    if (report.schemaVersion !== 1) return "this report's schemaVersion is not 1, the only one that this page knows";
    if (isPage) return report;
    placeWaves(report);
    return packReport(report);
  } catch {
    return "this saved report is damaged or cut short";
  }
}

/** Opens a page or a JSON report that was saved earlier. Nothing if none was given. */
export async function openSavedReport(files: TicketFile[]): Promise<WorkerMessage | undefined> {
  for (const { name, folder, file } of files) {
    if (!file || folder !== undefined) continue;
    // A file that cannot be read is told of by the analysis.
    const head = await file
      .slice(0, HEAD)
      .text()
      .catch(() => "");
    const isPage = SAVED_PAGE.test(head);
    if (!isPage && !SAVED_JSON.test(head)) continue;
    const data =
      files.length > 1
        ? "a saved report opens only by itself; remove it, or the rest"
        : parse(await file.text(), isPage);
    return typeof data === "string"
      ? { kind: "failure", reason: `${name}: ${data}` }
      : { kind: "report", data, isSaved: true };
  }
  return undefined;
}
