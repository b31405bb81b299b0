// Preloaded into the command, this makes one folder a small disk, since mounting one needs root.
// SMALL_DISK is the folder, and the file beside it that ends in `.size` holds its size in bytes.
const fs = require("node:fs");
const { join } = require("node:path");

const folder = process.env.SMALL_DISK;
const { openSync, writeFileSync, createWriteStream } = fs;
const inFolder = new Set();
const full = () => Object.assign(new Error("no space left on device"), { code: "ENOSPC" });
const room = () =>
  fs
    .readdirSync(folder)
    .reduce(
      (left, name) => left - (fs.statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0),
      Number(fs.readFileSync(`${folder}.size`, "utf8")),
    );

fs.openSync = (path, ...rest) => {
  const descriptor = openSync(path, ...rest);
  if (String(path).startsWith(join(folder, "/"))) inFolder.add(descriptor);
  else inFolder.delete(descriptor);
  return descriptor;
};

// As a real disk does, it takes the part that fits.
fs.writeFileSync = (file, bytes, options) => {
  const isOnDisk = inFolder.has(file) || (String(file).startsWith(join(folder, "/")) && options?.flag !== "r+");
  const fits = isOnDisk ? Math.max(0, room()) : bytes.length;
  writeFileSync(file, fits < bytes.length ? Buffer.from(bytes).subarray(0, fits) : bytes, options);
  if (fits < bytes.length) throw full();
};

fs.createWriteStream = (path, options) => {
  const write = (descriptor, bytes, ...rest) =>
    bytes.length > room() ? rest.at(-1)(full()) : fs.write(descriptor, bytes, ...rest);
  return createWriteStream(path, { ...options, fs: { open: fs.open, close: fs.close, write } });
};
