import { useEffect, useState } from "preact/hooks";

export interface Route {
  job: string | null;
  minion: string | null;
}

export const jobLink = (key: string): string => `#${new URLSearchParams({ job: key })}`;
export const minionLink = (id: string): string => `#${new URLSearchParams({ minion: id })}`;

function currentRoute(): Route {
  const parameters = new URLSearchParams(location.hash.slice(1));
  return { job: parameters.get("job"), minion: parameters.get("minion") };
}

/** The job or minion that the address names, so that each can be linked to. */
export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = (): void => {
      setRoute(currentRoute());
      scrollTo(0, 0);
      document.querySelector("main")?.focus({ preventScroll: true });
    };
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}
