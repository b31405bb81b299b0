export const MASK = "***";

/** Hears of a secret that is being masked, and of the text before it that marked it as one. */
export type SecretListener = (secret: string, mark: string) => void;

export const SECRET_WORD =
  "pass(?:word|wd|phrase)?|pwd|secret|token|api[_-]?key|(?:access|private|auth|license|ssh)[_-]?key|credentials?|unseal";

/** A bare `key` is mostly a dictionary's or a repository's, so only these kinds count. */
const KEY_KINDS =
  "secret|encrypt(?:ion)?|signing|account|shared|session|client|app(?:lication)?|subscription|activation|admin|storage|hmac|routing|integration|priv";

/** The names that do not end in one of the words above, such as `SECRET_KEY_BASE`, `secretKey` and `bindpw`. */
export const OTHER_SECRET_NAME = [
  `(?:${KEY_KINDS})[_-]?key(?:[_-]?(?:base|data))?`,
  String.raw`(?:password|secret|token)(?:[_-]?(?:hash|value|string|data)|\d{1,2})`,
  "(?:(?<![a-z])|bind|root|db|admin|user)pw|passcode|(?<![a-z])psk|(?<![a-z])_auth",
].join("|");

export const ANY_SECRET_NAME = `${SECRET_WORD}|${OTHER_SECRET_NAME}`;

const SECRET_NAME = new RegExp(`(?:${ANY_SECRET_NAME}|passwords|secrets|tokens)(?![a-z])`, "i");

export const isSecretName = (name: string): boolean => SECRET_NAME.test(name);

/** Whether a value mixes kinds of characters as passwords do, and as packages, hosts and versions do not. */
export function looksLikePassword(value: string): boolean {
  if (value.length < 6 || !/[A-Za-z]/.test(value) || /\s|\d\.\d|[/\\].*[/\\]|\.[a-z]{2,4}$|^[$%]\W?[A-Z_]/.test(value))
    return false;
  if (!/\d/.test(value))
    return /[A-Za-z][!@#$%^&]+[A-Za-z]*$/.test(value) && /[A-Z]/.test(value) && /[a-z]/.test(value);
  const isLeet = /^[a-z\d]+$/.test(value) && /[g-z]/.test(value) && /\d[a-z].*\d[a-z]/.test(value);
  return isLeet || /[!@#$%^&]/.test(value) || (/[A-Z]/.test(value) && /[a-z]/.test(value));
}
