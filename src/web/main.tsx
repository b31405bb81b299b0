import { render } from "preact";
import type { PageData } from "../render/page-data.js";
import { App } from "./app.js";
import { restoreTheme } from "./theme.js";

const holder = document.getElementById("report") as HTMLElement;
const embedded: PageData | null = JSON.parse(holder.textContent ?? "null");
// Without its report, and before anything is drawn, this is the empty page, into which any report can be saved.
holder.textContent = "null";
const emptyPage = `<!doctype html>\n${document.documentElement.outerHTML}`;
restoreTheme();
render(<App embedded={embedded} emptyPage={emptyPage} />, document.getElementById("app") as HTMLElement);
