import type { ReleaseRange } from "../release-marks.js";
import { maskSecrets } from "../secrets.js";
import { clip } from "../values.js";
import { compareReleases } from "../versions.js";
import type { Facts, InputLine, Part, Scene, Situation, Typed } from "./scene.js";

/** One thing in the input that speaks for or against a suspect. */
export interface Sign {
  /** What it shows, as in "the same command works as root". It may hold facts. */
  note: string;
  /** Absent if the error's own line shows it. */
  place?: number;
  quote?: string;
  facts?: Facts;
}

/** Looks for something in a scene. It gives nothing if that is not there, and else the signs to cite. */
export type Clue = (scene: Scene) => Sign[] | undefined;

const [LONGEST_FACT, LONGEST_QUOTE] = [200, 200];

/** In a clue's expression, `{name}` stands for that fact. One that names an unknown fact matches nothing. */
function withFacts(pattern: RegExp, facts: Facts): RegExp {
  const source = pattern.source.replace(/\{([a-z]\w*)\}/g, (_, name: string) =>
    facts[name] === undefined ? "(?!)" : `(?:${facts[name].replace(/[^\w]/g, "\\$&")})`,
  );
  return source === pattern.source ? pattern : new RegExp(source, pattern.flags);
}

/** Only the words that match are quoted, since the rest of a line may be anybody's data. Named groups become facts. */
function signIn(text: string, place: number | undefined, pattern: RegExp, note: string): Sign[] | undefined {
  const found = pattern.exec(text);
  if (!found) return undefined;
  const shown = maskSecrets(text);
  const facts: Facts = {};
  for (const [name, value] of Object.entries(found.groups ?? {}))
    if (value && shown.includes(value)) facts[name] = clip(value.trim(), LONGEST_FACT);
  const quote = shown.includes(found[0]) ? clip(found[0].trim(), LONGEST_QUOTE) : undefined;
  return [{ note, place, quote, facts }];
}

function signAmong(lines: readonly InputLine[], pattern: RegExp, note: string): Sign[] | undefined {
  const line = lines.find(({ text }) => pattern.test(text));
  return line && signIn(line.text, line.place, pattern, note);
}

const inText =
  (textOf: (scene: Scene) => string | undefined) =>
  (pattern: RegExp, note = ""): Clue =>
  (scene) =>
    signIn(textOf(scene) ?? "", undefined, withFacts(pattern, scene.facts), note);

const inLines =
  (linesOf: (scene: Scene, pattern: RegExp) => readonly InputLine[]) =>
  (pattern: RegExp, note: string): Clue =>
  (scene) => {
    const own = withFacts(pattern, scene.facts);
    return signAmong(linesOf(scene, own), own, note);
  };

/** The error's own words. */
export const says = inText(({ error }) => error?.words);
/** The line of the template that Salt marks. */
export const marked = inText(({ error }) => error?.excerpt?.lines[error.excerpt.marked]);
/** All the lines of the template that Salt prints. */
export const excerpt = inText(({ error }) => error?.excerpt?.lines.join("\n"));
/** The failed state's name, which for a command is its command line. */
export const named = inText(({ error }) => error?.command);
/** The exceptions that were caught on the way to this one. */
export const handled = inText(({ error }) =>
  error?.exceptions?.flatMap(({ line, isHandled }) => (isHandled && line) || []).join("\n"),
);
/** The traceback's frames, one to a line, as `file:line in function`. */
export const frames = inText(({ error }) =>
  error?.exceptions
    ?.flatMap((each) => each.frames.map((frame) => `${frame.file}:${frame.line} in ${frame.function}`))
    .join("\n"),
);
export const fact = (name: string, pattern = /./, note = ""): Clue => inText(({ facts }) => facts[name])(pattern, note);

/** The command that printed the error. */
export const typed = inLines(({ command }) => (command ? [command] : []));
export const typedBefore = inLines(({ commands, command, place }) =>
  commands.filter((each) => each !== command && each.place < place).reverse(),
);
export const typedAnywhere = inLines(({ commands }) => commands);

/** Any line of these parts of a pasted text. */
export const shows = (parts: Part | Part[], pattern: RegExp, note: string): Clue =>
  inLines((scene, own) => scene.find([parts].flat(), own))(pattern, note);

/** A line that another command printed. */
export const printedBy = (command: RegExp, pattern: RegExp, note: string): Clue =>
  inLines(({ commands, facts }) =>
    commands.filter(({ text }) => withFacts(command, facts).test(text)).flatMap(({ output }) => output),
  )(pattern, note);

const SUPPOSES = /\b(?:if|whether|should|would|could|might|maybe|perhaps|unless)\b|\?\s*$/i;
const HAS_TRIED =
  /\b(?:tried|trying|already|have|has|had|did|even|after|still|also|ran|no (?:luck|avail|change|effect))\b|'ve\b|\bI \w+ed\b/i;
const NOT_TRIED = /\b(?:not|never|n't) (?:yet )?tr(?:y|ied)|\bwant|\bwithout (?!success|luck)|\bavoid|\bonly way\b/i;

/** A sentence in which the asker states something. One that supposes or asks does not count. */
export const asker = inLines((scene, pattern) =>
  scene.find(["prose"], pattern).filter(({ text }) => !SUPPOSES.test(text)),
);

/** What was done before the error came again: by the asker's word, or by a command above it. */
export const tried = (pattern: RegExp, note: string): Clue =>
  anyOf(
    typedBefore(pattern, note),
    inLines((scene, own) =>
      scene
        .find(["prose"], own)
        .filter(({ text }) => HAS_TRIED.test(text) && !NOT_TRIED.test(text) && !SUPPOSES.test(text)),
    )(pattern, note),
  );

/** Another error in the input, by the name of its reason. */
export const alsoLogged =
  (reasons: string | string[], note: string): Clue =>
  ({ messages, place }) => {
    const other = messages.find((each) => each.place !== place && [reasons].flat().includes(each.reason ?? ""));
    return other && [{ note, place: other.place }];
  };

/** For what no other clue can ask. */
export const when =
  (holds: (scene: Scene) => unknown, note = ""): Clue =>
  (scene) =>
    holds(scene) ? [{ note }] : undefined;

export const allOf =
  (...clues: Clue[]): Clue =>
  (scene) => {
    const signs: Sign[] = [];
    for (const clue of clues) {
      // Each may use the facts that those before it have found.
      const found = clue({ ...scene, facts: Object.assign({}, scene.facts, ...signs.map(({ facts }) => facts)) });
      if (!found) return undefined;
      signs.push(...found);
    }
    return signs;
  };

export const anyOf =
  (...clues: Clue[]): Clue =>
  (scene) =>
    clues.reduce<Sign[] | undefined>((found, clue) => found ?? clue(scene), undefined);

export const not =
  (clue: Clue): Clue =>
  (scene) =>
    clue(scene) ? undefined : [];

const ofCommand =
  (holds: (command: Typed) => unknown, note: string): Clue =>
  ({ command }) =>
    command && holds(command) ? [{ note, place: command.place, facts: { user: command.user } }] : undefined;

export const asRoot = ofCommand(({ isRoot }) => isRoot, "the command was run as root");
export const notAsRoot = anyOf(
  ofCommand(({ isRoot }) => isRoot === false, "the command was not run as root"),
  allOf(
    not(asRoot),
    asker(
      /\b(?:run|ran|running|call\w*) (?:\w+ ){0,3}as (?:an? |the )?(?:non-? ?root|unprivileged|normal|regular) user/i,
      "the command was not run as root",
    ),
  ),
);

/** The same program answered root, and fails for another user. */
export const worksAsRoot: Clue = ({ command, commands }) => {
  const other = commands.find(({ isRoot, hasWorked, words }) => isRoot && hasWorked && words[0] === command?.words[0]);
  return other && command?.isRoot === false ? [{ note: "it works as root", place: other.place }] : undefined;
};

/** Another command that matches printed an answer, and no error. */
export const worked = inLines(({ commands, command }) => commands.filter((each) => each.hasWorked && each !== command));

export const worksElsewhere: Clue = ({ successes }) =>
  successes && [{ note: "the same job worked on another minion", place: successes.place }];

export const hasAnswered: Clue = ({ answeredAt }) =>
  answeredAt === undefined ? undefined : [{ note: "it answered another job at about that time", place: answeredAt }];

export const setupIs = (setup: Situation["setup"]): Clue => when(({ situation }) => situation.setup === setup);
export const onWindows = when(({ situation }) => situation.isWindows);
export const inContainer = when(({ situation }) => situation.isContainer);
export const inDryRun = when(({ situation }) => situation.isDryRun, "this was a dry run");

/** The release is such, or the range that the error's own marks leave. It cites how that is known. */
export const ofRelease =
  (holds: (release: string) => boolean, holdsForRange: (range: ReleaseRange) => unknown = () => false): Clue =>
  ({ situation: { release, releaseBasis: basis } }) =>
    basis && (release ? holds(release) : holdsForRange(basis.range ?? {}))
      ? [{ note: basis.note, place: basis.place }]
      : undefined;

export const releaseFrom = (first: string): Clue =>
  ofRelease(
    (release) => compareReleases(release, first) >= 0,
    ({ from }) => from && compareReleases(`${from}.0`, first) >= 0,
  );

export const releaseBefore = (other: string): Clue =>
  ofRelease(
    (release) => compareReleases(release, other) < 0,
    ({ before }) => before && compareReleases(before, other) <= 0,
  );

/** The release is this host's own, and not another's that is taken for it. Proof that rests on a release needs this. */
export const releaseIsSure: Clue = ({ situation }) => (situation.releaseBasis?.isAssumed === false ? [] : undefined);
