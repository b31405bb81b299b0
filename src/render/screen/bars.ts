import { count, grouped } from "../../diagnose/phrases.js";
import type { Summary } from "../../report/types.js";
import { printable } from "../printable.js";
import type { Style } from "../terminal/style.js";
import { cut } from "./cut.js";
import type { Listing } from "./listing.js";
import { elapsed } from "./previews.js";
import { LISTS, type Lists, type Place, type State } from "./state.js";

/** How the reading goes. */
export interface Intake {
  phase: "live" | "ended" | "saved";
  /** How many have been read, which may be more than the latest report knows. */
  events: number;
  eventsPerSecond: number;
  /** Since the last event came, by the wall clock. */
  quietSeconds: number;
  /** Stands in place of the keys' hints. */
  warning?: string;
}

const QUIET_AFTER_SECONDS = 10;
const TITLES = { findings: "Findings", jobs: "Jobs", minions: "Minions" };
const NOUNS = { findings: "finding", jobs: "job", minions: "minion" };

/** The right part stays whole. */
function spread(style: Style, left: string, right: string, position?: "start"): string {
  const room = style.width - style.measure(right) - 1;
  return `${style.pad(cut(style, left, room, position), room)} ${right}`;
}

/** `missed` is how many events came while the screen was held. */
export function intakeText(style: Style, intake: Intake, missed: number | undefined): string {
  const { green, yellow, dim, inverse } = style.color;
  const { phase, events, eventsPerSecond: rate, quietSeconds } = intake;
  if (missed !== undefined) return yellow(inverse(` held, ${count(missed, "new event")} `));
  if (phase !== "live")
    return (phase === "ended" ? yellow("input ended") : dim("saved")) + dim(`, ${count(events, "event")}`);
  if (quietSeconds >= QUIET_AFTER_SECONDS) return yellow(`live, quiet for ${elapsed(quietSeconds)}`);
  return green("live") + dim(`, ${rate < 10 ? rate.toFixed(1) : grouped(Math.round(rate))} events/s`);
}

export function tabsLine(style: Style, { tab }: Lists, all: Listing, shown: Listing, right: string): string {
  const { bold, cyan, dim } = style.color;
  const tabs = (showsWhole: boolean): string =>
    LISTS.map((list) => {
      const [part, whole] = [shown[list].length, all[list].length];
      const size = showsWhole && part < whole ? `${grouped(part)}/${grouped(whole)}` : grouped(part);
      return list === tab ? bold(cyan(`[${TITLES[list]} ${size}]`)) : ` ${TITLES[list]} ${dim(size)} `;
    }).join(" ");
  const fullest = [`${bold("saltscope")}  ${tabs(true)}`, tabs(true)];
  const left = fullest.find((text) => style.measure(`${text} ${right}`) <= style.width) ?? tabs(false);
  return style.measure(`${left} ${right}`) <= style.width ? spread(style, left, right) : left;
}

function nameOf(place: Place): string {
  const { about } = place;
  if (place.kind === "lists") return TITLES[place.tab];
  if (typeof about !== "object") return about === "keys" ? "Keys" : "Report";
  // A finding's id is not meant to be read.
  return about.list === "findings" ? "finding" : `${NOUNS[about.list]} ${printable(about.key)}`;
}

/** The way that led to a page. */
export function trailLine(style: Style, { trail, place }: State, right: string): string {
  const earlier = trail.map((each) => `${nameOf(each)} › `).join("");
  return spread(style, style.color.dim(earlier) + style.color.bold(style.color.cyan(nameOf(place))), right, "start");
}

export function verdictLine(style: Style, { verdict, headline = verdict, assessment }: Summary): string {
  const { bold, green, yellow, red } = style.color;
  const paint = { healthy: green, inconclusive: yellow, problems: red }[assessment ?? "inconclusive"];
  return bold(paint(printable(style.measure(verdict) <= style.width ? verdict : headline)));
}

export const relatedLine = (style: Style, list: Lists["tab"], name: string): string =>
  `${style.color.dim(`Related to ${NOUNS[list]}`)} ${style.color.bold(printable(name))}`;

export function ruleLine(style: Style, label = ""): string {
  const end = label && ` ${label} ──`;
  return style.color.dim(end.padStart(style.width, "─"));
}

/** The keys that matter most here come first, and the others are shown as far as they fit. */
function hintsOf({ place, trail, isHeld }: State, isLive: boolean): string[] {
  const isList = place.kind === "lists";
  const hints = [
    isList && "Enter open",
    place.query === "" ? trail.length > 0 && "Esc back" : "Esc clear",
    isList && "Tab list",
    !isList && place.query !== "" ? "n next" : isList ? "/ filter" : "/ find",
    isHeld ? "p resume" : isLive && "p hold",
    (isList || typeof place.about === "object") && "r related",
    isList ? "s sort" : place.about !== "keys" && (place.showsAll ? "a fewer" : "a all"),
    isList && "o report",
  ];
  return hints.filter((hint) => hint !== false);
}

/** The filter as it is typed, or a warning, or the keys. */
export function footLine(style: Style, state: State, { phase, warning }: Intake): string {
  const { bold, dim, yellow, inverse } = style.color;
  const query = `/${printable(state.place.query)}`;
  if (state.isTyping) return spread(style, bold(query) + inverse("_"), dim(" Enter keeps, Esc clears"), "start");
  if (warning) return yellow(printable(warning));
  const hint = (text: string): string => text.replace(/^(\S+)(.*)/, (_, key, does) => bold(key) + dim(does));
  const last = ["? keys", "q quit"].map(hint).join("  ");
  let line = state.place.query === "" ? "" : `${yellow(bold(query))}  `;
  for (const text of hintsOf(state, phase === "live"))
    if (style.measure(`${line}${text}  ${last}`) <= style.width) line += `${hint(text)}  `;
  return spread(style, line, last);
}
