#!/usr/bin/env node
// Entry point of the command line: defines the commands and maps errors to exit codes.
import { availableParallelism } from "node:os";
import { setFlagsFromString } from "node:v8";
import { Command, CommanderError } from "commander";
import * as v from "valibot";
import { version } from "../../package.json";
import { getAddressSpaceLimit } from "../engine/address-space.ts";
import { createRangeSchema, parseWithSchema } from "../engine/settings.ts";
import { isRefusal } from "../import/input-error.ts";
import { EVALUATE_FLAGS } from "../request/to-flags.ts";
import { inspectFiles, listMethods } from "./commands.ts";
import { addFlags, appendValue, parseIntegerFlag } from "./options.ts";
import { formatError, sanitiseForTerminal } from "./print.ts";
import { runAnalysis } from "./run.ts";

const EXIT_BAD_INPUT = 2;

// Node starts four compiler threads regardless of the core count; with few cores they compete with the workers.
setFlagsFromString(`--wasm-num-compilation-tasks=${Math.max(availableParallelism() - 1, 1)}`);
// Compiling all functions at once takes less time than compiling each at its first call.
setFlagsFromString("--no-wasm-lazy-compilation");

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // EPIPE means that the reader, such as `head`, closed the pipe, which is not a failure.
  if (error.code !== "EPIPE") console.error(`The output cannot be written: ${error.message}.`);
  process.exit(error.code === "EPIPE" ? 0 : EXIT_BAD_INPUT);
});
// Exiting runs the exit handlers, which remove temporary files. The status is 128 plus the signal number.
process.on("SIGHUP", () => process.exit(129));
process.on("SIGINT", () => process.exit(130));
process.on("SIGTERM", () => process.exit(143));

const program = new Command("monogene")
  .description("Can one gene tell your classes apart?")
  .version(version)
  .exitOverride();

const defineFileCommand = (name: string, description: string) =>
  program
    .command(name)
    .description(description)
    .option("--labels <file>", "a sample sheet or class file", appendValue)
    .option("--workers <count>", "how many threads to use")
    .option("--json", "print one JSON object");

program
  .command("serve", { isDefault: true })
  .description("serve the page on this machine (the default)")
  .option("--port <number>", "the port to listen on")
  .action(async (options) => {
    const { port } = parseWithSchema(v.object({ port: v.optional(createRangeSchema(0, 65535, true)) }), {
      port: parseIntegerFlag(options.port),
    });
    const { serveSite } = await import("./serve.ts");
    console.log(`Monogene is at ${await serveSite(port)}`);
  });

const NAME_OPTION = ["--name <text>", "the study's name, which titles the report"] as const;
const FILES_ARGUMENT = ["<files...>", "the expression table, with any sheets and annotations"] as const;
addFlags(defineFileCommand("inspect", "say what was read").argument(...FILES_ARGUMENT), [
  "Reading",
  "Samples",
  "Preprocessing",
]).action(inspectFiles);
addFlags(defineFileCommand("run", "validate the methods").argument(...FILES_ARGUMENT), [
  "Reading",
  "Samples",
  "Preprocessing",
  "Methods",
  "Validation",
])
  .option("--again", "recompute a saved analysis instead of showing its stored results")
  .optionsGroup("Files to write:")
  .option("--report <file>", "a self-contained HTML report")
  .option(...NAME_OPTION)
  .option("--save <file>", "the whole analysis, to reopen later; name it *.monogene")
  .option("--model <file>", "the fitted model, for `monogene predict`")
  .option("--export <folder>", "the tables as TSV, the plots as SVG, and a simple rule as code")
  .option("--model-of <method>", "the method for --model and the code (default the primary rule)")
  .action(runAnalysis);
addFlags(
  defineFileCommand("evaluate", "test a gene or signature that was prespecified")
    .argument(...FILES_ARGUMENT)
    .optionsGroup("Marker:")
    .option(
      "--up <genes>",
      "genes that are higher in the positive class or at higher risk, or a file of them",
      appendValue,
    )
    .option("--down <genes>", "genes that are lower there, or a file of them", appendValue)
    .option("--reference <name>", "a gene or numeric column to compare with")
    .option(
      "--selected <genes>",
      "those genes that were chosen on these same samples, or none; withholds the inference",
      appendValue,
    ),
  EVALUATE_FLAGS,
)
  .optionsGroup("Files to write:")
  .option("--report <file>", "a self-contained HTML report")
  .option(...NAME_OPTION)
  .option("--save <file>", "the study with the marker, to reopen later; name it *.monogene")
  .action(async (paths, options) => (await import("./evaluate.ts")).evaluateMarker(paths, options));
addFlags(
  defineFileCommand("predict", "predict new samples with a model")
    .argument("<model>", "a file from `run --model`")
    .argument(...FILES_ARGUMENT),
  [
    "Reading",
    "class",
    "merge",
    "time",
    "event",
    "event-value",
    "start-date",
    "date-order",
    "horizon",
    "at",
    "exclude",
    "where",
    "match",
    "group",
    "covariates",
    "strata",
    "cohort",
  ],
)
  .optionsGroup("Predictions:")
  .option("--transform <name>", "the new table's own: none if it is already log-transformed, ct for cycle thresholds")
  .option("--ignore-scale", "predict even if the samples are on another scale")
  .option("--rescale <how>", "cohort: give each of the model's genes its training mean and SD across each new cohort")
  .option(
    "--mean-sd <GENE=MEAN,SD>",
    "for a model of standardised values: a gene's mean and SD in your laboratory, after the transform; repeatable",
    appendValue,
  )
  .option("--report <file>", "a self-contained HTML report of the external validation")
  .option(...NAME_OPTION)
  .option("--output <file>", "write the predictions as TSV")
  .action(async (model, paths, options) => (await import("./predict.ts")).predictFiles(model, paths, options));
program
  .command("methods")
  .description("list the methods and selectors")
  .option("--json", "print one JSON object")
  .action(listMethods);

/** Runs the same command in a child process with the additional Node options `flags`, and exits with its code. */
async function restartWithFlags(flags: string[]): Promise<void> {
  const { spawn } = await import("node:child_process");
  const child = spawn(process.execPath, [...flags, ...process.execArgv, ...process.argv.slice(1)], {
    stdio: "inherit",
  });
  process.on("exit", () => child.kill());
  child.on("exit", (code) => process.exit(code ?? 1));
}

try {
  const flags = getAddressSpaceLimit()?.flags;
  await (flags && !process.execArgv.includes(flags[0]) ? restartWithFlags(flags) : program.parseAsync());
} catch (error) {
  if (!(error instanceof CommanderError)) console.error(sanitiseForTerminal(formatError(error)));
  process.exitCode =
    error instanceof CommanderError && error.exitCode === 0
      ? 0
      : error instanceof CommanderError || isRefusal(error)
        ? EXIT_BAD_INPUT
        : 1;
}
