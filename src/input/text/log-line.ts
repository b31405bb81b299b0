export interface LogLine {
  /** The time as written, in the host's own zone. */
  time: string | undefined;
  /** The bracketed fields: logger, level and process. */
  fields: string;
  /** `quiet` is any level below warning. */
  level: "error" | "warning" | "quiet";
  message: string;
}

const LOG_LINE =
  /^\s{0,8}(\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(?:[,.]\d{1,6})?|\d\d:\d\d:\d\d(?:,\d{3})?)?(?:,\d{3})? {0,2}((?:\[[^[\]]{0,120}\] ?){1,6})/;
const LEVEL = /\[(?:GARBAGE|TRACE|DEBUG|PROFILE|INFO|WARNING|ERROR|CRITICAL) *\]/;

/** Splits a line of Salt's log, from a file or from a console, which shows only the level. Salt pads `[ERROR   ]`. */
export function parseLogLine(text: string): LogLine | undefined {
  if (!text.includes("[")) return undefined;
  const [whole, time, fields = ""] = LOG_LINE.exec(text) ?? [];
  if (!whole || !LEVEL.test(fields)) return undefined;
  const isError = /\[(?:ERROR +|CRITICAL)\]/.test(fields) || (fields.includes("[ERROR]") && fields.includes("[salt"));
  if (!isError && fields.includes("[ERROR]")) return undefined;
  const level = isError ? "error" : fields.includes("[WARNING") ? "warning" : "quiet";
  return { time, fields, level, message: text.slice(whole.length) };
}
