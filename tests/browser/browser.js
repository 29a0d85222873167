// Drives the built page in Chromium. The benchmark also uses this file, so it does not import Vitest.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

export const ROOT = join(import.meta.dirname, "../..");

/**
 * Returns the environment variable `variableName` if it is set, or else the path of the first of `names` on the PATH.
 */
export function findProgram(variableName, names) {
  const directories = process.env.PATH.split(delimiter);
  return (
    process.env[variableName] ??
    names.flatMap((name) => directories.map((directory) => join(directory, name))).find(existsSync)
  );
}

export function launchBrowser() {
  // The headless shell needs less than half the CPU time of the full browser.
  const programNames = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
  const executablePath = findProgram("CHROMIUM", programNames);
  if (!executablePath)
    throw new Error("The browser tests need Chromium: install it (apt install chromium), or set CHROMIUM to its path.");
  return chromium.launch({
    executablePath,
    chromiumSandbox: process.getuid?.() !== 0,
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--disable-quic",
      "--no-first-run",
    ],
  });
}

/** Serves the page on a free port, by running the command line at `cliPath`. */
export async function startServer(cliPath = join(ROOT, "dist/node/cli.js")) {
  const server = spawn(process.execPath, [cliPath, "--port", "0"]);
  const [line] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
  if (!Buffer.isBuffer(line)) throw new Error(`The server exited with status ${line}. Run "npm run build" first.`);
  return { url: /http\S+/.exec(line)[0], stop: () => server.kill() };
}

export const waitForAnalysis = (page) =>
  page.getByText("The analysis is complete").waitFor({ state: "attached", timeout: 600_000 });

/** Gives `files` (paths, or the result of `toUploads`) to the page's first file input. */
export async function dropFiles(page, files) {
  await page.locator("input[type=file]").first().setInputFiles(files);
}
