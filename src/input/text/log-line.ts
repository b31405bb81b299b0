export interface LogLine {
  /** The time as written, in the host's own zone. */
  time: string | undefined;
  /** The bracketed fields: logger, level and process. */
  fields: string;
  message: string;
}

const LOG_LINE =
  /^\s{0,8}(\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(?:[,.]\d{1,6})?|\d\d:\d\d:\d\d(?:,\d{3})?)?(?:,\d{3})? {0,2}((?:\[[^[\]]{0,120}\] ?){1,6})/;
const LEVEL = /\[(?:GARBAGE|TRACE|DEBUG|PROFILE|INFO|WARNING|ERROR|CRITICAL) *\]/;

/** Splits a line of Salt's log, from a file or from a console, which shows only the level. */
export function parseLogLine(text: string): LogLine | undefined {
  const [whole, time, fields = ""] = LOG_LINE.exec(text) ?? [];
  return whole && LEVEL.test(fields) ? { time, fields, message: text.slice(whole.length) } : undefined;
}
