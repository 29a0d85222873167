// Entry point of the page.
import { render } from "preact";
import "../views/views.css";
import "./app.css";
import { Shell } from "./shell.tsx";

render(<Shell />, document.getElementById("app") as HTMLElement);
