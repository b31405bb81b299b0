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

/** Scrolls the window to where the view was left. The browser would do so before the view is drawn. */
export function useKeptScroll(place: Place): void {
  const drawn = useRef(place);
  // The view that is being left is still on the screen.
  if (drawn.current !== place) drawn.current.set("scroll", scrollY);
  drawn.current = place;
  useLayoutEffect(() => {
    history.scrollRestoration = "manual";
    scrollTo(0, (place.get("scroll") as number | undefined) ?? 0);
    document.querySelector("main")?.focus({ preventScroll: true });
  }, [place]);
}
