import type { Report } from "../report/types.js";
import { type PageData, packReport } from "./page-data.js";

/** The element of the empty page that a report goes into. */
const OPENING = '<script id="report" type="application/json">';

/** Where a page's report begins and ends. With `<` escaped, nothing in it can end the script element. */
function reportSpan(page: string): [start: number, end: number] {
  const start = page.indexOf(OPENING) + OPENING.length;
  return [start, page.indexOf("<", start)];
}

export function embedReport(data: PageData, emptyPage: string): string[] {
  const [start, end] = reportSpan(emptyPage);
  return [emptyPage.slice(0, start), JSON.stringify(data).replaceAll("<", "\\u003c"), emptyPage.slice(end)];
}

export const embeddedJson = (page: string): string => page.slice(...reportSpan(page));

export const renderHtml = (report: Report, emptyPage: string, zone?: string): string[] =>
  embedReport({ ...packReport(report), zone }, emptyPage);
