// Drives WebKitGTK, which shares its engine with Safari, through the W3C WebDriver protocol on a virtual display.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import { findProgram } from "./browser.js";

const driverPath = findProgram("WEBKIT_DRIVER", ["WebKitWebDriver"]);
const xvfbPath = findProgram("XVFB", ["Xvfb"]);
const STARTUP_TIMEOUT_MS = 60_000;

export const hasWebKit = Boolean(driverPath && xvfbPath);

async function findFreePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Starts Xvfb on the first free display. Returns its process and the value for `DISPLAY`. */
async function startDisplay() {
  const xvfb = spawn(xvfbPath, ["-displayfd", "1", "-screen", "0", "1280x800x24", "-extension", "GLX"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [output] = await Promise.race([once(xvfb.stdout, "data"), once(xvfb, "exit")]);
  if (!Buffer.isBuffer(output)) throw new Error(`Xvfb exited with status ${output}.`);
  return { xvfb, display: `:${String(output).trim()}` };
}

/**
 * Starts WebKit, and returns the commands of its only page.
 * @param homeDirectory Receives the browser's caches and downloads.
 */
export async function launchWebKit(homeDirectory) {
  const [{ xvfb, display }, port] = await Promise.all([startDisplay(), findFreePort()]);
  // Compositing in software, the top tiers of the JIT compilers and parallel marking cost more CPU time than they save.
  const env = {
    ...process.env,
    DISPLAY: display,
    HOME: homeDirectory,
    WEBKIT_DISABLE_COMPOSITING_MODE: "1",
    JSC_useOMGJIT: "0",
    JSC_useFTLJIT: "0",
    JSC_numberOfGCMarkers: "1",
  };
  const driver = spawn(driverPath, [`--port=${port}`], { env, cwd: homeDirectory, stdio: "ignore" });
  const stopProcesses = () => [driver, xvfb].map((child) => child.kill());
  const sendCommand = async (path, body, method = body ? "POST" : "GET") => {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebDriver ${path}: ${value.error}: ${value.message}`);
    return value;
  };
  const deadline = Date.now() + STARTUP_TIMEOUT_MS;
  while (Date.now() < deadline && !(await sendCommand("/status").catch(() => undefined))) await delay(100);
  const { sessionId } = await sendCommand("/session", {
    capabilities: { alwaysMatch: { timeouts: { implicit: STARTUP_TIMEOUT_MS } } },
  }).catch((error) => {
    stopProcesses();
    throw error;
  });
  const sendToSession = (path, body, method) => sendCommand(`/session/${sessionId}${path}`, body, method);
  const sendToElement = async (xpath, path, body) => {
    const [elementId] = Object.values(await sendToSession("/element", { using: "xpath", value: xpath }));
    return sendToSession(`/element/${elementId}${path}`, body);
  };
  return {
    goto: (url) => sendToSession("/url", { url }),
    /** Runs `pageFunction` in the page with `args`, and returns its awaited result. */
    evaluate: (pageFunction, ...args) =>
      sendToSession("/execute/sync", { script: `return (${pageFunction})(...arguments)`, args }),
    /** Clicks the first element that matches `xpath`, once there is one. */
    click: (xpath) => sendToElement(xpath, "/click", {}),
    /** Gives the files at `paths` to the page's first file input. */
    chooseFiles: (paths) => sendToElement("//input[@type='file']", "/value", { text: paths.join("\n") }),
    close: () => sendToSession("", undefined, "DELETE").finally(stopProcesses),
  };
}
