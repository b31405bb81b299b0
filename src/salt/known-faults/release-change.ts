import { allOf, anyOf, asker } from "../reasons/clues.js";
import type { Suspect } from "../reasons/reason.js";
import { TRACKER } from "./known-fault.js";
import { noKnownFault } from "./suspects.js";

const NUMBERED = String.raw`(?:salt )?(?:version )?v?(?:30[0-2]\d|201[4-9]\.\d)`;
const RELEASE = String.raw`(?:salt(?:-\w+)?|${NUMBERED})\b`;

const cameWithRelease = asker(
  new RegExp(
    String.raw`\b(?:after|since) (?:\w+ ){0,2}(?:upgrad|updat)\w+ (?:(?:the|my|our|a) )?(?:(?:master|minion)s? )?(?:(?:to|from|of) )?${RELEASE}|\b(?:upgrad|updat)\w+ (?:\w+ ){0,3}to ${RELEASE}[\d.]* (?:broke|breaks)|\b(?:I|we) (?:recently|just) upgraded to ${RELEASE}|\ba regression\b`,
    "i",
  ),
  "it came with a change of release",
);

const otherReleaseWorks = asker(
  new RegExp(
    String.raw`(?<!not |n't )\b(?:work(?:s|ed)|fine) (?:\w+ ){0,2}(?:on|in|with|under) ${NUMBERED}|\b(?:downgrad|revert|roll(?:ed|ing)? back)\w* (?:(?:the|to|back|master|minion) ){0,3}${RELEASE}(?:(?!not\b|n't).){0,60}\b(?:resolve|fixe|solve|work|help)`,
    "i",
  ),
  "another release does not have it",
);

export const blamesRelease = anyOf(otherReleaseWorks, cameWithRelease);

/** Any error can be a regression. This is weighed only where nothing more particular is favoured. */
export const RELEASE_CHANGE: Suspect = {
  name: "release-change",
  title: "this release of Salt behaves differently here from the one that worked",
  fault: "salt",
  why: "The text ties it to a change of release, and shows no other cause. That is a regression or an intended change, and saltscope knows of neither here.",
  isRare: true,
  favouredBy: [allOf(noKnownFault, blamesRelease)],
  check: { note: "run the same on one host with each of the two releases, and compare what -l debug prints" },
  fix: [
    { note: "keep to the release that worked for now, and never let a minion be newer than its master" },
    { note: `read the release notes between the two, and search ${TRACKER} for the error's words` },
  ],
};
