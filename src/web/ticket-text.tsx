import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { firstLinesOf } from "../input/document/block.js";
import { printable } from "../render/printable.js";
import type { ShownBlock, ShownText } from "../report/excerpts.js";
import type { Finding, Position } from "../report/types.js";
import { Lines } from "./lines.js";
import { type Model, useModel } from "./model.js";
import { linkTo } from "./route.js";

/** The overview shows this many lines of a text, and its own view shows them all. */
const MOST_IN_OVERVIEW = 150;

/** What the findings say of each line of the file that they cite. */
function marksIn(model: Model, findings: Finding[], file: string): Map<number, string[]> {
  const marks = new Map<number, string[]>();
  for (const { evidence, places = [] } of findings) {
    const pasted = places.flatMap((place, at) => {
      const position = model.surroundingsOf(place)?.pasted;
      return position ? { ...position, note: at === 0 ? `edit here: ${place.note}` : place.note } : [];
    });
    for (const { file: cited, line, note } of [...evidence, ...pasted])
      if (cited === file && line !== null) marks.set(line, [...new Set([...(marks.get(line) ?? []), note])]);
  }
  return marks;
}

function Label({ block: { kind, name, damage = [], isExpected } }: { block: ShownBlock }): JSX.Element {
  const details = [name, ...damage, isExpected && "only expected"].filter(Boolean);
  return (
    <div class="kind">
      <span class="badge">{kind}</span> <span class="faint">{printable(details.join(", "))}</span>
    </div>
  );
}

function Text({ text, findings, target }: { text: ShownText; findings: Finding[]; target?: Position }): JSX.Element {
  const { file, isCut } = text;
  const marks = marksIn(useModel(), findings, file);
  const { blocks, isCut: hasMore } = firstLinesOf(text.blocks, target ? Number.POSITIVE_INFINITY : MOST_IN_OVERVIEW);
  const last = blocks.at(-1)?.lines.at(-1)?.number ?? 0;
  return (
    <section aria-label={`${file}, as it was read`}>
      <h2>
        {printable(file)} <span class="faint">as it was read, masked</span>
      </h2>
      <div class="card">
        {blocks.map((block, at) => (
          <div key={at} class={`block is-${block.kind}`}>
            <Label block={block} />
            <Lines lines={block.lines} marks={marks} target={target?.line ?? undefined} />
          </div>
        ))}
        {hasMore ? (
          <a href={linkTo({ text: { file, line: last } })}>Read on from line {last}</a>
        ) : (
          isCut && <p class="faint">The rest was analysed too, but is too long to show.</p>
        )}
      </div>
    </section>
  );
}

export function TicketTexts({ findings }: { findings: Finding[] }): JSX.Element {
  return (
    <>
      {useModel().excerpts.texts.map((text) => (
        <Text key={text.file} text={text} findings={findings} />
      ))}
    </>
  );
}

/** One whole text, scrolled to the line that the address names. */
export function TextPage({ target }: { target: Position }): JSX.Element {
  const { excerpts, data } = useModel();
  const text = excerpts.texts.find(({ file }) => file === target.file);
  useEffect(() => document.querySelector(".line[aria-current]")?.scrollIntoView({ block: "center" }), []);
  return text ? (
    <Text text={text} findings={data.findings} target={target} />
  ) : (
    <h1>{printable(target.file)} is not in this report</h1>
  );
}
