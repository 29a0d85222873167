// Captures the README's screenshot from the built page.
import { join } from "node:path";
import { launchBrowser, ROOT, startServer, waitForAnalysis } from "./browser.js";

const [server, browser] = await Promise.all([startServer(), launchBrowser()]);
const page = await browser.newPage({ viewport: { width: 1280, height: 925 } });
await page.goto(`${server.url}#/results?example=golub`);
await waitForAnalysis(page);
await page.screenshot({ path: join(ROOT, "docs/screenshot.png") });
await browser.close();
server.stop();
