// Times the default analysis from start to end on studies of unusual shape, each against a study of a usual shape.
//   node tests/bench/default-analysis.js [--only PATTERN] [--against BUILD_DIRECTORY] [--timeout SECONDS]
import { join } from "node:path";
import { parseArgs } from "node:util";
import { measureMedianCommand } from "./resource-usage.js";
import { ensureShape } from "./shapes.js";
import { CLI } from "./studies.js";

const { values: options } = parseArgs({
  options: {
    only: { type: "string", default: "" },
    /** The directory of another build, which runs the same commands. */
    against: { type: "string" },
    /** The seconds after which a run is killed. */
    timeout: { type: "string", default: "120" },
    runs: { type: "string", default: "3" },
    workers: { type: "string", default: "2" },
    /** The directory that caches the generated studies. */
    studies: { type: "string", default: "build/bench-studies" },
  },
});

/** Each command is a shape and its flags. `maxRatio` limits the wall time of `command` over that of `baseline`. */
const COMPARISONS = [
  { command: "20000x500-counts" },
  { command: "10000x150-20classes", baseline: "10000x150", maxRatio: 8 },
  ...["3000x600-survival", "30000x60-survival"].map((shape) => ({
    command: `${shape} --event os_event`,
    baseline: `${shape} --class health`,
    maxRatio: 2,
  })),
  { command: "450000x100-beta", baseline: "30000x100-beta", maxRatio: 15 },
  { command: "50x5000", baseline: "50x500", maxRatio: 15 },
];

async function measureAnalysis(cli, command) {
  const [shape, ...flags] = command.split(" ");
  const args = ["run", await ensureShape(shape, options.studies), "--json", "--workers", options.workers, ...flags];
  return measureMedianCommand(cli, args, Number(options.timeout), Number(options.runs));
}

const formatUsage = (usage) =>
  usage
    ? `${usage.wallSeconds.toFixed(1)} s | ${usage.cpuSeconds.toFixed(1)} s | ${Math.round(usage.peakMegabytes)} MB`
    : `over ${options.timeout} s | – | –`;

function formatRatios(usage, baselineUsage, maxRatio) {
  if (!usage || !baselineUsage) return "–";
  const ratios = Object.keys(usage).map((key) => usage[key] / baselineUsage[key]);
  return `${ratios.map((ratio) => ratio.toFixed(1)).join(", ")}${ratios[0] > maxRatio ? ` (over ${maxRatio})` : ""}`;
}

const builds = { "this build": CLI, ...(options.against && { other: join(options.against, "dist/node/cli.js") }) };
console.log("| Study | Build | Wall time | CPU time | Peak memory | Their ratios to the baseline |");
console.log("|---|---|---|---|---|---|");
for (const { command, baseline, maxRatio } of COMPARISONS.filter(({ command }) => command.match(options.only)))
  for (const [buildName, cli] of Object.entries(builds)) {
    const baselineUsage = baseline && (await measureAnalysis(cli, baseline));
    if (baseline) console.log(`| ${baseline} | ${buildName} | ${formatUsage(baselineUsage)} | |`);
    const usage = await measureAnalysis(cli, command);
    console.log(
      `| ${command} | ${buildName} | ${formatUsage(usage)} | ${formatRatios(usage, baselineUsage, maxRatio)} |`,
    );
  }
