import {
  type Content,
  FIRST_ROW,
  holdsQuery,
  LISTS,
  type ListName,
  type Lists,
  listsOf,
  type Page,
  type Place,
  pageOf,
  type State,
  select,
  settle,
  subjectOf,
  withCursor,
} from "./state.js";

/** A character as typed, or a name such as `up`, `shift-tab` or `ctrl-u`. */
export type Key = string;

/** What the help shows. Keep it in step with `press`. */
export const KEY_HELP: [heading: string, keys: [keys: string, does: string][]][] = [
  [
    "Move",
    [
      ["↑ ↓  k j", "by a line"],
      ["PgUp PgDn  b Space", "by a screen; Ctrl-U and Ctrl-D by half"],
      ["Home End  g G", "to the top or the bottom"],
      ["Tab Shift-Tab  1 2 3", "between findings, jobs and minions"],
    ],
  ],
  [
    "Look",
    [
      ["Enter →", "open the finding, job or minion"],
      ["r", "list what is related: its findings, jobs and minions"],
      ["Esc ←", "clear the filter, or go back"],
      ["/", "filter the lists, or search a page (n next, N back)"],
      ["s", "sort a list the other way"],
      ["a", "show up to 1,000 rows of each table, or fewer again"],
      ["o", "show the whole report, and what could not be read"],
      ["p", "hold the screen, or resume; reading goes on meanwhile"],
      ["q Ctrl-C", "quit, and print the report"],
    ],
  ],
  [
    "Filter",
    [
      ["web1 failed", "every word must match, for one minion in one job"],
      ["db* cache*,web*", "a glob matches a whole name, and a comma means or"],
      ["fun:state.apply", "other fields: minion: jid: sls: user: cause: status:"],
    ],
  ],
];

const RELATED_TAB: Record<ListName, ListName> = { findings: "minions", jobs: "minions", minions: "jobs" };
const LINES_ABOVE_MATCH = 2;

function stepOf(key: Key, { rows, height }: Content): number | undefined {
  const steps: [number, Key[], Key[]][] = [
    [1, ["up", "k", "ctrl-p"], ["down", "j", "ctrl-n"]],
    [Math.ceil(height / 2), ["ctrl-u"], ["ctrl-d"]],
    [height, ["pageup", "b", "ctrl-b"], ["pagedown", " ", "ctrl-f"]],
    [rows.length, ["home", "g"], ["end", "G"]],
  ];
  for (const [size, back, on] of steps)
    if (back.includes(key) || on.includes(key)) return on.includes(key) ? size : -size;
  return undefined;
}

function move(place: Place, step: number, content: Content): Place {
  if (place.kind === "page") return settle({ ...place, top: place.top + step, found: -1 }, content);
  const cursor = place.cursors[place.tab];
  const top = Math.abs(step) > 1 ? cursor.top + step : cursor.top;
  return withCursor(place, select({ ...cursor, top, isTouched: true }, cursor.index + step, content));
}

/** Goes to the first match from that line on, or back from it, and round the end. */
function find(page: Page, from: number, step: 1 | -1, content: Content): Place {
  const { rows, height } = content;
  for (let tried = 0; tried < rows.length; tried++) {
    const found = (from + step * tried + rows.length) % rows.length;
    if (!holdsQuery(rows[found] ?? "", page.query)) continue;
    const isInView = found >= page.top && found < page.top + height;
    return settle({ ...page, found, top: isInView ? page.top : found - LINES_ABOVE_MATCH }, content);
  }
  return { ...page, found: -1 };
}

function withQuery(place: Place, query: string, content: Content): Place {
  if (place.kind === "page") return find({ ...place, query }, place.top, 1, content);
  // A new filter starts from its first match. Clearing one keeps the row that was found.
  const cursors = { ...place.cursors };
  for (const list of LISTS)
    cursors[list] =
      query === "" ? { ...cursors[list], isTouched: true } : { ...FIRST_ROW, isResorted: cursors[list].isResorted };
  return { ...place, query, cursors };
}

function edited(query: string, key: Key): string | undefined {
  if (key === "backspace") return [...query].slice(0, -1).join("");
  if (key === "ctrl-w") return query.replace(/\S*\s*$/, "");
  if (key === "ctrl-u" || key === "escape") return "";
  return [...key].length === 1 ? query + key : undefined;
}

export const editsText = (key: Key): boolean => edited("", key) !== undefined;

function pressInLists(lists: Lists, key: Key): Lists {
  const at = LISTS.indexOf(lists.tab);
  const tab = LISTS[key === "tab" ? (at + 1) % 3 : key === "shift-tab" ? (at + 2) % 3 : Number(key) - 1];
  if (tab) return { ...lists, tab };
  return key === "s" ? withCursor(lists, { ...FIRST_ROW, isResorted: !lists.cursors[lists.tab].isResorted }) : lists;
}

function pressInPage(page: Page, key: Key, content: Content): Place {
  if (key === "n") return find(page, page.found < 0 ? page.top : page.found + 1, 1, content);
  if (key === "N") return find(page, (page.found < 0 ? page.top : page.found) - 1, -1, content);
  return key === "a" ? { ...page, showsAll: !page.showsAll, found: -1 } : page;
}

function enter(state: State, place: Place): State {
  const from = state.place;
  const left = from.kind === "lists" ? withCursor(from, { ...from.cursors[from.tab], isTouched: true }) : from;
  return { ...state, place, trail: [...state.trail, left] };
}

const back = (state: State): State => ({
  ...state,
  place: state.trail.at(-1) ?? state.place,
  trail: state.trail.slice(0, -1),
});

/** What a key does. `content` is that of the state's place, which must have been settled to it. */
export function press(state: State, key: Key, content: Content): State | "quit" {
  const { place } = state;
  if (state.isTyping) {
    if (key === "enter" || (key === "backspace" && place.query === "")) return { ...state, isTyping: false };
    const query = edited(place.query, key);
    if (query !== undefined) return { ...state, place: withQuery(place, query, content), isTyping: key !== "escape" };
  }
  const step = stepOf(key, content);
  if (step !== undefined) return { ...state, place: move(place, step, content) };
  const subject = subjectOf(place);
  switch (key) {
    case "ctrl-c":
    case "q":
    case "Q":
      return "quit";
    case "p":
      return { ...state, isHeld: !state.isHeld };
    case "/":
      return { ...state, isTyping: true };
    case "?":
    case "o": {
      const about = key === "?" ? "keys" : "overview";
      return place.about === about ? back(state) : enter(state, pageOf(about));
    }
    case "escape":
      return place.query === "" ? back(state) : { ...state, place: withQuery(place, "", content) };
    case "left":
    case "h":
    case "backspace":
      return state.isTyping ? state : back(state);
    case "enter":
    case "right":
    case "l":
      return subject && place.kind === "lists" && !state.isTyping ? enter(state, pageOf(subject)) : state;
    case "r":
      return subject ? enter(state, listsOf(subject, RELATED_TAB[subject.list])) : state;
    default:
      return { ...state, place: place.kind === "lists" ? pressInLists(place, key) : pressInPage(place, key, content) };
  }
}
