import { parseStamp } from "../../salt/time.js";
import { type Data, isData } from "../../salt/values.js";
import type { FoundEvent, Source } from "../source.js";
import { isSaltTag } from "./event-head.js";
import { parseLiteral } from "./literal.js";
import { parseJson } from "./open-literal.js";
import { cellsOf, type Delimiter } from "./table-cells.js";

type Row = Partial<Record<string, string>>;

interface Layout {
  columns: string[];
  delimiter: Delimiter;
}

const EVENT_COLUMNS = ["id", "tag", "data", "alter_time", "master_id"];
const RETURN_COLUMNS = ["fun", "jid", "return", "id", "success", "full_ret", "alter_time"];
const HEADING = /^[\s|"]*\w+"? *([,;|\t])[\w\s,;|"]*$/;
const COPY = /^COPY [\w."]+ \(([\w", ]+)\) FROM stdin;$/;
/** A row in the order of Salt's own schema, for an export without headings. */
const BARE_EVENT = /^[ |"]{0,20}\d{1,20}"? *([,;|\t]) *"?([^\s,;|"]{1,300})"? *\1 *"?\{/;
const BARE_RETURN = /^[ |"]{0,20}\w{1,50}\.\w{1,80}"? *([,;|\t]) *"?\d{20}"? *\1/;
const RULE = /^\s*[+|]?-{2,}[-+| ]*$|^\(\d+ rows?\)$|^\d+ rows? in set|^\\\.$/;
/** psql's `\x` and mysql's `\G` print a row as one line for each column. */
const RECORD = /^-\[ RECORD \d+ \]|^\*{20,} \d+\. row \*{20,}$/;
const FIELD = /^ *(\w+)(?: *\||:)(?: |$)/;
const CUT_ROW = "the row's data is cut short or not JSON; the fields before the break were read";

const isSaltTable = (columns: string[]): boolean =>
  [["tag", "data"], ["full_ret"], ["jid", "id", "return"]].some((needed) =>
    needed.every((name) => columns.includes(name)),
  );

function headingIn(text: string): Layout | undefined {
  const copied = COPY.exec(text)?.[1];
  const delimiter = (copied ? "," : HEADING.exec(text)?.[1]) as Delimiter | undefined;
  if (!delimiter) return undefined;
  const columns = cellsOf(copied ?? text, delimiter).map((name) => name.replaceAll('"', "").toLowerCase());
  return isSaltTable(columns) ? { columns, delimiter: copied ? "\t" : delimiter } : undefined;
}

function bareLayoutOf(start: string): Layout | undefined {
  const [, afterId, tag = ""] = BARE_EVENT.exec(start) ?? [];
  if (isSaltTag(tag)) return { columns: EVENT_COLUMNS, delimiter: afterId as Delimiter };
  const afterFun = BARE_RETURN.exec(start)?.[1];
  return afterFun ? { columns: RETURN_COLUMNS, delimiter: afterFun as Delimiter } : undefined;
}

/** `mysql -B` and `COPY` double each backslash. */
const jsonIn = (cell: string, isEscaped: boolean): unknown =>
  (isEscaped ? parseJson(cell.replaceAll("\\\\", "\\")) : undefined) ?? parseJson(cell);

function returnIn(row: Row, isEscaped: boolean): Data | undefined {
  const whole = row.full_ret === undefined ? undefined : jsonIn(row.full_ret, isEscaped);
  if (isData(whole)) return { fun: row.fun, jid: row.jid, id: row.id, ...whole };
  if (!/^\d{20}/.test(row.jid ?? "") || !row.id || row.return === undefined) return undefined;
  const success =
    /^(?:1|t|true)$/i.test(row.success ?? "") || (/^(?:0|f|false)$/i.test(row.success ?? "") ? false : undefined);
  return { fun: row.fun, jid: row.jid, id: row.id, return: jsonIn(row.return, isEscaped) ?? row.return, success };
}

function eventIn(row: Row, isEscaped: boolean): Omit<FoundEvent, "form"> | undefined {
  if (row.tag && row.data?.startsWith("{")) {
    const whole = jsonIn(row.data, isEscaped);
    const data = isData(whole) ? whole : parseLiteral(row.data).value;
    return { tag: row.tag, data: isData(data) ? data : {}, isDamaged: !isData(whole) };
  }
  const data = returnIn(row, isEscaped);
  if (typeof data?.jid !== "string" || typeof data.id !== "string") return undefined;
  return { tag: `salt/job/${data.jid}/ret/${data.id}`, data, isTagInferred: true };
}

/** A row's own time counts only if it states its zone. */
function stampOf({ alter_time: time = "" }: Row): Data {
  const zoned = /:\d\d(?:\.\d+)?(?:Z|[+-]\d\d(?::?\d\d)?)$/.test(time);
  const at = zoned ? parseStamp(time.replace(" ", "T").replace(/[+-]\d\d$/, "$&:00")) : undefined;
  return at === undefined ? {} : { _stamp: new Date(at / 1000).toISOString().replace("Z", "000") };
}

/** Reads exports of the `salt_events` and `salt_returns` tables, which the SQL returners fill. */
export class TableReader {
  private layout: Layout | undefined;
  private record: { row: Row; line: number; lines: number } | undefined;

  /** `beforeRow` lets the other readers finish what they have open. */
  constructor(
    private readonly source: Source,
    private readonly beforeRow: () => void,
  ) {}

  get isIdle(): boolean {
    return this.layout === undefined && this.record === undefined;
  }

  /** Returns whether the line is part of such a table. */
  read(text: string, line: number): boolean {
    const start = text.slice(0, 1000);
    if (this.readField(text, start, line)) return true;
    const isUsed =
      (this.layout && (this.readRow(text, line, this.layout) || RULE.test(start))) || this.begin(text, start, line);
    if (isUsed) this.source.usedLines++;
    else if (text.trim() === "") this.layout = undefined;
    return isUsed;
  }

  end(): void {
    const { record } = this;
    this.record = undefined;
    if (record && this.emit(record.row, record.line, false)) this.source.usedLines += record.lines;
  }

  private begin(text: string, start: string, line: number): boolean {
    // Padding makes a heading as wide as the widest row.
    const heading = /^[\s|"]{0,40}[A-Za-z]/.test(start) && /data|jid|full_ret/i.test(text) && !text.includes("{");
    const named = heading ? headingIn(text.replace(/ {2,}/g, " ").slice(0, 1000)) : undefined;
    const layout = named ?? bareLayoutOf(start);
    if (!layout || !(named || this.readRow(text, line, layout))) return false;
    this.layout = layout;
    return true;
  }

  private readField(text: string, start: string, line: number): boolean {
    const { record } = this;
    const [label, name] = (record && FIELD.exec(start)) ?? [];
    if (record && label && name) {
      record.row[name] = text.slice(label.length).trim();
      record.lines++;
      // The line that is cited is the one with the data.
      if (name === "data" || name === "full_ret") record.line = line;
      return true;
    }
    this.end();
    if (RECORD.test(start)) this.record = { row: Object.create(null), line, lines: 1 };
    return this.record !== undefined;
  }

  private readRow(text: string, line: number, { columns, delimiter }: Layout): boolean {
    if (!text.includes(delimiter)) return false;
    const cells = cellsOf(text, delimiter);
    return this.emit(Object.fromEntries(columns.map((name, at) => [name, cells[at]])), line, delimiter === "\t");
  }

  private emit(row: Row, line: number, isEscaped: boolean): boolean {
    const event = eventIn(row, isEscaped);
    if (!event) return false;
    this.beforeRow();
    if (event.isDamaged) this.source.complain(line, CUT_ROW);
    this.source.emitEvent(line, { form: "table", ...event, data: { ...stampOf(row), ...event.data } });
    return true;
  }
}
