import { render } from "preact";
import type { PageData } from "../render/page-data.js";
import { App } from "./app.js";

const embedded: PageData | null = JSON.parse(document.getElementById("report")?.textContent ?? "null");
render(<App embedded={embedded} />, document.getElementById("app") as HTMLElement);
