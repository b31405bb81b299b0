import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { constants, gzipSync } from "node:zlib";
import fc from "fast-check";
import { zipSync } from "fflate";
import { packTar } from "modern-tar";
import { expect, test } from "vitest";
import { inflate as inflateInNode } from "../../src/cli/sources/inflate.js";
import { attachmentOf } from "../../src/intake/entry.js";
import { lanesOf } from "../../src/intake/lanes.js";
import { openPipe } from "../../src/intake/pipe.js";
import { survey } from "../../src/intake/survey.js";
import { inflate as inflateInPage } from "../../src/web/inflate.js";
import { fixturePath } from "../support/fixtures.js";
import { holds } from "../support/seeded.js";

const fixture = (name) => readFileSync(fixturePath(`attachments/${name}`));
const join = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const LOG = fixture("healthy.log");
const tarOf = async (name, body) => Buffer.from(await packTar([{ header: { name, size: body.length }, body }]));

const PACKED = {
  gzip: gzipSync(LOG),
  bzip2: fixture("events.log.bz2"),
  xz: fixture("events.log.xz"),
  "xz with SHA-256": fixture("sha256.log.xz"),
  "xz with a dictionary of 128 MiB": fixture("large-dictionary.log.xz"),
  zstd: fixture("small-window.log.zst"),
  zip: Buffer.from(zipSync({ "a.log": LOG })),
  "tar.gz": gzipSync(await tarOf("a.log", LOG)),
};

/** All the text that the bytes hold, and what is told of damage. */
async function unpack(bytes, inflate = inflateInNode) {
  const { texts, faults } = await survey([attachmentOf("file", new Blob([bytes]))], inflate);
  const parts = [];
  const told = faults.map(({ why }) => why);
  for (const { chunks } of lanesOf(texts, inflate).flat())
    try {
      for await (const chunk of chunks) parts.push(Buffer.from(chunk));
    } catch (error) {
      told.push(error.message);
    }
  return { text: Buffer.concat(parts).toString("latin1"), told };
}

const formats = test.each(Object.entries(PACKED));

formats("%s is read whole when it is padded or joined, and up to foreign bytes", async (_, bytes) => {
  const { text } = await unpack(bytes);
  expect(text).toContain("salt/job/");
  expect(await unpack(join(bytes, Buffer.alloc(700)))).toEqual({ text, told: [] });
  expect((await unpack(join(bytes, bytes))).text).toBe(text + text);
  for (const inflate of [inflateInNode, inflateInPage])
    expect(await unpack(join(bytes, [0], bytes.subarray(1, 40)), inflate)).toEqual({
      text,
      told: [expect.stringContaining("damaged")],
    });
});

formats(
  "%s that is cut or has a bit flipped gives all its text or says so, alike in Node and the page",
  async (_, bytes) => {
    const { text } = await unpack(bytes);
    // Less than this does not yet show the format, or the one inside it.
    const place = fc.noBias(fc.integer({ min: 150, max: bytes.length - 1 }));
    await holds(
      fc.asyncProperty(place, fc.option(fc.nat(7), { freq: 3 }), async (at, bit) => {
        const damaged =
          bit === null ? bytes.subarray(0, at) : bytes.map((byte, i) => (i === at ? byte ^ (1 << bit) : byte));
        const read = await unpack(damaged);
        if (bit === null) expect([read.told.length > 0, text.startsWith(read.text)]).toEqual([true, true]);
        else if (read.told.length === 0) expect(read.text).toBe(text);
        expect(await unpack(damaged, inflateInPage)).toEqual(read);
      }),
      20,
    );
  },
);

test("a tar is read past a broken header, and one that is cut between members is told", async () => {
  const [first, second] = [await tarOf("a.log", LOG), await tarOf(`${"long/".repeat(60)}b.log`, LOG)];
  const wanted = { text: LOG.toString("latin1"), told: [expect.stringContaining("tar data")] };
  expect(await unpack(join("b", first.subarray(1), second))).toEqual(wanted);
  expect(await unpack(second.subarray(0, -1024))).toEqual(wanted);
});

test("the limit on a zstd window holds for a later frame", async () => {
  const { text, told } = await unpack(join(PACKED.zstd, Buffer.from("28b52ffd0090010000", "hex")));
  expect({ text, told }).toEqual({ text: LOG.toString("latin1"), told: [expect.stringContaining("128 MiB")] });
});

test("a pipe that unpacks past the limit is refused before much of it is handed on", async () => {
  async function* piped() {
    yield join(PACKED.gzip, ...Array(100).fill(gzipSync(Buffer.alloc(8 << 20))));
  }
  let size = 0;
  const read = async () => {
    for await (const chunk of await openPipe("pipe", piped(), inflateInNode)) size += chunk.length;
  };
  await expect(read()).rejects.toThrow("which is the limit");
  expect(size).toBeLessThan(8 << 20);
});

test("bzip2 has a lower limit of its own", async () => {
  // This is 32 MiB of zeros.
  const stream = Buffer.from(
    "425a6839314159265359a220a29a010101c000c000000820003080291b680201a20100e2ee48a70a121444145340",
    "hex",
  );
  const { text, told } = await unpack(join(...Array(5).fill(stream)));
  expect([text.length < 1 << 20, told]).toEqual([true, [expect.stringContaining("more than 128 MiB")]]);
});

test("a long gzip gives all that stands before its corrupt bytes", async () => {
  const hashOf = (number) => createHash("sha256").update(`${number}`).digest("hex");
  const sound = join(LOG, Array.from({ length: 20_000 }, (_, number) => `${hashOf(number)}\n`).join(""));
  // Deflate has no block of the type that 0xff begins.
  const { text, told } = await unpack(join(gzipSync(sound, { finishFlush: constants.Z_SYNC_FLUSH }), [0xff, 0xff]));
  expect([text.length, told]).toEqual([sound.length, [expect.stringContaining("damaged")]]);
  expect(text === sound.toString("latin1")).toBe(true);
});
