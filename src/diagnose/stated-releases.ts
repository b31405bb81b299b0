import { type Block, placeOfLine } from "../input/document/block.js";
import type { Side } from "../input/observation.js";
import type { StatedRelease } from "../store/releases.js";

const LONGEST_LINE = 1000;
const RELEASE = String.raw`(?<text>30[01]\d(?:\.\d{1,2})?|201[4-9]\.\d{1,2}\.\d{1,2})(?!\.?\d)`;

/** As rpm, dpkg, apt, dnf and a file's name put it. */
const PACKAGE = new RegExp(
  String.raw`\bsalt-(?<side>master|minion)(?:[-_=]|(?:[./:][\w,-]{1,40})? {1,60})(?:\d:)?${RELEASE}`,
  "gi",
);
/** As in "the master runs 3006.9" and "Minions: Salt 3007.1", but not "the master has 3000 minions". */
const SENTENCE = new RegExp(
  String.raw`\b(?<side>master|minion)s?\b(?:[ :=(]{1,3}(?:is|are|runs?|running|on|at|has|have|all|now|salt|version)\b){0,5}[ :=(]{1,3}v?${RELEASE}(?<!3000)(?! (?:minion|host|server|node|client))`,
  "gi",
);
/** What such a line names may not be what the host runs now. */
const IS_UNSETTLED =
  /\b(?:if|whether|should|would|want|tr(?:y|ie)|before|was\b|were\b|worked|works|previous|until|fixed|upgrad|downgrad|no package|requires|depends|available)/i;
const LISTS_INSTALLED = /^(?:sudo )?(?:rpm -q|dpkg(?:-query)? -[lW]|(?:apt|dnf|yum) list -{0,2}installed)/;

function statedIn(block: Block): StatedRelease[] {
  const { kind, lines, provenance, host, command, isExpected } = block;
  const isListing = kind !== "command" && LISTS_INSTALLED.test(command?.text ?? "");
  if (isExpected || (kind !== "prose" && !isListing)) return [];
  return lines.flatMap(({ number, text: whole }) => {
    const line = whole.slice(0, LONGEST_LINE);
    const packages = [...line.matchAll(PACKAGE)];
    const sentences = [...line.matchAll(SENTENCE)].filter(({ index }) => line[index - 1] !== "-");
    if (packages.length + sentences.length === 0 || (!isListing && IS_UNSETTLED.test(line))) return [];
    const place = placeOfLine(block, number);
    return [...packages, ...sentences].map((found) => ({
      text: found.groups?.text ?? "",
      side: found.groups?.side?.toLowerCase() as Side,
      host: isListing ? host : undefined,
      how: packages.includes(found) ? "its package's name" : "the writer's word",
      provenance: { ...provenance, place, quote: found[0] },
    }));
  });
}

/** The releases that prose, or a list of installed packages, gives for a master or a minion. */
export const statedReleases = (blocks: readonly Block[]): StatedRelease[] => blocks.flatMap(statedIn);
