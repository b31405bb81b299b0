import { expect, test } from "vitest";
import { Reading } from "../../src/input/reading.js";
import { logLine } from "../support/logs.js";

const error = (at) => `${logLine(at, "OSError: [Errno 28] No space left on device")}\n`;

/** Each file holds that error at the given times. */
function errorsIn(files, pidIn = () => 77) {
  const kinds = [];
  const reading = new Reading({ observe: ({ kind }) => kinds.push(kind) }, {});
  for (const [name, times] of Object.entries(files)) {
    const reader = reading.open(name);
    reader.write(
      Buffer.from(
        times
          .map(error)
          .join("")
          .replaceAll("[77]", `[${pidIn(name)}]`),
      ),
    );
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

test.each([
  ["one process wrote both", ["before-reboot.log", "for-support.txt"], [4711, 4711], 3],
  ["two processes did", ["web.log", "db.log"], [4711, 4712], 4],
  ["the pid is any container's", ["web.log", "db.log"], [7, 7], 4],
  ["they may be clones", ["web1.log", "web2.log"], [4711, 4711], 4],
  ["each host has a folder", ["web/minion", "db/minion.1"], [4711, 4711], 4],
])("overlapping logs with other names are counted rightly when %s", (_, [first, second], pids, count) => {
  expect(errorsIn({ [first]: [1, 2], [second]: [2, 3] }, (name) => pids[name === first ? 0 : 1])).toBe(count);
});
