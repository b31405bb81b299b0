export const LISTS = ["findings", "jobs", "minions"] as const;
export type ListName = (typeof LISTS)[number];

/** One finding, job or minion, by its id or key. */
export interface Subject {
  list: ListName;
  key: string;
}

export interface Cursor {
  /** The selection goes by this, so that it stays on its row as others come and go. */
  key: string | undefined;
  index: number;
  /** The first row in view. */
  top: number;
  /** Until the user has done something with a list, its first rows stay in view. */
  isTouched: boolean;
  /** The list's second order, in place of its first. */
  isResorted: boolean;
}

/** The three lists: of everything, or of what is related to one subject. */
export interface Lists {
  kind: "lists";
  about: Subject | undefined;
  tab: ListName;
  cursors: Record<ListName, Cursor>;
  query: string;
}

/** A text that scrolls. */
export interface Page {
  kind: "page";
  about: Subject | "overview" | "keys";
  top: number;
  showsAll: boolean;
  query: string;
  /** The line of the match that was last gone to. */
  found: number;
}

export type Place = Lists | Page;

export interface State {
  place: Place;
  /** Where Escape leads, the nearest last. */
  trail: Place[];
  isTyping: boolean;
  isHeld: boolean;
}

/** What a place holds: the keys of a list's rows, or a page's lines without colour. `height` of them fit. */
export interface Content {
  rows: string[];
  height: number;
}

export const FIRST_ROW: Cursor = { key: undefined, index: 0, top: 0, isTouched: false, isResorted: false };

export function listsOf(about: Subject | undefined, tab: ListName): Lists {
  return {
    kind: "lists",
    about,
    tab,
    cursors: { findings: FIRST_ROW, jobs: FIRST_ROW, minions: FIRST_ROW },
    query: "",
  };
}

export const pageOf = (about: Page["about"]): Page => ({
  kind: "page",
  about,
  top: 0,
  showsAll: false,
  query: "",
  found: -1,
});

export const START: State = { place: listsOf(undefined, "findings"), trail: [], isTyping: false, isHeld: false };

export const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(most, value));

export const withCursor = (lists: Lists, cursor: Cursor): Lists => ({
  ...lists,
  cursors: { ...lists.cursors, [lists.tab]: cursor },
});

/** Selects a row, and scrolls no further than it takes to show it. */
export function select(cursor: Cursor, wanted: number, { rows, height }: Content): Cursor {
  const index = clamp(wanted, 0, rows.length - 1);
  const top = clamp(clamp(cursor.top, index - height + 1, index), 0, rows.length - height);
  return { ...cursor, key: rows[index], index, top };
}

/** The place that a row had goes to its neighbour if the row is gone. */
function follow(cursor: Cursor, content: Content): Cursor {
  const found = cursor.key === undefined ? -1 : content.rows.indexOf(cursor.key);
  const index = found < 0 ? cursor.index : found;
  if (!cursor.isTouched) return select({ ...cursor, top: 0 }, index < content.height ? index : 0, content);
  // At the top, new rows are seen to come in. Further down, the selection keeps its line on the screen.
  return select({ ...cursor, top: cursor.top === 0 ? 0 : cursor.top + index - cursor.index }, index, content);
}

/** Fits a place to content that may have changed under it. */
export function settle(place: Place, content: Content): Place {
  if (place.kind === "lists") return withCursor(place, follow(place.cursors[place.tab], content));
  return { ...place, top: clamp(place.top, 0, content.rows.length - content.height) };
}

/** The row that is selected, or what the page is about. */
export function subjectOf(place: Place): Subject | undefined {
  if (place.kind === "page") return typeof place.about === "string" ? undefined : place.about;
  const { key } = place.cursors[place.tab];
  return key === undefined ? undefined : { list: place.tab, key };
}

export const holdsQuery = (line: string, query: string): boolean =>
  query !== "" && line.toLowerCase().includes(query.toLowerCase());
