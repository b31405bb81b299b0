import { createContext } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";

/** How the reader left one view of a report: what was open, how much was shown, and how far it was scrolled. */
export type Place = Map<string, unknown>;

export const PlaceContext = createContext<Place>(new Map());

/** State that is still there when the reader comes back to the view. */
export function useKept<T>(name: string, initial: T): [T, (value: T) => void] {
  const place = useContext(PlaceContext);
  const [, redraw] = useState<unknown>();
  const keep = (value: T): void => {
    place.set(name, value);
    redraw({});
  };
  return [place.has(name) ? (place.get(name) as T) : initial, keep];
}

/** What the Tab key reaches inside an element. */
export const tabStopsIn = (element: Element | null): HTMLElement[] => [
  ...(element?.querySelectorAll<HTMLElement>(':is(a, button, summary, [tabindex]):not([tabindex="-1"])') ?? []),
];

/** Puts the window's scroll and the focus back where the view was left. The browser would scroll before it is drawn. */
export function useKeptPosition(place: Place): void {
  const drawn = useRef(place);
  // The view that is being left is still on the screen.
  if (drawn.current !== place) drawn.current.set("scroll", scrollY);
  drawn.current = place;
  useLayoutEffect(() => {
    const main = document.querySelector("main") as HTMLElement;
    history.scrollRestoration = "manual";
    scrollTo(0, (place.get("scroll") as number | undefined) ?? 0);
    (tabStopsIn(main)[place.get("focus") as number] ?? main).focus({ preventScroll: true });
    // Following a link takes the focus away before the view changes, so it is noted as it moves.
    const note = (): void => {
      place.set(
        "focus",
        tabStopsIn(main).findLastIndex((stop) => stop.contains(document.activeElement)),
      );
    };
    main.addEventListener("focusin", note);
    return () => main.removeEventListener("focusin", note);
  }, [place]);
}
