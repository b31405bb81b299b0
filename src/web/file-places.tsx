import type { JSX } from "preact";
import { printable } from "../render/printable.js";
import { placeText } from "../render/wording.js";
import type { Place } from "../report/types.js";
import { Lines } from "./lines.js";
import { useModel } from "./model.js";
import { linkTo } from "./route.js";

function FilePlace({ place, isFirst }: { place: Place; isFirst: boolean }): JSX.Element {
  const model = useModel();
  const { line, text, note } = place;
  const around = model.surroundingsOf(place);
  const lines = around?.lines ?? (line !== undefined && text !== undefined ? [{ number: line, text }] : []);
  const name = <code>{printable(placeText(place))}</code>;
  return (
    <div class="file-place">
      <p>
        {!isFirst && <span class="faint">See also </span>}
        {around?.pasted && model.lineAt(around.pasted) ? <a href={linkTo({ text: around.pasted })}>{name}</a> : name}{" "}
        {printable(note)}
      </p>
      {lines.length > 0 && <Lines lines={lines} marks={new Map([[line ?? 0, []]])} />}
    </div>
  );
}

export function FilePlaces({ places = [] }: { places?: Place[] }): JSX.Element | null {
  if (places.length === 0) return null;
  return (
    <>
      <h4>Where to edit</h4>
      <div class="columns">
        {places.map((place, at) => (
          <FilePlace key={place} place={place} isFirst={at === 0} />
        ))}
      </div>
    </>
  );
}
