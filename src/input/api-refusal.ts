/** An error page says what it is near its top, after the headers if `curl -i` shows them. */
const [MOST_LINES, MOST_CHARACTERS] = [40, 400];

const REFUSAL = new RegExp(
  [
    // The pages of CherryPy and Tornado, and of a proxy before them.
    /<(?:title|h\d)>\s*401\b/,
    /^(?:< )?HTTP\/[\d.]+ 401\b/,
    /^\s*401:? (?:Unauthorized|Authorization Required)/,
    /^curl: \(22\) .*\b401\b/,
    // In JSON or YAML.
    /(?:^|[{,])\s*"?status"?: ?["']?401\b/,
    // Tornado sends a caller with no valid token to the login page.
    /^(?:< )?Location: \S*\/login\s*$/,
    /\breturn"?: ?"?Please log in\b/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "i",
);

/** Whether a line is part of what salt-api sends in place of events when it refuses a token. */
export const isApiRefusal = (line: string, number: number): boolean =>
  number <= MOST_LINES && REFUSAL.test(line.slice(0, MOST_CHARACTERS));
