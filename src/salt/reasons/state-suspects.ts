// Causes that lie behind the failures of many kinds of state, and the clues that they share.

import { allOf, anyOf, asker, type Clue, fact, inDryRun, not, notAsRoot, onWindows, shows, typed } from "./clues.js";
import type { Suspect } from "./reason.js";
import { restartMinion, SHOW_SLS } from "./steps.js";

/** The function of the state or job that failed. */
export const inFunction = (pattern: RegExp): Clue => fact("function", pattern);

/** An address without the login or the query, which may hold secrets. */
export const URL_FACT =
  /(?<url>https?:\/\/(?<server>\w[\w.-]{0,252})(?::(?<port>\d{1,5}))?\/(?:[\w./%+~-]{0,200}[\w/])?)/;

const WORKS = String.raw`(?<!(?:n't|not|never|longer) )\b(?:work(?:s|ed|ing)?|succe(?:eds?|ssful(?:ly)?)|fine|(?:I|we) can(?!'t| not))\b`;
const SAME_CLAUSE = String.raw`(?:(?!\b(?:but|however|not|fails?|error)\b|n't).){0,100}`;

/** The asker says that it works in some way. "If I run it by hand, it works" counts, and only the way is quoted. */
const worksWhen = (way: RegExp, note: string): Clue =>
  shows(
    "prose",
    new RegExp(String.raw`\b(?:${way.source})\b(?:(?=${SAME_CLAUSE}${WORKS})|(?<=${WORKS}${SAME_CLAUSE}))`, "i"),
    note,
  );

export const worksByHand = worksWhen(
  /manually|by hand|(?:directly|locally) on|over ssh|(?:from|in|on) (?:the|a|my) (?:shell|terminal|console|browser|command[ -](?:line|prompt))|(?:with|using) (?:curl|wget|salt-call)/,
  "it is said to work by hand",
);

export const usesDirectory = asker(
  /\b(?:ldap|sssd|winbind|freeipa|active directory|domain (?:user|group|account))/i,
  "the accounts come from a directory",
);

const worksNextTime = worksWhen(
  /(?:second|2nd|next|subsequent) (?:runs?|time|attempt|highstate|apply)|twice/,
  "it is said to work on the second run",
);

/** In the pasted SLS, the first line like this stands below the failed state. */
const standsBelow =
  (maker: RegExp): Clue =>
  (scene) => {
    const own = shows("sls", /^\s*['"]?{id}['"]?:\s*$/, "")(scene)?.[0]?.place;
    const place = scene.find(["sls"], maker)[0]?.place;
    const isBelow = own !== undefined && place !== undefined && place > own;
    return isBelow ? [{ note: "this state comes after the one that failed", place }] : undefined;
  };

/** `thing` is as in "the user", and `maker` matches the line of an SLS that would make it. */
export const madeLater = (thing: string, maker: RegExp, check: Suspect["check"] = SHOW_SLS): Suspect => ({
  name: "made-later",
  title: `the state that provides ${thing} had not run yet`,
  fault: "states",
  why: "States run in the order in which they are written, included files first, unless a requisite says otherwise.",
  favouredBy: [worksNextTime, allOf(not(inDryRun), standsBelow(maker))],
  check,
  fix: [{ note: `make this state require the one that provides ${thing}` }],
});

export const dryRun = (thing: string): Suspect => ({
  name: "dry-run",
  title: `a dry run does not apply the state that provides ${thing}`,
  fault: "nobody",
  why: "With test=True no state changes anything, so one that needs the work of an earlier state fails, though a real run would pass.",
  isRare: true,
  favouredBy: [inDryRun],
  check: { ...SHOW_SLS, note: `whether an earlier state provides ${thing}` },
  fix: [{ note: "if one does, nothing needs mending: apply that state, or the whole run, without test=True" }],
});

/** The fact holds what a template leaves where it has no value, or what YAML makes of yes, no, on and off. */
export const lostValue = (name: string): Suspect => ({
  name: "value-lost",
  title: "a template or YAML put {lost} in place of the value that was meant",
  fault: "states",
  why: "Jinja prints a key with no value as None, and YAML reads an unquoted yes, no, on or off as True or False.",
  isRare: true,
  shownBy: [fact(name, /(?:^|[/\\._-])(?<lost>None|False|True)(?![A-Za-z\d])/)],
  check: { ...SHOW_SLS, note: "the state after rendering" },
  fix: [{ note: "give the pillar key or variable behind it a value, and put words such as no and off in quotes" }],
});

export const NOT_ROOT: Suspect = {
  name: "not-root",
  title: "Salt does not run as root here",
  fault: "host",
  why: "States run with the rights of the minion's process, or of whoever typed salt-call.",
  isRare: true,
  favouredBy: [
    allOf(typed(/^salt-call\b/, ""), notAsRoot),
    shows("config", /^user: *(?!root\b)\w{1,32}/, "the configuration names another user"),
    asker(/\b(?:non-? ?root|unprivileged)\b/i, "Salt is said not to run as root"),
  ],
  ruledOutBy: [onWindows],
  check: { salt: "grains.item username", note: "the user that Salt runs as" },
  fix: [{ note: "run salt-call with sudo, or the minion as root; or give its user the right that this step needs" }],
};

export const PROXY_UNKNOWN: Suspect = {
  name: "proxy-unknown",
  title: "the host needs a proxy, and the minion's service does not know it",
  fault: "host",
  why: "A service does not get the proxy variables of a login shell, so what works by hand fails from Salt.",
  favouredBy: [
    worksByHand,
    anyOf(
      asker(
        /\b(?:behind|through|via|use|using) (?:an?|the|our) (?:\w{1,12} )?proxy\b(?![ -]minion)/i,
        "a proxy is in use",
      ),
      shows(["command", "config"], /\bhttps?_proxy(?==)/i, "a proxy is in use"),
    ),
  ],
  check: { salt: "config.get proxy_host", note: "the proxy for Salt's own downloads, if any" },
  fix: [
    {
      note: "set proxy_host and proxy_port in the minion's configuration; apt, dnf, pip and git each need their own setting",
    },
    restartMinion("it reads them at its start"),
  ],
};
