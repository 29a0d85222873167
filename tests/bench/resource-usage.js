// Measures the wall time, CPU time and peak memory of one run of the command line.
import { spawnSync } from "node:child_process";

/** A module that writes the resource usage of its process, with all threads, to file descriptor 3 on exit. */
const USAGE_REPORTER = `data:text/javascript,${encodeURIComponent(`
  import { writeSync } from "node:fs";
  import { isMainThread } from "node:worker_threads";
  if (isMainThread) process.on("exit", () => writeSync(3, JSON.stringify(process.resourceUsage())));`)}`;

/**
 * Runs the command line in a new process, and discards its output. Throws if its exit status is not 0.
 * @param {string} cli The path of a build's cli.js.
 * @param {(string|number)[]} args
 * @param {number} timeoutSeconds The wall time after which the process is killed.
 * @returns `{ wallSeconds, cpuSeconds, peakMegabytes }`, or undefined on a timeout.
 */
export function measureCommand(cli, args, timeoutSeconds) {
  const startTime = performance.now();
  const { status, error, output } = spawnSync(
    process.execPath,
    ["--import", USAGE_REPORTER, cli, ...args.map(String)],
    {
      stdio: ["ignore", "ignore", "pipe", "pipe"],
      encoding: "utf8",
      timeout: 1000 * timeoutSeconds,
      killSignal: "SIGKILL",
    },
  );
  const wallSeconds = (performance.now() - startTime) / 1000;
  if (error?.code === "ETIMEDOUT") return undefined;
  if (status !== 0) throw new Error(`"${args.join(" ")}" exited with status ${status}: ${output[2]}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(output[3]);
  return { wallSeconds, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, peakMegabytes: maxRSS / 1024 };
}

/** As `measureCommand`, for the run with the median wall time of up to `maxRunCount`. It starts no run after 10 s. */
export function measureMedianCommand(cli, args, timeoutSeconds, maxRunCount) {
  const runs = [measureCommand(cli, args, timeoutSeconds)];
  while (runs.at(-1) && runs.length < maxRunCount && runs[0].wallSeconds * runs.length < 10)
    runs.push(measureCommand(cli, args, timeoutSeconds));
  const finishedRuns = runs.filter(Boolean).sort((a, b) => a.wallSeconds - b.wallSeconds);
  return finishedRuns[(finishedRuns.length - 1) >> 1];
}
