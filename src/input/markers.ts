import { formatStamp, parseStamp } from "../salt/time.js";
import { type Form, isForm } from "./forms.js";
import type { Span } from "./observation.js";

/** The lines by which a capture that saltscope wrote tells the next reader what the events alone do not. */
export const MARKER = "# saltscope: ";
export const GAP_LINE = `${MARKER}gap in the capture`;
export const formLine = (form: Form): string => `${MARKER}the next events are from ${form}`;
export const spanLine = ({ from, to }: Span): string =>
  `${MARKER}no return is missing from ${formatStamp(from)} to ${formatStamp(to)}`;

export function parseMarker(text: string): { kind: "gap" } | { kind: "form"; form: Form } | Span | undefined {
  if (text === GAP_LINE) return { kind: "gap" };
  const [, form = "", start, end] =
    /^# saltscope: (?:the next events are from (\S+)|no return is missing from (\S+) to (\S+))$/.exec(text) ?? [];
  const [from, to] = [parseStamp(start), parseStamp(end)];
  return isForm(form) ? { kind: "form", form } : from && to ? { kind: "span", from, to } : undefined;
}
