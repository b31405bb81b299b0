import type { Report } from "../report/types.js";
import { packReport } from "./page-data.js";

/** The element of the empty page that a report goes into. */
export const EMPTY_REPORT = '<script id="report" type="application/json">null</script>';

/** Puts a report into the empty page. With `<` escaped, nothing in it can end the script element. */
export function renderHtml(report: Report, emptyPage: string): string[] {
  const at = emptyPage.indexOf(EMPTY_REPORT) + EMPTY_REPORT.indexOf("null");
  return [
    emptyPage.slice(0, at),
    JSON.stringify(packReport(report)).replaceAll("<", "\\u003c"),
    emptyPage.slice(at + "null".length),
  ];
}
