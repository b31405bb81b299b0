/** The sources of expressions for words that only Salt prints. Damage is undone only where they show Salt's output. */
export const LANDMARKS = {
  rule: "-{10,}",
  function: String.raw`(?<!- )Function: \w+\.\w+`,
  result: String.raw`(?<!- )Result: {1,8}(?:True|False|None)\b`,
  summary: String.raw`Summary for \S|(?:Succeeded|Failed): +\d+(?!\S)|Total states run: `,
  compile: "Data failed to compile:",
  silence: String.raw`Minion did not return\. \[`,
  exit: String.raw`(?:ERROR: (?:Minions returned with non-zero exit code|No return received)|No minions matched the target\.(?: No command was sent, no jid was assigned\.)?)`,
  jid: String.raw`jid: \d{20}`,
  frame: String.raw`File "[^"]{1,300}", line \d`,
  /** Salt pads its levels to eight letters, which tells its lines from those of other programs. */
  log: String.raw`(?:\d{4}-\d\d-\d\d \d\d:\d\d:\d\d,\d{3} )?(?:\[salt[^[\]]{0,120}\])?\[(?:(?:TRACE|DEBUG|INFO|WARNING|ERROR) {1,4}|CRITICAL)\]`,
  refusal: String.raw`ERROR executing '|The minion function caused an|Passed invalid arguments|'[\w.-]{1,100}' (?:is not available|__virtual__ returned)`,
};

export const ANY_LANDMARK = Object.values(LANDMARKS).join("|");

/** A state's key on a line of its own, as in JSON or YAML output. */
export const STATE_KEY = String.raw`"?[a-z]\w{1,60}_\|-.{1,1000}:(?: \{)?\r?$`;

/** A word with a digit or a dot in it is more likely a host's name than a word of a sentence. */
export const HOST_NAME = String.raw`[A-Za-z][\w-]{0,60}(?:\d|\.[a-z])[\w.-]{0,100}`;

export const EXCEPTION = String.raw`[\w.]{0,100}(?:Error|Exception|Exit|Interrupt|Timeout)\w{0,40}(?::|$)`;
