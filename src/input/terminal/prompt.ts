const FULL_PROMPT =
  /^\s{0,8}(?:\([\w.-]{1,40}\) )?(?:\[[\w.-]{1,40}@[^\]]{1,200}\] ?[#$%](?: |$)|(?:[\w.-]{1,40}@[\w.-]{1,100}(?:[: ][^#$%>]{0,200})?[#$%>]|[\w.-]{1,60}:[~/]\S{0,200} ?[#$]|(?:ba|z)?sh-[\d.]+[#$])(?: |$)|(?:PS )?[A-Z]:\\[^>]{0,200}> ?)/;
/** `#` also begins comments and headings, so it is a prompt only before a program that operators are known to run. */
const PROGRAMS = String.raw`(?:sudo|salt(?:-[a-z]+)?|cat|ls|ll|tree|tail|head|grep|systemctl|journalctl|rm|df|ps|ss|netstat|nc|telnet|curl|rpm|dpkg|apt|apt-get|yum|dnf|pip3?|python[\d.]*|docker|kubectl|chown|chmod|su)(?: |$)`;
const SIGN_PROMPT = new RegExp(String.raw`^\s{0,8}(?:\$ (?=[a-z./])|# (?=${PROGRAMS}))`);
/** Any other prompt, known only by one of Salt's commands after it. */
const ODD_PROMPT =
  /^(?:\s{0,8}(?:\S{0,60}[#$%❯➜]|\+) {0,3}|(?! {4})[^`]{0,120}?(?:[#$%❯➜»]|\S>|➜ +\S+) {1,3})(?=sudo |time |docker|kubectl |\S{0,100}salt)/;
const BARE_COMMAND = new RegExp(`^${PROGRAMS}`);

export const isPrompt = (text: string): boolean =>
  /[#$%>]/.test(text) && (FULL_PROMPT.test(text) || SIGN_PROMPT.test(text));

export const beginsWithProgram = (words: string): boolean => BARE_COMMAND.test(words);

/** The prompt with which a line begins, or may begin. */
export const promptOf = (text: string): string | undefined =>
  (FULL_PROMPT.exec(text) ?? SIGN_PROMPT.exec(text) ?? ODD_PROMPT.exec(text))?.[0];
