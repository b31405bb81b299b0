import type { ParsedError } from "../errors/parsed-error.js";
import { COMPILER_FAULTS } from "./compiler.js";
import { DAEMON_FAULTS } from "./daemons.js";
import { FILE_FAULTS } from "./files.js";
import type { KnownFault } from "./known-fault.js";
import { MASTER_FAULTS } from "./master.js";
import { MODULE_FAULTS } from "./modules.js";
import { NOISE_FAULTS } from "./noise.js";
import { PACKAGE_FAULTS } from "./packages.js";

export const KNOWN_FAULT_GROUPS: readonly { subject: string; faults: readonly KnownFault[] }[] = [
  { subject: "Templates and the state compiler", faults: COMPILER_FAULTS },
  { subject: "Files and commands", faults: FILE_FAULTS },
  { subject: "Packages", faults: PACKAGE_FAULTS },
  { subject: "Other modules", faults: MODULE_FAULTS },
  { subject: "Daemons and their transport", faults: DAEMON_FAULTS },
  { subject: "The master and its commands", faults: MASTER_FAULTS },
  { subject: "Needless messages", faults: NOISE_FAULTS },
];

export const KNOWN_FAULTS: readonly KnownFault[] = KNOWN_FAULT_GROUPS.flatMap(({ faults }) => faults);

/** A report shows the number of its issue, so that names it too. */
export const knownFaultNamed = (name: string | undefined): KnownFault | undefined =>
  KNOWN_FAULTS.find((fault) => fault.name === name || String(fault.issue) === name);

/** It is compiled when the first error or loose line needs it, and never for a healthy capture. */
let anyLiteral: RegExp | undefined;

export function mayHoldKnownFault(text: string): boolean {
  anyLiteral ??= new RegExp(KNOWN_FAULTS.map(({ literal }) => literal.replace(/[^\w ]/g, "\\$&")).join("|"));
  return anyLiteral.test(text);
}

/** The faults whose signature this error has, in whichever release. `called` is the job's function. */
export function knownFaultsIn(error: ParsedError, called?: string): KnownFault[] {
  const { words, exceptions = [], isForeign, fun = called } = error;
  if (isForeign || !mayHoldKnownFault(words)) return [];
  const frames = exceptions.flatMap((each) =>
    each.frames.map((frame) => `${frame.file.replaceAll("\\", "/")} in ${frame.function}`),
  );
  return KNOWN_FAULTS.filter(
    (fault) =>
      words.includes(fault.literal) &&
      (fault.regex?.test(words) ?? true) &&
      (!fault.frame || frames.some((frame) => fault.frame?.test(frame))) &&
      (!fault.fun || fault.fun === fun),
  );
}

/** Whether a warning or a loose line is worth a finding for a known fault alone. */
export const hasKnownFault = (error: ParsedError): boolean => knownFaultsIn(error).some(({ isLoose }) => !isLoose);

export const isKnownNoise = (error: ParsedError): boolean => knownFaultsIn(error).some(({ isHarmless }) => isHarmless);
