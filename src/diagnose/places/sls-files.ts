import { isMarked } from "../../salt/errors/excerpt.js";
import { maskSecrets, quoteTypedCommand } from "../../salt/secrets.js";
import { type Declaration, declarationsOf, includesOf } from "../../salt/sls/declarations.js";
import { type Entry, outlineOf } from "../../salt/sls/outline.js";
import { BLANK, canRenderTo, importsOf, readTemplate, type Template } from "../../salt/sls/template.js";
import { clip } from "../../salt/values.js";
import type { Place } from "../advice.js";
import type { SourceFile, Tree } from "./tree.js";

/** A state, pillar or template file, read as far as that can be done without rendering it. */
export interface Sls {
  file: SourceFile;
  template: Template;
  outline: Entry[];
  states: Declaration[];
}

/** A search of a whole tree reads at most this many files, and one that would need more gives nothing. */
const MOST_SEARCHED = 5000;
const MOST_INCLUDED = 500;
const LONGEST_TEXT = 200;
const RUNS = /^(\s*(?:- )?(?:name|unless|onlyif|check_cmd|args|cmd): +)(.*)/;

/** `a.b` for `a/b.sls` and for `a/b/init.sls`. */
export const slsNameOf = ({ name = "" }: SourceFile): string =>
  name.replace(/(?:\/init)?\.sls$/, "").replaceAll("/", ".");

/** Splits `saltenv:name`, as Salt writes an SLS in its errors. */
export function splitSls(sls: string): [name: string, saltenv: string | undefined] {
  const at = sls.lastIndexOf(":");
  return [sls.slice(at + 1), at < 0 ? undefined : sls.slice(0, at)];
}

/** The files of a tree as states and pillar. Each is read when a finding first needs it. */
export class SlsFiles {
  private readonly known = new Map<SourceFile, Sls>();

  constructor(private readonly tree: Tree) {}

  read(file: SourceFile): Sls {
    let sls = this.known.get(file);
    if (!sls) {
      const template = readTemplate(file.lines());
      const outline = outlineOf(template.lines);
      sls = { file, template, outline, states: file.isPillar ? [] : declarationsOf(outline) };
      this.known.set(file, sls);
    }
    return sls;
  }

  at(path: string, isPillar: boolean, saltenv?: string): Sls | undefined {
    const file = isPillar ? this.tree.pillarFile(path) : this.tree.stateFile(path, saltenv);
    return file && this.read(file);
  }

  /** The SLS of this name, which may have its saltenv before it. */
  named(sls: string, isPillar = false): Sls | undefined {
    const [name, saltenv] = splitSls(sls);
    const path = name.replaceAll(".", "/");
    return this.at(`${path}.sls`, isPillar, saltenv) ?? this.at(`${path}/init.sls`, isPillar, saltenv);
  }

  /** The pasted files that have no name, any of which may be the one that an error speaks of. */
  get unnamed(): Sls[] {
    // The lines that Salt prints around an error are no file to edit.
    return this.tree.unnamed.filter((file) => !file.lines().some(isMarked)).map((file) => this.read(file));
  }

  slsFiles(isPillar: boolean): SourceFile[] {
    return (isPillar ? this.tree.pillarFiles() : this.tree.stateFiles()).filter(({ name }) => name?.endsWith(".sls"));
  }

  /** Every SLS that holds this text. */
  holding(text: string, isPillar = false): Sls[] {
    const files = this.slsFiles(isPillar);
    const searched = [...(files.length > MOST_SEARCHED ? [] : files), ...this.tree.unnamed];
    return searched.filter((file) => file.lines().some((line) => line.includes(text))).map((file) => this.read(file));
  }

  includes({ file, outline }: Sls): ReturnType<typeof includesOf> {
    return includesOf(outline, file.name?.split("/").slice(0, -1) ?? []);
  }

  /** These, and all that they include. A name with Jinja in it stands for every SLS that it could be. */
  withIncludes(start: Sls[]): Sls[] {
    return this.closure(start, (sls) =>
      this.includes(sls).flatMap(({ sls: name }) => {
        const { isPillar, saltenv } = sls.file;
        const pattern = name.replaceAll("*", BLANK);
        if (!pattern.includes(BLANK)) return this.named(saltenv ? `${saltenv}:${name}` : name, isPillar) ?? [];
        const formula = sls.file.name?.split("/", 1)[0];
        const isOf = (file: SourceFile): boolean =>
          !pattern.startsWith(BLANK) || file.name?.split("/", 1)[0] === formula;
        return this.slsFiles(isPillar)
          .filter((file) => isOf(file) && canRenderTo(pattern, slsNameOf(file)))
          .map((file) => this.read(file));
      }),
    );
  }

  /** This, and all that its Jinja imports. */
  withImports(start: Sls): Sls[] {
    return this.closure([start], ({ file, template }) =>
      importsOf(template).flatMap(({ name }) => {
        const folders = file.name?.split("/").slice(0, -1) ?? [];
        // A formula spells its own folder as tplroot or tpldir.
        const own = /^(?:\ue000\/?|\.\/)(.*)/.exec(name)?.[1];
        const paths =
          own === undefined ? [name] : [folders.slice(0, 1), folders].map((each) => [...each, own].join("/"));
        return paths.flatMap((path) => this.at(path, file.isPillar, file.saltenv) ?? []).slice(0, 1);
      }),
    );
  }

  private closure(start: Sls[], next: (sls: Sls) => Sls[]): Sls[] {
    const all = new Set(start);
    for (const sls of all) if (all.size < MOST_INCLUDED) for (const other of next(sls)) all.add(other);
    return [...all];
  }
}

/** A line as a report may show it. Of a pillar only the key is shown, and a pasted file with no states may be one. */
export function shownLine({ file, states, template }: Sls, index: number): string | undefined {
  const line = (file.lines()[index] ?? "").slice(0, 10 * LONGEST_TEXT).trim();
  const isData =
    file.isPillar || (states.length === 0 && (file.name === undefined || /\.(?:ya?ml|json)$/.test(file.name)));
  const isCode = template.tags.some((tag) => tag.index === index) && !file.isPillar;
  if (isData && !isCode) return /^(?:- )?[\w.-]+:(?=\s|$)/.exec(line)?.[0].concat(/:$/.test(line) ? "" : " …");
  const state = states.findLast(({ idEntry }) => idEntry.index <= index);
  const [, key, command] = RUNS.exec(line) ?? [];
  const isCommand = /^(?:cmd|cron)$/.test(state?.module ?? "") && state !== undefined;
  if (key && command && (isCommand || !key.includes("name"))) return clip(key + safeCommand(command), LONGEST_TEXT);
  const isPlain = !isCommand || isCode || /^(?:- )?[\w.-]+:(?:\s|$)/.test(line);
  return clip(isPlain ? maskSecrets(line) : safeCommand(line), LONGEST_TEXT);
}

/** A variable that Jinja fills in is no secret, but would be taken for several of a command's words. */
function safeCommand(command: string): string {
  const variables: string[] = [];
  const plain = command.replace(/\{\{ *[\w.]+ *\}\}/g, (variable) => `/jinja${variables.push(variable) - 1}/`);
  return quoteTypedCommand(plain).replace(/\/jinja(\d+)\//g, (_, at: string) => variables[Number(at)] ?? "…");
}

export function placeIn(sls: Sls, index: number | undefined, note: string): Place {
  const { file } = sls;
  if (index === undefined) return { file: file.path, note };
  const text = shownLine(sls, index);
  return { file: file.path, line: file.lineOf(index), note, ...(text && { text }) };
}
