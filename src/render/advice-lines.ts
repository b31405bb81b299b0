import type { Finding } from "../report/types.js";

/** What follows a finding's title where a CI service shows plain lines. */
export function adviceLines({ why, places = [], check, fix }: Finding): string[] {
  const steps = Object.entries({ check, fix }).flatMap(([label, suggestions]) =>
    suggestions.map(({ command, note }) => `${label}: ${command ? `${command}  # ` : ""}${note}`),
  );
  const where = places.map(({ file, line, note }) => `${file}${line ? `:${line}` : ""}: ${note}`);
  return [...(why ? [why] : []), ...where, ...steps];
}
