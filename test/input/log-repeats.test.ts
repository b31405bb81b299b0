import { expect, test } from "vitest";
import { Reading } from "../../src/input/reading.js";
import { logLine } from "../support/logs.js";

const error = (at) => `${logLine(at, "OSError: [Errno 28] No space left on device")}\n`;

/** Each file holds that error at the given times. */
function errorsIn(files) {
  const kinds = [];
  const reading = new Reading({ observe: ({ kind }) => kinds.push(kind) }, {});
  for (const [name, times] of Object.entries(files)) {
    const reader = reading.open(name);
    reader.write(Buffer.from(times.map(error).join("")));
    reader.end();
  }
  return kinds.filter((kind) => kind === "message").length;
}

test.each([
  ["a log overlaps its rotated copy", { "web1/minion": [2, 3], "web1/minion.1.gz": [1, 2] }, 3],
  ["a log is in an archive too", { "web1/minion": [1], "logs.zip/web1/var/log/salt/minion-20261225.gz": [1] }, 1],
  ["one file holds a line twice", { "web1/minion": [1, 1] }, 2],
  ["both files hold it twice", { "web1/minion": [1, 1], "web1/minion.1": [1, 1] }, 2],
  ["two hosts log it at once", { "web1/minion": [1], "web2/minion": [1] }, 2],
  ["two addresses log it at once", { "10.0.0.1.log": [1], "10.0.0.2.log": [1] }, 2],
])("errors are counted rightly when %s", (_, files, count) => {
  expect(errorsIn(files)).toBe(count);
});
