import type { Suspect } from "../../salt/reasons/reason.js";
import type { Scene } from "../../salt/reasons/scene.js";
import type { RuleContext } from "../context.js";
import type { Occurrence } from "../rule.js";
import {
  brokenConfig,
  failedOver,
  oneOfSeveralMasters,
  scheduleHoldsLock,
  transportMismatch,
} from "./configuration.js";
import type { Examination, Examiner, FileCause, Located } from "./examiner.js";
import { failedState } from "./failed-state.js";
import { jinjaError, missingPillarArgument } from "./jinja-errors.js";
import { malformedState } from "./malformed-state.js";
import { missingSls, missingSource, missingTemplate } from "./missing-files.js";
import { proxyWithoutPillar } from "./pillar-keys.js";
import { loggedReaction } from "./reactor-files.js";
import { duplicateId, missingRequisite, requisiteLoop } from "./requisites.js";
import { unservedSaltenv } from "./roots.js";
import { hangingGrain, staleMine } from "./silent-minion.js";
import { emptyTop, malformedTop, missingFromTop } from "./top-file.js";
import { duplicateKey, importedYamlError, withheldPillarError, yamlError } from "./yaml-errors.js";

/** With no file to look in, the error may still name one. */
const namedByError: Examiner = ({ scene: { error } }) => {
  const { file, source, exceptions } = error ?? {};
  const note = source === undefined && exceptions ? "raised the exception" : "the error arose here";
  return file && { places: [{ file: file.path, line: file.line, note }] };
};

/** These explain a silence too, which has no error. */
const OF_SETUP: readonly Examiner[] = [
  brokenConfig,
  transportMismatch,
  failedOver,
  oneOfSeveralMasters,
  scheduleHoldsLock,
  proxyWithoutPillar,
  hangingGrain,
  staleMine,
];

/** The first that finds a cause is told, or else the first that finds a place. */
const EXAMINERS: readonly Examiner[] = [
  loggedReaction,
  unservedSaltenv,
  emptyTop,
  malformedTop,
  missingFromTop,
  missingSls,
  missingTemplate,
  missingSource,
  missingRequisite,
  missingPillarArgument,
  requisiteLoop,
  duplicateId,
  duplicateKey,
  yamlError,
  importedYamlError,
  withheldPillarError,
  jinjaError,
  malformedState,
  failedState,
  namedByError,
];

/** Looks in the files for the line behind an error. */
export function examine(context: RuleContext, occurrence: Occurrence, scene: Scene): Located {
  const examination: Examination = { context, tree: context.tree, files: context.slsFiles, scene, occurrence };
  let placed: Located | undefined;
  for (const examiner of scene.error ? [...OF_SETUP, ...EXAMINERS] : OF_SETUP) {
    const located = examiner(examination);
    if (located?.cause) return located;
    placed ??= located;
  }
  return placed ?? { places: [] };
}

/** Its texts hold the file's own words, so they come as facts, in which no brace is taken for a name. */
export function suspectOf({ name, title, why, fault, facts, check, fix, isSure }: FileCause): Suspect {
  const clues = [() => [{ note: "", facts: { ...facts, fileCause: title } }]];
  return {
    name,
    title: "{fileCause}",
    why,
    fault,
    check,
    fix,
    ...(isSure ? { shownBy: clues } : { favouredBy: clues }),
  };
}
