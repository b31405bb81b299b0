import { scenarios } from "./scenarios.js";

// The last release of its series that lists a minion without cached data for every grain target.
scenarios("salt==3006.25", { listsUncached: true });
