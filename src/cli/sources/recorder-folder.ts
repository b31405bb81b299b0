import { readdirSync } from "node:fs";

const RECORDING = /^events-\d{8}T\d{9}Z-\d+\.log(?:\.gz)?$/;

/** Whether `--save` has written to this folder, which should therefore reach up to the present. */
export function isRecorderFolder(path: string): boolean {
  try {
    return readdirSync(path).some((name) => RECORDING.test(name));
  } catch {
    // It is a file, or else the reading will say what is wrong with it.
    return false;
  }
}
