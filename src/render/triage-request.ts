import { count } from "../diagnose/phrases.js";
import { type Rejection, rejectionText } from "../input/unrecognised.js";
import { ONLY_COMPLAINT } from "../report/summary.js";
import type { Finding, Omission, Report } from "../report/types.js";
import { jidTime } from "../salt/time.js";
import { codeBlock, codeSpan, escapeMarkdown } from "./markdown.js";
import { allPrintable } from "./printable.js";

const HEADING = "### What would help";
const MOST_OMISSIONS = 10;
const REDACT =
  "The bus carries passwords and pillar data, so first remove them with `saltscope redact events.log > events.redacted.log`, and send that instead.";
const WHOLE_OUTPUT =
  "Please send the Salt command that goes wrong and all that it prints, as text. If it prints no error, send the last 200 lines of `/var/log/salt/minion` from an affected minion instead.";

/** Asks for the capture that would turn a suspicion into a cause. */
export function captureRequest({ input }: Report, lead: Finding): string[] {
  const records = lead.check.filter(({ argv }) => argv?.includes("cache.grains"));
  const commands = [
    "salt-run state.event > events.log &",
    "sleep 5     # then run the failing command again, and wait for it to end",
    "sleep 20; kill $!",
    "salt-key --out=json > keys.json",
    ...records.map(({ command }) => `${command} > grains.json`),
    ...(input.saltVersion === null ? ["salt --versions-report > versions.txt"] : []),
  ];
  return [
    HEADING,
    "The evidence is thin, so please treat the cause as a suspicion. A capture would settle it. On the master:",
    codeBlock(commands, "sh"),
    `Send those files, and the last 200 lines of \`/var/log/salt/minion\` from an affected minion. ${REDACT}`,
    ...resendRequest(input.omissions ?? []),
  ];
}

function resendRequest(omissions: Omission[]): string[] {
  if (omissions.length === 0) return [];
  const lines = omissions
    .slice(0, MOST_OMISSIONS)
    .map(({ file, why, partly }) => `- ${codeSpan(file)}${partly ? " (read in part)" : ""}: ${escapeMarkdown(why)}.`);
  const more = omissions.length - lines.length;
  return [
    "Not everything could be read. If these hold Salt's output or logs, please send them again, as plain text or in a zip or tar:",
    [...lines, ...(more > 0 ? [`- And ${count(more, "more file")}.`] : [])].join("\n"),
  ];
}

/** Asks for the one thing that would settle it, where the input shows no fault. */
export function settlingRequest({ input, jobs, summary }: Report): string[] {
  if (input.omissions?.length) return [HEADING, ...resendRequest(input.omissions)];
  const open = jobs.find(({ settled, counts }) => !settled || counts.returned > 0);
  if (open?.jid && jidTime(open.jid) !== undefined)
    return [
      HEADING,
      `Please run ${codeSpan(`salt-run jobs.lookup_jid ${open.jid}`)} on the master, and send what it prints.`,
    ];
  if (open) return [HEADING, "Please send that command's output again, down to its last line."];
  const run = jobs.findLast(({ minions }) => minions.some(({ states }) => states));
  if (run && summary.headline?.includes(ONLY_COMPLAINT))
    return [
      HEADING,
      "Salt did what the states say, so they may not say what was meant. Please send the SLS, what `state.show_sls` prints for it on that minion, and what you expected to find.",
    ];
  const isHealthy = summary.assessment === "healthy";
  return [HEADING, `${isHealthy ? "The trouble may lie in another run. " : ""}${WHOLE_OUTPUT}`];
}

/** The reply to a ticket that holds nothing of Salt's. */
export function renderUnrecognised(unsafe: Rejection[]): string {
  const rejections = allPrintable(unsafe);
  const unreadable = rejections.flatMap(({ file, why, isUnreadable }) =>
    isUnreadable ? [{ file, why, partly: false }] : [],
  );
  // What follows "To" is advice for whoever ran saltscope.
  const others = rejections.flatMap((each) =>
    each.isUnreadable ? [] : [` ${escapeMarkdown(rejectionText({ ...each, why: each.why.split(". To ")[0] ?? "" }))}.`],
  );
  const parts = [
    "### What happened",
    "Nothing in what you sent could be read as Salt's output or logs, so it does not show the cause.",
    HEADING,
    ...resendRequest(unreadable),
    WHOLE_OUTPUT,
    `_Written by saltscope.${others.slice(0, MOST_OMISSIONS).join("")}_`,
  ];
  return `${parts.join("\n\n")}\n`;
}
