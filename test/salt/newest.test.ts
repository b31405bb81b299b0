import { scenarios } from "./scenarios.js";

scenarios(process.env.SALT_NEWEST ?? "salt", { listsUncached: false });
