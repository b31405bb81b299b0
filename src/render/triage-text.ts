import { someOf } from "../diagnose/phrases.js";
import { codeSpan, escapeMarkdown } from "./markdown.js";

/** Text that begins with any other word may begin with a minion's id, an SLS or a program, whose case must stay. */
const PLAIN_START =
  /^(?:a|add|an|afterwards|correct|create|edit|find|for|give|if|include|keep|let|look|make|no|none|on|or|remove|restore|run|see|send|set|some|start|state|stop|the|there|to|use)[ ,]/;

export const capitalized = (text: string): string =>
  PLAIN_START.test(text) ? text.charAt(0).toUpperCase() + text.slice(1) : text;
export const sentence = (text: string): string => escapeMarkdown(/[.?!…]$/.test(text) ? text : `${text}.`);
export const names = (ids: string[]): string => someOf(ids.map(codeSpan), 5);
